"""Send an unforeseen error to a log file, and not to the GM's screen."""

import sys
import tempfile
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tracker.errors import own_error
from tracker.messages import Message, phrase
from tracker.storage.disk.paths import data_folder


def log_crash(error: BaseException, save: Path | None = None) -> str:
    """Write the details to the log file, and return what to tell the GM."""
    trace = "".join(traceback.format_exception(error))
    details = f"\n{datetime.now():%Y-%m-%d %H:%M:%S} {sys.argv}\n{trace}"
    sentences = [own_error(error)]
    if save is not None:
        sentences.append(Message("The fight is safe in {path}.", path=save))
    for log in (data_folder() / "errors.log", Path(tempfile.gettempdir(), "combat-tracker-errors.log")):
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="replace") as file:
                file.write(details)
            return phrase([*sentences, Message("Details are in {path}.", path=log)])
    return phrase(sentences)
