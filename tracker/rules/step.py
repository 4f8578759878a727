"""One command being decided: the facts so far, the state they lead to, and the dice."""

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
from tracker.fight.kinds import TARGET_NUMBER, ObjectionCode, RollKind, Terms
from tracker.fight.objections import objection_text
from tracker.fight.state import Combatant, State

C = TypeVar("C", bound=Command)

_CAN_BE_CRITICAL: tuple[RollKind, ...] = ("check", "attack", "defence", "counter")


class Objection(NamedTuple):
    code: ObjectionCode
    who: int | None = None
    thing: str | None = None


class Objected(Forbidden):
    """A refusal that keeps the rules' objection."""

    def __init__(self, state: State, objection: Objection) -> None:
        super().__init__(objection.code, objection_text(state, *objection))
        self.objection = objection


def unless_standing(one: Combatant) -> Objection | None:
    if one.away:
        return Objection("away", one.id)
    if one.condition == "ready":
        return None
    return Objection(one.condition, one.id)


def unless_in_play(one: Combatant) -> Objection | None:
    return None if one.in_play else unless_standing(one)


class Step:
    # Whose turn is ending, until its durations tick.
    turn_ending: int | None = None
    # The events that led to this step, the one that it is a line of last.
    chain: tuple[str, ...] = ()
    # The step of the event's line that is being decided.
    _inner: "Step | None" = None

    def __init__(self, state: State, dice: Dice, force: bool = False) -> None:
        self.state = state
        self.facts: list[Fact] = []
        self.force = force
        self._dice = dice
        # The chains of the events that are to fire, and how many had fired before this command.
        self.triggered: list[tuple[str, ...]] = []
        self.fired_before = len(state.fired)

    def __getitem__(self, who: int) -> Combatant:
        return self.state.roster[who]

    @property
    def latest_state(self) -> State:
        """With what an event's line has done so far, such as adding the one who is now to roll."""
        if self._inner is None:
            return self.state
        return self._inner.latest_state

    @contextmanager
    def within(self, force: bool, chain: tuple[str, ...]) -> Iterator["Step"]:
        """A step for one line of an event, of which nothing stays if it is refused."""
        inner = self._inner = Step(self.state, self._dice, force)
        inner.chain = chain
        inner.triggered = self.triggered
        inner.fired_before = self.fired_before
        try:
            yield inner
        except CommandError:
            inner = Step(self.state, self._dice)
            raise
        finally:
            self.facts += inner.facts
            self.state = inner.state
            self._inner = None

    def record(self, fact: Fact) -> None:
        self.facts.append(fact)
        self.state = fact.apply(self.state)

    def forbid(self, code: ObjectionCode, who: int | None = None, thing: str | None = None) -> None:
        """Refuse the command, or note that the GM forced it. Every objection comes before the first die."""
        if not self.force:
            raise Objected(self.state, Objection(code, who, thing))
        forced = Forced(code, who, thing)
        if forced not in self.facts:
            self.record(forced)

    def heed(self, *objections: Objection | None) -> None:
        for objection in objections:
            if objection is not None:
                self.forbid(*objection)

    def require_in_play(self, *ids: int) -> None:
        for who in ids:
            if (one := self.state.roster[who]).away or one.condition == "dead":
                self.heed(unless_standing(one))

    def roll(
        self,
        who: int | None,
        kind: RollKind,
        terms: Terms,
        needs: int | None = None,
        how: str | None = None,
        sides: int = 20,
    ) -> Rolled:
        """Its success is not known yet."""
        die = self._dice.face(DieRequest(who, kind, sides, terms, needs, how))
        self.facts.append(
            roll := Rolled(kind, die, die + sum(terms.values()), who, sides, terms, needs, None, False, how)
        )
        return roll

    def judge(self, roll: Rolled, success: bool) -> None:
        """The fact is finished in place, since nothing outside this step has seen it."""
        force_setattr(roll, "success", success)
        if roll.die == 1:
            force_setattr(roll, "critical", not success and roll.kind in _CAN_BE_CRITICAL)

    def check(self, who: int, kind: RollKind, terms: Terms, needs: int = TARGET_NUMBER, how: str | None = None) -> bool:
        roll = self.roll(who, kind, terms, needs, how)
        self.judge(roll, success := roll.total >= needs)
        return success


# By die and total.
_BARE_ROLLS: dict[int, dict[int, Rolled]] = defaultdict(dict)


class SilentStep(Step):
    """For a simulation, where nobody reads a roll. Its facts are all those of a `Step` but the rolls."""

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
        """Only its die and its total mean anything."""
        total = die = self._dice.draw(sides)
        for name in terms:
            total += terms[name]
        alike = _BARE_ROLLS[die]
        if total in alike:
            return alike[total]
        return alike.setdefault(total, Rolled("free", die, total))

    def judge(self, roll: Rolled, success: bool) -> None:
        pass


RULES: dict[type[Command], Callable[[Step, Any], None]] = {}


def rule(answer: Callable[[Step, C], None]) -> Callable[[Step, C], None]:
    """Make a function the answer to the commands that its second parameter is annotated with."""
    commands = list(answer.__annotations__.values())[1]
    RULES.update(dict.fromkeys(get_args(commands) or [commands], answer))
    return answer
