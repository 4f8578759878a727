"""What a scenario defines: gear, sheets and house rules."""

from typing import Literal

from tracker.fight.kinds import (
    SEVERITIES,
    UNARMED,
    Data,
    GrenadeKind,
    Id,
    Nature,
    Part,
    Rank,
    Rolls,
    Scope,
    Severity,
    Stat,
)


class Weapon(Data, frozen=True):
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

    @property
    def attack_stat(self) -> Stat:
        return self.stat or ("strength" if self.range == "melee" else "dexterity")

    @property
    def fires_bullets(self) -> bool:
        return self.range == "ranged" and self.nature == "physical" if self.bullets is None else self.bullets


class Grenade(Data, frozen=True):
    kind: GrenadeKind
    name: str | None = None
    lethality: int = 0
    behind_armour: bool = False


class Wound(Data, frozen=True):
    severity: Severity
    spot: str | None = None
    part: Part | None = None
    bleeding: bool = False
    burn: bool = False

    @property
    def rank(self) -> int:
        return SEVERITIES.index(self.severity)


class Source(Data, frozen=True):
    """What caused a panic: a combatant, or anything the GM described."""

    who: Id | None = None
    text: str | None = None


class Effect(Data, frozen=True):
    name: str
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    secret: bool = False
    source: Source | None = None
    # Gained too late in its bearer's turn for that turn to count.
    fresh: bool = False
    # For a running protocol: it heals on every Nth turn, and this many have ended since it last did.
    every: int | None = None
    waited: int = 0


class Protocol(Data, frozen=True):
    name: str | None = None
    cost: int = 1
    turns: int | None = None
    mod: int = 0
    on: Scope | None = None
    heals_every: int | None = None
    stops_bleeding: bool = False
    purges: tuple[str, ...] = ()
    marks: dict[Part, str] = {}
    aftermath: Effect | None = None


class Artifact(Data, frozen=True):
    name: str | None = None
    type: str | None = None
    rarity: str | None = None
    charges: int | None = None
    ward: int = 0
    immune: tuple[str, ...] = ()
    needs: str | None = None
    protocol: dict[str, Protocol] = {}


class Sheet(Data, frozen=True):
    name: str = ""
    side: str | None = None
    player: bool = False
    hidden: bool = False
    alias: str | None = None
    notes: str | None = None
    zone: str | None = None
    cover: bool = False
    surprised: bool = False
    away: bool = False
    initiative: int | None = None
    defence: Literal["auto", "ask", "never"] | None = None
    down_after: dict[Severity, int] | None = None
    strength: int = 0
    dexterity: int = 0
    endurance: int = 0
    spirit: int = 0
    armour: int = 0
    ward: int = 0
    mental_defence: int = 0
    actions: int | None = None
    skills: dict[str, int] = {}
    strength_rank: Rank | None = None
    toughness_rank: Rank | None = None
    immune: tuple[str, ...] = ()
    weapons: tuple[str, ...] = ()
    grenades: dict[str, int] = {}
    artifacts: tuple[str, ...] = ()
    wounds: tuple[Wound, ...] = ()
    effects: tuple[Effect, ...] = ()
    marks: tuple[str, ...] = ()
    kind: Literal["character", "familiar", "device"] = "character"
    owner: str | None = None
    artifact: bool = False
    # What is left at the start, where it is not a full load.
    ammo: dict[str, int] = {}
    charges: dict[str, int] = {}
    # For simulations only.
    tactics: Literal["all-out", "careful", "cover"] = "all-out"
    frightening: bool = False

    @property
    def is_companion(self) -> bool:
        return self.kind != "character"

    @property
    def full_actions(self) -> int:
        if self.actions is not None:
            return self.actions
        return 3 if self.kind == "character" else 1

    @property
    def defence_policy(self) -> str:
        return self.defence or ("ask" if self.player else "auto")

    @property
    def arsenal(self) -> tuple[str, ...]:
        """Every weapon it can use, the default first."""
        return self.weapons if UNARMED in self.weapons else (*self.weapons, UNARMED)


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


class Scenario(Data, frozen=True):
    """An encounter with its includes, templates and counts resolved."""

    title: str
    notes: str | None = None
    rules: HouseRules = HouseRules()
    weapon: dict[str, Weapon] = {}
    grenade: dict[str, Grenade] = {}
    artifact: dict[str, Artifact] = {}
    template: dict[str, Sheet] = {}
    # The library's templates, kept so that `add` means the same for as long as the save lasts.
    library: dict[str, Sheet] = {}
    combatant: tuple[Sheet, ...] = ()

    def protocol_name(self, key: str) -> str | None:
        protocols = (artifact.protocol.get(key) for artifact in self.artifact.values())
        return next((protocol.name for protocol in protocols if protocol and protocol.name), None)
