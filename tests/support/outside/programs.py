"""Programs that some tests need from the machine."""

import os
import shutil
import socket
import sys
from pathlib import Path

import pytest


def find(names, advice):
    """The first of these programs that is installed. Without one the test is skipped, but never in CI."""
    for name in names:
        if path := shutil.which(name):
            return path
    if os.environ.get("CI"):
        pytest.fail(f"{names[0]} is missing. {advice}")
    pytest.skip(f"{names[0]} is missing. {advice}")


def chromium():
    names = [
        "chromium-headless-shell",  # It draws no window around the page, and is much quicker.
        "chromium",
        "chromium-browser",
        "google-chrome",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ]
    return find(names, "Install Chromium or Chrome: on Debian, `apt install chromium`.")


def initdb():
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
    return Path(find(["initdb", *debian], "Install PostgreSQL: on Debian, `apt install postgresql`."))


def free_port():
    """It is left in TIME_WAIT. For a minute Linux then gives it to nobody else, but a server can ask for it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        if sys.platform == "linux":
            with socket.create_connection(listener.getsockname()):
                listener.accept()[0].close()
        return listener.getsockname()[1]
