"""What a seat may answer with one word or one face, and the command that each answer stands for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from tracker.dice import Called
from tracker.fight.commands import Command, Next
from tracker.fight.session_commands import Answer
from tracker.session.players.phone_moves import MoveRefused
from tracker.text.players.public_questions import AskedQuestion

# The answers that leave a die to the tracker, that end the turn, and that say yes to anything else.
ROLL = "roll"
END = "end"
YES = "yes"
NO = "no"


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
    # The tracker's die, if it is rolled ahead of the others'.
    early_die: Called | None = None

    def command_for(self, answer: int | str) -> Command:
        if answer == ROLL:
            return Answer(dice=(self.early_die,), who=self.who)
        sides = self.asked.question.sides
        if isinstance(answer, str) or not 1 <= answer <= sides:
            raise MoveRefused("bad-face", sides)
        return Answer(dice=(Called(answer),), who=self.who)


class ReactionOffer(SeatOffer):
    """Take a reaction, or let it pass."""

    def command_for(self, answer: int | str) -> Command:
        if answer not in (YES, NO):
            raise MoveRefused("unknown-answer")
        return Answer(who=self.who, reacts=answer == YES)


class EndTurnOffer(SeatOffer):
    """End one's own turn."""

    def command_for(self, answer: int | str) -> Command:
        if answer != END:
            raise MoveRefused("unknown-answer")
        return Next()
