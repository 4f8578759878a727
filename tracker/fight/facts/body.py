"""Facts about what befell someone: wounds, effects, fear and held reflexes."""

from typing import Literal

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import GrenadeKind, Reflex, Stance
from tracker.fight.sheet import Effect, Source, Wound
from tracker.fight.state import Combatant


class Wounded(Change, frozen=True):
    wound: Wound
    by: int | None = None
    grenade: GrenadeKind | None = None

    def change(self, one: Combatant) -> Combatant:
        return replace(one, wounds=(*one.wounds, self.wound))


class Unharmed(Fact, frozen=True):
    who: int
    grenade: GrenadeKind | None = None


class WoundChanged(Change, frozen=True):
    place: int
    # None closes it.
    wound: Wound | None = None

    def change(self, one: Combatant) -> Combatant:
        kept = () if self.wound is None else (self.wound,)
        return replace(one, wounds=(*one.wounds[: self.place], *kept, *one.wounds[self.place + 1 :]))


class BleedingStopped(Change, frozen=True):
    def change(self, one: Combatant) -> Combatant:
        return replace(one, wounds=tuple(replace(wound, bleeding=False) for wound in one.wounds))


class Treated(Fact, frozen=True):
    who: int


class MarksSet(Change, frozen=True):
    marks: tuple[str, ...]

    def change(self, one: Combatant) -> Combatant:
        return replace(one, marks=self.marks)


class ConditionSet(Change, frozen=True):
    condition: Stance
    by: int | None = None

    def change(self, one: Combatant) -> Combatant:
        return replace(one, condition=self.condition)


class EffectGained(Change, frozen=True):
    effect: Effect

    def change(self, one: Combatant) -> Combatant:
        others = (effect for effect in one.effects if effect.name != self.effect.name)
        return replace(one, effects=(*others, self.effect))


class EffectOutlasted(Fact, frozen=True):
    """It was gained again, but the one already running ends later."""

    who: int
    name: str


class EffectTicked(Change, frozen=True):
    effect: Effect

    def change(self, one: Combatant) -> Combatant:
        effects = (self.effect if effect.name == self.effect.name else effect for effect in one.effects)
        return replace(one, effects=tuple(effects))


class EffectEnded(Change, frozen=True):
    name: str

    def change(self, one: Combatant) -> Combatant:
        return replace(one, effects=tuple(effect for effect in one.effects if effect.name != self.name))


class Immune(Fact, frozen=True):
    who: int
    to: str


class Frightened(Fact, frozen=True):
    targets: tuple[int, ...]
    source: Source | None = None


class Held(Change, frozen=True):
    reflex: Reflex
    turns: int = 0

    def change(self, one: Combatant) -> Combatant:
        return replace(one, holds={**one.holds, self.reflex: self.turns})


class HoldEnded(Change, frozen=True):
    reflex: Reflex
    why: Literal["failed", "released", "broken"]

    def change(self, one: Combatant) -> Combatant:
        return replace(one, holds={reflex: turns for reflex, turns in one.holds.items() if reflex != self.reflex})
