"""Pick whom a combatant aims at: the single target, or the group in one zone, with the highest worth.

Each candidate is rated alone first. Area attacks are tried only if the candidates' worths in an area, all added up,
could beat the best single target.
"""

from collections.abc import Collection, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.tactics.caches import tactics_cache
from tracker.analysis.tactics.keys import AttackOption, CombatantKey
from tracker.analysis.tactics.memo import Memo
from tracker.analysis.tactics.options import NOTHING, SELF, Options, RatedOption, TacticsCache
from tracker.fight.commands import Who
from tracker.fight.state import Combatant, State
from tracker.rules.zones import hidden_zones, path_of

# With no zone to go by, an area holds this many.
_AREA_SIZE = 3
# Targets worth this share of the best are as good.
_AS_GOOD = 0.8
# Bad air puts a target this many moves further off.
_BAD_AIR_MOVES = 2
# A target, its key, and the best option against it alone.
_Candidate = tuple[Combatant, CombatantKey, RatedOption]
# By zone: how many moves away it is, or None if it is out of reach.
_Distances = Mapping[str | None, int | None]


class Aim(Struct, frozen=True, gc=False):
    """A chosen option with its targets."""

    user: CombatantKey
    rated: RatedOption
    targets: list[Combatant]


class TacticalView(Struct, gc=False):
    """The fight as the acting combatant sees it. Prisoners and the downed are neither friends nor enemies."""

    state: State
    actor: Combatant
    cache: TacticsCache
    team: str
    enemies: list[Combatant]
    hidden_enemies: list[Combatant]
    companions_away: list[Combatant]
    distances: _Distances
    # Whom it must attack.
    forced_targets: Who = ()
    # The enemies who matter to a goal, each lot with how many times more an attack on them is worth.
    favoured: tuple[tuple[list[Combatant], float], ...] = ()

    def friends(self) -> list[Combatant]:
        state = self.state
        return [other for other in state.roster if other.standing and state.team(other) == self.team]

    def must_spare(self, zone: str) -> bool:
        """Tell whether a blast there would catch a prisoner, or one of the actor's side, standing or not."""
        for other in self.state.roster:
            if other.sheet.zone != zone or other.condition == "dead" or other.away:
                continue
            if other.condition == "surrendered" or self.state.team(other) == self.team:
                return True
        return False

    def route_to(self, zone: str) -> list[str]:
        """List the zones that the actor would walk through, or none if there is no way."""
        if hidden_zones(self.state):
            # Only then does the way depend on who walks it.
            return path_of(self.state, self.actor, zone) or []
        return self.cache.routes[self.actor.sheet.zone, zone] or []

    def is_worse_air(self, zone: str | None) -> bool:
        there = self.cache.air_burden(self.state, self.actor, zone)
        here = self.cache.air_burden(self.state, self.actor, self.actor.sheet.zone)
        return there > here

    def avoiding_worse_air(self) -> "TacticalView":
        """Return a view in which zones with worse air are out of reach."""

        def distance(zone: str | None) -> int | None:
            if self.is_worse_air(zone):
                return None
            return self.distances[zone]

        return replace(self, distances=Memo(distance))

    def stay_in_zone(self) -> None:
        """Put every other zone out of reach."""
        distances = self.distances
        self.distances = Memo(lambda zone: 0 if distances[zone] == 0 else None)

    def force_target(self, target: Combatant) -> None:
        """Make this the only enemy, as hysteria does. The actor never attacks itself."""
        self.forced_targets = (target.id,)
        self.favoured = ()
        self.enemies = [] if target.id == self.actor.id else [target]

    def enemies_among(self, ids: Collection[int]) -> list[Combatant]:
        """List the enemies with these ids, hidden ones too, each once."""
        by_id = {enemy.id: enemy for enemy in (*self.enemies, *self.hidden_enemies) if enemy.id in ids}
        return list(by_id.values())

    def count_enemies_in(self, zone: str | None) -> int:
        return sum(enemy.sheet.zone == zone for enemy in self.enemies)


def view_of(state: State, actor: Combatant, cache: TacticsCache) -> TacticalView:
    team = state.team(actor)
    allies = state.scenario.allies
    friendly_sides = allies if team in allies else (team,)
    enemies = []
    hidden_enemies = []
    companions_away = []
    for other in state.roster:
        if other.condition != "ready":
            continue
        sheet = other.sheet
        if other.away:
            if other.owner == actor.id and not (other.removed or sheet.arrives):
                companions_away.append(other)
        # `sheet.side or` saves a call for the many who have a side.
        elif (sheet.side or state.side_of(other)) in friendly_sides:
            continue
        elif sheet.hidden and not other.fired:
            hidden_enemies.append(other)
        else:
            enemies.append(other)
    distances: _Distances = cache.distances[actor.sheet.zone]
    if state.air:
        distances = Memo(partial(_distance_with_air, cache, state, actor, distances))
    # The hidden go unnoticed until they strike, or nobody else is left.
    noticed = enemies or hidden_enemies
    return TacticalView(state, actor, cache, team, noticed, hidden_enemies, companions_away, distances)


def _distance_with_air(
    cache: TacticsCache, state: State, actor: Combatant, distances: _Distances, zone: str | None
) -> int | None:
    distance = distances[zone]
    if distance and cache.air_burden(state, actor, zone):
        return distance + _BAD_AIR_MOVES
    return distance


def best_aim(view: TacticalView, prefer: Collection[int], is_free: bool = False) -> Aim | None:
    """Pick the best attack or help. The enemies in `prefer` come first, if anything can be done to them."""
    options = view.cache.options(view.state, view.actor, view.forced_targets, is_free)
    if options.is_empty:
        return None
    if prefer and not view.forced_targets:
        preferred = _best_among(view, options, view.enemies_among(prefer), to_help=False)
        if preferred:
            return preferred
    attack = _best_among(view, options, view.enemies, to_help=False)
    worth = attack.rated.worth if attack else 0.0
    for targets, weight in view.favoured:
        aim = _best_among(view, options, targets, to_help=False)
        if aim and aim.rated.worth * weight > worth:
            attack = aim
            worth = aim.rated.worth * weight
    if options.can_help:
        aid = _best_among(view, options, view.friends(), to_help=True)
        if aid and (attack is None or aid.rated.worth > worth):
            return aid
    return attack


def best_targets(state: State, user: Combatant, key: str, to_help: bool) -> list[Combatant]:
    """List those on whom tactics would use this ability without moving. It is empty if that would do no good."""
    cache = tactics_cache(state)
    view = view_of(state, user, cache)
    options = cache.single_option(user, AttackOption("ability", key))
    targets = view.friends() if to_help else view.enemies
    aim = _best_among(view, options, targets, to_help)
    if aim is None:
        return []
    return aim.targets


def _best_among(view: TacticalView, options: Options, targets: list[Combatant], to_help: bool) -> Aim | None:
    actor = view.actor
    distances = view.distances
    appraiser = view.cache.appraiser
    candidates = []
    best = NOTHING
    most_area_worth = 0.0
    for target in targets:
        key = appraiser.combatant_key(target)
        distance = SELF if target is actor else distances[target.sheet.zone]
        rated = options.best[key, distance, to_help]
        candidates.append((target, key, rated))
        most_area_worth += rated.area_worth
        if rated.worth > best.worth:
            best = rated

    is_whole_side = to_help or targets is view.enemies
    if is_whole_side:
        area_may_win = most_area_worth > best.worth
    else:
        # An area may also catch enemies who are not among the targets, so the sum is no limit.
        area_may_win = bool(options.areas)
    if area_may_win:
        area_aim = _best_area(view, options, candidates, is_whole_side, to_help, best.worth)
        if area_aim:
            return area_aim
    if best is NOTHING:
        return None

    # Only targets that need the same move as the best count as equal to it, or the actor would never settle on one.
    least_worth = best.worth if to_help else best.worth * _AS_GOOD
    equals = {}
    for target, _key, rated in candidates:
        if rated.worth >= least_worth and rated.closes_in is best.closes_in and rated.goes_round is best.goes_round:
            equals[target.id] = rated
    who = _break_tie(view.state, actor, equals)
    return Aim(options.user, equals[who], [view.state.roster[who]])


def _break_tie(state: State, actor: Combatant, equals: Collection[int]) -> int:
    """Pick the target whose turn comes soonest. Among players it is by lot, or a squad would all shoot at one."""
    if len(equals) > 1:
        for who in equals:
            if state.roster[who].sheet.player:
                # The lot is the same all through one turn. A tuple of whole numbers hashes alike in every process.
                lot = hash((state.round, actor.id, actor.initiative or 0, state.order)) >> 16
                return [*equals][lot % len(equals)]
        place = state.order.index(actor.id)
        for who in state.order[place:] + state.order[:place]:
            if who in equals:
                return who
    return next(iter(equals))


def _best_area(
    view: TacticalView,
    options: Options,
    candidates: list[_Candidate],
    is_whole_side: bool,
    to_help: bool,
    to_beat: float,
) -> Aim | None:
    """Try each area option on each zone that holds a candidate. Return the best, if it is worth over `to_beat`."""
    by_zone: dict[str | None, list[_Candidate]] = {}
    for candidate in candidates:
        by_zone.setdefault(candidate[0].sheet.zone, []).append(candidate)
    wanted_ids = None
    if not is_whole_side:
        wanted_ids = {target.id for target, _key, _rated in candidates}
        # Other enemies in those zones add to the worth too.
        for enemy in view.enemies:
            if enemy.sheet.zone in by_zone and enemy.id not in wanted_ids:
                by_zone[enemy.sheet.zone].append((enemy, view.cache.appraiser.combatant_key(enemy), NOTHING))

    best = None
    for zone, group in by_zone.items():
        for option, worths in options.area_worths[to_help]:
            worth_of_all = 0.0
            for _target, key, _rated in group:
                worth_of_all += worths[key]
            # Catching fewer than all is worth no more.
            if worth_of_all <= to_beat:
                continue
            caught: list[Combatant] = []
            worth = 0.0
            most = _most_caught(view, option, zone, len(group))
            for target, key, _rated in group:
                target_worth = worths[key]
                if target_worth and len(caught) < most:
                    worth += target_worth
                    caught.append(target)
            if worth > to_beat and (wanted_ids is None or caught[0].id in wanted_ids):
                best = Aim(options.user, RatedOption(worth, option), caught)
                to_beat = worth
    return best


def _most_caught(view: TacticalView, option: AttackOption, zone: str | None, group_size: int) -> int:
    """Count how many in a zone an area option may catch. What wounds or blinds is never let off beside a friend."""
    scenario = view.state.scenario
    if option.kind == "grenade" and scenario.grenade[option.key].kind == "cloud":
        if zone is None:
            return 0
        effect = scenario.grenade[option.key].effect or option.key
        if effect in view.state.air.get(zone, ()) or view.must_spare(zone):
            return 0
        return group_size
    if view.cache.is_melee(option):
        # A melee sweep is aimed, so friends in the zone are safe.
        return _AREA_SIZE if view.distances[zone] == 0 else 0
    if zone is None:
        return _AREA_SIZE
    is_blast = option.kind != "ability" or scenario.ability[option.key].lethality is not None
    if is_blast and view.must_spare(zone):
        return 0
    return group_size
