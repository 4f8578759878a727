"""Facts about abilities, conditions at work, the air of zones, events, and what the GM defines in mid-fight."""

from msgspec.structs import replace

from tracker.fight.definitions import Definition, HouseRules
from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import ObjectionCode
from tracker.fight.state import Combatant, State


class AbilityUsed(Change, frozen=True):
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
    times_used: dict[str, int]
    by_hand: bool = False

    def change(self, one: Combatant) -> Combatant:
        return replace(one, times_used=self.times_used)


class CooldownsSet(Change, frozen=True):
    cooldowns: dict[str, int]

    def change(self, one: Combatant) -> Combatant:
        return replace(one, cooldowns=self.cooldowns)


class ConditionWorked(Fact, frozen=True):
    """What follows is this condition's doing, at the end of its bearer's turn."""

    who: int
    name: str


class ConditionChecked(Fact, frozen=True):
    """It would have done something, but for another effect."""

    who: int
    name: str
    by_effect: str


class AirFilled(Fact, frozen=True):
    zone: str
    name: str
    rounds: int | None = None

    def apply(self, state: State) -> State:
        return replace(state, air={**state.air, self.zone: {**state.air.get(self.zone, {}), self.name: self.rounds}})


class AirThinned(AirFilled, frozen=True):
    """A round of it has gone by."""


class AirCleared(Fact, frozen=True):
    zone: str
    name: str

    def apply(self, state: State) -> State:
        left = {name: rounds for name, rounds in state.air[self.zone].items() if name != self.name}
        return replace(state, air={zone: air for zone, air in {**state.air, self.zone: left}.items() if air})


class EventFired(Fact, frozen=True):
    name: str
    firings: int

    def apply(self, state: State) -> State:
        return replace(state, fired=(*state.fired, self.name), firings={**state.firings, self.name: self.firings})


class EventSkipped(Fact, frozen=True):
    name: str
    firings: int

    def apply(self, state: State) -> State:
        return replace(state, firings={**state.firings, self.name: self.firings})


class EventLineRefused(Fact, frozen=True):
    """The rules' objection, or else the catalogue's key for the reason, with what goes into it."""

    name: str
    line: int
    objection: ObjectionCode | None = None
    who: int | None = None
    thing: str | None = None
    reason: str = ""
    values: dict[str, str] = {}


class Defined(Fact, frozen=True):
    key: str
    definition: Definition
    # The library's rules, brought in as they are.
    from_library: bool = False

    def apply(self, state: State) -> State:
        kind = self.definition.kind
        defined = {**getattr(state.scenario, kind), self.key: self.definition.thing}
        return replace(state, scenario=replace(state.scenario, **{kind: defined}))


class RulesSet(Fact, frozen=True):
    rules: HouseRules

    def apply(self, state: State) -> State:
        return replace(state, scenario=replace(state.scenario, rules=self.rules))
