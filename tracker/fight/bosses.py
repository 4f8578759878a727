"""What a boss has on its sheet: weak spots, an aura and phases (section 23)."""

from typing import Any, Literal

from msgspec.structs import asdict

from tracker.fight.kinds import Data, Gender, Rank, Severity
from tracker.refs import AbilityKey, ArtifactKey, ConditionKey, EffectName, GrenadeKey, ItemKey, WeaponKey, ZoneName

MAX_TURNS = 20
MAX_PHASES = 20
# How much lower in the order each further turn comes.
TURN_GAP = 10


class Spot(Data, frozen=True):
    """A place where a precise hit does more harm, or less."""

    # None is the sheet's own.
    armour: int | None = None
    lethality: int = 0


class Aura(Data, frozen=True):
    """A condition that others bear while they share a zone with one who stands."""

    effect: ConditionKey
    # "nobody" lets a phase, or a sheet that has a template, do without the aura.
    whom: Literal["enemies", "friends", "all", "nobody"] = "enemies"


class Phase(Data, frozen=True):
    """The keys that a sheet takes when its owner would fall. What is None stays as it is."""

    # For the GM, as it begins.
    note: str | None = None
    name: str | None = None
    armour: int | None = None
    weapons: tuple[WeaponKey, ...] | None = None
    abilities: tuple[AbilityKey, ...] | None = None
    down_after: dict[Severity, int] | None = None
    turns: int | None = None
    actions: int | None = None
    spots: dict[str, Spot] | None = None
    aura: Aura | None = None
    strength: int | None = None
    dexterity: int | None = None
    endurance: int | None = None
    spirit: int | None = None
    skills: dict[str, int] | None = None
    ward: int | None = None
    mental_defence: int | None = None
    immune: tuple[EffectName, ...] | None = None
    strength_rank: Rank | None = None
    toughness_rank: Rank | None = None
    defence: Literal["auto", "ask", "never"] | None = None
    tactics: str | None = None
    initiative: int | tuple[int, ...] | None = None
    side: str | None = None
    zone: ZoneName | None = None
    cover: bool | None = None
    hidden: bool | None = None
    alias: str | None = None
    frightening: bool | None = None
    grenades: dict[GrenadeKey, int] | None = None
    artifacts: tuple[ArtifactKey, ...] | None = None
    items: dict[ItemKey, int] | None = None
    ammo: dict[WeaponKey, int] | None = None
    charges: dict[ArtifactKey, int] | None = None
    uses: dict[AbilityKey, int] | None = None
    marks: tuple[str, ...] | None = None
    forms: tuple[str, ...] | None = None
    gender: Gender | None = None

    @property
    def changes(self) -> dict[str, Any]:
        """The keys of the sheet that it sets, with their values."""
        return {key: value for key, value in asdict(self).items() if value is not None and key != "note"}
