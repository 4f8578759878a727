"""The context in which a rule runs, and the registry of rules."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, get_args

from msgspec.structs import force_setattr

from tracker.dice import Dice, DieRequest, StreamDice
from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command
from tracker.fight.facts import Fact
from tracker.fight.facts.deeds import Forced, Rolled
from tracker.fight.kinds import TARGET_NUMBER, ObjectionCode, RollKind, Terms, When
from tracker.fight.objections import objection_text
from tracker.fight.state import Combatant, State
from tracker.rules.decisions import Decisions

C = TypeVar("C", bound=Command)

_CAN_BE_CRITICAL: tuple[RollKind, ...] = ("check", "attack", "defence", "counter")


class Objection(NamedTuple):
    """A reason why the rules forbid something. The GM can force a command past it."""

    code: ObjectionCode
    who: int | None = None
    # The key of the weapon, item, ability, effect or zone that it is about.
    thing: str | None = None


class Provocation(NamedTuple):
    """Something that a combatant may answer. With which reactions is settled later, since a phase may change them."""

    who: int
    when: When
    # Whose deed it answers, if anyone's.
    by: int | None
    # The events and reactions that led to it.
    chain: tuple[str, ...]


class ObjectionRefusal(Forbidden):
    """The refusal of a command because of an objection, which it keeps."""

    def __init__(self, state: State, objection: Objection) -> None:
        super().__init__(objection.code, objection_text(state, *objection))
        self.objection = objection


def standing_objection(combatant: Combatant) -> Objection | None:
    """Object if a combatant is away, down, dead or surrendered."""
    if combatant.away:
        return Objection("away", combatant.id)
    if combatant.condition == "ready":
        return None
    return Objection(combatant.condition, combatant.id)


def in_play_objection(combatant: Combatant) -> Objection | None:
    """Object if a combatant is away or dead."""
    if combatant.away or combatant.condition == "dead":
        return standing_objection(combatant)
    return None


class Step:
    """One command being decided: the facts so far, the state that they lead to, and the dice."""

    # Whose turn is ending, until its durations tick.
    turn_ending: int | None = None
    # The names of the events that led to this step. It is a line of the last one.
    chain: tuple[str, ...] = ()
    # With None, every reaction is taken and every defence is the sheet's.
    decisions: Decisions | None = None
    # Whether this is the step of a reaction.
    is_reacting = False
    # The reactions that this command has fired or had declined: whose each is, and its key.
    reacted: tuple[tuple[int, str], ...] = ()
    # The step of the event's line that is being decided.
    _inner: "Step | None" = None
    # Whoever set off the event that is firing.
    it: int | None = None
    # The falls, entries and wounds that events have yet to answer: each is an event's name, and whose it was.
    causes: tuple[tuple[str, int], ...] = ()

    def __init__(self, state: State, dice: Dice, force: bool = False) -> None:
        self.state = state
        self.facts: list[Fact] = []
        self.force = force
        self._dice = dice
        # The events that wait to fire, each as the last name of its chain.
        self.triggered: list[tuple[str, ...]] = []
        self.provoked: list[Provocation] = []
        # How many events had fired before this command.
        self.fired_before = len(state.fired)
        # How many of the facts have been searched for causes, and the state after those.
        self.searched = (0, state)

    def __getitem__(self, who: int) -> Combatant:
        return self.state.roster[who]

    @property
    def latest_state(self) -> State:
        """The state with what an event's line has done so far, such as adding the one who is now to roll."""
        if self._inner is None:
            return self.state
        return self._inner.latest_state

    @contextmanager
    def inner_step(self, force: bool, chain: tuple[str, ...]) -> Iterator["Step"]:
        """Give a step for a reaction or a line of an event. Its facts join this step's, unless the line is refused."""
        inner = Step(self.state, self._dice, force)
        self._inner = inner
        inner.chain = chain
        inner.triggered = self.triggered
        inner.fired_before = self.fired_before
        inner.decisions = self.decisions
        inner.reacted = self.reacted
        try:
            yield inner
        except CommandError:
            # An empty step, so that nothing of the line stays.
            inner = Step(self.state, self._dice)
            raise
        finally:
            self.facts += inner.facts
            self.provoked += inner.provoked
            self.reacted = inner.reacted or self.reacted
            self.state = inner.state
            self._inner = None

    def record(self, fact: Fact) -> None:
        """Add a fact, and apply it to the state."""
        self.facts.append(fact)
        self.state = fact.apply(self.state)

    def forbid(self, code: ObjectionCode, who: int | None = None, thing: str | None = None) -> None:
        """Refuse the command, or note that the GM forced it. Every objection comes before the first die."""
        if not self.force:
            raise ObjectionRefusal(self.state, Objection(code, who, thing))
        forced = Forced(code, who, thing)
        if forced not in self.facts:
            self.record(forced)

    def enforce(self, *objections: Objection | None) -> None:
        """Call `forbid` for each objection that is not None."""
        for objection in objections:
            if objection is not None:
                self.forbid(*objection)

    def require_in_play(self, *ids: int) -> None:
        """Object to each of these combatants who is away or dead."""
        for who in ids:
            combatant = self.state.roster[who]
            if combatant.away or combatant.condition == "dead":
                self.enforce(standing_objection(combatant))

    def roll(
        self,
        who: int | None,
        kind: RollKind,
        terms: Terms,
        needs: int | None = None,
        how: str | None = None,
        sides: int = 20,
    ) -> Rolled:
        """Roll one die and record it. Its success is not known yet: `judge` sets that."""
        die = self._dice.face(DieRequest(who, kind, sides, terms, needs, how))
        total = die + sum(terms.values())
        roll = Rolled(kind, die, total, who, sides, terms, needs, None, False, how)
        self.facts.append(roll)
        return roll

    def judge(self, roll: Rolled, success: bool) -> None:
        """Mark a roll as a success or a failure, perhaps a critical one (rule 1.3).

        The frozen fact is changed in place, which is safe since nothing outside this step has seen it.
        """
        force_setattr(roll, "success", success)
        if roll.die == 1:
            force_setattr(roll, "critical", not success and roll.kind in _CAN_BE_CRITICAL)

    def check(self, who: int, kind: RollKind, terms: Terms, needs: int = TARGET_NUMBER, how: str | None = None) -> bool:
        """Roll a d20 against a number, and return whether it succeeded."""
        roll = self.roll(who, kind, terms, needs, how)
        success = roll.total >= needs
        self.judge(roll, success)
        return success


# The rolls that silent steps share, by die and then by total.
_BARE_ROLLS: dict[int, dict[int, Rolled]] = defaultdict(dict)


class SilentStep(Step):
    """A faster step for simulations, where nobody reads a roll. It records every fact but the rolls."""

    _dice: StreamDice

    def roll(
        self,
        who: int | None,
        kind: RollKind,
        terms: Terms,
        needs: int | None = None,
        how: str | None = None,
        sides: int = 20,
    ) -> Rolled:
        """Roll one die. Only the `die` and `total` of the result mean anything."""
        die = self._dice.draw(sides)
        total = die
        for name in terms:
            total += terms[name]
        by_total = _BARE_ROLLS[die]
        if total in by_total:
            return by_total[total]
        return by_total.setdefault(total, Rolled("free", die, total))

    def judge(self, roll: Rolled, success: bool) -> None:
        pass


RULES: dict[type[Command], Callable[[Step, Any], None]] = {}


def rule(function: Callable[[Step, C], None]) -> Callable[[Step, C], None]:
    """Register a function as the rule for the commands that its second parameter is annotated with."""
    commands = list(function.__annotations__.values())[1]
    RULES.update(dict.fromkeys(get_args(commands) or [commands], function))
    return function
