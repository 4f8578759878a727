"""The odds of an attack: each volley's rolls are counted, then folded into the harm done so far."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction

from tracker.analysis.odds.damage import Chances, Harm, Harms, Odds, Victim, advanced, chances_from, mixed, totals
from tracker.analysis.odds.paths import Faces
from tracker.fight.commands import Attack
from tracker.fight.kinds import OFF_BALANCE, UNARMED
from tracker.fight.state import Combatant, State
from tracker.rules.attack import AttackPlan, declare, lands, lands_clearly, strike_blow, volleys, weapon_blow
from tracker.rules.defence import defence_terms
from tracker.rules.outcomes import Cause, apply_outcome
from tracker.rules.step import Step


class _Exchange:
    """One volley against one target, as counts of the equally likely ways that its dice can fall."""

    def __init__(self, state: State, plan: AttackPlan, target: Combatant, faces: Faces, rolled: Sequence[int]) -> None:
        rules = state.rules
        defence = plan.defences[target.id]
        answers: list[int | None] = [None] * len(faces)
        if defence.kind != "undefended":
            terms = defence_terms(state, target, defence, plan.command.defence_mod)
            answers = list(totals(faces, terms))
        pairs, second = (
            [(attack, answer) for attack in totals(rolled[die : die + 1] or faces, plan.terms) for answer in answers]
            if not die or plan.command.aim
            else []
            for die in (0, 1)
        )
        landed = [pair for pair in pairs if lands(rules, defence, *pair)]
        clear = [pair for pair in landed if lands_clearly(rules, defence, *pair)] if second else []
        second_pair = len(second) or 1
        second_clear = sum(lands_clearly(rules, defence, *pair) for pair in second)
        self.first_ways = len(pairs)
        self.ways = len(pairs) * second_pair
        # Hits by the attack's total and by whether they are on the spot.
        self.hits: Counter[tuple[int, bool]] = Counter()
        for attack, count in Counter(attack for attack, _answer in landed).items():
            self.hits[attack, False] += count * second_pair
        for attack, _answer in clear:
            self.hits[attack, False] -= second_clear
            self.hits[attack, True] += second_clear
        self.misses = self.ways - self.hits.total()
        # Successful counters by their total.
        self.counters: Counter[int | None] = Counter()
        if defence.kind == "counter":
            self.counters = Counter(answer for _attack, answer in pairs) - Counter(answer for _attack, answer in landed)


def attack_odds(step: Step, command: Attack, faces: Faces, rolled: Sequence[int] = ()) -> Odds:
    """Given the faces of the attack dice that are `rolled` already, from the first on."""
    plan = declare(step, command)
    odds = Odds()
    for who in command.targets:
        if who in plan.defences:
            _target_odds(step.state, plan, who, faces, rolled, odds)
        else:
            odds.outcomes[who], odds.hit[who] = {"unharmed": Fraction(1)}, Fraction(0)
    return odds


def _on_wound(state: State, plan: AttackPlan, victim: Victim) -> Callable[[Harm], Harms] | None:
    """The wound is worse than whatever follows it, so that shows only in what it does to later strikes."""
    outcome = state.scenario.weapon[plan.weapon].on_wound
    cause = Cause(f"weapon:{plan.weapon}", plan.attacker)
    if outcome is None or plan.command.strikes == 1:
        return None
    return victim.through(lambda step: apply_outcome(step, victim.who, outcome, cause))


class _Volleys:
    """Where one more attack roll leads from any harm."""

    def __init__(self, state: State, plan: AttackPlan, victim: Victim, faces: Faces, rolled: Sequence[int]) -> None:
        self._state = state
        self._plan = plan
        self._faces = faces
        self._rolled = rolled
        self.victim = victim
        self._on_wound = _on_wound(state, plan, self.victim)
        self._blows = [strike_blow(state, plan, spot) for spot in (None, plan.command.aim)]
        self._exchanges: dict[int, tuple[_Exchange, Counter[tuple[int | None, bool]]]] = {}
        self._known: dict[Harm, Harms] = {}

    def exchange(self, harm: Harm) -> tuple[_Exchange, Counter[tuple[int | None, bool]]]:
        """With its hits told apart only as far as the damage depends on them."""
        if harm.plight not in self._exchanges:
            exchange = _Exchange(self._state, self._plan, self.victim.as_harmed(harm), self._faces, self._rolled)
            alike: Counter[tuple[int | None, bool]] = Counter()
            for (total, on_spot), ways in exchange.hits.items():
                alike[self.victim.toughness_class(self._blows[on_spot], total), on_spot] += ways
            self._exchanges[harm.plight] = exchange, +alike
        return self._exchanges[harm.plight]

    def __call__(self, harm: Harm) -> Harms:
        if harm not in self._known:
            exchange, hits = self.exchange(harm)
            parts = [(exchange.misses, {harm: 1})]
            for (total, on_spot), ways in hits.items():
                strike = self.victim.struck(self._blows[on_spot], total, self._on_wound)
                harms = strike(harm)
                for _strike in range(1, volleys(self._plan)[1]):
                    harms = advanced(harms, strike)
                parts.append((ways, harms))
            self._known[harm] = mixed(parts)
        return self._known[harm]


def _target_odds(state: State, plan: AttackPlan, who: int, faces: Faces, rolled: Sequence[int], odds: Odds) -> None:
    victim = Victim(state, who, faces)
    harms = {Harm(): 1}
    at_once = 2 if plan.command.aim else 1
    dice = [tuple(rolled[place * at_once : (place + 1) * at_once]) for place in range(volleys(plan)[0])]
    volley_with = {its: _Volleys(state, plan, victim, faces, its) for its in set(dice)}
    for its in dice:
        harms = advanced(harms, volley_with[its])
    first, _hits = volley_with[dice[0]].exchange(Harm())
    odds.hit[who] = Fraction(sum(weight for harm, weight in harms.items() if harm.was_hit), sum(harms.values()))
    if plan.command.aim:
        odds.precise[who] = Fraction(sum(ways for (_total, on_spot), ways in first.hits.items() if on_spot), first.ways)
    if plan.defences[who].kind == "counter":
        odds.outcomes[who] = _with_off_balance(victim, harms)
        odds.outcomes[plan.attacker] = _counter_odds(state, plan, who, first, faces)
    else:
        odds.outcomes[who] = chances_from((harm.worst, weight) for harm, weight in harms.items())


def _with_off_balance(victim: Victim, harms: Harms) -> Chances:
    """Whoever loses a counter is off-balance, even if the damage roll spares it."""
    lost = victim.effect_or_nothing(OFF_BALANCE)
    return chances_from(
        (lost if harm.was_hit and harm.worst == "unharmed" else harm.worst, weight) for harm, weight in harms.items()
    )


def _counter_odds(state: State, plan: AttackPlan, who: int, exchange: _Exchange, faces: Faces) -> Chances:
    attacker = Victim(state, plan.attacker, faces)
    blow = weapon_blow(state, who, plan.defences[who].using or UNARMED)
    parts = [(ways, attacker.struck(blow, total)(Harm())) for total, ways in exchange.counters.items()]
    return _with_off_balance(attacker, mixed([*parts, (exchange.first_ways - exchange.counters.total(), {Harm(): 1})]))
