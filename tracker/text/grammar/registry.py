"""The table of verbs, and the decorators that add a reader or a writer to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from tracker.fight.commands import Command
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.writing.line_writer import LineWriter

VerbReader = Callable[[Line], Command]
VerbWriter = TypeVar("VerbWriter", bound=Callable[[LineWriter, Any], object])


@dataclass(frozen=True)
class Verb:
    """A verb of the command line, with its help and its reader."""

    name: str
    # Its other spellings, with commas between them. The first Russian one is the one that is written.
    spellings: str
    usage: str
    summary: str
    # Which of `by` and `mod` it takes.
    clauses: tuple[str, ...]
    parse: VerbReader
    # False for those that work on the history or on what waits, which cannot stand inside another command.
    is_play: bool = True


VERBS: dict[str, Verb] = {}
WRITERS: dict[type[Command], Callable[[LineWriter, Any], object]] = {}


def verb(
    name: str, spellings: str, usage: str, summary: str, clauses: str = "", is_play: bool = True
) -> Callable[[VerbReader], VerbReader]:
    """Register the function that reads what follows the verb, up to the closing clauses."""

    def register(parse: VerbReader) -> VerbReader:
        VERBS[name] = Verb(name, spellings, usage, summary, tuple(clauses.split()), parse, is_play)
        return parse

    return register


def writer(*kinds: type[Command]) -> Callable[[VerbWriter], VerbWriter]:
    """Register the function that writes these commands, from the verb up to the closing clauses."""

    def register(write: VerbWriter) -> VerbWriter:
        WRITERS.update(dict.fromkeys(kinds, write))
        return write

    return register


@cache
def verb_words() -> Lexicon[str]:
    """Return every spelling of every verb. It is cached, so do not call it before all of them are registered."""
    return Lexicon({name: entry.spellings for name, entry in VERBS.items()})
