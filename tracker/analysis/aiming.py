"""At whom a combatant aims: the target or the crowd that the odds favour."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from tracker.analysis.appraisal import Way
from tracker.analysis.means import Lore, Means, Offer
from tracker.analysis.worth import air_burden
from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State

# With no zone to go by, an area holds this many.
_CROWD = 3
# Targets worth this share of the best are as good, so that fire is spread among them.
_AS_GOOD = 0.8
# Bad air puts a target this many moves further off.
_DETOUR = 2


class Aim(NamedTuple):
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
        team, lurking = one.sheet.side or state.team(one), list[Combatant]()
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
                (lurking if sheet.hidden and not other.fired else self.enemies).append(other)
        # The hidden go unnoticed until they strike, or nobody else is left.
        self.lurking = lurking
        self.enemies = self.enemies or lurking

    def turn_on(self, source: Combatant) -> None:
        self.forced, self.enemies = (source.id,), [] if source.id == self.one.id else [source]

    def enemies_in(self, zone: str | None) -> int:
        return sum(other.sheet.zone == zone for other in self.enemies)

    def distance(self, there: str | None) -> int | None:
        """In moves. Zones that are only labels are a move apart too, though the rules would not insist."""
        here = self.one.sheet.zone
        if here == there or here is None or there is None:
            return 0
        if (way := self.lore.way_to(here, there)) is None:
            return None
        return len(way) + _DETOUR if self.state.air and air_burden(self.state, self.one, there) else len(way)


def best_aim(scene: Scene, prefer: Collection[int], is_free: bool = False) -> Aim | None:
    """At those preferred, if anything can be done to them."""
    means = scene.lore.means(scene.state, scene.one, scene.forced, is_free)
    if prefer and not scene.forced:
        wanted = list({each.id: each for each in (*scene.enemies, *scene.lurking) if each.id in prefer}.values())
        if aim := _best_at(scene, means, wanted, to_help=False):
            return aim
    aim = _best_at(scene, means, scene.enemies, to_help=False)
    if means.can_help and (help := _best_at(scene, means, scene.friends, to_help=True)):
        return aim if aim and aim.offer.worth >= help.offer.worth else help
    return aim


def _best_at(scene: Scene, means: Means, among: list[Combatant], to_help: bool) -> Aim | None:
    one, figure, offers, most = scene.one, scene.lore.appraiser.figure, [], 0.0
    for other in among:
        offer = means.best(figure(other), scene.distance(other.sheet.zone), to_help, other is one)
        offers.append(offer)
        if offer.worth > most:
            most, best = offer.worth, offer
    if means.areas:
        crowd = max(_crowds(scene, means, among, to_help), key=lambda aim: aim.offer.worth, default=None)
        if crowd is not None and crowd.offer.worth > most:
            return crowd
    if not most:
        return None
    # Only those that ask no more moving than the best, or it would never settle on one.
    least, manner = most if to_help else most * _AS_GOOD, best[2:4]
    good = [place for place, offer in enumerate(offers) if offer.worth >= least and offer[2:4] == manner]
    place = good[_lot(scene.state, one) % len(good)]
    return Aim(offers[place], [among[place]])


def _lot(state: State, one: Combatant) -> int:
    """Arbitrary, and the same all through one turn. A tuple of whole numbers hashes alike in every process."""
    return hash((state.round, one.id, one.initiative or 0, state.order)) >> 16


def _crowds(scene: Scene, means: Means, wanted: list[Combatant], to_help: bool) -> Iterator[Aim]:
    """Each area that it has, at each zone with someone wanted in it."""
    zones: dict[str | None, list[Combatant]] = {}
    for other in wanted:
        zones.setdefault(other.sheet.zone, []).append(other)
    if not to_help and wanted is not scene.enemies:
        for other in scene.enemies:
            if other.sheet.zone in zones and all(other is not each for each in wanted):
                zones[other.sheet.zone].append(other)
    figure = scene.lore.appraiser.figure
    for zone, crowd in zones.items():
        figures = list(map(figure, crowd))
        for way in means.areas:
            if most := _most_caught(scene, way, zone, len(crowd)):
                shares = [means.share(way, each, to_help) for each in figures]
                caught = [place for place, share in enumerate(shares) if share][:most]
                if caught and any(crowd[caught[0]] is each for each in wanted):
                    yield Aim(Offer(sum([shares[place] for place in caught]), way), [crowd[place] for place in caught])


def _most_caught(scene: Scene, way: Way, zone: str | None, there: int) -> int:
    """What wounds or blinds is never let off in a zone with a friend in it. A sweep of the arm is aimed."""
    scenario = scene.state.scenario
    if way.kind == "grenade" and (grenade := scenario.grenade[way.key]).kind == "cloud":
        is_new = (grenade.effect or way.key) not in scene.state.air.get(zone or "", ())
        return there if zone is not None and is_new and zone not in scene.spared else 0
    if scene.lore.is_melee(way):
        return _CROWD if scene.distance(zone) == 0 else 0
    if zone is None:
        return _CROWD
    is_blast = way.kind != "ability" or scenario.ability[way.key].lethality is not None
    return 0 if is_blast and zone in scene.spared else there
