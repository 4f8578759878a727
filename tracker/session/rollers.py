"""Let answers come in any order when one command asks several combatants for a die, as initiative does.

The rules ask for one die at a time. To see who comes later, the command is tried again and again, each time with the
tracker's dice for one more of its questions.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Given
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, Pending, Question
from tracker.fight.commands import Blast, Cast, Hurt, Throw, innermost
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.attempt import Attempt, Waiting
from tracker.session.questions import question_from, try_command
from tracker.text.players.public_facts import ROLLS_THAT_REVEAL_DICE

_MOST_QUESTIONS = 60


class Rollers(NamedTuple):
    """Looks ahead at who must roll for a waiting command."""

    history: History
    seed: int
    # The state that the command is likely to meet.
    state: State

    def _questions(self, pending: Pending) -> Iterator[Question]:
        """Yield all that the command would ask, if the tracker's dice answered each question."""
        for answers in range(_MOST_QUESTIONS):
            try:
                with suppress(CommandError):
                    try_command(self.history, self.state, Attempt(self.seed, pending, (None,) * answers))
                return
            except Waiting as stop:
                yield question_from(stop, "")
                if stop.wanted is not None:
                    # No die answers it.
                    return

    def others(self, pending: Pending) -> Iterator[Question]:
        """Yield a question for each other combatant whom the command is sure to ask the same as it asks now."""
        first = pending.question
        if first is None or first.kind in (CHOICE, "sense", "panic") or first.is_follow_up:
            return
        command = innermost(pending.command)
        if first.kind in ROLLS_THAT_REVEAL_DICE and not isinstance(command, Throw | Blast | Hurt | Cast):
            return
        # A power's damage hangs on the resistance before it.
        if first.kind == "damage" and isinstance(command, Cast):
            return
        asked = {first.who}
        for question in self._questions(pending):
            if question.kind == first.kind and question.who not in asked and not question.is_follow_up:
                asked.add(question.who)
                yield question

    def _questions_before(self, pending: Pending, who: int) -> int | None:
        """Count the questions that come before this combatant's next one. None if it is not asked."""
        for count, question in enumerate(self._questions(pending)):
            if question.who == who:
                return count
        return None

    def with_dice(self, pending: Pending, who: int, dice: Given) -> tuple[Pending, Given]:
        """Use these dice for the next rolls of this combatant and of nobody else. Also return those left over.

        A die is kept by its roller and kind, so the others' and the tracker's fall as they would have in order.
        """
        for place, called in enumerate(dice):
            earlier = self._questions_before(pending, who)
            if earlier is None:
                # Dice are left over only if the command has nothing more to ask of anyone.
                asks_more = next(self._questions(pending), None) is not None
                if asks_more:
                    return pending, ()
                return pending, dice[place:]
            if earlier and called is None:
                # The tracker's own die goes by its place, which is not known until those before it have rolled.
                if place == 0:
                    reason = Message("Others roll before {name}. Give a face or =total, or answer for them first.")
                    raise CommandError("not-asked", reason.filled(name=self.state[who].noun))
                return pending, ()
            # The tracker stands in for the earlier rollers, and its dice for them are thrown away.
            stand_ins = (None,) * earlier
            attempt = Attempt(self.seed, pending, (*stand_ins, called))
            with suppress(Waiting):
                try_command(self.history, self.state, attempt)
            kept = attempt.answered[len(pending.answered) + earlier :]
            pending = replace(pending, answered=(*pending.answered, *kept))
        return pending, ()
