"""Facts about what happened to a combatant: wounds, effects, fear and held reflexes."""

from typing import Literal

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import GrenadeKind, Reflex, Stance
from tracker.fight.sheet import Effect, Source, Wound
from tracker.fight.state import Combatant


class Wounded(Change, frozen=True):
    """A combatant took a wound."""

    wound: Wound
    by: int | None = None
    grenade: GrenadeKind | None = None

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, wounds=(*combatant.wounds, self.wound))


class Unharmed(Fact, frozen=True):
    """A damage roll did no harm."""

    who: int
    grenade: GrenadeKind | None = None


class WoundChanged(Change, frozen=True):
    """A wound became lighter, was amended or was closed."""

    # Its index among the combatant's wounds.
    place: int
    # None closes it.
    wound: Wound | None = None

    def change(self, combatant: Combatant) -> Combatant:
        before = combatant.wounds[: self.place]
        after = combatant.wounds[self.place + 1 :]
        if self.wound is None:
            old_wounds = combatant.old_wounds - (self.place < combatant.old_wounds)
            return replace(combatant, wounds=before + after, old_wounds=old_wounds)
        return replace(combatant, wounds=(*before, self.wound, *after))


class BleedingStopped(Change, frozen=True):
    """All of a combatant's wounds stopped bleeding."""

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, wounds=tuple(replace(wound, bleeding=False) for wound in combatant.wounds))


class Treated(Fact, frozen=True):
    """A combatant was given medical care. What that changed follows in other facts."""

    who: int


class MarksSet(Change, frozen=True):
    """A combatant's lasting marks changed."""

    marks: tuple[str, ...]

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, marks=self.marks)


class ConditionSet(Change, frozen=True):
    """A combatant went down, died, surrendered or stood up."""

    condition: Stance
    by: int | None = None

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, condition=self.condition)


class EffectGained(Change, frozen=True):
    """A combatant gained an effect. It replaces any of the same name, and goes last."""

    effect: Effect

    def change(self, combatant: Combatant) -> Combatant:
        others = (effect for effect in combatant.effects if effect.name != self.effect.name)
        return replace(combatant, effects=(*others, self.effect))


class EffectOutlasted(Fact, frozen=True):
    """An effect was gained again to no purpose, since the one already running ends later."""

    who: int
    name: str


class EffectTicked(Change, frozen=True):
    """An effect changed in its place, usually by losing a turn."""

    effect: Effect

    def change(self, combatant: Combatant) -> Combatant:
        effects = [self.effect if effect.name == self.effect.name else effect for effect in combatant.effects]
        return replace(combatant, effects=tuple(effects))


class EffectEnded(Change, frozen=True):
    """An effect ended."""

    name: str

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, effects=tuple(effect for effect in combatant.effects if effect.name != self.name))


class Immune(Fact, frozen=True):
    """An effect, or something mental, did nothing to a combatant who is immune to it."""

    who: int
    to: str


class Frightened(Fact, frozen=True):
    """Combatants saw a horror. Their fear rolls follow."""

    targets: tuple[int, ...]
    source: Source | None = None


class Held(Change, frozen=True):
    """A combatant is holding back a reflex, and has done so for this many turns."""

    reflex: Reflex
    turns: int = 0

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, holds={**combatant.holds, self.reflex: self.turns})


class HoldEnded(Change, frozen=True):
    """A combatant stopped holding back a reflex."""

    reflex: Reflex
    # It failed its roll, it chose to stop, or the hold was broken by acting, defending or falling.
    why: Literal["failed", "released", "broken"]

    def change(self, combatant: Combatant) -> Combatant:
        holds = {reflex: turns for reflex, turns in combatant.holds.items() if reflex != self.reflex}
        return replace(combatant, holds=holds)
