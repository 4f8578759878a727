"""List a combatant's legal options, and pick the best for each target.

An option's worth is its expected harm times the target's importance, less a discount for what it costs. For example,
a sword that is two moves from its target keeps 0.65 × 0.65 of its worth, so a weaker pistol may beat it.
"""

from collections.abc import Hashable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from tracker.analysis.tactics.appraisal import Appraiser
from tracker.analysis.tactics.keys import TARGET, USER, AttackOption, CombatantKey
from tracker.analysis.tactics.memo import Memo
from tracker.analysis.tactics.risks import less_risk, risk_of_attacking
from tracker.analysis.tactics.worth import air_burden
from tracker.fight.commands import Defence, Who
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import is_sheltered_from
from tracker.rules.attack import is_sheltered
from tracker.rules.bans import ATTACKS, banned_action_objection
from tracker.rules.defence import BLOCK, DODGE, attack_terms, defence_objection, defence_terms
from tracker.rules.offers.listing import bar_to, offer_of, offers_of
from tracker.rules.offers.offer import Deed, Offer
from tracker.rules.rolls import penalised_wound
from tracker.rules.zones import shortest_path

# The distance to oneself.
SELF = -1
# The share of its worth that an attack keeps for each move that must come first.
_KEPT_PER_MOVE = 0.65
# The cost of a reload is spread over no more bursts than this.
_BURSTS_AHEAD = 4
# The share of its worth that an option keeps if its uses are limited, so that it must be clearly better to be spent.
_KEPT_IF_LIMITED = 0.85


class RatedOption(Struct, frozen=True, gc=False):
    """An option with its worth against one target."""

    worth: float
    option: AttackOption
    # The move that must come first: to close in, or to go round the target's cover.
    closes_in: bool = False
    goes_round: bool = False
    # It strikes past cover, having gone round.
    flank: bool = False
    # The most that the same target would add to the worth of any area attack.
    area_worth: float = 0.0


NOTHING = RatedOption(0.0, AttackOption("weapon", ""))


class Options:
    """All that one attacker can do with its next action. Equal ones are the same object."""

    def __init__(
        self,
        cache: "TacticsCache",
        user: CombatantKey,
        options: tuple[AttackOption, ...],
        may_move: bool,
        has_moved: bool,
    ) -> None:
        self.user = user
        self._cache = cache
        self._may_move = may_move
        self._has_moved = has_moved
        self._single_target = [option for option in options if option.kind != "grenade"]
        self.areas = [option for option in options if cache.is_area(option)]
        abilities = cache.scenario.ability
        self.can_help = any(option.kind == "ability" and not abilities[option.key].is_attack for option in options)
        self.is_empty = not options
        # The best option by the target, how many moves away it is, and whether it is to be helped.
        self.best = Memo(self._best)
        # For harming and for helping: each area option, with what each target in the area adds to its worth.
        self.area_worths = {
            to_help: [(option, Memo(partial(self._area_worth, option, to_help))) for option in self.areas]
            for to_help in (False, True)
        }

    def _best(self, key: tuple[CombatantKey, int | None, bool]) -> RatedOption:
        """Pick the option with the highest worth. Of equals, the first in the alphabet wins."""
        target, distance, to_help = key
        best = NOTHING
        for option in (*self._single_target, *self._aimed_at(target)):
            rated = self._rate(option, target, distance, to_help)
            if rated.worth > best.worth:
                best = rated
        area_worth = max((worths[target] for _option, worths in self.area_worths[to_help]), default=0.0)
        return replace(best, area_worth=area_worth)

    def _aimed_at(self, target: CombatantKey) -> Iterator[AttackOption]:
        """Yield a single strike with each weapon at each of the target's weak spots."""
        for spot in target.combatant.sheet.spots:
            for option in self._single_target:
                if option.kind == "weapon" and not (option.needs_reload or self._cache.is_area(option)):
                    yield AttackOption("weapon", option.key, spot=spot)

    def _area_worth(self, option: AttackOption, to_help: bool, target: CombatantKey) -> float:
        rated = self._rate(option, target, 0, to_help)
        if rated.goes_round or rated.flank:
            return 0.0
        return rated.worth

    def _rate(self, option: AttackOption, target: CombatantKey, distance: int | None, to_help: bool) -> RatedOption:
        """Rate an option, or return `NOTHING` if it cannot be used. A distance of None is out of reach."""
        cache = self._cache
        scenario = cache.scenario
        if to_help and (option.kind != "ability" or scenario.ability[option.key].is_attack):
            return NOTHING

        # `kept` is the share of its worth that is left after its costs.
        is_behind_cover = False
        if option.kind == "weapon":
            weapon = scenario.weapon[option.key]
            if weapon.range == "melee" and target.combatant.in_cover and self.user.combatant.sheet.tactics == "cover":
                return NOTHING
            bursts = min(_BURSTS_AHEAD, (weapon.ammo or 0) // option.strikes)
            kept = bursts / (bursts + 1) if option.needs_reload else 1
            is_behind_cover = is_sheltered(target.combatant, weapon, False)
        elif option.kind == "ability":
            ability = scenario.ability[option.key]
            if is_sheltered_from(target.combatant, ability) or (ability.range == "self" and distance != SELF):
                return NOTHING
            kept = 1
            if ability.uses is not None or ability.spends is not None:
                kept = _KEPT_IF_LIMITED
            kept /= max(1, ability.actions)
        else:
            if target.combatant.in_cover and scenario.grenade[option.key].kind != "cloud":
                return NOTHING
            kept = _KEPT_IF_LIMITED

        closes_in = cache.is_melee(option) and distance not in (0, SELF)
        goes_round = is_behind_cover and not self._has_moved
        if closes_in:
            if not self._may_move or distance is None:
                return NOTHING
            kept *= _KEPT_PER_MOVE**distance
        elif goes_round:
            if not self._may_move:
                return NOTHING
            kept *= _KEPT_PER_MOVE

        harm = cache.appraiser.expected_harm(self.user, option, target) * cache.appraiser.importance(target)
        gain = -harm if to_help else harm
        if target.sheet_key.reactions and not to_help and gain > 0:
            if option.key == UNARMED and self._has_better_melee_weapon(option, target):
                # Fists set off fewer reactions only because they miss more, and nobody drops a knife for that.
                return NOTHING
            is_near = distance == 0 or closes_in
            gain = less_risk(gain, cache.risks[self.user, option, target, is_near, closes_in])
        return RatedOption(max(0.0, kept * gain), option, closes_in, goes_round, is_behind_cover)

    def _has_better_melee_weapon(self, fists: AttackOption, target: CombatantKey) -> bool:
        harm_of = partial(self._cache.appraiser.expected_harm, self.user, target=target)
        weapons = (option for option in self._single_target if option.kind == "weapon" and self._cache.is_melee(option))
        return any(harm_of(weapon) > harm_of(fists) for weapon in weapons)


class TacticsCache:
    """Holds all that has been worked out under one set of definitions, house rules and suppression fields."""

    def __init__(self, scenario: Scenario, state: State) -> None:
        self.scenario = scenario
        self.field_strengths = {kind: field.strength for kind, field in state.fields.items()}
        # Roughly how many results it holds.
        self.size = 0
        self.appraiser = Appraiser(replace(scenario, zone={}), state)
        # The first is quick to look in. The second lets different situations share their ratings.
        self._options_by_situation: dict[Hashable, Options] = {}
        self._options_by_content: dict[Hashable, Options] = {}
        self._air_burdens: dict[Hashable, float] = {}
        # By attacker, target and weapon: what the target's tactics would choose before its own `defence`, best first.
        self.defences = Memo(self._defences)
        # By the arguments of `risk_of_attacking`.
        self.risks = Memo[tuple[CombatantKey, AttackOption, CombatantKey, bool, bool], float](
            lambda attack: risk_of_attacking(self.appraiser, *attack)
        )
        # By the two ends: the zones to walk through, or None if there is no route.
        self.routes = Memo[tuple[str | None, str], list[str] | None](lambda ends: shortest_path(scenario, *ends))
        # `distances[here][there]` is a number of moves.
        self.distances = Memo[str | None, Memo[str | None, int | None]](
            lambda here: Memo(partial(self._distance, here))
        )

    def air_burden(self, state: State, combatant: Combatant, zone: str | None) -> float:
        """Rate the harm of breathing a zone's air for one turn."""
        if zone not in state.air:
            return 0
        key = self.appraiser.sheet_key(combatant.sheet), *state.air[zone]
        if key not in self._air_burdens:
            self._air_burdens[key] = air_burden(state, combatant, zone)
        return self._air_burdens[key]

    def is_melee(self, option: AttackOption) -> bool:
        if option.kind == "weapon":
            return self.scenario.weapon[option.key].range == "melee"
        return option.kind == "ability" and self.scenario.ability[option.key].range == "melee"

    def is_area(self, option: AttackOption) -> bool:
        if option.kind == "weapon":
            return self.scenario.weapon[option.key].area
        return option.kind == "grenade" or self.scenario.ability[option.key].area

    def _distance(self, here: str | None, there: str | None) -> int | None:
        """Count the moves. Zones that are only labels are a move apart too, though the rules would not insist."""
        if here == there or here is None or there is None:
            return 0
        route = self.routes[here, there]
        if route is None:
            return None
        return len(route)

    def options(self, state: State, combatant: Combatant, forced_targets: Who, is_free: bool = False) -> Options:
        """Return the legal options that cost actions or, with `is_free`, those that cost none."""
        rules = self.scenario.rules
        # All that decides what is legal. The parts that are usually empty cost nothing then.
        situation: Hashable = (
            self.appraiser.sheet_key(combatant.sheet),
            combatant.actions,
            combatant.auxiliary,
            state.moved,
            tuple(combatant.shots_fired.items()) if combatant.shots_fired else None,
            tuple(combatant.items.items()) if combatant.items else None,
            penalised_wound(rules, combatant) if rules.wound_penalty else None,
        )
        if combatant.effects:
            situation = situation, _effects_key(state, combatant, forced_targets)
        if combatant.times_used or combatant.cooldowns or is_free:
            used_this_turn = state.used if is_free else None
            situation = (
                situation,
                tuple(combatant.times_used.items()),
                tuple(combatant.cooldowns),
                used_this_turn,
                is_free,
            )
        options = self._options_by_situation.get(situation)
        if options is None:
            options = self._list_options(state, combatant, is_free)
            self.size = len(self.appraiser) + len(self._options_by_situation)
            self._options_by_situation[situation] = options
        return options

    def _list_options(self, state: State, combatant: Combatant, is_free: bool) -> Options:
        legal = list(_legal_abilities(state, combatant, is_free))
        may_move = False
        if not is_free:
            legal += _legal_weapons(state, combatant)
            stays_put = combatant.sheet.tactics == "cover" and not combatant.panic
            may_move = may(state, combatant, "move") and not stays_put
        return self._shared_options(combatant, tuple(sorted(legal)), may_move, state.moved)

    def single_option(self, combatant: Combatant, option: AttackOption) -> Options:
        """Return this option alone, with no moving, whether or not it is legal."""
        return self._shared_options(combatant, (option,), may_move=False, has_moved=False)

    def _shared_options(
        self, combatant: Combatant, options: tuple[AttackOption, ...], may_move: bool, has_moved: bool
    ) -> Options:
        content = self.appraiser.attacker_key(combatant), options, may_move, has_moved
        shared = self._options_by_content.get(content)
        if shared is None:
            shared = self._options_by_content.setdefault(content, Options(self, *content))
        return shared

    def _defences(self, key: tuple[CombatantKey, CombatantKey, str]) -> list[Defence]:
        attacker, target, weapon_key = key
        return _preferred_defences(self.appraiser.pair_state(attacker, target), weapon_key)


def _effects_key(state: State, combatant: Combatant, forced_targets: Who) -> Hashable:
    """Sum up a combatant's effects by their names and modifiers. Only in hysteria does the source matter too."""
    modifiers = tuple([effect.modifiers for effect in combatant.effects])
    if not combatant.has("hysteria"):
        return modifiers
    allowed = [banned_action_objection(state, combatant, deed, forced_targets) is None for deed in ATTACKS]
    return modifiers, *allowed


def may(state: State, combatant: Combatant, deed: Deed, means: str = "") -> bool:
    """Tell whether a deed is on offer, given a target. Tactics find their own targets, since they may move first."""
    return bar_to(state, combatant, deed, means) is None


def _unbarred(state: State, combatant: Combatant, deed: Deed) -> list[Offer]:
    return [offer for offer in offers_of(state, combatant, (deed,)) if offer.bar is None]


def _legal_weapons(state: State, combatant: Combatant) -> Iterator[AttackOption]:
    """Yield grenades and weapons. A weapon comes twice if a reload would allow a longer burst."""
    for key in combatant.sheet.grenades:
        if may(state, combatant, "throw", key):
            yield AttackOption("grenade", key)
    bursts = {offer.means: offer.most_strikes for offer in _unbarred(state, combatant, "attack")}
    for key, strikes in bursts.items():
        yield AttackOption("weapon", key, strikes)
    for reload in _unbarred(state, combatant, "reload"):
        reloaded = offer_of(state, replace(combatant, shots_fired={}), "attack", reload.means)
        if reloaded.bar is None and reloaded.most_strikes > bursts.get(reload.means, 0):
            yield AttackOption("weapon", reload.means, reloaded.most_strikes, needs_reload=True)


def _legal_abilities(state: State, combatant: Combatant, is_free: bool) -> Iterator[AttackOption]:
    for offer in _unbarred(state, combatant, "cast"):
        # A free ability is used once a turn, or the turn might never end.
        is_used_up = is_free and offer.means in state.used
        if is_free == (offer.actions == 0) and not is_used_up:
            yield AttackOption("ability", offer.means)


def _preferred_defences(pair: State, weapon_key: str) -> list[Defence]:
    """List the defences that the target prefers to its automatic one, best first.

    With actions to spare it counters, if its modifier is no worse than the attacker's; a careful one wants 2 more.
    A careful one also spends its last action on a dodge or a block.
    """
    target = pair[TARGET]
    weapons = pair.scenario.weapon
    incoming = weapons[weapon_key]
    is_careful = target.sheet.tactics == "careful"
    if target.sheet.defence == "never" or "move" in target.holds:
        return []
    if target.actions > 1:
        deadliest_first = sorted(target.sheet.arsenal, key=lambda key: -weapons[key].lethality)
        candidates = [Defence("counter", key) for key in deadliest_first]
        least_modifier = sum(attack_terms(pair, pair[USER], incoming).values())
        if is_careful:
            least_modifier += 2
    elif is_careful and target.actions and not target.auxiliary:
        candidates = [DODGE, BLOCK]
        least_modifier = 0
    else:
        return []
    legal = (defence for defence in candidates if defence_objection(pair, target, defence, incoming) is None)
    rated = [(sum(defence_terms(pair, target, defence).values()), defence) for defence in legal]
    rated.sort(key=lambda entry: -entry[0])
    return [defence for modifier, defence in rated if modifier >= least_modifier]
