"""Work out the odds of an attack.

An attack is one or more exchanges. An exchange is one attack roll against one defence roll, and then a damage roll for
each of its strikes. Its 20 × 20 pairs of faces are counted, and the harm so far is advanced by the hits among them.

An aimed attack has a second pair of rolls. It hits the chosen spot only if both pairs land clearly.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction

from tracker.analysis.odds.damage import (
    Chances,
    Harm,
    HarmWeights,
    Odds,
    Transition,
    Victim,
    advance,
    chances_from,
    mix,
    modifiers_of,
    totals,
)
from tracker.analysis.odds.paths import Faces
from tracker.fight.commands import Attack
from tracker.fight.kinds import OFF_BALANCE, UNARMED
from tracker.fight.state import Combatant, State
from tracker.rules.attack import (
    AttackPlan,
    declare_attack,
    gets_through,
    needed_to_stop,
    needed_to_stop_clearly,
    rolls_and_strikes,
    strike_damage,
    weapon_damage,
)
from tracker.rules.defence import defence_terms
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.step import Step

# Weights of hits, by the attack's total (None where it does not matter) and by whether they are on the spot.
_HitWeights = Counter[tuple[int | None, bool]]


class _RollCounts:
    """Counts the equally likely results of one exchange's attack and defence rolls against one target."""

    def __init__(self, state: State, plan: AttackPlan, target: Combatant, faces: Faces, rolled: Sequence[int]) -> None:
        rules = state.rules
        defence = plan.defences[target.id]
        defence_totals: Sequence[int | None]
        if defence.kind == "undefended":
            defence_totals = [None] * len(faces)
        else:
            defence_totals = totals(faces, defence_terms(state, target, defence, plan.command.defence_mod))

        def attack_totals(die: int) -> list[int]:
            # A die that is rolled already has only one face.
            return totals(rolled[die : die + 1] or faces, plan.terms)

        def beaten(needs: int | None) -> list[int | None]:
            """List the totals of the defence that fall short of this."""
            return [total for total in defence_totals if gets_through(needs, total)]

        def count_clear(attack_total: int) -> int:
            return len(beaten(needed_to_stop_clearly(rules, defence, attack_total)))

        second_count = 1
        second_clear_count = 0
        if plan.command.aim:
            second_count = len(attack_totals(1)) * len(defence_totals)
            second_clear_count = sum(map(count_clear, attack_totals(1)))

        self.first_count = len(attack_totals(0)) * len(defence_totals)
        self.count = self.first_count * second_count
        # Hits by the attack's total and by whether they are on the spot. With `misses` they add up to `count`.
        self.hits: Counter[tuple[int, bool]] = Counter()
        # Successful counters by their total, out of `first_count`.
        self.counters: Counter[int | None] = Counter()
        for attack_total in attack_totals(0):
            failed = beaten(needed_to_stop(rules, defence, attack_total))
            on_spot = 0
            if second_clear_count:
                on_spot = count_clear(attack_total) * second_clear_count
                self.hits[attack_total, True] += on_spot
            self.hits[attack_total, False] += len(failed) * second_count - on_spot
            if defence.kind == "counter":
                self.counters += Counter(defence_totals) - Counter(failed)
        self.misses = self.count - self.hits.total()


def attack_odds(step: Step, command: Attack, faces: Faces, rolled: Sequence[int] = ()) -> Odds:
    """Return an attack's odds. `rolled` holds the faces of the attack dice that are known, from the first on."""
    plan = declare_attack(step, command)
    odds = Odds()
    for who in command.targets:
        if who in plan.defences:
            _add_target_odds(step.state, plan, who, faces, rolled, odds)
        else:
            odds.outcomes[who] = {"unharmed": Fraction(1)}
            odds.hit[who] = Fraction(0)
    return odds


def chance_to_hit(step: Step, command: Attack, who: int, faces: Faces, rolled: Sequence[int] = ()) -> Fraction:
    """Return only `Odds.hit` for one target. That is quicker, since no damage comes before the first hit."""
    plan = declare_attack(step, command)
    if who not in plan.defences:
        return Fraction(0)
    all_miss = Fraction(1)
    for known in _known_faces(plan, rolled):
        counts = _RollCounts(step.state, plan, step[who], faces, known)
        all_miss *= Fraction(counts.misses, counts.count)
    return 1 - all_miss


def _known_faces(plan: AttackPlan, rolled: Sequence[int]) -> list[tuple[int, ...]]:
    """List the faces that are known for each exchange."""
    exchange_count, _strikes = rolls_and_strikes(plan)
    dice_per_exchange = 2 if plan.command.aim else 1
    starts = range(0, exchange_count * dice_per_exchange, dice_per_exchange)
    return [tuple(rolled[start : start + dice_per_exchange]) for start in starts]


def _on_wound_transition(state: State, plan: AttackPlan, victim: Victim) -> Transition | None:
    """Build the transition for what the weapon adds to a wound, if that can matter.

    The wound is worse than whatever follows it, so that shows only in what it does to later strikes.
    """
    outcome = state.scenario.weapon[plan.weapon].on_wound
    if outcome is None or plan.command.strikes == 1:
        return None
    cause = Cause(f"weapon:{plan.weapon}", plan.attacker)
    return victim.stage_transition(lambda step: apply_outcome(step, victim.who, outcome, cause))


class _Exchange:
    """The transition for one exchange against one victim."""

    def __init__(self, state: State, plan: AttackPlan, victim: Victim, faces: Faces, rolled: Sequence[int]) -> None:
        self._state = state
        self._plan = plan
        self._faces = faces
        self._rolled = rolled
        self._victim = victim
        self._on_wound = _on_wound_transition(state, plan, victim)
        # By whether the hit is on the spot.
        self._damage = {False: strike_damage(state, plan, None), True: strike_damage(state, plan, plan.command.aim)}
        self._counts_by_modifiers: dict[Hashable, tuple[_RollCounts, _HitWeights]] = {}
        self._known: dict[Harm, HarmWeights] = {}

    def roll_counts(self, harm: Harm) -> tuple[_RollCounts, _HitWeights]:
        """Count the rolls against the victim as harmed. Also group the hits that lead to the same damage."""
        target = self._victim.combatant_after(harm)
        modifiers = modifiers_of(self._state.rules, target)
        if modifiers not in self._counts_by_modifiers:
            counts = _RollCounts(self._state, self._plan, target, self._faces, self._rolled)
            grouped: _HitWeights = Counter()
            for (total, on_spot), weight in counts.hits.items():
                if weight:
                    grouped[self._victim.total_if_it_matters(self._damage[on_spot], total), on_spot] += weight
            self._counts_by_modifiers[modifiers] = counts, grouped
        return self._counts_by_modifiers[modifiers]

    def __call__(self, harm: Harm) -> HarmWeights:
        if harm not in self._known:
            counts, hits = self.roll_counts(harm)
            _exchange_count, strikes_per_exchange = rolls_and_strikes(self._plan)
            branches = [(counts.misses, {harm: 1})]
            for (total, on_spot), weight in hits.items():
                strike = self._victim.damage_transition(self._damage[on_spot], total, self._on_wound)
                harms = strike(harm)
                for _strike in range(1, strikes_per_exchange):
                    harms = advance(harms, strike)
                branches.append((weight, harms))
            self._known[harm] = mix(branches)
        return self._known[harm]


def _add_target_odds(state: State, plan: AttackPlan, who: int, faces: Faces, rolled: Sequence[int], odds: Odds) -> None:
    victim = Victim(state, who, faces)
    known_faces = _known_faces(plan, rolled)
    # Exchanges with the same faces, or with none, share a transition.
    transitions = {known: _Exchange(state, plan, victim, faces, known) for known in set(known_faces)}
    harms = {Harm(): 1}
    for known in known_faces:
        harms = advance(harms, transitions[known])

    hit_weight = sum(weight for harm, weight in harms.items() if harm.was_hit)
    odds.hit[who] = Fraction(hit_weight, sum(harms.values()))
    first_exchange, _hits = transitions[known_faces[0]].roll_counts(Harm())
    if plan.command.aim:
        on_spot_weight = sum(weight for (_total, on_spot), weight in first_exchange.hits.items() if on_spot)
        odds.precise[who] = Fraction(on_spot_weight, first_exchange.count)
    if plan.defences[who].kind == "counter":
        odds.outcomes[who] = _chances_with_off_balance(victim, harms)
        odds.outcomes[plan.attacker] = _counter_chances(state, plan, who, first_exchange, faces)
    else:
        odds.outcomes[who] = chances_from((harm.worst, weight) for harm, weight in harms.items())


def _chances_with_off_balance(victim: Victim, harms: HarmWeights) -> Chances:
    """Return the chances of one side of a counter. The loser is off-balance, even if the damage roll spares it."""
    off_balance = victim.effect_unless_immune(OFF_BALANCE)
    weights = []
    for harm, weight in harms.items():
        if harm.was_hit and harm.worst == "unharmed":
            weights.append((off_balance, weight))
        else:
            weights.append((harm.worst, weight))
    return chances_from(weights)


def _counter_chances(state: State, plan: AttackPlan, defender: int, counts: _RollCounts, faces: Faces) -> Chances:
    """Return the chances of what the defender's counter does to the attacker."""
    attacker = Victim(state, plan.attacker, faces)
    damage = weapon_damage(state, defender, plan.defences[defender].using or UNARMED)
    branches = []
    for total, weight in counts.counters.items():
        strike = attacker.damage_transition(damage, total)
        branches.append((weight, strike(Harm())))
    failed_counters = counts.first_count - counts.counters.total()
    branches.append((failed_counters, {Harm(): 1}))
    return _chances_with_off_balance(attacker, mix(branches))
