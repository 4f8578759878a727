"""Build the state as the players know it: who is in sight, by what name, and with what wounds and effects."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.fight import schema
from tracker.fight.definitions import Condition, Grenade, HouseRules, Weapon, Zone
from tracker.fight.facts import flow
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect, Sheet, combine_runs
from tracker.fight.state import Combatant, State
from tracker.rules.queries import next_turn_among
from tracker.rules.spots import spots_found
from tracker.text.language.labels import KIND_ONLY_PREFIX, is_game_word
from tracker.text.language.translation import local_word
from tracker.text.players.known_names import KnownNames
from tracker.text.players.name_mask import NameMask
from tracker.text.players.text_fields import with_texts

T = TypeVar("T")
# The kinds of term that name a thing after a colon, as in “weapon:knife”.
_NAMED_TERMS = ("effect", "condition", "skill", "weapon", "item", "ability", "shake-off")


def public_part(effect: Effect | None) -> Effect | None:
    """Return the part of an effect that is not secret. One that was gained several times has a run for each."""
    if effect is None:
        return None
    public_runs = [run for run in effect.each_run if not run.secret]
    return combine_runs(public_runs) if public_runs else None


def has_secret_effect(combatant: Combatant, name: str) -> bool:
    effect = combatant.effect(name)
    return effect is not None and effect.secret


def is_known_in_full(combatant: Combatant, name: str) -> bool:
    """Say whether the combatant has this effect, and the players know all that it adds to a roll."""
    effect = combatant.effect(name)
    return effect is not None and not any(run.secret for run in effect.each_run)


class _Visibility(NamedTuple):
    """How much the players may know of a combatant that they see."""

    is_own: bool
    shows_owner: bool
    shows_wounds: bool
    shows_zone: bool


class _FilteredCombatant(NamedTuple):
    """A cache entry. It holds as long as the real combatant and its visibility stay the same."""

    real: Combatant
    visibility: _Visibility
    public: Combatant


class StateFilter:
    """Decides what the players may know of a state, at the moment for which `then` has the known names.

    Whoever is hidden or aliased `now` is so in the past too. `keeps_text` leaves the GM's text unmasked, and is only
    for showing the GM what the mask changes.
    """

    def __init__(self, then: KnownNames, now: KnownNames, shows_zones: bool = False, keeps_text: bool = False) -> None:
        # Only a post shows zones whatever the house rules say.
        self.is_for_post = shows_zones
        self.name_mask = NameMask(then.name_entries(now))
        self._zone_mask = NameMask(then.zone_entries(now), is_for_zones=True)
        self._hidden_zones = then.hidden_zones | now.hidden_zones
        self.masks_nothing = self.name_mask.is_empty and self._zone_mask.is_empty
        self._then = then
        self._now = now
        self._keeps_text = keeps_text
        self._combatant_cache: dict[int, _FilteredCombatant] = {}
        # The real scenario and the public one.
        self._scenario_cache: tuple[Scenario, Scenario] | None = None
        self._renames_definitions = False

    def is_hidden(self, combatant: Combatant) -> bool:
        return combatant.sheet.hidden or combatant.id in self._now.hidden

    def is_aliased(self, combatant: Combatant) -> bool:
        return bool(combatant.sheet.alias) or combatant.id in self._now.aliases

    def is_own(self, state: State, combatant: Combatant) -> bool:
        """Say whether the players may know its sheet. One under an alias keeps it secret, whoever owns it."""
        is_theirs = combatant.sheet.player or (combatant.owner is not None and state.belongs_to_player(combatant))
        return is_theirs and not self.is_aliased(combatant)

    def is_seen(self, state: State, who: int) -> bool:
        """Say whether the players see it. Before the start the GM is still arranging, so they see only their own."""
        combatant = state[who]
        if combatant.away or self.is_hidden(combatant):
            return False
        return state.started or self.is_own(state, combatant)

    def seen_ids(self, state: State) -> set[int]:
        return {combatant.id for combatant in state.roster if self.is_seen(state, combatant.id)}

    def own_zones(self, state: State) -> set[str | None]:
        """Return the zones in which the players' own combatants stand."""
        return {
            combatant.sheet.zone
            for combatant in state.roster
            if self.is_own(state, combatant) and self.is_seen(state, combatant.id)
        }

    def known_zones(self, state: State) -> list[str]:
        """List the zones that the players know of, by their real names and in a steady order.

        On a scenario's map those are all but the hidden, or if the map is not shown, their own and the next ones.
        A mere label is known only from what they have seen there.
        """
        if state.scenario.zone:
            on_map = [zone for zone in state.scenario.zone if zone not in self._hidden_zones]
            if state.rules.show_map or self.is_for_post:
                return on_map
            own = self.own_zones(state)
            return [zone for zone in on_map if own & {zone, *state.scenario.zone[zone].next_to}]
        if state.rules.show_map:
            return list(dict.fromkeys([*self._then.labels_seen, *state.air]))
        return sorted(filter(None, self.own_zones(state)))

    def shows_place(self, state: State, zone: str | None, is_own: bool) -> bool:
        """Say whether the players may know that someone in sight stands in this zone, or goes there."""
        if zone in self._hidden_zones:
            return False
        return is_own or self.is_for_post or state.rules.show_map

    def sees_into(self, state: State, zone: str) -> bool:
        """Say whether the players know what is thrown into a zone, and what hangs in its air."""
        if zone in self._hidden_zones:
            return False
        return state.rules.show_map or self.is_for_post or zone in self.own_zones(state)

    def secret_wounds_test(self, state: State) -> Callable[[Combatant], bool]:
        """Return a function that says whether a combatant's wounds are kept from the players."""
        if not state.rules.secret_wounds:
            return lambda _combatant: False
        friendly_teams = {state.team(combatant) for combatant in state.roster if combatant.sheet.player}

        def has_secret_wounds(combatant: Combatant) -> bool:
            if state.belongs_to_player(combatant):
                return False
            # A friend under an alias counts as an enemy, or its wounds would reveal its side.
            return state.team(combatant) not in friendly_teams or self.is_aliased(combatant)

        return has_secret_wounds

    def has_secret_wounds(self, state: State, combatant: Combatant) -> bool:
        return self.secret_wounds_test(state)(combatant)

    def mask_text(self, text: str) -> str:
        """Return the GM's own text as the players read it. Mask a text only once, since this also renumbers copies."""
        if self._keeps_text or is_game_word(text):
            return text
        return self._zone_mask(self.name_mask(text))

    def mask_all_texts(self, value: T) -> T:
        """Mask every text in a value. Keys are masked too, so that a masked fact finds its masked definition."""
        if self.masks_nothing:
            return value
        return with_texts(value, self.mask_text)

    def mask_term(self, term: str) -> str:
        """Mask the name in a term of a roll."""
        kind, _colon, name = term.partition(":")
        if name and kind in _NAMED_TERMS:
            return f"{kind}:{self.mask_text(name)}"
        return term

    def public_scenario(self, scenario: Scenario) -> Scenario:
        """Return a scenario with only the definitions that narration needs for their names."""
        if self._scenario_cache is None or self._scenario_cache[0] is not scenario:
            needed = _needed_for_names(scenario, self._hidden_zones)
            masked = self.mask_all_texts(needed)
            public = replace(_with_kind_only_gear(masked), combatant=self._open_names(scenario))
            self._scenario_cache = (scenario, public)
            self._renames_definitions = replace(masked, title=scenario.title) != needed
        return self._scenario_cache[1]

    def _open_names(self, scenario: Scenario) -> tuple[Sheet, ...]:
        """Return bare sheets for those whose names are no secret, so that an effect's name can spell them."""
        names = [
            sheet.name
            for sheet in scenario.combatant
            if not (sheet.hidden or sheet.alias or sheet.away or sheet.arrives)
        ]
        return tuple(Sheet(name) for name in names if not name[-1].isdigit() and self.mask_text(name) == name)

    def renames_definitions(self, scenario: Scenario) -> bool:
        """Say whether the mask gives any of the scenario's gear or conditions another name."""
        self.public_scenario(scenario)
        return self._renames_definitions

    def public_name(self, combatant: Combatant) -> str:
        alias = combatant.sheet.alias
        if not alias and combatant.id in self._now.aliases:
            # The GM gave the alias later, and it covers the past too.
            label = self._now.label((combatant.id, self._now.aliases[combatant.id]))
        else:
            label = self._then.label((combatant.id, alias or combatant.name))
        return self.name_mask.label(label)

    def public_effect(self, state: State, combatant: Combatant, effect: Effect) -> Effect:
        """Keep an effect's name and duration, and its modifier only on the players' own."""
        effect = public_part(effect) or effect
        name = self.mask_text(effect.name)
        if self.is_own(state, combatant):
            return Effect(name, effect.turns, effect.mod, effect.on, in_air=effect.in_air)
        return Effect(name, effect.turns, 0, None, in_air=effect.in_air)

    def _public_sheet(self, combatant: Combatant, visibility: _Visibility) -> Sheet:
        sheet = combatant.sheet
        is_own = visibility.is_own
        zone = None
        if sheet.zone and visibility.shows_zone:
            zone = self.mask_text(sheet.zone)
        public = Sheet(self.public_name(combatant), player=is_own, zone=zone, actions=sheet.actions, kind=sheet.kind)
        if self.is_aliased(combatant):
            return public
        return replace(public, forms=self.mask_all_texts(sheet.forms), gender=sheet.gender)

    def _public_combatant(self, state: State, combatant: Combatant, visibility: _Visibility) -> Combatant:
        """Copy a combatant and clear what is secret. A new field of `Combatant` passes unless it is cleared here."""
        unseen_actions, unseen_auxiliary = combatant.unseen_actions
        effects = [self.public_effect(state, combatant, effect) for effect in combatant.effects if not effect.secret]
        public = replace(
            combatant,
            sheet=self._public_sheet(combatant, visibility),
            owner=combatant.owner if visibility.shows_owner else None,
            actions=combatant.actions + unseen_actions,
            auxiliary=combatant.auxiliary + unseen_auxiliary,
            unseen_actions=(0, 0),
            wounds=self.mask_all_texts(combatant.wounds) if visibility.shows_wounds else (),
            effects=tuple(effects),
            items={},
            shots_fired={},
            times_used={},
            cooldowns={},
            old_wounds=combatant.old_wounds if visibility.shows_wounds else 0,
            known_spots=self.mask_all_texts(tuple(spots_found(combatant))),
            freed_from=(),
        )
        if visibility.is_own:
            return replace(public, marks=self.mask_all_texts(combatant.marks))
        public = replace(public, initiative=None, later_initiatives=(), is_summoned=False, turns_left=None)
        return replace(public, readied=0, readied_auxiliary=0, marks=())

    def public_state(self, state: State, seen: set[int]) -> State:
        """Build a new state that shows only the combatants in `seen`. Its round and turn are the real ones.

        It is built up and not cut down, so a new field of `State` or `Sheet` is withheld until it is listed here.
        """
        has_secret_wounds = self.secret_wounds_test(state)
        roster = []
        for combatant in state.roster:
            if combatant.id not in seen:
                # An id is an index into the roster, so a blank holds the place.
                roster.append(Combatant(combatant.id, Sheet(), away=True, removed=True))
                continue
            owner = combatant.owner
            shows_owner = owner is not None and combatant.initiative is None and self.is_seen(state, owner)
            is_own = self.is_own(state, combatant)
            shows_zone = self.shows_place(state, combatant.sheet.zone, is_own)
            flags = (is_own, shows_owner, not has_secret_wounds(combatant), shows_zone)
            cached = self._combatant_cache.get(combatant.id)
            if cached is None or cached.real is not combatant or cached.visibility != flags:
                visibility = _Visibility(*flags)
                cached = _FilteredCombatant(combatant, visibility, self._public_combatant(state, combatant, visibility))
                self._combatant_cache[combatant.id] = cached
            roster.append(cached.public)
        order = tuple(who for who in state.order if who in seen)
        scenario = self.public_scenario(state.scenario)
        public = State(
            scenario, tuple(roster), order, state.round, state.active, ended=state.ended, fields=state.fields
        )
        turn_order = tuple(who for who in state.turn_order if who in seen)
        if len(turn_order) > len(order):
            return replace(public, turn_order=turn_order)
        return public

    def public_turn(self, state: State) -> tuple[int, int | None]:
        """Return the round and whose turn it is. In a hidden one's turn, that is already the next who is seen."""
        if state.active is None or self.is_seen(state, state.active):
            return state.round, state.active
        turn = next_turn_among(state, self.seen_ids(state))
        if turn is None:
            return state.round + 1, None
        return turn.round, turn.who

    def public_state_with_turn(self, state: State) -> State:
        """Build the public state, with the round and the turn that the players believe it to be."""
        public = self.public_state(state, self.seen_ids(state))
        round_number, active = self.public_turn(state)
        if active is not None and active != state.active:
            public = flow.TurnStarted(active).apply(public)
        return replace(public, round=round_number, active=active)


def _needed_for_names(scenario: Scenario, hidden_zones: frozenset[str]) -> Scenario:
    """Copy the title, two house rules, the gear, and the names of conditions and zones."""
    rules = scenario.rules
    zones = {key: Zone(forms=zone.forms) for key, zone in scenario.zone.items() if key not in hidden_zones}
    if not any(zone.forms for zone in zones.values()):
        # It is all of them or none, since a move to a zone that a map lacks is told as a move to a new one.
        zones = {}
    return Scenario(
        scenario.title,
        rules=HouseRules(initiative=rules.initiative, natural_extremes=rules.natural_extremes),
        weapon=scenario.weapon,
        grenade=scenario.grenade,
        artifact=scenario.artifact,
        condition={key: Condition(condition.name) for key, condition in scenario.condition.items() if condition.name},
        zone=zones,
    )


def _with_kind_only_gear(scenario: Scenario) -> Scenario:
    """Add a nameless weapon and grenade of each kind. Players know anyone else's gear by its kind alone."""
    weapons = {KIND_ONLY_PREFIX + kind: Weapon(local_word(schema.RANGES, kind)) for kind in schema.RANGES}
    kinds = keywords.GRENADE_KIND
    grenades = {KIND_ONLY_PREFIX + kind: Grenade(kind, local_word(kinds, kind)) for kind in kinds}
    return replace(scenario, weapon=scenario.weapon | weapons, grenade=scenario.grenade | grenades)
