"""`anno restore`"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from anno.commands.claiming import claimed
from anno.commands.opening import data_option, in_one_sentence, opened
from anno.models import soundness
from anno.paths import default_data
from anno.services.accounts import backups, recovery

_OCCUPIED = "There is data here already: restore into an empty folder or database, or add --replace."


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@data_option
@click.option("--replace", is_flag=True, help="Replace the data that is there, after backing it up.")
def restore(file: Path, data: Path | None, replace: bool) -> None:
    """Read the backup FILE into an empty or damaged folder, or into the database that ANNO_DATABASE_URL names."""
    if not file.is_file():
        raise click.ClickException(f"There is no file called {file}.")
    folder = data or default_data()
    if os.environ.get("ANNO_DATABASE_URL"):
        aside = _restore(file, folder, replace)
    else:
        with in_one_sentence(folder), claimed(folder):
            aside = _restore_file(file, folder, replace)
    click.echo(f"Restored {file}." + (f" What it replaced is in {aside}." if aside else ""))


def _restore(file: Path, folder: Path, replace: bool) -> Path | None:
    with opened(folder):
        try:
            return backups.restore(file, replace)
        except backups.Occupied:
            raise click.ClickException(_OCCUPIED) from None


def _restore_file(file: Path, folder: Path, replace: bool) -> Path | None:
    """A file that cannot be used is moved aside, but only once the backup has been restored beside it."""
    try:
        soundness.check_whole(folder / soundness.DATABASE, thoroughly=True)
        soundness.check_writable(folder / soundness.DATABASE)
    except soundness.Unsound as fault:
        if isinstance(fault, soundness.ReadOnly) and not replace:
            raise click.ClickException(_OCCUPIED) from None
        with TemporaryDirectory(prefix=backups.SCRATCH, dir=folder) as work:
            _restore(file, Path(work), replace=False)
            return recovery.swap(folder, Path(work, soundness.DATABASE))
    return _restore(file, folder, replace)
