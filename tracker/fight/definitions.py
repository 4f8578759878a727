"""What a scenario defines under a key: gear, abilities, conditions and zones; and its house rules."""

from functools import cached_property
from typing import Literal

from tracker.fight.kinds import (
    TARGET_NUMBER,
    Ban,
    Data,
    DefinitionKind,
    GrenadeKind,
    Nature,
    ObjectionCode,
    Part,
    Reflex,
    Rolls,
    Scope,
    Severity,
    Stat,
)
from tracker.fight.sheet import Effect
from tracker.refs import (
    AbilityKey,
    ArtifactKey,
    ConditionKey,
    CountedKey,
    EffectName,
    ZoneName,
)


class Affliction(Data, frozen=True):
    """An effect to be given. What is None here is as its condition has it."""

    name: ConditionKey
    turns: int | None = None
    mod: int | None = None
    on: Scope | None = None
    secret: bool = False


class Outcome(Data, frozen=True):
    """What happens to a target, in the order in which it does."""

    resist: Stat | None = None
    resist_skill: str | None = None
    needs: int = TARGET_NUMBER
    mental: bool = False
    clear: tuple[ConditionKey, ...] = ()
    treat: bool = False
    heal: int = 0
    lethality: int | None = None
    behind_armour: bool = False
    effect: Affliction | None = None
    fear: bool = False

    @property
    def is_resisted(self) -> bool:
        return self.resist is not None or self.resist_skill is not None

    @property
    def harms(self) -> bool:
        """Its effect aside, which may be either."""
        return self.lethality is not None or self.fear

    @property
    def mends(self) -> bool:
        return bool(self.clear or self.treat or self.heal)

    @property
    def touches_the_unhurt(self) -> bool:
        return self.is_resisted or self.harms or self.effect is not None


class Ability(Outcome, frozen=True):
    name: str | None = None
    notes: str | None = None
    actions: int = 1
    uses: int | None = None
    spends: CountedKey | None = None
    # 0 is once a turn.
    cooldown: int | None = None
    range: Literal["melee", "ranged", "self"] = "ranged"
    area: bool = False
    nature: Nature = "physical"
    ignores_cover: bool = False
    stat: Stat | None = None
    skill: str | None = None
    forms: tuple[str, ...] = ()

    @property
    def is_attack(self) -> bool:
        return self.is_resisted or self.lethality is not None

    @property
    def has_check(self) -> bool:
        return self.stat is not None or self.skill is not None


class Condition(Data, frozen=True):
    """The rules of the effect that has its key for a name."""

    name: str | None = None
    notes: str | None = None
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    forbids: tuple[Ban, ...] = ()
    each_turn: Outcome | None = None
    shake_off: Outcome | None = None
    unless: tuple[ConditionKey, ...] = ()
    # The most actions that its bearer has in the next turn, with no auxiliary.
    actions: int | None = None
    # The rest only the game's own effects and protocols have.
    # Of the effects on sight only the worst modifier counts, and a new panic replaces the old.
    family: Literal["sight", "panic"] | None = None
    blinds: bool = False
    leaves_cover: bool = False
    only_at_source: bool = False
    until_healed: bool = False
    stops_bleeding: bool = False
    marks: dict[Part, str] = {}
    aftermath: Effect | None = None
    objection: ObjectionCode = "condition"


class Zone(Data, frozen=True):
    # Both ways, whichever of the two named the other.
    next_to: tuple[ZoneName, ...] = ()
    effect: ConditionKey | None = None
    forms: tuple[str, ...] = ()


class Weapon(Data, frozen=True, dict=True, gc=True):
    name: str | None = None
    range: Literal["melee", "ranged"] = "melee"
    skill: str | None = None
    stat: Stat | None = None
    lethality: int = 0
    burst: int = 1
    bullets: bool | None = None
    area: bool = False
    nature: Nature = "physical"
    behind_armour: bool = False
    ignores_cover: bool = False
    reflects: bool = False
    ammo: int | None = None
    # What follows each wound, as in an outcome.
    resist: Stat | None = None
    resist_skill: str | None = None
    needs: int = TARGET_NUMBER
    mental: bool = False
    effect: Affliction | None = None
    fear: bool = False
    forms: tuple[str, ...] = ()

    @cached_property
    def on_wound(self) -> Outcome | None:
        if self.effect is None and not self.fear:
            return None
        return Outcome(self.resist, self.resist_skill, self.needs, self.mental, effect=self.effect, fear=self.fear)

    @cached_property
    def attack_stat(self) -> Stat:
        return self.stat or ("strength" if self.range == "melee" else "dexterity")

    @cached_property
    def fires_bullets(self) -> bool:
        if self.bullets is None:
            return self.range == "ranged" and self.nature == "physical"
        return self.bullets


class Grenade(Data, frozen=True):
    kind: GrenadeKind
    name: str | None = None
    lethality: int = 0
    behind_armour: bool = False
    # Of a cloud: the condition that it fills a zone with, and for how long.
    effect: ConditionKey | None = None
    rounds: int | None = None


class Protocol(Data, frozen=True):
    name: str | None = None
    cost: int = 1
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    heals_every: int | None = None
    stops_bleeding: bool = False
    purges: tuple[EffectName, ...] = ()
    marks: dict[Part, str] = {}
    aftermath: Effect | None = None

    def as_condition(self, is_healing: bool) -> Condition:
        return Condition(
            self.name,
            each_turn=Outcome(heal=1) if is_healing else None,
            until_healed=is_healing,
            stops_bleeding=self.stops_bleeding,
            marks=self.marks,
            aftermath=self.aftermath,
        )


class Artifact(Data, frozen=True):
    name: str | None = None
    type: str | None = None
    rarity: str | None = None
    charges: int | None = None
    ward: int = 0
    immune: tuple[EffectName, ...] = ()
    needs: ArtifactKey | None = None
    protocol: dict[EffectName, Protocol] = {}
    abilities: tuple[AbilityKey, ...] = ()


class Definition(Data, frozen=True):
    """Just one of these."""

    weapon: Weapon | None = None
    grenade: Grenade | None = None
    ability: Ability | None = None
    condition: Condition | None = None

    @property
    def kind(self) -> DefinitionKind:
        if self.weapon:
            return "weapon"
        if self.grenade:
            return "grenade"
        return "ability" if self.ability else "condition"

    @property
    def thing(self) -> Weapon | Grenade | Ability | Condition:
        return self.weapon or self.grenade or self.ability or self.condition or Condition()


class HouseRules(Data, frozen=True):
    ties: Literal["defender", "attacker"] = "defender"
    attack_needs_target: bool = False
    defence_costs_action: bool = True
    multiple_rolls: Rolls = "each"
    penalties_on_damage: bool = True
    precise_ignores_armour: bool = False
    toughness: Literal["ranked", "everyone"] = "ranked"
    initiative: Literal["once", "each-round"] = "once"
    rank_bonus: tuple[int, int, int, int] = (0, 3, 6, 9)
    wound_penalty: dict[Severity, int] = {}
    down_after: dict[Severity, int] = {}
    natural_extremes: bool = False
    precise_lethality: int = 0
    hold_failure: dict[Reflex, Outcome] = {}
    skill_levels: tuple[int, int, int, int] = (1, 2, 3, 4)
    secret_wounds: bool = False
