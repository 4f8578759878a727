"""At whom a combatant aims: the target or the crowd that the odds favour."""

from collections.abc import Collection, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.tactics.appraisal import AttackOption, CombatantKey
from tracker.analysis.tactics.memo import Memo
from tracker.analysis.tactics.options import NOTHING, SELF, Options, RatedOption, TacticsCache, tactics_cache
from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State

# With no zone to go by, an area holds this many.
_CROWD = 3
# Targets worth this share of the best are as good.
_AS_GOOD = 0.8
# Bad air puts a target this many moves further off.
_DETOUR = 2
# A target, its figure, and the best that can be done to it alone.
_Seen = tuple[Combatant, CombatantKey, RatedOption]


class Aim(Struct, frozen=True, gc=False):
    user: CombatantKey
    offer: RatedOption
    targets: list[Combatant]


class Scene(Struct, gc=False):
    """The fight as one combatant sees it. Prisoners and the downed are neither friends nor enemies."""

    state: State
    one: Combatant
    lore: TacticsCache
    team: str
    enemies: list[Combatant]
    lurking: list[Combatant]
    companions_away: list[Combatant]
    distances: Mapping[str | None, int | None]
    # Whom it must attack.
    forced: Who = ()

    def friends(self) -> list[Combatant]:
        state = self.state
        return [other for other in state.roster if other.standing and state.team(other) == self.team]

    def spares(self, zone: str) -> bool:
        """Whether a blast there would catch one of its own side, standing or not, or a prisoner."""
        for other in self.state.roster:
            is_there = other.sheet.zone == zone and other.condition != "dead" and not other.away
            if is_there and (
                other.condition == "surrendered" or (other.sheet.side or self.state.team(other)) == self.team
            ):
                return True
        return False

    def is_worse_air(self, zone: str | None) -> bool:
        burden = partial(self.lore.air_burden, self.state, self.one)
        return burden(zone) > burden(self.one.sheet.zone)

    def in_clean_air(self) -> "Scene":
        """As if it could not walk to where the air is worse."""
        distances = Memo[str | None, int | None](lambda zone: None if self.is_worse_air(zone) else self.distances[zone])
        return replace(self, distances=distances)

    def turn_on(self, source: Combatant) -> None:
        self.forced, self.enemies = (source.id,), [] if source.id == self.one.id else [source]

    def enemies_among(self, ids: Collection[int]) -> list[Combatant]:
        """The hidden too."""
        return list({each.id: each for each in (*self.enemies, *self.lurking) if each.id in ids}.values())

    def enemies_in(self, zone: str | None) -> int:
        return sum(other.sheet.zone == zone for other in self.enemies)


def scene_of(state: State, one: Combatant, lore: TacticsCache) -> Scene:
    team = one.sheet.side or state.team(one)
    enemies = []
    lurking = []
    companions_away = []
    for other in state.roster:
        if other.condition != "ready":
            continue
        sheet = other.sheet
        if other.away:
            if other.owner == one.id and not (other.removed or sheet.arrives):
                companions_away.append(other)
        elif (sheet.side or state.team(other)) == team:
            continue
        elif sheet.hidden and not other.fired:
            lurking.append(other)
        else:
            enemies.append(other)
    distances: Mapping[str | None, int | None] = lore.distances[one.sheet.zone]
    if state.air:
        distances = Memo(partial(_with_detour, lore, state, one, distances))
    # The hidden go unnoticed until they strike, or nobody else is left.
    return Scene(state, one, lore, team, enemies or lurking, lurking, companions_away, distances)


def _with_detour(
    lore: TacticsCache, state: State, one: Combatant, distances: Mapping[str | None, int | None], zone: str | None
) -> int | None:
    distance = distances[zone]
    if distance and lore.air_burden(state, one, zone):
        return distance + _DETOUR
    return distance


def best_aim(scene: Scene, prefer: Collection[int], is_free: bool = False) -> Aim | None:
    """At those preferred, if anything can be done to them."""
    means = scene.lore.means(scene.state, scene.one, scene.forced, is_free)
    if means.is_empty:
        return None
    if prefer and not scene.forced and (aim := _best_at(scene, means, scene.enemies_among(prefer), to_help=False)):
        return aim
    aim = _best_at(scene, means, scene.enemies, to_help=False)
    if means.can_help and (kindness := _best_at(scene, means, scene.friends(), to_help=True)):
        if aim and aim.offer.worth >= kindness.offer.worth:
            return aim
        return kindness
    return aim


def best_subjects(state: State, user: Combatant, key: str, to_help: bool) -> list[Combatant]:
    """On whom tactics would use this ability from where the user stands. Nobody, if it would do no good."""
    scene = scene_of(state, user, lore := tactics_cache(state))
    means = lore.only(user, AttackOption("ability", key))
    aim = _best_at(scene, means, scene.friends() if to_help else scene.enemies, to_help)
    return aim.targets if aim else []


def _best_at(scene: Scene, means: Options, among: list[Combatant], to_help: bool) -> Aim | None:
    one = scene.one
    distances = scene.distances
    appraiser = scene.lore.appraiser
    seen = []
    best = NOTHING
    as_crowd = 0.0
    for other in among:
        figure = appraiser.figure(other)
        offer = means.best[figure, SELF if other is one else distances[other.sheet.zone], to_help]
        seen.append((other, figure, offer))
        as_crowd += offer.share
        if offer.worth > best.worth:
            best = offer
    is_everyone = to_help or among is scene.enemies
    may_be_crowd = as_crowd > best.worth if is_everyone else bool(means.areas)
    if may_be_crowd and (crowd := _best_crowd(scene, means, seen, is_everyone, to_help, best.worth)):
        return crowd
    if best is NOTHING:
        return None
    # Only those that ask for the same moving as the best, or it would never settle on one.
    least = best.worth if to_help else best.worth * _AS_GOOD
    good = {}
    for other, _figure, offer in seen:
        if offer.worth >= least and offer.closes_in is best.closes_in and offer.goes_round is best.goes_round:
            good[other.id] = offer
    who = _one_of(scene.state, one, good)
    return Aim(means.user, good[who], [scene.state.roster[who]])


def _one_of(state: State, one: Combatant, equals: Collection[int]) -> int:
    """The one whose turn comes soonest. Players share the fire by lot, or a squad would all shoot at one of them."""
    if len(equals) > 1:
        for who in equals:
            if state.roster[who].sheet.player:
                # The same all through one turn. A tuple of whole numbers hashes alike in every process.
                return [*equals][(hash((state.round, one.id, one.initiative or 0, state.order)) >> 16) % len(equals)]
        place = state.order.index(one.id)
        for who in state.order[place:] + state.order[:place]:
            if who in equals:
                return who
    return next(iter(equals))


def _best_crowd(
    scene: Scene, means: Options, wanted: list[_Seen], is_everyone: bool, to_help: bool, to_beat: float
) -> Aim | None:
    """Of each area that it has, at each zone with someone wanted in it."""
    zones: dict[str | None, list[_Seen]] = {}
    for seen in wanted:
        zones.setdefault(seen[0].sheet.zone, []).append(seen)
    ids = None if is_everyone else {other.id for other, _figure, _offer in wanted}
    for other in () if ids is None else scene.enemies:
        if other.sheet.zone in zones and other.id not in (ids or ()):
            zones[other.sheet.zone].append((other, scene.lore.appraiser.figure(other), NOTHING))
    best = None
    for zone, crowd in zones.items():
        for way, shares in means.shares[to_help]:
            worth = 0.0
            for _other, figure, _offer in crowd:
                worth += shares[figure]
            # Catching fewer than all is worth no more.
            if worth <= to_beat:
                continue
            caught: list[Combatant] = []
            worth = 0.0
            most = _most_caught(scene, way, zone, len(crowd))
            for other, figure, _offer in crowd:
                if len(caught) < most and (share := shares[figure]):
                    worth += share
                    caught.append(other)
            if worth > to_beat and (ids is None or caught[0].id in ids):
                best = Aim(means.user, RatedOption(worth, way), caught)
                to_beat = worth
    return best


def _most_caught(scene: Scene, way: AttackOption, zone: str | None, there: int) -> int:
    """What wounds or blinds is never let off in a zone with a friend in it. A sweep of the arm is aimed."""
    scenario = scene.state.scenario
    if way.kind == "grenade" and (grenade := scenario.grenade[way.key]).kind == "cloud":
        is_new = (grenade.effect or way.key) not in scene.state.air.get(zone or "", ())
        if zone is not None and is_new and not scene.spares(zone):
            return there
        return 0
    if scene.lore.is_melee(way):
        return _CROWD if scene.distances[zone] == 0 else 0
    if zone is None:
        return _CROWD
    is_blast = way.kind != "ability" or scenario.ability[way.key].lethality is not None
    return 0 if is_blast and scene.spares(zone) else there
