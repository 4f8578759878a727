"""The errors that a user can be told of. Each message names its remedy, and is English until it is translated."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tracker.messages import Message, phrase


class TrackerError(Exception):
    """Something the user can put right; it is shown as a message, never as a traceback."""


class CommandError(TrackerError):
    """A command that was not carried out and changed nothing."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Malformed(CommandError):
    """The line makes no sense, so forcing it cannot help."""

    def __init__(self, reason: str, code: str = "malformed") -> None:
        super().__init__(code, reason)


class Ambiguous(CommandError):
    """A name fits more than one thing."""

    def __init__(self, reason: str) -> None:
        super().__init__("ambiguous", reason)


class Forbidden(CommandError):
    """The rules say no, and the GM may force it."""


class Pause(Exception):
    """A command has stopped at a question. Nothing is wrong."""


class Failure(CommandError):
    """An error of the tracker's own, met in a command. It costs that command, and never the fight."""

    def __init__(self, error: Exception) -> None:
        super().__init__("failed", own_error(error))
        self.error = error


def own_error(error: BaseException) -> str:
    """Return the message that tells the user of a bug in the tracker."""
    return Message("The tracker met an error of its own ({error}).", error=type(error).__name__)


@contextmanager
def own_errors_as_failures() -> Iterator[None]:
    """Turn any unexpected exception into a `Failure`. Refusals and pauses pass through."""
    try:
        yield
    except (CommandError, Pause):
        raise
    except Exception as error:
        raise Failure(error) from error


@dataclass(frozen=True)
class Fault:
    """Something wrong, or suspect, at one place in a file."""

    file: str
    line: int | None
    message: str
    # The keys and list positions that lead to it.
    at: tuple[str | int, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return phrase((place, self.message), ": ")


class BadFile(TrackerError):
    """A file that cannot be used, with every fault found in it."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(phrase(map(str, faults), "\n"))
        self.faults = tuple(faults)


def bad_file(path: Path | str, message: str, line: int | None = None) -> BadFile:
    """Build a `BadFile` with a single fault."""
    return BadFile([Fault(str(path), line, message)])
