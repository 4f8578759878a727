"""What has yet to happen: commands that wait for an answer or in the queue, plans, and an unfinished `auto`."""

from typing import Literal

from msgspec.structs import replace

from tracker.dice import Called, Die
from tracker.fight.commands import Attack, Decision, Defence, Play, Who
from tracker.fight.kinds import Data, Terms
from tracker.fight.session_commands import Correct, Drop, Insert, Reroll
from tracker.fight.state import State
from tracker.refs import AbilityKey, Id

# Who is asked: nobody; players for their defences; for the dice of what they chose to do as well; for all their dice;
# and the table for every die.
Ask = Literal["nobody", "defences", "chosen", "players", "everyone"]
# What becomes of a later command that a correction would leave refused.
Override = Literal["drop", "force"]
# What becomes of a turn whose commands a correction would give to another. They are dropped, kept as their owner's by
# force, or let fall to whoever has the turn; or that one passes. An "-all" settles the later turns like it as well.
TurnChoice = Literal["drop", "drop-all", "keep", "fall", "fall-all", "pass", "pass-all"]

# The `kind` of a question that asks for a defence, not for a die.
CHOICE = "choice"
# The `kind` of a question that is answered with yes or no.
REACTION = "reaction"
MOST_WAITING = 100


class Incoming(Data, frozen=True):
    """The attack of a reaction or an event, and the actions that its target has by then."""

    attack: Attack
    actions: int
    auxiliary: int = 0


class Question(Data, frozen=True):
    """What a waiting command asks of one combatant: a die, a choice of defence, or whether to react."""

    # Never used twice in a fight, so that a late answer cannot pass for one to the next question.
    id: str
    who: Id
    # The name is kept too, since one who joins is asked for initiative before it is on the roster.
    name: str
    # A kind of roll, `CHOICE` for a defence, or `REACTION`.
    kind: str
    sides: int = 20
    terms: Terms = {}
    needs: int | None = None
    # For a reaction, its name.
    how: str | None = None
    # For a reaction, its key and whom it would be used on.
    ability: AbilityKey | None = None
    targets: Who = ()
    # For a defence against an attack that is not the command's own.
    incoming: Incoming | None = None
    # It comes of a reaction or of an event's attack, so it is never asked ahead, or as part of a volley.
    is_follow_up: bool = False

    @property
    def is_die(self) -> bool:
        return self.kind not in (CHOICE, REACTION)


class Reply(Data, frozen=True):
    """A defender's choice, and the dice that came with it. None leaves the choice to the sheet."""

    who: Id
    defence: Defence | None = None
    dice: tuple[Called | None, ...] = ()
    force: bool = False


class Answered(Data, frozen=True):
    """A die that the table gave in answer to a question."""

    # The id of the command that the die belongs to, since a correction may ask for those of several.
    command: int
    die: Die


class Chosen(Data, frozen=True):
    """A decision that the table gave in answer to a question, and the dice that came with it."""

    # As in `Answered`.
    command: int
    decision: Decision
    dice: tuple[Called | None, ...] = ()
    # How many dice had been answered before it.
    after_dice: int = 0


class Offered(Data, frozen=True):
    """A die that its roller has named by kind. It waits for the next roll of that kind, whenever that comes."""

    who: Id
    kind: str
    called: Called | None = None


class Pending(Data, frozen=True):
    """A command that waits: for an answer if it is the first, or else in the queue behind the first."""

    id: int
    # Which of the fight's sets of tracker's dice the command uses.
    draw: int
    command: Play | Reroll | Correct | Insert | Drop
    line: str
    ask: Ask = "nobody"
    # For a command in the queue, this is a forecast: it assumes the tracker's dice for those before it.
    question: Question | None = None
    replies: tuple[Reply, ...] = ()
    answered: tuple[Answered, ...] = ()
    # The attack's faces, rolled ahead so that a defender can be shown them.
    attack_dice: tuple[int, ...] = ()
    # Roll the attack ahead even with nothing queued behind it. Otherwise a lone defence is chosen before the attack is
    # rolled, as at a live table.
    rolls_ahead: bool = False
    # For a correction: what to do with each later command that it leaves refused, by step number.
    overrides: dict[int, Override] = {}
    # For a correction: what to do with each turn that changes hands, by step number. With None, as in a script,
    # commands fall to whoever has the turn and nobody is asked.
    turns: dict[int, TurnChoice] | None = None
    # The name of the likely actor, where the line does not say.
    doer: str = ""
    # The last question, while it is being worked out again. One that comes out the same keeps its id.
    former: Question | None = None
    offered: tuple[Offered, ...] = ()
    # The names of those in the command who had yet to join. Other dice, or a cancelled command, may give them other
    # ids.
    newcomers: dict[Id, str] = {}
    # For a command that a volley has declared: whose turn it is part of.
    turn_of: Id | None = None
    chosen: tuple[Chosen, ...] = ()
    # Only while a volley looks ahead: a player who has yet to say is supposed not to react.
    players_decline: bool = False

    @property
    def is_in_volley(self) -> bool:
        return self.turn_of is not None

    @property
    def answers(self) -> int:
        """The number of answers that it has had."""
        return len(self.replies) + len(self.answered) + len(self.offered) + len(self.chosen)


class Planned(Data, frozen=True):
    """A command that is kept until a combatant's turn comes."""

    who: Id
    command: Play
    line: str
    # What is planned in one's own turn is for the next.
    from_round: int = 0
    # The same as `Pending.newcomers`, until they have all joined.
    newcomers: dict[Id, str] = {}


class Autoplay(Data, frozen=True):
    """An `auto` or a `volley` that has yet to finish. It goes on whenever nothing waits."""

    # With `who`, the turn in which it began.
    round: int
    who: Id | None = None
    # Whether it also plays the following turns, up to a player's.
    goes_on: bool = False
    # The targets to prefer.
    prefer: Who = ()
    force: bool = False
    # This and `rolls_ahead` are passed on to each command that it makes.
    ask: Ask = "nobody"
    rolls_ahead: bool = False
    # At a question it declares the rest of its run, and does not wait for the answer first.
    is_volley: bool = False
    # Which of the turns of `who` it began in, from 0.
    turns_taken: int = 0


class Agenda(Data, frozen=True):
    """Everything that waits or is planned at one moment."""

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
        """Return a copy without the first command's question, for when the fight has changed since it was asked."""
        if not self.waiting:
            return self
        first = self.waiting[0]
        first = replace(first, question=None, former=first.question or first.former)
        return replace(self, waiting=(first, *self.queue))

    def plan_due(self, state: State) -> Planned | None:
        """Return the first plan that should run in the present turn."""
        for plan in self.plans:
            if plan.who == state.active and plan.who not in plan.newcomers and state.round >= plan.from_round:
                return plan
        return None
