"""The ways that the rules leave open to a combatant, and the best of them against each target."""

from collections.abc import Hashable, Iterator
from functools import partial

from msgspec import Struct, msgpack
from msgspec.structs import replace

from tracker.analysis.tactics.appraisal import TARGET, USER, Appraiser, AttackOption, CombatantKey
from tracker.analysis.tactics.memo import Memo
from tracker.analysis.tactics.worth import air_burden
from tracker.fight.commands import Defence, Who
from tracker.fight.kinds import Deed
from tracker.fight.scenario import Scenario
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import deed_of, is_sheltered_from, means_objections
from tracker.rules.actions import action_objections
from tracker.rules.attack import is_sheltered, most_strikes
from tracker.rules.bans import ATTACKS, deed_objection
from tracker.rules.defence import BLOCK, DODGE, attack_terms, defence_objection, defence_terms, weapon_objection
from tracker.rules.grenades import grenade_objection
from tracker.rules.rolls import penalised_wound
from tracker.rules.space import way_between

# The distance to oneself.
SELF = -1
# What a blow keeps of its worth for each action spent on getting to it.
_AFTER_A_MOVE = 0.65
# A reload is paid for by no more bursts than this.
_BURSTS_AHEAD = 4
# What can be used only so often must be this much better.
_THRIFT = 0.85
_MOST_REMEMBERED = 50_000
_MOST_FIGHTS = 16


class RatedOption(Struct, frozen=True, gc=False):
    worth: float
    way: AttackOption
    # What it takes first: to close in, or to go round the target's cover.
    closes_in: bool = False
    goes_round: bool = False
    # It strikes past cover, having gone round.
    flank: bool = False
    # The most that the same target would add to the worth of an area.
    share: float = 0.0


NOTHING = RatedOption(0.0, AttackOption("weapon", ""))


class Options:
    """What one figure can do with the action in hand. Equal ones are the same object."""

    def __init__(
        self, lore: "TacticsCache", user: CombatantKey, ways: tuple[AttackOption, ...], may_move: bool, has_moved: bool
    ) -> None:
        self.user = user
        self._lore = lore
        self._may_move = may_move
        self._has_moved = has_moved
        self._single = [way for way in ways if way.kind != "grenade"]
        self.areas = [way for way in ways if lore.is_area(way)]
        self.can_help = any(way.kind == "ability" and not lore.scenario.ability[way.key].is_attack for way in ways)
        self.is_empty = not ways
        # By the target, how many moves away it is, and whether it is a friend.
        self.best = Memo(self._best)
        # What one who is caught in its area adds to a way's worth.
        self.shares = {
            to_help: [(way, Memo(partial(self._share, way, to_help))) for way in self.areas]
            for to_help in (False, True)
        }

    def _best(self, key: tuple[CombatantKey, int | None, bool]) -> RatedOption:
        """Of equals, the first by the alphabet."""
        best = max((NOTHING, *(self._offer(way, *key) for way in self._single)), key=lambda offer: offer.worth)
        target, _distance, to_help = key
        return replace(best, share=max((shares[target] for _way, shares in self.shares[to_help]), default=0.0))

    def _share(self, way: AttackOption, to_help: bool, target: CombatantKey) -> float:
        offer = self._offer(way, target, 0, to_help)
        return 0.0 if offer.goes_round or offer.flank else offer.worth

    def _offer(self, way: AttackOption, target: CombatantKey, distance: int | None, to_help: bool) -> RatedOption:
        lore = self._lore
        scenario = self._lore.scenario
        is_hidden = False
        if to_help and (way.kind != "ability" or scenario.ability[way.key].is_attack):
            return NOTHING
        if way.kind == "weapon":
            weapon = scenario.weapon[way.key]
            bursts = min(_BURSTS_AHEAD, (weapon.ammo or 0) // way.strikes)
            kept = bursts / (bursts + 1) if way.is_empty else 1
            is_hidden = is_sheltered(target.one, weapon, False)
            if weapon.range == "melee" and target.one.in_cover and self.user.one.sheet.tactics == "cover":
                return NOTHING
        elif way.kind == "ability":
            ability = scenario.ability[way.key]
            if is_sheltered_from(target.one, ability) or (ability.range == "self" and distance != SELF):
                return NOTHING
            kept = (1 if ability.uses is None and ability.spends is None else _THRIFT) / max(1, ability.actions)
        elif target.one.in_cover and scenario.grenade[way.key].kind != "cloud":
            return NOTHING
        else:
            kept = _THRIFT
        closes_in = lore.is_melee(way) and distance not in (0, SELF)
        goes_round = is_hidden and not self._has_moved
        if closes_in or goes_round:
            if not self._may_move or (closes_in and distance is None):
                return NOTHING
            kept *= _AFTER_A_MOVE ** ((distance or 0) if closes_in else 1)
        harm = lore.appraiser.harm(self.user, way, target) * lore.appraiser.weight(target)
        return RatedOption(max(0.0, kept * (-harm if to_help else harm)), way, closes_in, goes_round, is_hidden)


class TacticsCache:
    """All that has been worked out under one set of definitions, house rules and fields."""

    def __init__(self, scenario: Scenario, state: State) -> None:
        self.scenario = scenario
        # Roughly how much it holds.
        self.size = 0
        self.appraiser = Appraiser(replace(scenario, zone={}), state)
        self._met: dict[Hashable, Options] = {}
        self._means: dict[Hashable, Options] = {}
        self._air_burdens: dict[Hashable, float] = {}
        # By attacker, target and weapon: what the target's tactics would choose before its own `defence`, best first.
        self.defences = Memo(self._defences)
        self.ways = Memo[tuple[str | None, str], list[str] | None](lambda ends: way_between(scenario, *ends))
        # From one zone to another, in moves.
        self.distances = Memo[str | None, Memo[str | None, int | None]](
            lambda here: Memo(partial(self._distance, here))
        )

    def air_burden(self, state: State, one: Combatant, zone: str | None) -> float:
        if zone not in state.air:
            return 0
        key = self.appraiser.build(one.sheet), *state.air[zone]
        if key not in self._air_burdens:
            self._air_burdens[key] = air_burden(state, one, zone)
        return self._air_burdens[key]

    def is_melee(self, way: AttackOption) -> bool:
        things = self.scenario.weapon if way.kind == "weapon" else self.scenario.ability
        return way.kind != "grenade" and things[way.key].range == "melee"

    def is_area(self, way: AttackOption) -> bool:
        things = self.scenario.weapon if way.kind == "weapon" else self.scenario.ability
        return way.kind == "grenade" or things[way.key].area

    def _distance(self, here: str | None, there: str | None) -> int | None:
        """Zones that are only labels are a move apart too, though the rules would not insist."""
        if here == there or here is None or there is None:
            return 0
        way = self.ways[here, there]
        if way is None:
            return None
        return len(way)

    def means(self, state: State, one: Combatant, at: Who, is_free: bool = False) -> Options:
        """For what costs actions, or else for what is free. `at` is whom it must attack, if anyone."""
        key: Hashable = (
            self.appraiser.build(one.sheet),
            one.actions,
            one.auxiliary,
            state.moved,
            tuple(one.shots_fired.items()) if one.shots_fired else None,
            tuple(one.items.items()) if one.items else None,
            penalised_wound(self.scenario.rules, one) if self.scenario.rules.wound_penalty else None,
        )
        if one.effects:
            key = key, _hindrances(state, one, at)
        if one.times_used or one.cooldowns or is_free:
            key = key, tuple(one.times_used.items()), tuple(one.cooldowns), is_free and state.used, is_free
        means = self._met.get(key)
        if means is None:
            ways = tuple(sorted([*_abilities(state, one, at, is_free), *(() if is_free else _arms(state, one, at))]))
            may_move = not is_free and may(state, one, "move") and (one.sheet.tactics != "cover" or bool(one.panic))
            self.size = len(self.appraiser) + len(self._met)
            alike = self.appraiser.striker(one), ways, may_move, state.moved
            means = self._met[key] = self._means.get(alike) or self._means.setdefault(alike, Options(self, *alike))
        return means

    def only(self, one: Combatant, way: AttackOption) -> Options:
        """This way alone, with no moving, whether or not the rules leave it open."""
        alike = self.appraiser.striker(one), (way,), False, False
        return self._means.get(alike) or self._means.setdefault(alike, Options(self, *alike))

    def _defences(self, key: tuple[CombatantKey, CombatantKey, str]) -> list[Defence]:
        return list(_defences(self.appraiser.duel(*key[:2]), key[2]))


def _hindrances(state: State, one: Combatant, at: Who) -> Hashable:
    allowed = [deed_objection(state, one, deed, at) is None for deed in ATTACKS]
    return *allowed, *[each.modifiers for each in one.effects]


def may(state: State, one: Combatant, deed: Deed, at: Who = (), count: int = 1) -> bool:
    return not action_objections(state, one, deed, at, count)


def _arms(state: State, one: Combatant, at: Who) -> Iterator[AttackOption]:
    if not may(state, one, "attack", at):
        return
    yield from (AttackOption("grenade", key) for key in one.sheet.grenades if grenade_objection(one, key) is None)
    reloaded = replace(one, shots_fired={})
    for key in one.sheet.arsenal:
        strikes = 0 if weapon_objection(state, one, key) else most_strikes(state, one, key)
        if strikes:
            yield AttackOption("weapon", key, strikes)
        can_load = one.shots_fired.get(key) and not weapon_objection(state, reloaded, key) and may(state, one, "other")
        if can_load and (full := most_strikes(state, reloaded, key)) > strikes:
            yield AttackOption("weapon", key, full, is_empty=True)


def _abilities(state: State, one: Combatant, at: Who, is_free: bool) -> Iterator[AttackOption]:
    """What is free is used once a turn, or the turn might never end."""
    for key in state.abilities(one):
        ability = state.scenario.ability[key]
        if is_free != (ability.actions == 0) or (is_free and key in state.used):
            continue
        if may(state, one, deed_of(ability), at, ability.actions) and not any(means_objections(state, one, key)):
            yield AttackOption("ability", key)


def _defences(duel: State, key: str) -> Iterator[Defence]:
    one = duel[TARGET]
    weapons = duel.scenario.weapon
    is_careful = one.sheet.tactics == "careful"

    def best_of(defences: list[Defence], least: int) -> list[Defence]:
        legal = (each for each in defences if defence_objection(duel, one, each, weapons[key]) is None)
        rated = [(sum(defence_terms(duel, one, each).values()), each) for each in legal]
        return [each for modifier, each in sorted(rated, key=lambda pair: -pair[0]) if modifier >= least]

    if one.sheet.defence == "never" or "move" in one.holds:
        return
    if one.actions > 1:
        deadliest = sorted(one.sheet.arsenal, key=lambda each: -weapons[each].lethality)
        attack = sum(attack_terms(duel, duel[USER], weapons[key]).values())
        yield from best_of([Defence("counter", each) for each in deadliest], attack + 2 * is_careful)
    elif is_careful and one.actions and not one.auxiliary:
        yield from best_of([DODGE, BLOCK], 0)


_LORE: dict[bytes, TacticsCache] = {}
_latest: tuple[Scenario, object, TacticsCache] | None = None


def forget() -> None:
    global _latest
    _LORE.clear()
    _latest = None


def tactics_cache(state: State) -> TacticsCache:
    """Fights with the same definitions share it, and it starts afresh when it has grown large."""
    global _latest
    latest = _latest
    if latest is not None and latest[0] is state.scenario and (latest[1] is state.fields or latest[1] == state.fields):
        if latest[2].size < _MOST_REMEMBERED:
            return latest[2]
        forget()
    defined = replace(state.scenario, title="", notes=None, template={}, library={}, combatant=(), event=())
    key = msgpack.encode((defined, {kind: field.strength for kind, field in state.fields.items()}))
    lore = _LORE.get(key)
    if lore is None:
        if len(_LORE) >= _MOST_FIGHTS:
            _LORE.clear()
        lore = _LORE[key] = TacticsCache(defined, state)
    _latest = state.scenario, state.fields, lore
    return lore
