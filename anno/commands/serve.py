"""`anno serve`"""

import errno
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
from anno.commands.claiming import claimed, note_address
from anno.commands.opening import data_option, in_one_sentence, opened
from anno.models import soundness
from anno.paths import default_data
from anno.services.accounts import backups, teachers
from anno.services.addresses import EVERY_ADDRESS, host_in_url, phone_addresses


@click.command()
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="The port to listen on.")
@data_option
@click.option("--no-browser", is_flag=True, help="Do not open the teacher's page.")
@click.option("--workers", default=1, type=click.IntRange(1, 64), help="Processes to run. Needs PostgreSQL.")
def serve(host: str, port: int, data: Path | None, no_browser: bool, workers: int) -> None:
    """Serve Anno, and print the teacher's link and the phones' address."""
    on_postgresql = os.environ.get("ANNO_DATABASE_URL", "").startswith("postgres")
    if workers > 1 and (sys.platform == "win32" or not on_postgresql):
        raise click.ClickException("Several workers need PostgreSQL (set ANNO_DATABASE_URL), and Linux or macOS.")
    folder = data or default_data()
    with _to_itself(folder), listen(host, port) as listener:
        port = listener.getsockname()[1]
        with opened(data, ANNO_HOST=host, ANNO_PORT=port) as app:
            address = app.config["ANNO_PUBLIC_URL"] or _own_address(host, port)
            note_address(folder, address)
            is_new = teachers.needs_setup()
            link = f"{address}/welcome/{teachers.invite()}" if is_new else f"{address}/home"
            phones = next(iter(phone_addresses()), "none yet: this computer is on no network")
        click.echo(f"Anno is running. Ctrl-C stops it.\n  Teacher: {link}\n  Phones:  {phones}")
        click.echo(f"  Data:    {'see ANNO_DATABASE_URL' if on_postgresql else app.instance_path}")
        if is_new:
            _mention_backup(folder)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        if workers > 1:
            server.serve_in_workers(app, listener, workers)
        else:
            server.serve(app, listener)


def _own_address(host: str, port: int) -> str:
    name = "localhost" if host in EVERY_ADDRESS else host_in_url(host)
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


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()  # Phones are given an IPv4 address.
        listener = socket.create_server((host, port), family=family, backlog=4096, dualstack_ipv6=both)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            reason = f"Port {port} is busy: Anno may be running already, or try `anno serve --port {port % 65535 + 1}`."
            raise click.ClickException(reason) from None
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit it. Without uvloop nothing else would set it, and small writes would wait for each other.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
