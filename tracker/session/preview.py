"""What a correction would do, as far as that is certain."""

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
from tracker.session.corrections import LaterRefused, revise
from tracker.session.mended import mended_by
from tracker.session.questions import question_from
from tracker.text.reports.changes import Mended

_AIMED = (Attack, Blast, Cast, Throw)


@dataclass(frozen=True)
class Preview:
    """While a later command is `refused`, `after` is the fight as it stands.

    Nothing is known beyond a `question`, so then the two states are those of the moment when it is asked.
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
    """Those whom it no longer aims at are as they were before it, whatever is answered."""
    was = old.entry.intent
    now = correction.command if isinstance(correction, Correct) else None
    if not isinstance(was, _AIMED) or not isinstance(now, _AIMED):
        return old.after
    spared = set(was.targets) - {*now.targets, now.by, old.before.active}
    return replace(old.after, roster=tuple(old.before[one.id] if one.id in spared else one for one in old.after.roster))


def preview_of(history: History, correction: Correction, attempt: Attempt) -> Preview:
    try:
        revision = revise(history, correction, attempt)
    except LaterRefused as refused:
        return Preview(history.state, history.state, refused=refused)
    except Waiting as stop:
        old = history.steps[(stop.step or correction.step) - 1]
        before, after = (
            (old.before, stop.before) if stop.step else (old.after, _with_old_targets_spared(old, correction))
        )
        return Preview(before, after, question=question_from(stop, ""), so_far=(stop.before, stop.facts))
    _start, steps = history.steps_after(revision.entry, attempt.pending.draw)
    played = None if isinstance(correction, Drop) else steps[0]
    return Preview(history.state, revision.state, played, mended=mended_by(history, attempt.seed, revision.entry))
