"""A combatant's sheet, and the wounds and effects that a combatant can have."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from tracker.fight.bosses import TURN_GAP, Aura, Phase, Spot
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
from tracker.fight.spelling import normalise
from tracker.messages import Noun, NounKind, noun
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

# An effect's name, and the modifier and scope of each of its runs.
Modifiers = tuple[str, tuple[tuple[int, Scope | None], ...]]


class Wound(Data, frozen=True, cache_hash=True):
    """One wound. The game has wounds in place of hit points."""

    severity: Severity
    # Where it is, in the GM's words.
    spot: str | None = None
    part: Part | None = None
    bleeding: bool = False
    burn: bool = False

    @property
    def rank(self) -> int:
        """Its severity as a number, from 0 for a graze."""
        return SEVERITIES.index(self.severity)


class Source(Data, frozen=True):
    """What caused an effect: a combatant, or anything the GM described."""

    who: Id | None = None
    text: str | None = None
    # It gave an effect that is bound by reach from another zone, so that distance does not end it (rule 23.9).
    is_distant: bool = False


class Effect(Data, frozen=True):
    """A named state that a combatant is in, such as `blind`, perhaps with a duration and a modifier (section 4).

    An effect can be gained again while it lasts. Each gaining is called a run.
    """

    name: EffectName
    # How many of its bearer's turns are left. None is no end.
    turns: int | None = None
    mod: int = 0
    # The kind of roll that `mod` applies to. None is every roll.
    on: Scope | None = None
    # The players are not told of it.
    secret: bool = False
    source: Source | None = None
    # Gained too late in its bearer's turn for that turn to count.
    fresh: bool = False
    # For a running protocol: it heals on every Nth turn, and this many have ended since it last did.
    every: int | None = None
    waited: int = 0
    # It comes from the air of a zone, and lasts only while its bearer is there.
    in_air: bool = False
    # Every run, where more than one still matters. The fields above then sum them up: see `combine_runs`.
    runs: tuple["Effect", ...] = ()

    @property
    def giver(self) -> int | None:
        """The id of the combatant who caused it, if one did."""
        return None if self.source is None else self.source.who

    @property
    def each_run(self) -> tuple["Effect", ...]:
        """Its runs. An effect that was gained once is its own only run."""
        return self.runs or (self,)

    @property
    def general_mod(self) -> int:
        """The strongest modifier among its runs that apply to every roll."""
        if self.runs:
            return max((run.mod for run in reversed(self.runs) if run.on is None), key=abs, default=0)
        return self.mod if self.on is None else 0

    @property
    def modifiers(self) -> "Modifiers":
        """All of it that can change a roll."""
        if self.runs:
            return self.name, tuple([(run.mod, run.on) for run in self.runs])
        return self.name, ((self.mod, self.on),)

    @property
    def turn_ends_left(self) -> float:
        """How many more of its bearer's turns must end for it to run out, with one that does not count."""
        if self.turns is None:
            return math.inf
        return self.turns + self.fresh


def combine_runs(runs: Sequence[Effect]) -> Effect:
    """Make one effect of several runs. It has the strongest modifier and the latest end (rule 4.1)."""
    if len(runs) == 1:
        return runs[0]
    strongest = max(reversed(runs), key=lambda run: abs(run.mod))
    last = max(runs, key=lambda run: run.turn_ends_left)
    is_secret = all(run.secret for run in runs)
    return replace(strongest, turns=last.turns, fresh=last.fresh, secret=is_secret, in_air=False, runs=tuple(runs))


class Sheet(Data, frozen=True, dict=True, gc=True):
    """A combatant as it is written in a scenario. What changes in play is in `Combatant`."""

    # A file names one template, which `templates` then begins with.
    FILE_ONLY = {"template": TemplateKey}

    name: str = ""
    side: str | None = None
    player: bool = False
    # The players do not see it.
    hidden: bool = False
    # The name by which the players know it.
    alias: str | None = None
    notes: str | None = None
    zone: ZoneName | None = None
    # It starts in cover.
    cover: bool = False
    # It starts with no actions.
    surprised: bool = False
    # It starts outside the fight.
    away: bool = False
    # A fixed initiative, in place of a roll; or one for each of its turns, the highest first.
    initiative: int | tuple[int, ...] | None = None
    # What it does when an attack names no defence for it (rule 5.5). See `defence_policy` for None.
    defence: Literal["auto", "ask", "never"] | None = None
    # How many wounds of a severity or worse put it down. None follows the house rule.
    down_after: dict[Severity, int] | None = None
    strength: int = 0
    dexterity: int = 0
    endurance: int = 0
    spirit: int = 0
    armour: int = 0
    # Magical protection. It adds to armour, except in an antimagic field.
    ward: int = 0
    mental_defence: int = 0
    # Its actions in each turn. See `full_actions` for None.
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
    # Lasting traces that change no number, such as a scar or a stump.
    marks: tuple[str, ...] = ()
    kind: Literal["character", "familiar", "device"] = "character"
    owner: CombatantName | None = None
    # It is a companion that its owner summons and recalls for free (rule 12.3).
    artifact: bool = False
    # This and `charges` hold what is left at the start, where that is not a full load.
    ammo: dict[WeaponKey, int] = {}
    charges: dict[ArtifactKey, int] = {}
    # How `auto` and simulations play it.
    tactics: Literal["all-out", "careful", "cover", "flee", "hold"] = "all-out"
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
    # Its turns in each round. See `turn_gaps` for None.
    turns: int | None = None
    spots: dict[str, Spot] = {}
    aura: Aura | None = None
    # The phases that are still to come.
    phase: tuple[Phase, ...] = ()
    # Other names that it goes by. They count as its name, and are as secret.
    nicknames: tuple[str, ...] = ()
    # How its player is called in a post, such as “@marta”.
    handle: str | None = None

    @cached_property
    def first_initiative(self) -> int | None:
        """The fixed initiative of its first turn, if it has one."""
        if isinstance(self.initiative, tuple):
            return self.initiative[0]
        return self.initiative

    @cached_property
    def turn_gaps(self) -> tuple[int, ...]:
        """How far below its first turn each later one is. It is empty for one with a single turn (rule 23.1)."""
        gaps = [0]
        if isinstance(self.initiative, tuple):
            gaps = [self.initiative[0] - initiative for initiative in self.initiative]
        count = self.turns or len(gaps)
        while len(gaps) < count:
            gaps.append(gaps[-1] + TURN_GAP)
        return tuple(gaps[1:count])

    @property
    def turn_count(self) -> int:
        return 1 + len(self.turn_gaps)

    @cached_property
    def may_have_abilities(self) -> bool:
        """Whether it has anything that could give it an ability, now or in a phase to come."""
        return bool(self.abilities or self.artifacts or self.phase)

    def own_weapon(self, key: str) -> str:
        """Return the key under which it carries a weapon. A party's own version is such as “sword (party)”."""
        if key not in self.weapons:
            for own in self.weapons:
                stem, bracket, _file = own.partition(" (")
                if bracket and normalise(stem) == normalise(key):
                    return own
        return key

    def spot_named(self, name: str) -> str | None:
        """Return a weak spot's name as the sheet spells it, or None if it has no such spot."""
        return next((spot for spot in self.spots if normalise(spot) == normalise(name)), None)

    @property
    def noun(self) -> Noun:
        """Its name, with what a language needs to decline it."""
        kind: NounKind = "player" if self.player and not self.is_companion else self.kind
        return noun(self.name, self.forms, kind, self.gender)

    @cached_property
    def is_companion(self) -> bool:
        """Whether it is a familiar or a device."""
        return self.kind != "character"

    @cached_property
    def full_actions(self) -> int:
        """The actions that it has in each turn, not counting a companion's auxiliary action."""
        if self.actions is not None:
            return self.actions
        return 3 if self.kind == "character" else 1

    @property
    def defence_policy(self) -> str:
        if self.defence:
            return self.defence
        return "ask" if self.player else "auto"

    @cached_property
    def arsenal(self) -> tuple[str, ...]:
        """Every weapon it can use, the default first."""
        if UNARMED in self.weapons:
            return self.weapons
        return (*self.weapons, UNARMED)

    @cached_property
    def known_terms(self) -> dict[tuple[Stat | None, str | None], Terms]:
        """A cache, filled by the rules, of what each stat and skill add to its rolls."""
        return {}

    @cached_property
    def summoned_copies(self) -> dict[tuple[str, str | None, str | None], "Sheet"]:
        """A template's cache, filled by the rules, of its summoned copies by name, side and zone."""
        return {}

    @cached_property
    def _by_zone(self) -> dict[str | None, "Sheet"]:
        return {self.zone: self}

    def in_zone(self, zone: str) -> "Sheet":
        """Return this sheet in another zone: the same object each time, so that a move does not lose its caches."""
        if zone not in self._by_zone:
            moved = replace(self, zone=zone)
            self._by_zone[zone] = moved
            # All the copies share one table.
            vars(moved)["_by_zone"] = self._by_zone
        return self._by_zone[zone]
