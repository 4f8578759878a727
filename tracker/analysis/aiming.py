"""At whom a combatant aims: the target or the crowd that the odds favour."""

from collections.abc import Collection, Mapping
from functools import partial

from msgspec import Struct

from tracker.analysis.appraisal import Figure, Way
from tracker.analysis.means import NOTHING, SELF, Lore, Means, Memo, Offer
from tracker.analysis.worth import air_burden
from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State

# With no zone to go by, an area holds this many.
_CROWD = 3
# Targets worth this share of the best are as good.
_AS_GOOD = 0.8
# Bad air puts a target this many moves further off.
_DETOUR = 2


class Aim(Struct, frozen=True):
    offer: Offer
    targets: list[Combatant]


class Scene:
    """The fight as one combatant sees it. Prisoners and the downed are neither friends nor enemies."""

    def __init__(self, state: State, one: Combatant, lore: Lore) -> None:
        self.state, self.one, self.lore = state, one, lore
        self.friends: list[Combatant] = []
        self.enemies: list[Combatant] = []
        self.companions_away: list[Combatant] = []
        # Where a blast would catch one of its own side, standing or not, or a prisoner.
        self.spared: set[str | None] = set()
        # Whom it must attack.
        self.forced: Who = ()
        team = one.sheet.side or state.team(one)
        self.lurking: list[Combatant] = []
        for other in state.roster:
            sheet, condition = other.sheet, other.condition
            if other.away:
                if other.owner == one.id and condition == "ready" and not (other.removed or sheet.arrives):
                    self.companions_away.append(other)
            elif condition == "dead":
                continue
            elif (sheet.side or state.team(other)) == team or condition == "surrendered":
                self.spared.add(sheet.zone)
                if condition == "ready":
                    self.friends.append(other)
            elif condition == "ready":
                (self.lurking if sheet.hidden and not other.fired else self.enemies).append(other)
        # The hidden go unnoticed until they strike, or nobody else is left.
        self.enemies = self.enemies or self.lurking
        self.figure = lore.appraiser.figure(one)
        self.distances: Mapping[str | None, int | None] = lore.distances[one.sheet.zone]
        if state.air:
            self.distances = Memo(partial(_with_detour, state, one, self.distances))

    def turn_on(self, source: Combatant) -> None:
        self.forced, self.enemies = (source.id,), [] if source.id == self.one.id else [source]

    def enemies_in(self, zone: str | None) -> int:
        return sum(other.sheet.zone == zone for other in self.enemies)


def _with_detour(
    state: State, one: Combatant, distances: Mapping[str | None, int | None], zone: str | None
) -> int | None:
    distance = distances[zone]
    return distance + _DETOUR if distance and air_burden(state, one, zone) else distance


def best_aim(scene: Scene, prefer: Collection[int], is_free: bool = False) -> Aim | None:
    """At those preferred, if anything can be done to them."""
    means = scene.lore.means(scene.state, scene.one, scene.figure, scene.forced, is_free)
    if means.is_empty:
        return None
    if prefer and not scene.forced:
        wanted = list({each.id: each for each in (*scene.enemies, *scene.lurking) if each.id in prefer}.values())
        if aim := _best_at(scene, means, wanted, to_help=False):
            return aim
    aim = _best_at(scene, means, scene.enemies, to_help=False)
    if means.can_help and (kindness := _best_at(scene, means, scene.friends, to_help=True)):
        return aim if aim and aim.offer.worth >= kindness.offer.worth else kindness
    return aim


def _best_at(scene: Scene, means: Means, among: list[Combatant], to_help: bool) -> Aim | None:
    one, distances, figures = scene.one, scene.distances, scene.lore.appraiser.figures(among)
    offers, best = [], NOTHING
    for place, other in enumerate(among):
        offer = means.best[figures[place], SELF if other is one else distances[other.sheet.zone], to_help]
        offers.append(offer)
        if offer.worth > best.worth:
            best = offer
    if means.areas and (crowd := _best_crowd(scene, means, among, figures, to_help, best.worth)):
        return crowd
    if best is NOTHING:
        return None
    # Only those that ask for the same moving as the best, or it would never settle on one.
    least, good = best.worth if to_help else best.worth * _AS_GOOD, {}
    for place, offer in enumerate(offers):
        if offer.worth >= least and offer.closes_in == best.closes_in and offer.goes_round == best.goes_round:
            good[among[place].id] = offer
    who = _one_of(scene.state, one, list(good))
    return Aim(good[who], [scene.state.roster[who]])


def _one_of(state: State, one: Combatant, equals: list[int]) -> int:
    """The one whose turn comes soonest. Players share the fire by lot, or a squad would all shoot at one of them."""
    if len(equals) == 1:
        return equals[0]
    for who in equals:
        if state.roster[who].sheet.player:
            # The same all through one turn. A tuple of whole numbers hashes alike in every process.
            return equals[(hash((state.round, one.id, one.initiative or 0, state.order)) >> 16) % len(equals)]
    place = state.order.index(one.id)
    return next(filter(equals.__contains__, state.order[place:] + state.order[:place]), equals[0])


def _best_crowd(
    scene: Scene, means: Means, wanted: list[Combatant], figures: list[Figure], to_help: bool, to_beat: float
) -> Aim | None:
    """Of each area that it has, at each zone with someone wanted in it."""
    zones: dict[str | None, list[tuple[Combatant, Figure]]] = {}
    for place, other in enumerate(wanted):
        zones.setdefault(other.sheet.zone, []).append((other, figures[place]))
    ids = {other.id for other in wanted} if not to_help and wanted is not scene.enemies else None
    for other in () if ids is None else scene.enemies:
        if other.sheet.zone in zones and other.id not in (ids or ()):
            zones[other.sheet.zone].append((other, scene.lore.appraiser.figure(other)))
    best = None
    for zone, crowd in zones.items():
        for way in means.areas:
            shares, worth = means.shares[way, to_help], 0.0
            caught: list[Combatant] = []
            most = _most_caught(scene, way, zone, len(crowd))
            for other, figure in crowd:
                if len(caught) < most and (share := shares[figure]):
                    worth += share
                    caught.append(other)
            if worth > to_beat and (ids is None or caught[0].id in ids):
                best, to_beat = Aim(Offer(worth, way), caught), worth
    return best


def _most_caught(scene: Scene, way: Way, zone: str | None, there: int) -> int:
    """What wounds or blinds is never let off in a zone with a friend in it. A sweep of the arm is aimed."""
    scenario = scene.state.scenario
    if way.kind == "grenade" and (grenade := scenario.grenade[way.key]).kind == "cloud":
        is_new = (grenade.effect or way.key) not in scene.state.air.get(zone or "", ())
        return there if zone is not None and is_new and zone not in scene.spared else 0
    if scene.lore.is_melee(way):
        return _CROWD if scene.distances[zone] == 0 else 0
    if zone is None:
        return _CROWD
    is_blast = way.kind != "ability" or scenario.ability[way.key].lethality is not None
    return 0 if is_blast and zone in scene.spared else there
