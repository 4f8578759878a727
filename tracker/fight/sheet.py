"""A combatant as it is written down, with its wounds and effects."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from tracker.fight.kinds import (
    SEVERITIES,
    UNARMED,
    Data,
    Gender,
    Part,
    Rank,
    Scope,
    Severity,
    Stat,
    Terms,
)
from tracker.refs import (
    AbilityKey,
    ArtifactKey,
    CombatantName,
    EffectName,
    GrenadeKey,
    Id,
    ItemKey,
    TemplateKey,
    WeaponKey,
    ZoneName,
)

# An effect's name, and the modifier and scope of each gaining.
Modifiers = tuple[str, tuple[tuple[int, Scope | None], ...]]


class Wound(Data, frozen=True, cache_hash=True):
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
    name: EffectName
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
    # Borne for being in a zone, and only while there.
    in_air: bool = False
    # Where it was gained more than once and each still matters: every gaining. The fields above are their sum.
    runs: tuple["Effect", ...] = ()

    @property
    def giver(self) -> int | None:
        return None if self.source is None else self.source.who

    @property
    def each_run(self) -> tuple["Effect", ...]:
        return self.runs or (self,)

    @property
    def general_mod(self) -> int:
        """The strongest of its gainings that tell on every roll."""
        if not self.runs:
            return self.mod if self.on is None else 0
        return max((run.mod for run in reversed(self.runs) if run.on is None), key=abs, default=0)

    @property
    def modifiers(self) -> "Modifiers":
        """All that rolls can tell of it."""
        return self.name, tuple([(run.mod, run.on) for run in self.runs]) if self.runs else ((self.mod, self.on),)

    @property
    def turn_ends_left(self) -> float:
        if self.turns is None:
            return math.inf
        return self.turns + self.fresh


def combined(runs: Sequence[Effect]) -> Effect:
    """One effect gained several times: the strongest counts, and it is shown with the latest end."""
    if len(runs) == 1:
        return runs[0]
    strongest = max(reversed(runs), key=lambda run: abs(run.mod))
    last = max(runs, key=lambda run: run.turn_ends_left)
    is_secret = all(run.secret for run in runs)
    return replace(strongest, turns=last.turns, fresh=last.fresh, secret=is_secret, in_air=False, runs=tuple(runs))


class Sheet(Data, frozen=True, dict=True, gc=True):
    # A file names one template, which `templates` then begins with.
    FILE_ONLY = {"template": TemplateKey}

    name: str = ""
    side: str | None = None
    player: bool = False
    hidden: bool = False
    alias: str | None = None
    notes: str | None = None
    zone: ZoneName | None = None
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
    immune: tuple[EffectName, ...] = ()
    weapons: tuple[WeaponKey, ...] = ()
    grenades: dict[GrenadeKey, int] = {}
    artifacts: tuple[ArtifactKey, ...] = ()
    wounds: tuple[Wound, ...] = ()
    effects: tuple[Effect, ...] = ()
    marks: tuple[str, ...] = ()
    kind: Literal["character", "familiar", "device"] = "character"
    owner: CombatantName | None = None
    artifact: bool = False
    # What is left at the start, where it is not a full load.
    ammo: dict[WeaponKey, int] = {}
    charges: dict[ArtifactKey, int] = {}
    # How `auto` and simulations play it.
    tactics: Literal["all-out", "careful", "cover"] = "all-out"
    frightening: bool = False
    abilities: tuple[AbilityKey, ...] = ()
    items: dict[ItemKey, int] = {}
    # The uses left of an ability at the start, where they are not all.
    uses: dict[AbilityKey, int] = {}
    # The round at whose start it enters, until it has.
    arrives: int | None = None
    # Its copies roll one initiative and act one after another.
    squad: bool = False
    # The keys of its template, that one's template, and so on. No file or command sets them.
    templates: tuple[TemplateKey, ...] = ()
    # For Russian, where the guess is wrong: the name in its six cases, and its gender.
    forms: tuple[str, ...] = ()
    gender: Gender | None = None
    # Names in its effects, wounds or things that the players are not to read, though nobody here bears them.
    secret_names: tuple[str, ...] = ()

    @cached_property
    def is_companion(self) -> bool:
        return self.kind != "character"

    @cached_property
    def full_actions(self) -> int:
        if self.actions is not None:
            return self.actions
        return 3 if self.kind == "character" else 1

    @property
    def defence_policy(self) -> str:
        return self.defence or ("ask" if self.player else "auto")

    @cached_property
    def arsenal(self) -> tuple[str, ...]:
        """Every weapon it can use, the default first."""
        if UNARMED in self.weapons:
            return self.weapons
        return (*self.weapons, UNARMED)

    @cached_property
    def known_terms(self) -> dict[tuple[Stat | None, str | None], Terms]:
        """Where the rules keep what a stat and a skill add to its rolls."""
        return {}

    @cached_property
    def _by_zone(self) -> dict[str | None, "Sheet"]:
        return {self.zone: self}

    def in_zone(self, zone: str) -> "Sheet":
        """The same object each time, so that what was worked out from it is not lost with every move."""
        if zone not in self._by_zone:
            moved = self._by_zone[zone] = replace(self, zone=zone)
            vars(moved)["_by_zone"] = self._by_zone
        return self._by_zone[zone]
