"""Reads card files and pack folders from disk."""

from pathlib import Path

from anno.formats.interpreting.reading import Reading, read
from anno.formats.laying_out.folders import add_folder
from anno.formats.laying_out.loading import load
from anno.formats.limits import check_upload
from anno.rules.messages import Refusal


def read_pack(folder: Path) -> Reading:
    """Raises a Refusal if the folder as a whole cannot be used."""
    if not (folder / "cards.csv").is_file():
        raise Refusal("The folder has no cards.csv.")
    source = load(_contents(folder / "cards.csv"), folder.resolve().name + ".csv")
    files = [path for pattern in ("*", "pictures/**/*") for path in folder.glob(pattern) if path.is_file()]
    names = {path.relative_to(folder).as_posix() for path in files}
    add_folder(source, names, lambda name: _contents(folder / name))
    return read(source)


def read_path(path: Path) -> Reading:
    if path.is_dir():
        return read_pack(path)
    return read(load(_contents(path), path.name))


def _contents(path: Path) -> bytes:
    check_upload(path.stat().st_size)
    return path.read_bytes()
