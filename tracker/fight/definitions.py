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
    When,
)
from tracker.fight.sheet import Effect
from tracker.refs import (
    AbilityKey,
    ArtifactKey,
    ConditionKey,
    CountedKey,
    EffectName,
    TemplateKey,
    WeaponKey,
    ZoneName,
)


class EffectToGive(Data, frozen=True):
    """An effect to be given. A field that is None takes its value from the effect's condition."""

    name: ConditionKey
    turns: int | None = None
    mod: int | None = None
    on: Scope | None = None
    secret: bool = False


class Outcome(Data, frozen=True):
    """What an ability, a weapon or a condition does to a target (rule 16.5). The fields are in the order applied."""

    # The target avoids it all if a roll of this stat and `resist_skill` reaches `needs`.
    resist: Stat | None = None
    resist_skill: str | None = None
    needs: int = TARGET_NUMBER
    # Mental defence adds to the resist roll, and one immune to `mental` is not affected.
    mental: bool = False
    # The effects that it ends.
    clear: tuple[ConditionKey, ...] = ()
    treat: bool = False
    # How many times the worst wound becomes one step lighter.
    heal: int = 0
    # Taken from the target's damage roll. With None there is no damage roll.
    lethality: int | None = None
    # Neither armour nor a ward counts against it.
    behind_armour: bool = False
    effect: EffectToGive | None = None
    fear: bool = False

    @property
    def is_resisted(self) -> bool:
        return self.resist is not None or self.resist_skill is not None

    @property
    def harms(self) -> bool:
        """Whether it does damage or causes fear. Its effect is not counted, since that may be good or bad."""
        return self.lethality is not None or self.fear

    @property
    def mends(self) -> bool:
        """Whether it clears effects, treats or heals."""
        return bool(self.clear or self.treat or self.heal)

    @property
    def touches_the_unhurt(self) -> bool:
        """Whether it does anything to a target that has no wounds or effects."""
        return self.is_resisted or self.harms or self.effect is not None


class Ability(Outcome, frozen=True):
    """A spell, power or skill: an outcome, with its cost and reach (section 16)."""

    name: str | None = None
    notes: str | None = None
    actions: int = 1
    # How many times it can be used between rests. None is no limit.
    uses: int | None = None
    # The item, grenade or artifact charge that each use takes.
    spends: CountedKey | None = None
    # How many of its user's next turns it is barred for. 0 is once a turn.
    cooldown: int | None = None
    range: Literal["melee", "ranged", "self"] = "ranged"
    area: bool = False
    nature: Nature = "physical"
    ignores_cover: bool = False
    # What makes it a reaction (section 22), and the weapon with which it then attacks in place of an outcome.
    when: When | None = None
    strike: WeaponKey | None = None
    # With this or `skill`, the user rolls a check.
    stat: Stat | None = None
    skill: str | None = None
    # The template whose copies it brings, how many (one with None), and for how many of their own turns (23.7).
    summon: TemplateKey | None = None
    count: int | None = None
    lasts: int | None = None
    # The name in its Russian cases.
    forms: tuple[str, ...] = ()
    nicknames: tuple[str, ...] = ()

    @property
    def is_attack(self) -> bool:
        return self.is_resisted or self.lethality is not None

    @property
    def has_check(self) -> bool:
        return self.stat is not None or self.skill is not None

    @property
    def only_summons(self) -> bool:
        """Whether it summons and does nothing to a target."""
        return self.summon is not None and not (self.touches_the_unhurt or self.mends or self.strike)


class Condition(Data, frozen=True):
    """The rules of an effect (section 17). They apply to every effect whose name is the condition's key."""

    name: str | None = None
    notes: str | None = None
    # This, `mod` and `on` are the effect's defaults.
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    forbids: tuple[Ban, ...] = ()
    # What happens to its bearer as each of the bearer's turns ends.
    each_turn: Outcome | None = None
    # The resist roll with which the bearer may end it after each turn.
    shake_off: Outcome | None = None
    # The effects that stop `each_turn` from happening.
    unless: tuple[ConditionKey, ...] = ()
    # The most actions that its bearer has in the next turn, with no auxiliary.
    actions: int | None = None
    # It ends when its giver falls or leaves, and with "reach" also when the two part (rule 23.9).
    bound: Literal["source", "reach"] | None = None
    # Whose turns its duration counts. None is its bearer's.
    clock: Literal["source", "bearer"] | None = None
    # The rest only the game's own effects and protocols have.
    # Of the effects on sight only the worst modifier counts, and a new panic replaces the old.
    family: Literal["sight", "panic"] | None = None
    blinds: bool = False
    leaves_cover: bool = False
    # Its bearer may only move, or attack what caused it.
    only_at_source: bool = False
    # It ends with a turn that leaves no wound.
    until_healed: bool = False
    stops_bleeding: bool = False
    # The mark that a wound leaves when this closes it, by the part wounded.
    marks: dict[Part, str] = {}
    # The effect that follows when it ends.
    aftermath: Effect | None = None
    # The code of the refusal when it forbids something.
    objection: ObjectionCode = "condition"

    @property
    def follows_giver(self) -> bool:
        """Whether it matters who gave it."""
        return self.bound is not None or self.clock == "source"


class Zone(Data, frozen=True):
    """A place on the scenario's map (section 18)."""

    # The linked zones. A link goes both ways, whichever of the two named the other.
    next_to: tuple[ZoneName, ...] = ()
    # The condition that is in its air from the start.
    effect: ConditionKey | None = None
    forms: tuple[str, ...] = ()
    # It is off the players' map until one of them enters it, or the GM reveals it.
    hidden: bool = False


class Weapon(Data, frozen=True, dict=True, gc=True):
    """A weapon, or a spell that is used as one (section 5)."""

    name: str | None = None
    range: Literal["melee", "ranged"] = "melee"
    skill: str | None = None
    stat: Stat | None = None
    # Taken from the target's damage roll.
    lethality: int = 0
    # The most strikes in one attack.
    burst: int = 1
    # Bullets cannot be blocked. With None, any physical ranged weapon fires them.
    bullets: bool | None = None
    area: bool = False
    nature: Nature = "physical"
    behind_armour: bool = False
    ignores_cover: bool = False
    # It can counter any attack, a ranged one too.
    reflects: bool = False
    # The rounds in a full load. With None it needs no ammunition.
    ammo: int | None = None
    # From here to `fear`: what follows each wound, as in an `Outcome`.
    resist: Stat | None = None
    resist_skill: str | None = None
    needs: int = TARGET_NUMBER
    mental: bool = False
    effect: EffectToGive | None = None
    fear: bool = False
    forms: tuple[str, ...] = ()
    nicknames: tuple[str, ...] = ()

    @cached_property
    def on_wound(self) -> Outcome | None:
        """The outcome that follows each wound from this weapon, if it has one."""
        if self.effect is None and not self.fear:
            return None
        return Outcome(self.resist, self.resist_skill, self.needs, self.mental, effect=self.effect, fear=self.fear)

    @cached_property
    def attack_stat(self) -> Stat:
        if self.stat:
            return self.stat
        return "strength" if self.range == "melee" else "dexterity"

    @cached_property
    def fires_bullets(self) -> bool:
        if self.bullets is None:
            return self.range == "ranged" and self.nature == "physical"
        return self.bullets


class Grenade(Data, frozen=True):
    """A grenade or a mine. Its kind picks the column of the damage table, unless it is a cloud."""

    kind: GrenadeKind
    name: str | None = None
    lethality: int = 0
    behind_armour: bool = False
    # Of a cloud: the condition that it fills a zone with, and for how long.
    effect: ConditionKey | None = None
    rounds: int | None = None


class Protocol(Data, frozen=True):
    """A power of an artifact that runs as an effect on its bearer (section 13)."""

    name: str | None = None
    # In charges.
    cost: int = 1
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    # It heals one step on every Nth turn.
    heals_every: int | None = None
    stops_bleeding: bool = False
    # The effects that end when it starts.
    purges: tuple[EffectName, ...] = ()
    marks: dict[Part, str] = {}
    aftermath: Effect | None = None

    def as_condition(self, is_healing: bool) -> Condition:
        """Return its rules as a condition, so that it runs as any other effect does."""
        return Condition(
            self.name,
            each_turn=Outcome(heal=1) if is_healing else None,
            until_healed=is_healing,
            stops_bleeding=self.stops_bleeding,
            marks=self.marks,
            aftermath=self.aftermath,
        )


class Artifact(Data, frozen=True):
    """A carried object that gives a ward, immunities, protocols or abilities (section 13)."""

    name: str | None = None
    type: str | None = None
    rarity: str | None = None
    charges: int | None = None
    ward: int = 0
    immune: tuple[EffectName, ...] = ()
    # The artifact that someone on the bearer's side must carry for its protocols to start.
    needs: ArtifactKey | None = None
    protocol: dict[EffectName, Protocol] = {}
    abilities: tuple[AbilityKey, ...] = ()


class Definition(Data, frozen=True):
    """One thing that is defined in mid-fight. Exactly one of the fields is set."""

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


# How many days a wound takes to become a step lighter, where the house rules do not say.
HEALING_DAYS: dict[Severity, int] = {"graze": 1, "light": 3, "medium": 10, "severe": 30}


class HouseRules(Data, frozen=True):
    """The settings that change the rules. Section 15 of the rulebook explains each."""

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
    show_map: bool = False
    healing_days: dict[Severity, int] = {}
