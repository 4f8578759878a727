"""The one grammar behind scripts and the `:` line: from a line to a command, and back."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tracker.dice import Called, Given
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command, Group
from tracker.fight.history import History
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.fight.state import State
from tracker.text.grammar import verbs  # noqa: F401 - importing registers them
from tracker.text.grammar.cursor import Cursor, quoted, tokens_of
from tracker.text.grammar.line import Line, read_dice
from tracker.text.grammar.registry import VERBS, read_command, verb_words, write_command
from tracker.text.grammar.vocabulary.small_words import CASE_AFTER
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.grammar.writing.quoting import Guard, Piece, in_cases, least_quoted, plainest
from tracker.text.language.i18n import _, speaking
from tracker.text.language.translation import translated
from tracker.text.language.word_forms import CASES, Case, decline, name_in

__all__ = [
    "VERBS",
    "VERB_WORDS",
    "Parsed",
    "completions",
    "parse",
    "parse_dice",
    "parse_who",
    "quoted",
    "usage_of",
    "verb_and_details",
    "worded",
    "write",
]

VERB_WORDS = verb_words()
# Enough to name everyone in the largest fight.
_LONGEST_LINE = 100_000
_MOST_DECLINED = 100


class Parsed(NamedTuple):
    command: Command
    # The line less its dice.
    text: str
    dice: Given = ()


def _one_line(text: str) -> str:
    # A save could not hold a lone surrogate, nor a script a line break.
    return re.sub("[\ud800-\udfff]", "\ufffd", re.sub("[\r\n]+", " ", text)).strip()


def parse(text: str, state: State, history: History | None = None, may_be_empty: bool = False) -> Parsed:
    """Raises CommandError, with the verb's usage where the line is malformed.

    With the history, the line in a correction is read as it would have been at its place in the fight.
    `may_be_empty` is for a line that is carried out later, whose groups need have nobody in them now.
    """
    if len(text) > _LONGEST_LINE:
        raise Malformed(_("A command has at most {most} characters. Shorten it.").format(most=_LONGEST_LINE))
    line = Line(_one_line(text), state, history)
    line.may_be_empty = may_be_empty
    try:
        command = read_command(line)
    except Malformed as error:
        name = (line.inner and line.inner.verb_name) or line.verb_name
        if error.code != "malformed" or not name:
            raise
        usage = _(VERBS[name].usage)
        raise Malformed(_("{reason} Write: {usage}").format(reason=translated(error), usage=usage)) from None
    return Parsed(command, line.line[: line.dice_start].rstrip(), line.dice)


def parse_who(text: str, state: State) -> tuple[int | Group, ...]:
    """A WHO by itself, as it was said. Its groups may be empty now."""
    line = Line(_one_line(text), state)
    line.may_be_empty = True
    said = line.said()
    token = line.peek()
    if token is not None:
        raise Malformed(_("“{word}” makes no sense here.").format(word=token.text[:40]))
    return tuple(said)


def write(command: Command, state: State, language: str | None = None, history: History | None = None) -> str:
    """The line that `parse` reads as this command, given the same state and history.

    Russian names are declined only if the line then still reads as the command.
    """

    def read(text: str) -> Command | None:
        with suppress(CommandError):
            return read_command(Line(_one_line(text), state, history))
        return None

    with speaking(language):
        draft = LineWriter(state, history)
        write_command(draft, command)
        if draft.has_russian_name and (line := in_cases(draft.pieces)) and read(line) == command:
            return _one_line(line)
        return _one_line(plainest(draft.pieces, command, read))


def worded(command: Command, state: State) -> str:
    """As `write`, for the eye alone: it is not read back, so it may lack quotes that it would need."""
    draft = LineWriter(state, None)
    write_command(draft, command)
    return _one_line((draft.has_russian_name and in_cases(draft.pieces)) or least_quoted(draft.pieces))


def verb_and_details(command: Command, state: State, history: History | None = None) -> tuple[str, str]:
    """The verb's name, and the rest of its line as it reads after a heading. It is for the eye, not the parser."""
    draft = LineWriter(state, history, is_headed=True)
    write_command(draft, command)
    verb, *pieces = draft.pieces
    shown = [
        piece if piece.least == Guard.BARE else Piece(quoted(piece.text), is_joined=piece.is_joined) for piece in pieces
    ]
    if not draft.has_russian_name:
        shown = [piece._replace(declined=None) for piece in shown]
    return VERB_WORDS.get(verb.text) or verb.text, in_cases(shown) or ""


def usage_of(text: str) -> str | None:
    name = VERB_WORDS.get(next(iter(text.split(maxsplit=1)), ""))
    return None if name is None else _(VERBS[name].usage)


def parse_dice(text: str) -> list[Called | None]:
    return read_dice(Cursor(text))


def completions(text: str, state: State, history: History | None = None) -> tuple[int, list[str]]:
    """Where the word being typed starts, and what it could become. A name may be several words."""
    starts = [token.start for token in tokens_of(text)][-4:]
    if not text or text[-1] in " ,:=":
        starts.append(len(text))
    for start in starts:
        line = Line(text[:start], state, history)
        with suppress(CommandError):
            read_command(line)
        typed = normalise(text[start:].lstrip('"')) + (" " if text[start:].endswith(" ") else "")
        found = _offered(line, typed)
        # A finished “zone:” or “armour=” asks for what comes after it.
        if found and not typed.endswith((":", "=")):
            return start, found
    return len(text), []


def _offered(line: Line, typed: str) -> list[str]:
    """A name is offered in the case that the word before it asks for, or in any that has been begun."""
    words = list(dict.fromkeys(line.expected))
    # Declining every name costs more than a key may, so a long list waits for its first letter.
    names = [word for word in words if word in line.expected_names and is_cyrillic(word[:1])]
    names = [name for name in names if normalise(name)[:1] == typed[:1] or (not typed and len(names) <= _MOST_DECLINED)]
    sheets = {one.name: one.sheet for one in line.state.everyone()} if names else {}

    def declined(name: str, case: Case) -> str:
        if name in sheets:
            return name_in(sheets[name], case)
        return decline(name, case)

    def fitting(offers: Iterable[str]) -> list[str]:
        return [word for word in dict.fromkeys(offers) if normalise(word).startswith(typed)]

    before = normalise(line.tokens[-1].text) if line.tokens else ""
    case = CASE_AFTER.get(before)
    in_case = {name: declined(name, case) for name in names} if case else {}
    return fitting(in_case.get(word, word) for word in words) or fitting(
        declined(name, case) for name in names for case in CASES
    )
