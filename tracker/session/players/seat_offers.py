"""What each seat may do now, and the only way from a tap on a phone to a command.

To let a phone do something new, add a subclass of `SeatOffer` and list it in `SeatOffers.offers`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import msgspec

from tracker.dice import Called
from tracker.fight.agenda import CHOICE, Pending, Question
from tracker.fight.commands import Command, Next, Start
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.session_commands import Answer
from tracker.session.players.phone_moves import MoveRefused, PlayerMove
from tracker.session.players.seats import party_of, seats
from tracker.session.rollers import Rollers
from tracker.session.session import Session
from tracker.text.players.public_questions import AskedQuestion
from tracker.text.players.view import PlayersView

# The answers that leave a die to the tracker, and that end the turn.
ROLL = "roll"
END = "end"


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    """All that a player can send: the id of an offer, with a die's face or one of the words that it accepts."""

    question: str
    answer: int | str


@dataclass(frozen=True)
class SeatOffer(ABC):
    """One thing that a seat may do now."""

    id: str
    who: int
    # The waiting question that it answers, as the players may know it.
    asked: AskedQuestion | None = None
    # The id that a defence or an initiative die had while someone else's came first. A tap may still carry it.
    early_id: str | None = None

    @abstractmethod
    def command_for(self, answer: int | str) -> Command:
        """Return the command that an answer stands for. Raises MoveRefused."""

    @property
    def question_id(self) -> str | None:
        """The session's id for the question. One that is answered ahead of its time has none."""
        if self.asked is None:
            return None
        return self.asked.question.id or None


@dataclass(frozen=True)
class DefenceOffer(SeatOffer):
    """Choose one of the defences that the rules allow against an attack."""

    asked: AskedQuestion

    def command_for(self, answer: int | str) -> Command:
        for option in self.asked.options:
            if option.defence.kind == answer:
                return Answer(option.defence, who=self.who)
        raise MoveRefused("unknown-defence")


@dataclass(frozen=True)
class DieOffer(SeatOffer):
    """Give the face of a die, or leave the die to the tracker."""

    asked: AskedQuestion

    def command_for(self, answer: int | str) -> Command:
        if answer == ROLL:
            return Answer(dice=(None,), who=self.who)
        sides = self.asked.question.sides
        if isinstance(answer, str) or not 1 <= answer <= sides:
            raise MoveRefused("bad-face", sides)
        return Answer(dice=(Called(answer),), who=self.who)


class EndTurnOffer(SeatOffer):
    """End one's own turn."""

    def command_for(self, answer: int | str) -> Command:
        if answer != END:
            raise MoveRefused("unknown-answer")
        return Next()


def _asks_for_initiative(pending: Pending) -> bool:
    """Tell whether a waiting command asks everyone for one initiative die."""
    question = pending.question
    return isinstance(pending.command, Start | Next) and question is not None and question.kind == "initiative"


def _questions_ahead(session: Session) -> list[list[Question]]:
    """List, for each waiting command, the later questions that can be answered before its present one."""
    waiting = session.agenda.waiting
    ahead: list[list[Question]] = [[] for _pending in waiting]
    if waiting and _asks_for_initiative(waiting[0]):
        rollers = Rollers(session.history, session.heading.seed, session.state)
        ahead[0] = list(rollers.others(waiting[0]))
    return ahead


def _turn_id(session: Session) -> str:
    """Make an id that is new for each turn and after each undo, so that a late tap cannot end another turn."""
    for number in range(len(session.entries), 0, -1):
        entry = session.entries[number - 1]
        if entry.kind not in ("command", "agenda") or any(isinstance(fact, TurnStarted) for fact in entry.facts):
            return f"turn.{number}"
    return "turn"


class SeatOffers:
    """Lists what each seat may do at one moment of the fight. Make a new one after every change.

    It goes by the players' view and not by the true state, or an offer would betray a secret, such as a hidden
    combatant's turn.
    """

    def __init__(self, session: Session, view: PlayersView) -> None:
        self._session = session
        self._view = view

    @cached_property
    def questions(self) -> list[AskedQuestion]:
        """Every waiting question that the players may know of, whoever it is for."""
        return self._view.asked(_questions_ahead(self._session))

    @cached_property
    def _in_sight(self) -> set[int]:
        return {combatant.id for combatant in self._view.state.lineup()}

    def visible_party(self, seat: str) -> list[int]:
        """List the ids of a seat's player and companions, less those who are out of sight."""
        history = self._session.history
        player = seats(history).get(seat)
        if player is None:
            return []
        return [member.id for member in party_of(history.state, player) if member.id in self._in_sight]

    def offers(self, seat: str) -> list[SeatOffer]:
        """List what a seat may do, in order. Only the first is open; the rest follow it."""
        party = self.visible_party(seat)
        state = self._view.state
        if state.active is not None and state.active in party and not (self.questions or state.ended):
            return [EndTurnOffer(_turn_id(self._session), state.active)]
        return [self._offer_for(asked) for asked in self.questions if asked.is_own and asked.question.who in party]

    def _offer_for(self, asked: AskedQuestion) -> SeatOffer:
        question = asked.question
        pending = self._session.agenda.waiting[asked.place]
        early_id = f"{pending.id}+{question.who}"
        if question.kind == CHOICE:
            return DefenceOffer(question.id or early_id, question.who, asked, early_id)
        if _asks_for_initiative(pending):
            return DieOffer(question.id or early_id, question.who, asked, early_id)
        return DieOffer(question.id, question.who, asked)

    def move_for(self, seat: str, tap: Tap) -> PlayerMove:
        """Check a tap against the seat's open offer, and return the move that it makes. Raises MoveRefused."""
        offer = next(iter(self.offers(seat)), None)
        if offer is None or tap.question not in (offer.id, offer.early_id):
            raise MoveRefused("not-offered")
        return PlayerMove(seat, offer.who, offer.command_for(tap.answer), offer.question_id)
