"""Anno with no console, as the Windows launcher runs it: what it prints goes to a log, and a failure to a window.

It takes the arguments of `anno`. The rest of Anno is imported late, so that a failed import reaches the window too.
"""

import ctypes
import sys
import tempfile
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TextIO

from anno.paths import default_data

_LOG = "anno.log"
_ASKING = ".asking"  # A folder whose lock is held while a window asks about damaged data.
_LARGEST_LOG = 1_000_000  # Bytes. The one before is kept too.
_GO_BACK = "Go back to the newest good backup? What was done after {} will be missing."
_START_AFRESH = "There is no good backup here. Start afresh? If you have one elsewhere, the first page can restore it."

# For Windows' MessageBox.
_ERROR = 0x10
_YES_OR_NO = 0x34
_IN_FRONT = 0x50000
_YES = 6


def main(arguments: list[str]) -> int:
    log = _open_log()
    sys.stdout = sys.stderr = log
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} anno", *arguments)
    try:
        _run(arguments)
    except Exception as error:
        traceback.print_exc()
        _show(f"Anno could not start.\n\n{error}\n\nThe details are in {log.name}", _ERROR)
        return 1
    return 0


def _run(arguments: list[str]) -> None:
    from anno.cli import main as anno
    from anno.commands.claiming import Taken, claimed
    from anno.commands.opening import UnsoundData
    from anno.models.soundness import ReadOnly

    try:
        anno(arguments, standalone_mode=False)
    except UnsoundData as error:
        if isinstance(error.fault, ReadOnly):
            raise
        try:
            with claimed(error.folder / _ASKING):
                is_mended = _offer_to_mend(str(error.fault), error.folder)
        except Taken:  # A second double click: the first one's window is asking already.
            return
        if is_mended:
            anno(arguments, standalone_mode=False)


def _offer_to_mend(fault: str, folder: Path) -> bool:
    from anno.cli import main as anno
    from anno.commands.claiming import stop_holder
    from anno.models import soundness
    from anno.services.accounts import backups, recovery

    backup = backups.newest_good(folder)
    question = _GO_BACK.format(backups.made_at(backup)) if backup else _START_AFRESH
    if _show(f"{fault}\n\n{question} The damaged file is kept.", _YES_OR_NO) != _YES:
        return False
    try:  # It may have been mended some other way while the window was open.
        soundness.check_whole(folder / soundness.DATABASE, thoroughly=True)
    except soundness.Unsound:
        stop_holder(folder)
        if backup:
            anno(["restore", str(backup), "--data", str(folder)], standalone_mode=False)
        else:
            recovery.set_aside(folder)
    return True


def _open_log() -> TextIO:
    """In the data folder, unless that is what is wrong."""
    with suppress(OSError):
        default_data().mkdir(parents=True, exist_ok=True, mode=0o700)
        return _appending_to(default_data() / _LOG)
    return _appending_to(Path(tempfile.gettempdir(), _LOG))


def _appending_to(file: Path) -> TextIO:
    with suppress(OSError):  # A running Anno has it open.
        if file.stat().st_size > _LARGEST_LOG:
            file.replace(file.with_suffix(".old.log"))
    return file.open("a", encoding="utf-8", errors="replace", buffering=1)


def _show(text: str, style: int) -> int:
    """Returns the button that was pressed."""
    if sys.platform == "win32":
        return int(ctypes.windll.user32.MessageBoxW(None, text, "Anno", style | _IN_FRONT))
    print(text, file=sys.__stderr__)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
