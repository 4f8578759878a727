"""Read and write the word `first`, with which a readied deed goes before the command that waits.

The word is an ordinal too, and free text may end in it. So the line is read without it, and it counts only if what is
left is a deed out of turn.
"""

from contextlib import suppress

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command, Move
from tracker.fight.session_commands import First
from tracker.text.grammar.dispatch import read_command, write_command
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _

_CLAUSES_AFTER = ("dice", "rolled", "force")


def _without_the_word(line: Line) -> str | None:
    """Return the line with `first` blanked out, or None if that does not end it. Only dice or `force` may follow."""
    tokens = line.tokens
    for ahead in range(1, len(tokens.items)):
        if not tokens.at_keyword("first", ahead):
            continue
        if tokens.at_end(ahead + 1) or any(tokens.at_keyword(clause, ahead + 1) for clause in _CLAUSES_AFTER):
            token = tokens.items[ahead]
            after = tokens.source[token.end :]
            if tokens.at_end(ahead + 1):
                # It is only a full stop.
                after = ""
            before = tokens.source[: token.start].rstrip(" ,")
            return before.ljust(token.end) + after
    return None


def _whole_deed_wanted() -> Malformed:
    return Malformed(_("Say who goes first and what they do, as in “Boris shoots Guard 1 first”."), "who-first")


def _read_deed(line: Line, source: str) -> First | None:
    """Read the deed in the fight as it stands, and not as it will after what waits. Raises CommandError."""
    state = line.history.state if line.history else line.state
    deed_line = Line(source, state, line.history)
    deed = read_command(deed_line, only_play=True)
    if deed.by is None:
        return None
    if isinstance(deed, Move) and deed.zone is None and deed.metres is None and deed_line.command.is_sentence:
        # “Boris goes first” names no deed.
        raise _whole_deed_wanted()
    line.closing.dice = deed_line.closing.dice
    line.closing.dice_start = deed_line.closing.dice_start
    return First(deed)


def read_whole_line(line: Line) -> Command:
    """Read a line that is not inside another, and so may end in `first`."""
    source = _without_the_word(line)
    if source is None:
        return read_command(line)
    is_waiting = line.history is not None and bool(line.history.agenda.waiting)
    if is_waiting:
        try:
            first = _read_deed(line, source)
        except CommandError as error:
            if error.code == "who-first":
                raise
            first = None
        if first is not None and _holds_readied(line, first):
            return first
    try:
        return read_command(line)
    except Malformed:
        if is_waiting:
            # What is wrong with the deed says more than that `first` makes no sense.
            first = _read_deed(line, source)
            if first is None:
                raise _whole_deed_wanted() from None
            return first
        with suppress(Malformed):
            first = _read_deed(line, source)
            if first is not None:
                return first
        raise


def _holds_readied(line: Line, first: First) -> bool:
    assert line.history is not None and first.command.by is not None
    actor = line.history.state[first.command.by]
    return bool(actor.readied or actor.readied_auxiliary or first.command.force)


def write_whole_line(out: LineWriter, command: Command) -> None:
    if not isinstance(command, First):
        write_command(out, command)
        return
    deed = command.command
    write_command(out, replace(deed, given=NONE_GIVEN, force=deed.force or command.force))
    out.keyword("first").given(deed.given)
