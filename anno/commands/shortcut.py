"""`anno shortcut`"""

import re
import shlex
import sys
from pathlib import Path

import click
from platformdirs import user_desktop_path

from anno.commands.opening import data_option
from anno.paths import bundled, default_data


def launcher(platform: str, command: list[str]) -> tuple[str, str]:
    """A file name and its text. Each opens a window that shows Anno's messages, and closing that window stops Anno."""
    if platform == "win32":
        line = " ".join(f'"{part}"' for part in command).replace("%", "%%")
        return "Anno.cmd", f"@echo off\r\nchcp 65001 >nul\r\ntitle Anno\r\n{line} || pause\r\n"
    if platform == "darwin":
        return "Anno.command", f"#!/bin/sh\nexec {shlex.join(command)}\n"
    # A desktop entry quotes as a shell does, and then escapes its backslashes once more.
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", part) + '"' for part in command)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    icon = bundled("static") / "anno.svg"
    return "anno.desktop", f"[Desktop Entry]\nType=Application\nName=Anno\nExec={line}\nIcon={icon}\nTerminal=true\n"


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@data_option
def shortcut(folder: Path | None, data: Path | None) -> None:
    """Put a file on the desktop, or in FOLDER, that starts Anno when it is double-clicked."""
    data = data or default_data()
    command = [sys.executable, "-m", "anno", "serve", "--data", str(data.resolve())]
    name, text = launcher(sys.platform, command)
    path = (folder or user_desktop_path()) / name
    try:
        path.write_bytes(text.encode())
        path.chmod(0o755)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}. Name another folder.") from None
    click.echo(f"Double-click {path} to start Anno.")
