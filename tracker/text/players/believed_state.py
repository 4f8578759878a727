"""Build a state that the rules can run on, and that holds only what one of the players' own may believe.

Offers made in it cannot depend on a secret, since it has none.
"""

from msgspec.structs import replace

from tracker.fight.facts.flow import TurnStarted
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet
from tracker.fight.state import Combatant, State
from tracker.rules.offers.likeliest import UNKNOWN_ZONE
from tracker.text.players.state_filter import StateFilter, public_part

# The side of everyone who is not known to be a friend. No real side can have this name.
_STRANGERS = "\n"


def public_zone_name(state_filter: StateFilter, state: State, zone: str) -> str | None:
    """Return what the players call a zone, or None if it is off their map. Every zone in their offers passes here."""
    if zone not in state_filter.known_zones(state):
        return None
    return state_filter.mask_text(zone)


def believed_state(state_filter: StateFilter, state: State, who: int) -> State:
    """Build the state as the player of this combatant believes it to be. Ids and keys are the real ones."""
    return _Belief(state_filter, state, state[who]).state()


class _Belief:
    """What the player of one combatant knows of the others and of the map."""

    def __init__(self, state_filter: StateFilter, real: State, actor: Combatant) -> None:
        self._filter = state_filter
        self._real = real
        self._team = real.team(actor)
        self._seen = state_filter.seen_ids(real)
        self._has_secret_wounds = state_filter.secret_wounds_test(real)
        own_zones = state_filter.own_zones(real) | {actor.sheet.zone}
        self._on_map = own_zones | {*state_filter.known_zones(real)}
        # The zones where the player knows who stands there.
        shown = {zone for zone in self._on_map if state_filter.shows_place(real, zone, is_own=False)}
        self._watched = shown | {actor.sheet.zone}
        # A friend's sheet is closed to the player, so a friend may be carrying what runs a protocol (13.2).
        needed = (real.scenario.artifact[key].needs for key in actor.sheet.artifacts)
        self._needed_artifacts = tuple(filter(None, needed))

    def state(self) -> State:
        real = self._real
        round_number, active = self._filter.public_turn(real)
        believed = State(
            self._scenario(),
            tuple(map(self._combatant, real.roster)),
            tuple(who for who in real.order if who in self._seen),
            round_number,
            active,
            real.acted,
            real.ended,
            real.fields,
            {zone: air for zone, air in real.air.items() if self._filter.sees_into(real, zone)},
        )
        if active is None or active == real.active:
            return believed
        return TurnStarted(active).apply(believed)

    def _scenario(self) -> Scenario:
        scenario = self._real.scenario
        zones = {}
        for key, zone in scenario.zone.items():
            if key in self._on_map:
                zones[key] = replace(zone, next_to=tuple(link for link in zone.next_to if link in self._on_map))
        return replace(scenario, zone=zones, event=())

    def _combatant(self, real: Combatant) -> Combatant:
        if self._filter.is_own(self._real, real) and not self._filter.is_hidden(real):
            return self._own(real)
        if real.id in self._seen:
            return self._other(real)
        # An id is an index into the roster, so a blank holds the place.
        return Combatant(real.id, Sheet(), away=True, removed=True)

    def _named_sheet(self, real: Combatant, sheet: Sheet) -> Sheet:
        forms = () if self._filter.is_aliased(real) else real.sheet.forms
        return replace(sheet, name=self._filter.public_name(real), forms=self._filter.mask_all_texts(forms))

    def _own(self, real: Combatant) -> Combatant:
        unseen_actions, unseen_auxiliary = real.unseen_actions
        return replace(
            real,
            sheet=self._named_sheet(real, replace(real.sheet, side=self._real.team(real))),
            actions=real.actions + unseen_actions,
            auxiliary=real.auxiliary + unseen_auxiliary,
            effects=self._effects(real),
        )

    def _other(self, real: Combatant) -> Combatant:
        is_aliased = self._filter.is_aliased(real)
        is_friend = not is_aliased and self._real.team(real) == self._team
        zone = real.sheet.zone
        sheet = Sheet(
            side=self._team if is_friend else _STRANGERS,
            zone=zone if zone is None or zone in self._watched else UNKNOWN_ZONE,
            kind=real.sheet.kind,
            artifacts=self._needed_artifacts if is_friend else (),
            gender=None if is_aliased else real.sheet.gender,
        )
        return Combatant(
            real.id,
            self._named_sheet(real, sheet),
            condition=real.condition,
            last_turn=real.last_turn,
            in_cover=real.in_cover,
            fired=real.fired,
            wounds=() if self._has_secret_wounds(real) else real.wounds,
            effects=self._effects(real),
        )

    def _effects(self, real: Combatant) -> tuple[Effect, ...]:
        """List the effects that are not secret. One that came from someone unseen has no source."""
        effects = []
        for effect in filter(None, map(public_part, real.effects)):
            is_from_unseen = effect.giver is not None and effect.giver not in self._seen
            effects.append(replace(effect, source=None) if is_from_unseen else effect)
        return tuple(effects)
