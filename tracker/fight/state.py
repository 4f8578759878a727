"""A fight at one moment."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from tracker.fight.conditions import PANICS
from tracker.fight.definitions import Affliction, Condition, HouseRules, Protocol
from tracker.fight.kinds import BuiltInEffect, Data, FieldKind, Reflex, Stance, Status
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet, Wound, combined
from tracker.messages import Noun, NounKind, noun


class Combatant(Data, frozen=True):
    id: int
    sheet: Sheet
    owner: int | None = None
    condition: Stance = "ready"
    away: bool = False
    # The removed stay on the roster, so that no id is used twice and the log can still name them.
    removed: bool = False
    # None until it is rolled, and for a companion that acts with its owner.
    initiative: int | None = None
    delayed_after: int | None = None
    # The last round in which it had its turn.
    last_turn: int = 0
    actions: int = 0
    auxiliary: int = 0
    readied: int = 0
    readied_auxiliary: int = 0
    in_cover: bool = False
    fired: bool = False
    wounds: tuple[Wound, ...] = ()
    effects: tuple[Effect, ...] = ()
    holds: dict[Reflex, int] = {}
    marks: tuple[str, ...] = ()
    items: dict[str, int] = {}
    shots_fired: dict[str, int] = {}
    # By ability: how often it has been used since a rest, and how many of its user's turns must end before the next.
    times_used: dict[str, int] = {}
    cooldowns: dict[str, int] = {}
    # The actions, and the auxiliary, that a secret effect has taken from its next or present turn.
    unseen_actions: tuple[int, int] = (0, 0)

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def noun(self) -> Noun:
        """Its name, for a sentence."""
        sheet = self.sheet
        kind: NounKind = "player" if sheet.player and not sheet.is_companion else sheet.kind
        return noun(sheet.name, sheet.forms, kind, sheet.gender)

    @property
    def squad(self) -> str | None:
        """The name that its squad's members share, less their numbers."""
        if not self.sheet.squad:
            return None
        return self.sheet.name.rstrip("0123456789").rstrip() or self.sheet.name

    @property
    def status(self) -> Status:
        return "away" if self.away else self.condition

    @property
    def in_play(self) -> bool:
        """Present and alive."""
        return not self.away and self.condition != "dead"

    @property
    def standing(self) -> bool:
        return not self.away and self.condition == "ready"

    @property
    def cover(self) -> Literal["none", "covered", "exposed"]:
        if not self.in_cover:
            return "none"
        return "exposed" if self.fired else "covered"

    @property
    def panic(self) -> Effect | None:
        for effect in self.effects:
            if effect.name in PANICS:
                return effect
        return None

    def has(self, name: BuiltInEffect) -> bool:
        """As `effect`, but the type checker catches a misspelt name."""
        return self.effect(name) is not None

    def effect(self, name: str) -> Effect | None:
        for effect in self.effects:
            if effect.name == name:
                return effect
        return None


class SuppressionField(Data, frozen=True):
    strength: int
    rounds: int | None = None


class State(Data, frozen=True):
    scenario: Scenario
    # Only ever appended to: a combatant's id is its slot here for good.
    roster: tuple[Combatant, ...]
    # Everyone who has a place, the absent too; empty before the start.
    order: tuple[int, ...] = ()
    round: int = 0
    active: int | None = None
    # Whether the active one has spent an action in this turn.
    acted: bool = False
    ended: bool = False
    fields: dict[FieldKind, SuppressionField] = {}
    # By zone, the conditions that hang there, each with its rounds left, or None for no end.
    air: dict[str, dict[str, int | None]] = {}
    # The events that have fired, in order; and for each, how many of its firings are behind it, skipped ones too.
    fired: tuple[str, ...] = ()
    firings: dict[str, int] = {}
    # For tactics: whether the active one has moved about within its zone in this turn, and the abilities it has used.
    moved: bool = False
    used: tuple[str, ...] = ()
    # The active one's measured moves in this turn: the metres, and whether it came to another zone.
    walked: tuple[tuple[float, bool], ...] = ()

    def __getitem__(self, who: int) -> Combatant:
        return self.roster[who]

    @property
    def rules(self) -> HouseRules:
        return self.scenario.rules

    @property
    def started(self) -> bool:
        return self.round > 0

    def everyone(self) -> list[Combatant]:
        """All who can be named, in the order they were listed."""
        return [one for one in self.roster if not one.removed]

    def lineup(self) -> list[Combatant]:
        """All who are present, the dead too, in the order of play."""
        everyone = map(self.roster.__getitem__, self.order) if self.round else self.roster
        return [one for one in everyone if not one.away]

    def with_combatant(self, one: Combatant) -> "State":
        roster = [*self.roster]
        roster[one.id] = one
        return replace(self, roster=tuple(roster))

    def squad_of(self, one: Combatant) -> list[Combatant]:
        """All of its squad, in the order they were listed; or just itself."""
        if not one.sheet.squad:
            return [one]
        squad = one.squad
        return [each for each in self.roster if each.sheet.squad and not each.removed and each.squad == squad]

    def owners(self, one: Combatant) -> Iterator[Combatant]:
        """Its owner, that one's owner, and so on."""
        while one.owner is not None:
            one = self.roster[one.owner]
            yield one

    def belongs_to_player(self, one: Combatant) -> bool:
        return one.sheet.player or any(owner.sheet.player for owner in self.owners(one))

    def team(self, one: Combatant) -> str:
        """Its side; those who have none make two teams, the players' and the rest."""
        return one.sheet.side or ("players" if self.belongs_to_player(one) else "others")

    def teams_standing(self) -> list[str]:
        return list({self.team(one): None for one in self.roster if one.condition == "ready" and not one.away})

    def ammo(self, one: Combatant, weapon: str) -> int | None:
        capacity = self.scenario.weapon[weapon].ammo
        if capacity is None:
            return None
        left = capacity - one.shots_fired.get(weapon, 0)
        return left if left > 0 else 0

    def sheet_now(self, one: Combatant) -> Sheet:
        """Its sheet with the marks, grenades, charges and ammunition it has now, not those it started with."""
        return replace(
            one.sheet,
            marks=one.marks,
            grenades={key: one.items.get(key, 0) for key in one.sheet.grenades},
            charges={key: one.items[key] for key in one.sheet.artifacts if key in one.items},
            ammo={key: left for key in one.sheet.weapons if (left := self.ammo(one, key)) is not None},
            items={key: one.items.get(key, 0) for key in one.sheet.items},
            uses={key: left for key in one.times_used if (left := self.uses_left(one, key)) is not None},
        )

    def protocols(self, one: Combatant) -> dict[str, tuple[str, Protocol]]:
        """The protocols it can run, each with the artifact that gives it."""
        return {
            key: (artifact, protocol)
            for artifact in one.sheet.artifacts
            for key, protocol in self.scenario.artifact[artifact].protocol.items()
        }

    def abilities(self, one: Combatant) -> tuple[str, ...]:
        """Its own, then those that its artifacts grant."""
        granted = (key for artifact in one.sheet.artifacts for key in self.scenario.artifact[artifact].abilities)
        if one.sheet.artifacts:
            return tuple(dict.fromkeys((*one.sheet.abilities, *granted)))
        return one.sheet.abilities

    def uses_left(self, one: Combatant, ability: str) -> int | None:
        uses = self.scenario.ability[ability].uses
        if uses is None:
            return None
        return max(0, uses - one.times_used.get(ability, 0))

    def cooldown(self, one: Combatant, ability: str) -> int:
        """How many of its turns the ability sits out, not counting the one in which it was used."""
        return min(one.cooldowns.get(ability, 0), self.scenario.ability[ability].cooldown or 0)

    def rules_of(self, one: Combatant, effect: Effect) -> Condition:
        protocol = self.protocol_behind(one, effect.name)
        if protocol is not None:
            return protocol.as_condition(is_healing=effect.every is not None)
        return self.scenario.rules_for(effect.name)

    def protocol_behind(self, one: Combatant, name: str) -> Protocol | None:
        """One that has been started runs to its end, though the artifact has changed hands or is gone."""
        if one.sheet.artifacts and (found := self.protocols(one).get(name)):
            return found[1]
        for key, artifact in self.scenario.artifact.items():
            if name in artifact.protocol and name not in self.scenario.condition:
                is_healing = any(each.name == name and each.every for each in one.effects)
                if is_healing or any(key in each.sheet.artifacts for each in self.roster):
                    return artifact.protocol[name]
        return None

    def is_immune(self, one: Combatant, name: str) -> bool:
        if name in one.sheet.immune or (name == "mental" and one.sheet.kind == "device"):
            return True
        return any(name in self.scenario.artifact[key].immune for key in one.sheet.artifacts)

    def effects_with_air(self, one: Combatant) -> tuple[Effect, ...]:
        """Its effects as they should be, with those of the zone it is in and of no other."""
        names = self.air.get(one.sheet.zone or "", ()) if one.in_play else ()
        if not (names or one.effects):
            return ()
        breathed = {
            name: replace(self.scenario.effect_from(Affliction(name)), turns=None, in_air=True)
            for name in names
            if not self.is_immune(one, name)
        }
        effects = []
        for effect in one.effects:
            in_air = breathed.pop(effect.name, None)
            runs = effect.each_run
            if in_air not in runs:
                runs = (*(run for run in runs if not run.in_air), *filter(None, [in_air]))
            effects += [combined(runs)] if runs else []
        return (*effects, *breathed.values())


def starting_items(scenario: Scenario, sheet: Sheet) -> dict[str, int]:
    charges = {key: sheet.charges.get(key, scenario.artifact[key].charges) for key in sheet.artifacts}
    return {**sheet.grenades, **sheet.items, **{key: count for key, count in charges.items() if count is not None}}


def recruit(scenario: Scenario, sheet: Sheet, who: int, owner: int | None) -> Combatant:
    """A combatant as its sheet says it starts."""
    alert = not sheet.surprised
    return Combatant(
        who,
        sheet,
        owner=owner,
        away=sheet.away or sheet.arrives is not None,
        actions=sheet.full_actions if alert else 0,
        auxiliary=int(alert and sheet.is_companion),
        in_cover=sheet.cover,
        wounds=sheet.wounds,
        effects=sheet.effects,
        marks=sheet.marks,
        items=starting_items(scenario, sheet),
        shots_fired={key: max(0, (scenario.weapon[key].ammo or 0) - left) for key, left in sheet.ammo.items()},
        times_used={key: max(0, (scenario.ability[key].uses or 0) - left) for key, left in sheet.uses.items()},
    )


def opening_state(scenario: Scenario) -> State:
    ids = {sheet.name: who for who, sheet in enumerate(scenario.combatant)}
    roster = (
        recruit(scenario, sheet, who, None if sheet.owner is None else ids[sheet.owner])
        for who, sheet in enumerate(scenario.combatant)
    )
    air: dict[str, dict[str, int | None]] = {
        key: {zone.effect: None} for key, zone in scenario.zone.items() if zone.effect
    }
    state = State(scenario, tuple(roster), air=air)
    if not air:
        return state
    return replace(state, roster=tuple(replace(one, effects=state.effects_with_air(one)) for one in state.roster))
