"""`anno serve`"""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from anno import server
from anno.commands import listening
from anno.commands.claiming import Taken, claimed, holder_address, note_address
from anno.commands.opening import data_option, in_one_sentence, opened
from anno.models import soundness
from anno.paths import default_data
from anno.services.accounts import backups, resetting, synced_folders, teachers
from anno.services.addresses import EVERY_ADDRESS, OWN_ADDRESS, host_in_url, is_hosted, phone_addresses


@click.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port to listen on. By default {listening.USUAL_PORT}, or a free one if that has ever been busy.",
)
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the teacher's page.")
@click.option("--forgotten-password", is_flag=True, help="Give a link that sets a new password, once.")
@click.option("--workers", default=1, type=click.IntRange(1, 64), help="Processes to run. Needs PostgreSQL.")
def serve(
    host: str, port: int | None, data: Path | None, no_browser: bool, workers: int, forgotten_password: bool = False
) -> None:
    """Serve Anno, and print the teacher's link and the phones' address. If it is running already, open that one."""
    on_postgresql = os.environ.get("ANNO_DATABASE_URL", "").startswith("postgres")
    if workers > 1 and (sys.platform == "win32" or not on_postgresql):
        raise click.ClickException("Several workers need PostgreSQL (set ANNO_DATABASE_URL), and Linux or macOS.")
    folder = data or default_data()
    with ExitStack() as held:
        try:
            held.enter_context(_to_itself(folder))
        except Taken:
            if no_browser and not forgotten_password:
                raise
            return _open_running(folder, no_browser, forgotten_password)
        listener = held.enter_context(_listener(host, port, folder))
        port = listener.getsockname()[1]
        with opened(data, ANNO_HOST=host, ANNO_PORT=port) as app:
            address = app.config["ANNO_PUBLIC_URL"] or _own_address(host, port)
            note_address(folder, address)
            link = _teachers_link(address, forgotten_password)
            phones = next(iter(phone_addresses()), "none yet: this computer is on no network")
            click.echo(f"Anno is running. Ctrl-C stops it.\n  Teacher: {link}\n  Phones:  {phones}")
            click.echo(f"  Data:    {'see ANNO_DATABASE_URL' if on_postgresql else app.instance_path}")
            if warning := synced_folders.warning():
                click.echo(str(warning))
            if teachers.needs_setup():
                _mention_backup(folder)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        if workers > 1:
            return server.serve_in_workers(app, listener, workers)
        return server.serve(app, listener)


def _open_running(folder: Path, no_browser: bool, forgotten_password: bool) -> None:
    address = holder_address(folder)
    if address is None:
        raise click.ClickException("Anno was stopping, or could not start. Start it again.")
    with opened(folder):
        link = _teachers_link(address, forgotten_password)
    click.echo(f"Anno is already running.\n  Teacher: {link}")
    if not no_browser:
        webbrowser.open(link)


def _teachers_link(address: str, forgotten_password: bool) -> str:
    if teachers.needs_setup():
        return f"{address}/welcome/{teachers.invite()}"
    return f"{address}/reset/{resetting.new_token()}" if forgotten_password else f"{address}/home"


def _listener(host: str, port: int | None, folder: Path) -> socket.socket:
    """A school's proxy would not follow a port that moves."""
    if port is None and not is_hosted(os.environ):
        return listening.listen_as_before(host, folder)
    return listening.listen(host, listening.USUAL_PORT if port is None else port)


def _own_address(host: str, port: int) -> str:
    name = OWN_ADDRESS if host in (*EVERY_ADDRESS, "localhost") else host_in_url(host)
    return f"http://{name}:{port}"


def _mention_backup(folder: Path) -> None:
    if backup := backups.newest_good(folder):
        command = f'anno restore "{backup}" --data "{folder}"'
        click.echo(f"There is no teacher here, but there is a backup. To go back to it: {command}")


@contextmanager
def _to_itself(folder: Path) -> Iterator[None]:
    """PostgreSQL tells every server of every change, so there any number may run."""
    with ExitStack() as held:
        if not os.environ.get("ANNO_DATABASE_URL"):
            with in_one_sentence(folder):
                held.enter_context(claimed(folder))
                soundness.check_writable(folder / soundness.DATABASE)
        yield
