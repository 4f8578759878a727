"""Follow combatants' ids through a correction.

An id is a place on the roster. If a correction drops the command that added Guard, all who joined later move up by
one, and the commands that name them must follow.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from tracker.dice import Die
from tracker.errors import CommandError
from tracker.fight.agenda import Agenda, Answered, Pending
from tracker.fight.history import Played
from tracker.fight.schema.ids import Renumber, not_in_fight, with_ids
from tracker.fight.state import State
from tracker.session.result import Dropped


class Renumbering:
    """Maps the ids of the fight as it was to those of the corrected fight."""

    def __init__(self, state: State) -> None:
        self._new_ids = {combatant.id: combatant.id for combatant in state.roster}

    def expect_newcomers(self, old: Played, before: State) -> None:
        """Take it that a command adds the same combatants as it did, in order.

        This comes before the command is decided again, since they may roll as they join.
        """
        old_ids = range(len(old.before.roster), len(old.after.roster))
        self._new_ids.update(zip(old_ids, count(len(before.roster))))

    def forget_missing(self, after: State) -> None:
        """Forget the expected newcomers that the command did not add after all."""
        if max(self._new_ids.values(), default=0) >= len(after.roster):
            self._new_ids = {old: new for old, new in self._new_ids.items() if new < len(after.roster)}

    @property
    def changes_nothing(self) -> bool:
        return all(old == new for old, new in self._new_ids.items())

    def get(self, who: int) -> int | None:
        return self._new_ids.get(who)

    def __call__(self, who: int) -> int:
        """Return the new id. Raises CommandError for one who is not in the corrected fight."""
        if who not in self._new_ids:
            raise not_in_fight()
        return self._new_ids[who]

    def for_queue(self, before: State, after: State) -> Renumber:
        """Return a mapping that also covers those who have yet to join. They keep their order after the rest."""
        known = len(before.roster)
        gained = len(after.roster) - known

        def new_id(who: int) -> int:
            if who >= known:
                return who + gained
            return self(who)

        return new_id

    def dice(self, dice: Iterable[Die]) -> list[Die]:
        """Give the dice their rollers' new ids, and leave out those whose rollers are gone."""
        renumbered = []
        for die in dice:
            if die.who is None:
                renumbered.append(die)
            elif die.who in self._new_ids:
                renumbered.append(replace(die, who=self._new_ids[die.who]))
        return renumbered


def renumbered_agenda(
    agenda: Agenda, renumbering: Renumbering, before: State, after: State
) -> tuple[Agenda, list[Dropped]]:
    """Carry an agenda through a correction. Whatever names someone who is gone is dropped, and returned too."""
    new_id = renumbering.for_queue(before, after)
    dropped = []
    waiting = []
    for pending in agenda.waiting:
        try:
            waiting.append(replace(with_ids(pending, new_id), answered=_renumbered_answers(pending, renumbering)))
        except CommandError as error:
            dropped.append(Dropped(pending.command, pending.line, error))
    plans = []
    for plan in agenda.plans:
        try:
            plans.append(with_ids(plan, new_id))
        except CommandError as error:
            dropped.append(Dropped(plan.command, plan.line, error))
    auto = None
    if agenda.auto is not None:
        with suppress(CommandError):
            auto = with_ids(agenda.auto, new_id)
    return Agenda(tuple(waiting), tuple(plans), auto), dropped


def _renumbered_answers(pending: Pending, renumbering: Renumbering) -> tuple[Answered, ...]:
    answers = []
    for answer in pending.answered:
        answers += [replace(answer, die=die) for die in renumbering.dice([answer.die])]
    return tuple(answers)
