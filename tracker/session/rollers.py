"""One command may ask several for a die, as initiative does, and their answers may come in any order."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Given
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, Pending, Question
from tracker.fight.commands import Blast, Cast, Hurt, Throw
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.attempt import Attempt, Waiting
from tracker.session.questions import question_from, try_out
from tracker.text.players.public_facts import FORETELLING

_MOST_FORESEEN = 60


class Rollers(NamedTuple):
    history: History
    seed: int
    # The one that the command is likely to meet.
    state: State

    def _questions(self, pending: Pending) -> Iterator[Question]:
        """All that it would ask, if the tracker's dice answered each."""
        for answers in range(_MOST_FORESEEN):
            try:
                with suppress(CommandError):
                    try_out(self.history, self.state, Attempt(self.seed, pending, (None,) * answers))
                return
            except Waiting as stop:
                yield question_from(stop, "")

    def others(self, pending: Pending) -> Iterator[Question]:
        """Those whom it is sure to ask the same as it asks now."""
        first = pending.question
        if first is None or first.kind in (CHOICE, "sense", "panic"):
            return
        if first.kind in FORETELLING and not isinstance(pending.command, Throw | Blast | Hurt | Cast):
            return
        # A power's damage hangs on the resistance before it.
        if first.kind == "damage" and isinstance(pending.command, Cast):
            return
        asked = {first.who}
        for question in self._questions(pending):
            if question.kind == first.kind and question.who not in asked:
                asked.add(question.who)
                yield question

    def with_dice(self, pending: Pending, who: int, dice: Given) -> tuple[Pending, Given]:
        """With these for the next dice that it asks of this one, and of nobody else; and those that it never will.

        A die is kept by its roller and kind, so the others' and the tracker's fall as they would have in order.
        """
        for place, called in enumerate(dice):
            turns = (turn for turn, question in enumerate(self._questions(pending)) if question.who == who)
            turn = next(turns, None)
            # The tracker's own die goes by its place, which is not known until those before it have rolled.
            if turn and called is None and not place:
                reason = Message("Others roll before {name}. Give a face or =total, or answer for them first.")
                raise CommandError("not-asked", reason.filled(name=self.state[who].name))
            if turn is None or (turn and called is None):
                is_done = next(self._questions(pending), None) is None
                return pending, dice[place:] if is_done else ()
            attempt = Attempt(self.seed, pending, (*(None,) * turn, called))
            with suppress(Waiting):
                try_out(self.history, self.state, attempt)
            kept = attempt.answered[len(pending.answered) + turn :]
            pending = replace(pending, answered=(*pending.answered, *kept))
        return pending, ()
