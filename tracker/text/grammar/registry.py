"""The verbs that there are, and what reading and writing any of them has in common."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight.commands import Command, Enter
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.line import Line
from tracker.text.grammar.sentences.opening import check_doer, read_opening, verb_of
from tracker.text.grammar.vocabulary.small_words import ABOUT, AND, SPEAKER, THEN, TOWARDS
from tracker.text.grammar.vocabulary.verb_phrases import is_verb, opened_by
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.language.word_forms import is_first_person, is_statement

Reader = Callable[[Line], Command]
Writer = TypeVar("Writer", bound=Callable[[LineWriter, Any], object])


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
_WRITERS: dict[type[Command], Callable[[LineWriter, Any], object]] = {}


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


def _is_deeds_verb(word: str) -> bool:
    return bool(opened_by(word) or (word.isascii() and verb_words().get(word)))


def _holds_a_deed(line: Line) -> bool:
    """“shouts ‘Halt!’ and fires”. What is said with no quotes may have verbs, but not the speaker's own after “and”."""
    has_quotes = False
    for ahead in range(len(line.tokens) - line.place):
        word = line.word(ahead)
        before = line.word(ahead - 1)
        if not line.bare(ahead):
            has_quotes = True
        elif has_quotes and (word in AND | THEN or is_verb(word)):
            return True
        elif ahead and (before in AND | THEN or line.bare(ahead - 1) == ",") and _is_deeds_verb(word):
            is_told = word.endswith("s") or line.at_who(ahead + 1) if word.isascii() else is_statement(word)
            if is_told and (before in AND | THEN or is_first_person(word)):
                return True
    return False


def text_verb(kind: type[Any], name: str, *about: Any) -> None:
    def read(line: Line) -> Command:
        # “Anna says: halt”.
        is_sentence = line.is_sentence or line.doer is not None or line.word(-line.place) in SPEAKER
        line.place += is_sentence and line.bare() in (":", ",")
        if is_sentence and _holds_a_deed(line):
            raise Malformed(_("Give one command at a time.") + " " + _("Put all that is said in quotes."))
        is_quoted = is_sentence and not line.bare() and line.peek(1) is None
        command: Command = kind(line.text(_("some text")) if is_quoted else line.rest())
        return command

    verb(name, *about)(read)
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
    if line.peek() is None and (only_play or line.place):
        raise line.lacks(_("a command"))
    start = line.place
    clauses = dict(line.clauses)
    try:
        return _read_from(line, only_play, actor_first=False)
    except Malformed:
        # A name may begin with a verb's word, as “Fear Lord” does.
        line.place = start
        if words.get(line.bare()) is None or not line.at_name(line.everyone):
            raise
        again = Line(line.line, line.state, line.history)
        again.place = start
        again.clauses = clauses
        again.may_be_empty = line.may_be_empty
        with suppress(Malformed):
            command = _read_from(again, only_play, actor_first=True)
            line.dice = again.dice
            line.dice_start = again.dice_start
            return command
        raise


def _read_from(line: Line, only_play: bool, actor_first: bool) -> Command:
    word = line.bare()
    found = VERBS[verb_of(line, read_opening(line, verb_words(), actor_first), verb_words())]
    if only_play and not found.is_play:
        line.verb_name = ""
        raise Malformed(_("“{word}” cannot stand inside another command. Give it by itself.").format(word=word))
    line.allowed = found.clauses
    takes_by = "by" in found.clauses
    line.prepositions = TOWARDS if takes_by else TOWARDS | ABOUT
    line.stop_at(*found.clauses, "force", "dice")
    check_doer(line, takes_by)
    command = found.parse(line)
    if line.more():
        reason = _("“{word}” makes no sense here.").format(word=line.tokens[line.place].text[:40])
        if line.at_next_deed() or line.at_next_deed(-1):
            reason += " " + _("Give one command at a time.")
        elif line.place == line.text_cut_at:
            reason += " " + _("If it is part of the text before it, put all that text in quotes.")
        raise Malformed(reason)
    if line.subject or (line.repeats and found.name != "attack"):
        raise Malformed(_("Only one can act in a command. Give each its own."))
    check_doer(line, takes_by)
    if not line.clauses:
        return command
    return replace(command, **line.clauses)


def write_command(out: LineWriter, command: Command) -> None:
    start = len(out.pieces)
    out.groups = command.groups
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
        out.keyword("by", "за accs").name(command.by)
    if command.force:
        out.keyword("force")
    out.given(command.given)
