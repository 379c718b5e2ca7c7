"""Where Anno's own files are, and where it keeps its data."""

import sys
from pathlib import Path

from platformdirs import user_data_path

PACKAGE = Path(__file__).parent
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "series" / "base").is_dir() else None


def bundled(folder: str) -> Path:
    """templates, static or series. A checkout's come first: an editable install's copies go stale."""
    return (CHECKOUT or PACKAGE / "bundled") / folder


def default_data() -> Path:
    return CHECKOUT / "instance" if CHECKOUT else user_data_path("anno", appauthor=False)


def is_windows_bundle() -> bool:
    """Whether this is the Python that the installer or the portable zip brought."""
    return (Path(sys.prefix).parent / "Anno.exe").exists()


def is_portable() -> bool:
    """The Windows bundle from its zip, which has no entries in the Start menu."""
    return is_windows_bundle() and not (Path(sys.prefix).parent / "Uninstall.exe").exists()
