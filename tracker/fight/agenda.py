"""What is yet to happen: commands that wait for an answer or behind one that does, and those kept for a turn."""

from typing import Literal

from msgspec.structs import replace

from tracker.dice import Called, Die
from tracker.fight.commands import Defence, Play, Who
from tracker.fight.kinds import Data, Terms
from tracker.fight.session_commands import Correct, Drop, Insert, Reroll
from tracker.fight.state import State
from tracker.refs import Id

# Who is asked: nobody; players for their defences; for their dice too; and the table for every die.
Ask = Literal["nobody", "defences", "players", "everyone"]
# What becomes of a later command that a correction would leave refused.
Override = Literal["drop", "force"]
# What becomes of a turn whose commands a correction would give to another. They are dropped, kept as their owner's by
# force, or let fall to whoever has the turn; or that one passes. An "-all" settles the later turns like it as well.
TurnChoice = Literal["drop", "drop-all", "keep", "fall", "fall-all", "pass", "pass-all"]

CHOICE = "choice"
MOST_WAITING = 100


class Question(Data, frozen=True):
    # Never used twice in a fight, so that a late answer cannot pass for one to the next question.
    id: str
    who: Id
    # With the name, since one who joins is asked for initiative before it is on the roster.
    name: str
    # A kind of roll, or `CHOICE` for a defence.
    kind: str
    sides: int = 20
    terms: Terms = {}
    needs: int | None = None
    how: str | None = None


class Reply(Data, frozen=True):
    """A defender's choice, and the dice that came with it. None leaves the choice to the sheet."""

    who: Id
    defence: Defence | None = None
    dice: tuple[Called | None, ...] = ()
    force: bool = False


class Answered(Data, frozen=True):
    # The id of the command that the die belongs to, since a correction may ask for those of several.
    command: int
    die: Die


class Offered(Data, frozen=True):
    """A die that its roller has named by kind. It waits for the next roll of that kind, whenever that comes."""

    who: Id
    kind: str
    called: Called | None = None


class Pending(Data, frozen=True):
    id: int
    draw: int
    command: Play | Reroll | Correct | Insert | Drop
    line: str
    ask: Ask = "nobody"
    # Of one in the queue, what it will ask if those before it go as the tracker's dice would have them.
    question: Question | None = None
    replies: tuple[Reply, ...] = ()
    answered: tuple[Answered, ...] = ()
    # Rolled ahead, so that a defender can be shown them.
    attack_dice: tuple[int, ...] = ()
    # With nothing behind it too. At a live table a lone defence is chosen before the attack is rolled.
    rolls_ahead: bool = False
    # By step number.
    overrides: dict[int, Override] = {}
    # By step number too. With None, as in a script, commands fall to whoever has the turn and nobody is asked.
    turns: dict[int, TurnChoice] | None = None
    # The name of the one whose deed it is likely to be, where the line does not say.
    doer: str = ""
    # Its question while that is being worked out again. One that is still the same keeps its id.
    former: Question | None = None
    offered: tuple[Offered, ...] = ()
    # The names of those in it who had yet to join. Other dice, or a cancelled command, may give them other ids.
    newcomers: dict[Id, str] = {}

    @property
    def answers(self) -> int:
        """How many it has had."""
        return len(self.replies) + len(self.answered) + len(self.offered)


class Planned(Data, frozen=True):
    who: Id
    command: Play
    line: str
    # What is planned in one's own turn is for the next.
    from_round: int = 0
    # As a waiting command's, until they have all joined.
    newcomers: dict[Id, str] = {}


class Autoplay(Data, frozen=True):
    """An `auto` that has yet to finish. It goes on whenever nothing waits."""

    # The turn in which it began.
    round: int
    who: Id | None = None
    goes_on: bool = False
    prefer: Who = ()
    force: bool = False
    # As for each command that it makes.
    ask: Ask = "nobody"
    rolls_ahead: bool = False


class Agenda(Data, frozen=True):
    waiting: tuple[Pending, ...] = ()
    plans: tuple[Planned, ...] = ()
    auto: Autoplay | None = None

    @property
    def question(self) -> Question | None:
        return self.waiting[0].question if self.waiting else None

    @property
    def queue(self) -> tuple[Pending, ...]:
        return self.waiting[1:]

    def unasked(self) -> "Agenda":
        """With the first one's question unknown, since the fight that it was put to has changed."""
        first = (replace(each, question=None, former=each.question or each.former) for each in self.waiting[:1])
        return replace(self, waiting=(*first, *self.queue))

    def plan_due(self, state: State) -> Planned | None:
        own = (plan for plan in self.plans if plan.who == state.active and plan.who not in plan.newcomers)
        return next((plan for plan in own if state.round >= plan.from_round), None)
