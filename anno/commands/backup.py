"""`anno backup`"""

from pathlib import Path

import click

from anno.commands.opening import data_option, opened
from anno.services.accounts import backups


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@data_option
def backup(file: Path, data: Path | None) -> None:
    """Write all data and pictures to FILE. Anno may be serving meanwhile."""
    with opened(data, existing=True):
        backups.save(file)
    click.echo(f"Backed up to {file}.")
