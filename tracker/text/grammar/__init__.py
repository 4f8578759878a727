"""The grammar of scripts and of the `:` line: it turns a line into a command, and a command back into a line.

| module or package | job |
|---|---|
| `verbs` | a reader and a writer for each verb, kept in `registry` |
| `dispatch` | reads or writes a whole command, whatever its verb |
| `going_first` | the word `first` at the end of a readied deed |
| `sentences` | finds the verb and who acts |
| `key_values` | the KEY=VALUE parts |
| `reading`, `writing` | `Line` and `LineWriter`, which the verbs work with |
| `vocabulary` | keywords, verb phrases and indexes of names |
"""

import re
from contextlib import suppress
from typing import NamedTuple

from tracker.dice import Called, Given
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command, Group
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.text.grammar import verbs  # noqa: F401 - importing registers them
from tracker.text.grammar.completion import completions
from tracker.text.grammar.going_first import read_whole_line, write_whole_line
from tracker.text.grammar.reading.dice import take_final_dice
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import quoted
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import VERBS, verb_words
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.grammar.writing.quoting import Piece, Quoting, declined_line, least_quoted_line, unambiguous_line
from tracker.text.language.i18n import _, speaking
from tracker.text.language.translation import translated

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
    "write",
    "write_for_display",
]

VERB_WORDS = verb_words()
# Enough to name everyone in the largest fight.
_LONGEST_LINE = 100_000


class Parsed(NamedTuple):
    """A command as it was read from a line."""

    command: Command
    # The line without its dice.
    text: str
    dice: Given = ()


def _one_line(text: str) -> str:
    # A save could not hold a lone surrogate, nor a script a line break.
    without_breaks = re.sub("[\r\n]+", " ", text)
    return re.sub("[\ud800-\udfff]", "\ufffd", without_breaks).strip()


def parse(text: str, state: State, history: History | None = None, may_be_empty: bool = False) -> Parsed:
    """Read a line as a command, or raise CommandError. The error for a malformed line shows the verb's usage.

    With the history, the line in a correction is read as it would have been at its place in the fight.
    `may_be_empty` is for a line that is carried out later, whose groups need have nobody in them now.
    """
    if len(text) > _LONGEST_LINE:
        raise Malformed(_("A command has at most {most} characters. Shorten it.").format(most=_LONGEST_LINE))
    line = Line(_one_line(text), state, history)
    line.command.may_be_empty = may_be_empty
    try:
        command = read_whole_line(line)
    except Malformed as error:
        verb = line.command.verb
        if line.inner and line.inner.command.verb:
            verb = line.inner.command.verb
        if error.code != "malformed" or not verb:
            raise
        usage = _(VERBS[verb].usage)
        raise Malformed(_("{reason} Write: {usage}").format(reason=translated(error), usage=usage)) from None
    without_dice = line.tokens.source[: line.closing.dice_start].rstrip()
    return Parsed(command, without_dice, line.closing.dice)


def parse_who(text: str, state: State) -> tuple[int | Group, ...]:
    """Read a list of names and groups by itself. Its groups stay groups, and may be empty now."""
    line = Line(_one_line(text), state)
    line.command.may_be_empty = True
    parts = line.who.take_parts()
    if not line.tokens.at_end():
        raise Malformed(line.tokens.describe_unexpected())
    return tuple(parts)


def parse_dice(text: str) -> list[Called | None]:
    """Read a text that holds only dice. None stands for `?`, a die that the tracker is to roll."""
    return take_final_dice(Tokens(text))


def write(command: Command, state: State, language: str | None = None, history: History | None = None) -> str:
    """Write the line that `parse` reads as this command, given the same state and history.

    Russian names are declined only if the line then still reads as the command.
    """

    def read_back(text: str) -> Command | None:
        with suppress(CommandError):
            return read_whole_line(Line(_one_line(text), state, history))
        return None

    with speaking(language):
        out = LineWriter(state, history)
        write_whole_line(out, command)
        if out.has_russian_name:
            declined = declined_line(out.pieces)
            if declined and read_back(declined) == command:
                return _one_line(declined)
        return _one_line(unambiguous_line(out.pieces, command, read_back))


def write_for_display(command: Command, state: State) -> str:
    """Write a command only to be shown. The line is not read back, so it may lack quotes that `parse` would need."""
    out = LineWriter(state, None)
    write_whole_line(out, command)
    declined = declined_line(out.pieces) if out.has_russian_name else None
    return _one_line(declined or least_quoted_line(out.pieces))


def verb_and_details(command: Command, state: State, history: History | None = None) -> tuple[str, str]:
    """Return the verb's name, and the rest of its line as it reads after a heading. This too is only to be shown."""
    out = LineWriter(state, history, has_heading=True)
    write_whole_line(out, command)
    verb, *pieces = out.pieces
    shown = []
    for piece in pieces:
        if piece.least != Quoting.BARE:
            shown.append(Piece(quoted(piece.text), is_joined=piece.is_joined))
        elif out.has_russian_name:
            shown.append(piece)
        else:
            shown.append(piece._replace(declined=None))
    return VERB_WORDS.get(verb.text) or verb.text, declined_line(shown) or ""


def usage_of(text: str) -> str | None:
    """Return the usage of the verb that the text begins with, if it begins with one."""
    first_word = next(iter(text.split(maxsplit=1)), "")
    verb = VERB_WORDS.get(first_word)
    return None if verb is None else _(VERBS[verb].usage)
