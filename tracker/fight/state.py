"""The state of a fight at one moment, and of each combatant in it."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from tracker.fight.conditions import PANICS
from tracker.fight.definitions import Condition, EffectToGive, HouseRules, Protocol
from tracker.fight.kinds import BuiltInEffect, Data, FieldKind, Reflex, Stance, Status
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet, Source, Wound, combine_runs
from tracker.messages import Noun


class Combatant(Data, frozen=True):
    """One participant as it is now: its sheet, and all that has changed in play."""

    id: int
    sheet: Sheet
    owner: int | None = None
    condition: Stance = "ready"
    away: bool = False
    # The removed stay on the roster, so that no id is used twice and the log can still name them.
    removed: bool = False
    # None until it is rolled, and for a companion that acts with its owner.
    initiative: int | None = None
    # Whom it last delayed its turn after (rule 2.6).
    delayed_after: int | None = None
    # The last round in which it had its turn.
    last_turn: int = 0
    # The actions that it has left.
    actions: int = 0
    # A companion's extra action, which is never an attack (rule 12.2).
    auxiliary: int = 0
    # Actions paid for in advance, to be taken out of turn (rule 3.5).
    readied: int = 0
    readied_auxiliary: int = 0
    in_cover: bool = False
    # It has attacked since its last turn started, so cover does not stop shots at it (rule 7.2).
    fired: bool = False
    wounds: tuple[Wound, ...] = ()
    effects: tuple[Effect, ...] = ()
    # The reflexes that it is holding back, each with the number of turns so far.
    holds: dict[Reflex, int] = {}
    marks: tuple[str, ...] = ()
    # How many are left of its grenades, its plain items and its artifacts' charges.
    items: dict[str, int] = {}
    # By weapon, the rounds spent since the last reload.
    shots_fired: dict[str, int] = {}
    # By ability: how often it has been used since a rest, and how many of its user's turns must end before the next.
    times_used: dict[str, int] = {}
    cooldowns: dict[str, int] = {}
    # The actions, and the auxiliary, that a secret effect has taken from its next or present turn.
    unseen_actions: tuple[int, int] = (0, 0)
    # With several turns a round: the initiative of each but the first, and how many of this round's are behind it.
    later_initiatives: tuple[int, ...] = ()
    turns_taken: int = 0
    # Its phase, from 1, and how many of its wounds are from earlier ones. Those come first in `wounds`.
    phase: int = 1
    old_wounds: int = 0
    # The weak spots that the players have found.
    known_spots: tuple[str, ...] = ()
    # An ability brought it. Its owner is then the summoner, and it may have only so many turns left.
    is_summoned: bool = False
    turns_left: int | None = None
    # The bound effects that it has lost with their giver. A script may still clear them by hand.
    freed_from: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def noun(self) -> Noun:
        """Its name, for a sentence."""
        return self.sheet.noun

    @property
    def squad(self) -> str | None:
        """The name that its squad's members share, without their numbers. None if it is in no squad."""
        if not self.sheet.squad:
            return None
        return self.sheet.name.rstrip("0123456789").rstrip() or self.sheet.name

    @property
    def counted_wounds(self) -> tuple[Wound, ...]:
        """The wounds that count towards putting it down: those of its present phase."""
        return self.wounds[self.old_wounds :]

    @property
    def initiatives(self) -> tuple[int, ...]:
        """The initiative of each of its turns. It is empty if it has none of its own."""
        if self.initiative is None:
            return ()
        return (self.initiative, *self.later_initiatives)

    @property
    def is_dismissed(self) -> bool:
        """Whether it was summoned, and has gone for good."""
        return self.is_summoned and self.away and self.owner is None

    @property
    def status(self) -> Status:
        return "away" if self.away else self.condition

    @property
    def in_play(self) -> bool:
        """Whether it is present and alive."""
        return not self.away and self.condition != "dead"

    @property
    def standing(self) -> bool:
        """Whether it is present and able to fight: not down, dead or surrendered."""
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
        """Tell whether it has one of the game's own effects. The type checker catches a misspelt name."""
        return self.effect(name) is not None

    def effect(self, name: str) -> Effect | None:
        for effect in self.effects:
            if effect.name == name:
                return effect
        return None


class SuppressionField(Data, frozen=True):
    """An antimagic or electromagnetic field over the whole fight (section 14)."""

    strength: int
    # The rounds left. None is no end.
    rounds: int | None = None


class State(Data, frozen=True):
    """A whole fight at one moment. `state[who]` is the combatant with that id."""

    scenario: Scenario
    # Only ever appended to: a combatant's id is its slot here for good.
    roster: tuple[Combatant, ...]
    # Everyone who has a place, the absent too; empty before the start.
    order: tuple[int, ...] = ()
    # 0 before the start.
    round: int = 0
    # Whose turn it is.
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
    # By event, the round in which it first fired.
    first_fired: dict[str, int] = {}
    # The events that were stopped, and those with `repeat` whose next firing is to be skipped.
    stopped: tuple[str, ...] = ()
    skipping: tuple[str, ...] = ()
    # The side that has won by a goal or by the GM's word, and the goal.
    winner: str | None = None
    won_by: str | None = None
    # For tactics: whether the active one has moved about within its zone in this turn, and the abilities it has used.
    moved: bool = False
    used: tuple[str, ...] = ()
    # The active one's measured moves in this turn: the metres, and whether it came to another zone.
    walked: tuple[tuple[float, bool], ...] = ()
    # The order with an id for each turn. It is empty while everyone has one turn, since `order` then says it all.
    turn_order: tuple[int, ...] = ()
    # Whether the fight has ever had several turns, an aura, a summons or a condition that follows its giver. Until
    # then the rules save the time of looking for them.
    has_boss_keys: bool = False

    def __getitem__(self, who: int) -> Combatant:
        return self.roster[who]

    @property
    def rules(self) -> HouseRules:
        return self.scenario.rules

    @property
    def started(self) -> bool:
        return self.round > 0

    @property
    def turns_taken(self) -> int:
        """How many turns the active one has had in this round before the present one."""
        return 0 if self.active is None else self.roster[self.active].turns_taken

    def everyone(self) -> list[Combatant]:
        """List all who have not been removed, in the order they were listed."""
        return [combatant for combatant in self.roster if not combatant.removed]

    def active_effects(self) -> list[str]:
        """List the names of the effects that anyone has."""
        return [effect.name for combatant in self.everyone() for effect in combatant.effects]

    def lineup(self) -> list[Combatant]:
        """List all who are present, the dead too, in the order of play."""
        everyone = map(self.roster.__getitem__, self.order) if self.round else self.roster
        return [combatant for combatant in everyone if not combatant.away]

    def with_combatant(self, one: Combatant) -> "State":
        """Return a copy of the state with this version of a combatant in it."""
        roster = [*self.roster]
        roster[one.id] = one
        return replace(self, roster=tuple(roster))

    def with_boss_keys_of(self, one: Combatant) -> "State":
        """Return the state with `has_boss_keys` set, if this combatant needs that."""
        if one.is_summoned or one.sheet.aura or one.sheet.turn_gaps:
            return replace(self, has_boss_keys=True)
        return self

    def squad_of(self, one: Combatant) -> list[Combatant]:
        """List a combatant's whole squad, in the order they were listed. One in no squad is listed alone."""
        if not one.sheet.squad:
            return [one]
        squad = one.squad
        return [other for other in self.roster if other.sheet.squad and not other.removed and other.squad == squad]

    def owners(self, one: Combatant) -> Iterator[Combatant]:
        """Yield a combatant's owner, that one's owner, and so on."""
        while one.owner is not None:
            one = self.roster[one.owner]
            yield one

    def belongs_to_player(self, one: Combatant) -> bool:
        return one.sheet.player or any(owner.sheet.player for owner in self.owners(one))

    @property
    def is_players_turn(self) -> bool:
        return self.active is not None and self.belongs_to_player(self[self.active])

    def team(self, one: Combatant) -> str:
        """Return the name that a combatant's side shares with its allies."""
        side = one.sheet.side or self.side_of(one)
        allies = self.scenario.allies
        return allies[0] if side in allies else side

    def side_of(self, one: Combatant) -> str:
        """Return a combatant's side. Those who have none make two sides, the players' and the rest."""
        if one.sheet.side:
            return one.sheet.side
        return "players" if self.belongs_to_player(one) else "others"

    def teams_standing(self) -> list[str]:
        """List the teams that have someone standing."""
        teams: dict[str, None] = {}
        for combatant in self.roster:
            if combatant.condition == "ready" and not combatant.away:
                teams[self.team(combatant)] = None
        return list(teams)

    def ammo(self, one: Combatant, weapon: str) -> int | None:
        """Return the rounds left in a combatant's weapon, or None if the weapon needs none."""
        capacity = self.scenario.weapon[weapon].ammo
        if capacity is None:
            return None
        left = capacity - one.shots_fired.get(weapon, 0)
        return left if left > 0 else 0

    def sheet_now(self, one: Combatant) -> Sheet:
        """Return a combatant's sheet with the marks and supplies that it has now, not those it started with."""
        ammo = {key: self.ammo(one, key) for key in one.sheet.weapons}
        uses = {key: self.uses_left(one, key) for key in one.times_used}
        return replace(
            one.sheet,
            marks=one.marks,
            grenades={key: one.items.get(key, 0) for key in one.sheet.grenades},
            charges={key: one.items[key] for key in one.sheet.artifacts if key in one.items},
            ammo={key: left for key, left in ammo.items() if left is not None},
            items={key: one.items.get(key, 0) for key in one.sheet.items},
            uses={key: left for key, left in uses.items() if left is not None},
        )

    def protocols(self, one: Combatant) -> dict[str, tuple[str, Protocol]]:
        """Return the protocols that a combatant can run, each with the key of the artifact that gives it."""
        protocols = {}
        for artifact in one.sheet.artifacts:
            for key, protocol in self.scenario.artifact[artifact].protocol.items():
                protocols[key] = (artifact, protocol)
        return protocols

    def abilities(self, one: Combatant) -> tuple[str, ...]:
        """List a combatant's own abilities, then those that its artifacts grant."""
        keys = one.sheet.abilities
        if not one.sheet.artifacts:
            return keys
        for artifact in one.sheet.artifacts:
            keys += self.scenario.artifact[artifact].abilities
        return tuple(dict.fromkeys(keys))

    def uses_left(self, one: Combatant, ability: str) -> int | None:
        """Return how many more times a combatant can use an ability before a rest. None is no limit."""
        uses = self.scenario.ability[ability].uses
        if uses is None:
            return None
        return max(0, uses - one.times_used.get(ability, 0))

    def cooldown(self, one: Combatant, ability: str) -> int:
        """Return for how many more turns an ability is barred, not counting the one in which it was used."""
        return min(one.cooldowns.get(ability, 0), self.scenario.ability[ability].cooldown or 0)

    def rules_of(self, one: Combatant, effect: Effect) -> Condition:
        """Return the rules of an effect on this combatant, whether it is a condition or a protocol."""
        protocol = self.protocol_behind(one, effect.name)
        if protocol is not None:
            return protocol.as_condition(is_healing=effect.every is not None)
        return self.scenario.rules_for(effect.name)

    def protocol_behind(self, one: Combatant, name: str) -> Protocol | None:
        """Return the protocol that an effect of this name stands for, if it is one.

        A protocol that has been started runs to its end, though the artifact has changed hands or is gone.
        """
        if one.sheet.artifacts:
            own = self.protocols(one).get(name)
            if own:
                _artifact_key, protocol = own
                return protocol
        for key, artifact in self.scenario.artifact.items():
            if name in artifact.protocol and name not in self.scenario.condition:
                is_healing = any(effect.name == name and effect.every for effect in one.effects)
                if is_healing or any(key in other.sheet.artifacts for other in self.roster):
                    return artifact.protocol[name]
        return None

    def is_immune(self, one: Combatant, name: str) -> bool:
        """Tell whether a combatant is immune to an effect, or to all that is "mental", as every device is."""
        if name in one.sheet.immune or (name == "mental" and one.sheet.kind == "device"):
            return True
        return any(name in self.scenario.artifact[key].immune for key in one.sheet.artifacts)

    def auras_on(self, one: Combatant, zone: str | None) -> dict[str, int]:
        """Return the conditions that auras would give a combatant in this zone, each with its bearer (rule 23.6)."""
        bearers: dict[str, int] = {}
        for bearer in self.roster:
            aura = bearer.sheet.aura
            if aura is None or bearer.sheet.zone != zone or not bearer.standing or bearer.id == one.id:
                continue
            relation = "friends" if self.team(bearer) == self.team(one) else "enemies"
            if aura.whom in (relation, "all"):
                bearers.setdefault(aura.effect, bearer.id)
        return bearers

    def effects_with_air(self, one: Combatant) -> tuple[Effect, ...]:
        """Return the effects that a combatant should have: with those of its zone's air and auras, and no others'."""
        names = self.air.get(one.sheet.zone or "", ()) if one.in_play else ()
        auras = self.auras_on(one, one.sheet.zone) if self.has_boss_keys and one.in_play else {}
        if not (names or auras or one.effects):
            return ()
        from_air = {}
        for name in names:
            if not self.is_immune(one, name):
                from_air[name] = replace(self.scenario.effect_from(EffectToGive(name)), turns=None, in_air=True)
        for name, bearer in auras.items():
            if name not in from_air and not self.is_immune(one, name):
                given = self.scenario.effect_from(EffectToGive(name))
                from_air[name] = replace(given, turns=None, in_air=True, source=Source(bearer))
        effects = []
        for effect in one.effects:
            air_run = from_air.pop(effect.name, None)
            runs = effect.each_run
            if air_run not in runs:
                runs = tuple(run for run in runs if not run.in_air)
                if air_run is not None:
                    runs += (air_run,)
            if runs:
                effects.append(combine_runs(runs))
        return (*effects, *from_air.values())


def starting_items(scenario: Scenario, sheet: Sheet) -> dict[str, int]:
    """Count the grenades, plain items and artifact charges that a sheet starts with."""
    items = sheet.grenades | sheet.items
    for key in sheet.artifacts:
        charges = sheet.charges.get(key, scenario.artifact[key].charges)
        if charges is not None:
            items[key] = charges
    return items


def new_combatant(scenario: Scenario, sheet: Sheet, who: int, owner: int | None) -> Combatant:
    """Build a combatant as its sheet says it starts."""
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
    """Build the state of a fight before its first command."""
    ids = {sheet.name: who for who, sheet in enumerate(scenario.combatant)}
    roster = []
    for who, sheet in enumerate(scenario.combatant):
        owner = None if sheet.owner is None else ids[sheet.owner]
        roster.append(new_combatant(scenario, sheet, who, owner))
    air: dict[str, dict[str, int | None]] = {
        key: {zone.effect: None} for key, zone in scenario.zone.items() if zone.effect
    }
    has_boss_keys = any(condition.follows_giver for condition in scenario.condition.values())
    state = State(scenario, tuple(roster), air=air, has_boss_keys=has_boss_keys)
    for combatant in roster:
        state = state.with_boss_keys_of(combatant)
    if not (air or state.has_boss_keys):
        return state
    roster = [replace(combatant, effects=state.effects_with_air(combatant)) for combatant in roster]
    return replace(state, roster=tuple(roster))
