"""Facts about abilities, conditions at work, the air of zones, events, and what the GM defines in mid-fight."""

from msgspec.structs import replace

from tracker.fight.definitions import Definition, HouseRules
from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import ObjectionCode
from tracker.fight.state import Combatant, State


class AbilityUsed(Change, frozen=True):
    """A combatant used an ability. Its cost, rolls and outcomes follow."""

    ability: str
    targets: tuple[int, ...]
    # An attack exposes one who is in cover.
    is_attack: bool = False

    def apply(self, state: State) -> State:
        if self.is_attack:
            state = state.with_combatant(replace(state.roster[self.who], fired=True))
        if self.who != state.active:
            return state
        return replace(state, used=(*state.used, self.ability))


class UsesSet(Change, frozen=True):
    """The count of a combatant's uses of its abilities changed."""

    times_used: dict[str, int]
    by_hand: bool = False

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, times_used=self.times_used)


class CooldownsSet(Change, frozen=True):
    """A combatant's cooldowns changed."""

    cooldowns: dict[str, int]

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, cooldowns=self.cooldowns)


class ConditionWorked(Fact, frozen=True):
    """A condition had its outcome as its bearer's turn ended. The facts that follow are that outcome."""

    who: int
    name: str


class ConditionChecked(Fact, frozen=True):
    """Another effect stopped a condition from having its outcome."""

    who: int
    name: str
    by_effect: str


class AirFilled(Fact, frozen=True):
    """The air of a zone was filled with a condition, for so many rounds or with no end."""

    zone: str
    name: str
    rounds: int | None = None

    def apply(self, state: State) -> State:
        conditions = {**state.air.get(self.zone, {}), self.name: self.rounds}
        return replace(state, air={**state.air, self.zone: conditions})


class AirThinned(AirFilled, frozen=True):
    """A condition in the air of a zone has fewer rounds left."""


class AirCleared(Fact, frozen=True):
    """A condition left the air of a zone."""

    zone: str
    name: str

    def apply(self, state: State) -> State:
        left = {name: rounds for name, rounds in state.air[self.zone].items() if name != self.name}
        air = {**state.air, self.zone: left}
        return replace(state, air={zone: conditions for zone, conditions in air.items() if conditions})


class ZoneHiddenSet(Fact, frozen=True):
    """A zone was taken off the players' map, or put on it."""

    zone: str
    hidden: bool

    def apply(self, state: State) -> State:
        zones = state.scenario.zone
        changed = {**zones, self.zone: replace(zones[self.zone], hidden=self.hidden)}
        return replace(state, scenario=replace(state.scenario, zone=changed))


class EventFired(Fact, frozen=True):
    """An event fired. The facts of its lines follow."""

    name: str
    # How many of its firings are now behind it, skipped ones too.
    firings: int

    def apply(self, state: State) -> State:
        return replace(
            state,
            fired=(*state.fired, self.name),
            firings={**state.firings, self.name: self.firings},
            first_fired={self.name: state.round, **state.first_fired},
            stopped=tuple(name for name in state.stopped if name != self.name),
        )


class EventSkipped(Fact, frozen=True):
    """The GM cancelled an event's next firing."""

    name: str
    firings: int
    # An event with `repeat` has no set times, so the skip waits for whatever would set it off.
    waits: bool = False

    def apply(self, state: State) -> State:
        skipping = tuple(name for name in state.skipping if name != self.name)
        if self.waits:
            skipping += (self.name,)
        return replace(state, firings={**state.firings, self.name: self.firings}, skipping=skipping)


class EventStopped(Fact, frozen=True):
    """An event was stopped. Only `trigger` brings it back."""

    name: str

    def apply(self, state: State) -> State:
        return replace(state, stopped=tuple(dict.fromkeys((*state.stopped, self.name))))


class Won(Fact, frozen=True):
    """A side won: by a goal, or else by the GM's word."""

    side: str
    goal: str | None = None

    def apply(self, state: State) -> State:
        return replace(state, winner=self.side, won_by=self.goal)


class EventLineRefused(Fact, frozen=True):
    """One line of an event was refused and passed over.

    It holds the rules' objection with `who` and `thing`, or else a message's template in `reason` with its `values`.
    """

    name: str
    # Its index among the event's lines.
    line: int
    objection: ObjectionCode | None = None
    who: int | None = None
    thing: str | None = None
    reason: str = ""
    values: dict[str, str] = {}


class Defined(Fact, frozen=True):
    """A weapon, a grenade, an ability or a condition was defined or changed in mid-fight."""

    key: str
    definition: Definition
    # The library's rules, brought in as they are.
    from_library: bool = False

    def apply(self, state: State) -> State:
        kind = self.definition.kind
        defined = {**getattr(state.scenario, kind), self.key: self.definition.thing}
        if self.definition.condition and self.definition.condition.follows_giver:
            state = replace(state, has_boss_keys=True)
        return replace(state, scenario=replace(state.scenario, **{kind: defined}))


class RulesSet(Fact, frozen=True):
    """The house rules changed."""

    rules: HouseRules

    def apply(self, state: State) -> State:
        return replace(state, scenario=replace(state.scenario, rules=self.rules))
