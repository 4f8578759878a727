"""The verbs that change the fight's history. A step is the number of an earlier command, from 1."""

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.history import History
from tracker.fight.schema.readers import Number
from tracker.fight.session_commands import Correct, Drop, Insert, Redo, Reroll, Undo
from tracker.fight.state import State
from tracker.text.grammar.dispatch import read_command, write_command
from tracker.text.grammar.reading.dice import missing_die
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import bare_verb
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _

MOST_STEPS = 1_000_000_000

bare_verb(Undo, "undo", "отменить, отмена", N_("undo"), N_("Undo the last command"), is_play=False)
bare_verb(Redo, "redo", "вернуть", N_("redo"), N_("Redo what was undone"), is_play=False)
bare_verb(Reroll, "reroll", "перебросить, переброс", N_("reroll"), N_("Roll the last command again"), is_play=False)


def _take_step(line: Line) -> int:
    if line.history is None:
        return line.tokens.take_number(Number(1, MOST_STEPS))
    step = line.tokens.take_number(Number(-MOST_STEPS, MOST_STEPS))
    last = len(line.history.steps)
    if not last:
        raise CommandError("no-such-step", _("No command has been given yet, so there is none to change."))
    if not 1 <= step <= last:
        reason = _("There is no command {number}. Give a number from 1 to {last}.")
        raise CommandError("no-such-step", reason.format(number=step, last=last))
    return step


def _state_before(step: int, state: State, history: History | None) -> State:
    """Return the state in which this step was given, or the current `state` if that is not known."""
    if history is not None and 1 <= step <= len(history.steps):
        return history.state_after(step - 1)
    return state


def _names_added_by(step: int, history: History | None) -> list[str]:
    if history is None or not 1 <= step <= len(history.steps):
        return []
    roster = history.state_after(step).roster
    size_before = len(history.state_after(step - 1).roster)
    return [combatant.name for combatant in roster[size_before:]]


@verb(
    "correct",
    "исправить, поправить",
    N_("correct N LINE · correct N rolled NAME DICE"),
    N_("Correct an earlier command"),
    is_play=False,
)
def _correct(line: Line) -> Command:
    tokens = line.tokens
    step = _take_step(line)
    tokens.expect(lambda: map(local_keyword, ("rolled", "dice")))
    changes_only_dice = tokens.at_keyword("rolled") or tokens.at_keyword("dice")
    inner = line.take_inner_line(_state_before(step, line.state, line.history))
    if not changes_only_dice:
        return Correct(step, read_command(inner, only_play=True))
    inner.closing.list_newcomers = lambda: _names_added_by(step, line.history)
    inner.closing.take()
    given = inner.command.clauses["given"]
    if not (given.in_order or given.by_roller):
        raise missing_die(inner.tokens)
    line.closing.dice = inner.closing.dice
    line.closing.dice_start = len(tokens.source) - len(inner.tokens.source)
    return Correct(step, given=given)


@verb("insert", "вставить", N_("insert N LINE"), N_("Put a command before an earlier one"), is_play=False)
def _insert(line: Line) -> Command:
    step = _take_step(line)
    inner = line.take_inner_line(_state_before(step, line.state, line.history))
    return Insert(step, read_command(inner, only_play=True))


@writer(Correct, Insert)
def _write_correction(out: LineWriter, correction: Correct | Insert) -> None:
    out.verb("correct" if isinstance(correction, Correct) else "insert").number(correction.step)
    out.state = _state_before(correction.step, out.state, out.history)
    if correction.command is None:
        out.newcomers = _names_added_by(correction.step, out.history)
        out.given(correction.given)
    else:
        write_command(out, correction.command)
    out.close()


@verb("drop", "вычеркнуть", N_("drop N"), N_("Take out an earlier command"), is_play=False)
def _drop(line: Line) -> Command:
    return Drop(_take_step(line))


@writer(Drop)
def _write_drop(out: LineWriter, drop: Drop) -> None:
    out.verb("drop").number(drop.step)
