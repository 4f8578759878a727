"""Show what a correction would do, as far as that is certain."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from tracker.fight.agenda import Question
from tracker.fight.commands import Attack, Blast, Cast, Throw
from tracker.fight.facts import Fact
from tracker.fight.history import History, Played
from tracker.fight.session_commands import Correct, Correction, Drop
from tracker.fight.state import State
from tracker.session.attempt import Attempt, Waiting
from tracker.session.corrections.revision import LaterRefused, revise
from tracker.session.corrections.rule_changes import changed_by_todays_rules
from tracker.session.questions import question_from
from tracker.text.reports.changes import Mended

_AIMED = (Attack, Blast, Cast, Throw)


@dataclass(frozen=True)
class Preview:
    """The fight before and after a correction that has not been applied.

    While a later command is `refused`, `after` is the fight as it stands. Nothing is known beyond a `question`, so then
    the two states are those of the moment when it is asked.
    """

    before: State
    after: State
    # The corrected or inserted command, as it would be.
    played: Played | None = None
    refused: LaterRefused | None = None
    question: Question | None = None
    # The state that the command which asks would meet, and what it would do up to its question.
    so_far: tuple[State, Sequence[Fact]] | None = None
    mended: Sequence[Mended] = ()


def _with_old_targets_spared(old: Played, correction: Correction) -> State:
    """Undo what a command did to those whom its correction does not aim at. That holds whatever is answered."""
    old_command = old.entry.intent
    new_command = correction.command if isinstance(correction, Correct) else None
    if not isinstance(old_command, _AIMED) or not isinstance(new_command, _AIMED):
        return old.after
    spared = set(old_command.targets) - {*new_command.targets, new_command.by, old.before.active}
    roster = list(old.after.roster)
    for combatant in old.after.roster:
        if combatant.id in spared:
            roster[combatant.id] = old.before[combatant.id]
    return replace(old.after, roster=tuple(roster))


def _preview_up_to_question(history: History, correction: Correction, stop: Waiting) -> Preview:
    if stop.step:
        # A later command asks.
        before = history.steps[stop.step - 1].before
        after = stop.before
    else:
        corrected = history.steps[correction.step - 1]
        before = corrected.after
        after = _with_old_targets_spared(corrected, correction)
    return Preview(before, after, question=question_from(stop, ""), so_far=(stop.before, stop.facts))


def preview_of(history: History, correction: Correction, attempt: Attempt) -> Preview:
    try:
        revision = revise(history, correction, attempt)
    except LaterRefused as refused:
        return Preview(history.state, history.state, refused=refused)
    except Waiting as stop:
        return _preview_up_to_question(history, correction, stop)
    _start, steps = history.steps_after(revision.entry, attempt.pending.draw)
    played = None if isinstance(correction, Drop) else steps[0]
    mended = changed_by_todays_rules(history, attempt.seed, revision.entry)
    return Preview(history.state, revision.state, played, mended=mended)
