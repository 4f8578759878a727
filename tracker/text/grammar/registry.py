"""The verbs that there are, and what reading and writing any of them has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight.commands import Command, Enter
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.draft import Draft
from tracker.text.grammar.line import Line
from tracker.text.i18n import _
from tracker.text.translation import local_word, translated

Reader = Callable[[Line], Command]
Writer = TypeVar("Writer", bound=Callable[[Draft, Any], object])


@dataclass(frozen=True)
class Verb:
    name: str
    spellings: str
    usage: str
    summary: str
    # Which of `by` and `mod` it takes.
    clauses: tuple[str, ...]
    parse: Reader
    # False for those that work on the history or on what waits, which cannot stand inside another command.
    is_play: bool = True


VERBS: dict[str, Verb] = {}
_WRITERS: dict[type[Command], Callable[[Draft, Any], object]] = {}


def verb(
    name: str, spellings: str, usage: str, summary: str, clauses: str = "", is_play: bool = True
) -> Callable[[Reader], Reader]:
    """Registers the function that reads what follows the verb, up to the closing clauses."""

    def register(parse: Reader) -> Reader:
        VERBS[name] = Verb(name, spellings, usage, summary, tuple(clauses.split()), parse, is_play)
        return parse

    return register


def writer(*kinds: type[Command]) -> Callable[[Writer], Writer]:
    """Registers the function that writes these commands, from the verb up to the closing clauses."""

    def register(write: Writer) -> Writer:
        _WRITERS.update(dict.fromkeys(kinds, write))
        return write

    return register


def bare_verb(kind: type[Command], name: str, *about: Any, **details: Any) -> None:
    """A verb that is the whole command. `about` is what `verb` takes after the name."""
    verb(name, *about, **details)(lambda _line: kind())
    writer(kind)(lambda out, _command: out.verb(name))


def name_verb(kind: type[Any], name: str, *about: Any) -> None:
    verb(name, *about)(lambda line: kind(line.someone()))
    writer(kind)(lambda out, command: out.verb(name).name(command.who))


def who_verb(kind: type[Any], name: str, *about: Any) -> None:
    verb(name, *about)(lambda line: kind(line.who(absent=kind is Enter)))
    writer(kind)(lambda out, command: out.verb(name).who(command.who))


def text_verb(kind: type[Any], name: str, *about: Any) -> None:
    verb(name, *about)(lambda line: kind(line.rest()))
    writer(kind)(lambda out, command: out.verb(name).put(command.text).close())


@cache
def verb_words() -> Lexicon[str]:
    return Lexicon({name: each.spellings for name, each in VERBS.items()})


def read_command(line: Line, only_play: bool = False) -> Command:
    words = verb_words()
    # A command that takes the rest of the line has no other place for it.
    if line.at_keyword("force"):
        line.clauses["force"] = line.keyword("force")
    line.expect(lambda: (local_word(words, word) for word in words if VERBS[word].is_play or not only_play))
    name = words.get(line.bare())
    if name is None:
        token = line.peek()
        if token is None and (only_play or line.place):
            raise line.lacks(_("a command"))
        word = token.text[:40] if token else ""
        raise Malformed(_("“{word}” is not a command. {hint}").format(word=word, hint=translated(words.suggest(word))))
    found = VERBS[name]
    if only_play and not found.is_play:
        raise Malformed(_("“{word}” cannot stand inside another command. Give it by itself.").format(word=line.bare()))
    line.place += 1
    line.verb_name, line.allowed = name, found.clauses
    line.stop_at(*found.clauses, "force", "dice")
    command = found.parse(line)
    if line.more():
        raise Malformed(_("“{word}” makes no sense here.").format(word=line.tokens[line.place].text[:40]))
    return replace(command, **line.clauses) if line.clauses else command


def write_command(out: Draft, command: Command) -> None:
    start, out.groups = len(out.pieces), command.groups
    _WRITERS[type(command)](out, command)
    name = out.pieces[start].text
    out.pieces[start] = out.pieces[start]._replace(text=local_word(verb_words(), name))
    if out.is_closed:
        if command.force:
            out.keyword("force").pieces.insert(start, out.pieces.pop())
        return
    if "mod" in VERBS[name].clauses:
        out.modifier("mod", command.mod)
    if "by" in VERBS[name].clauses and command.by is not None:
        out.keyword("by").name(command.by)
    if command.force:
        out.keyword("force")
    out.given(command.given)
