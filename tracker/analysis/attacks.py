"""The odds of an attack: each volley's rolls are counted, then folded into the harm done so far."""

from collections import Counter, defaultdict
from fractions import Fraction

from tracker.analysis.blows import Faces, Harm, Harms, Odds, Victim, chances_from, totals
from tracker.fight.commands import Attack
from tracker.fight.kinds import OFF_BALANCE, UNARMED, Severity
from tracker.fight.state import State
from tracker.rules.attack import Plan, declare, lands, lands_clearly, volleys, weapon_blow
from tracker.rules.defence import defence_terms
from tracker.rules.step import Step


class _Exchange:
    """One volley against one target, as counts of the equally likely ways that its dice can fall."""

    def __init__(self, state: State, plan: Plan, victim: Victim, who: int, harm: Harm, faces: Faces) -> None:
        rules, defence = state.rules, plan.defences[who]
        answers: list[int | None] = [None] * len(faces)
        if defence.kind != "undefended":
            terms = defence_terms(state, victim.as_harmed(harm), defence, plan.command.defence_mod)
            answers = list(totals(faces, terms))
        pairs = [(attack, answer) for attack in totals(faces, plan.terms) for answer in answers]
        landed = [pair for pair in pairs if lands(rules, defence, *pair)]
        clear = [pair for pair in landed if lands_clearly(rules, defence, *pair)] if plan.command.aim else []
        second_pair = len(pairs) if plan.command.aim else 1
        self.ways = len(pairs) * second_pair
        # Hits by the attack's total and by whether they are on the spot.
        self.hits: Counter[tuple[int, bool]] = Counter()
        for attack, count in Counter(attack for attack, _answer in landed).items():
            self.hits[attack, False] += count * second_pair
        for attack, _answer in clear:
            self.hits[attack, False] -= len(clear)
            self.hits[attack, True] += len(clear)
        self.misses = self.ways - self.hits.total()
        # Successful counters by their total.
        self.counters: Counter[int | None] = Counter()
        if defence.kind == "counter":
            self.counters = Counter(answer for _attack, answer in pairs) - Counter(answer for _attack, answer in landed)


def attack_odds(step: Step, command: Attack, faces: Faces) -> Odds:
    plan, odds = declare(step, command), Odds()
    for who in command.targets:
        if who in plan.defences:
            _target_odds(step.state, plan, who, faces, odds)
        else:
            odds.outcomes[who], odds.hit[who] = {"unharmed": Fraction(1)}, Fraction(0)
    return odds


def _target_odds(state: State, plan: Plan, who: int, faces: Faces, odds: Odds) -> None:
    victim = Victim(state, who, faces)
    rolls, strikes = volleys(plan)
    first = _Exchange(state, plan, victim, who, Harm(), faces)
    exchanges: dict[Severity | None, _Exchange] = {None: first}
    volley_from: dict[Harm, Harms] = {}
    harms: Harms = {Harm(): 1}
    for _volley in range(rolls):
        after: Harms = defaultdict(int)
        for harm, weight in harms.items():
            if harm.penalised not in exchanges:
                exchanges[harm.penalised] = _Exchange(state, plan, victim, who, harm, faces)
            if harm not in volley_from:
                volley_from[harm] = _one_volley(state, plan, victim, exchanges[harm.penalised], harm, strikes)
            for result, ways in volley_from[harm].items():
                after[result] += weight * ways
        harms = after
    odds.hit[who] = Fraction(sum(weight for harm, weight in harms.items() if harm.was_hit), sum(harms.values()))
    if plan.command.aim:
        odds.precise[who] = Fraction(sum(ways for (_total, on_spot), ways in first.hits.items() if on_spot), first.ways)
    is_counter = plan.defences[who].kind == "counter"
    odds.outcomes[who] = chances_from(
        (_or_off_balance(victim, harm) if is_counter else harm.worst, weight) for harm, weight in harms.items()
    )
    if is_counter:
        _counter_odds(state, plan, who, first, faces, odds)


def _one_volley(state: State, plan: Plan, victim: Victim, exchange: _Exchange, harm: Harm, strikes: int) -> Harms:
    command = plan.command
    blows = [weapon_blow(state, plan.attacker, plan.weapon, command.damage_mod, spot) for spot in (None, command.aim)]
    alike: Counter[tuple[int | None, bool]] = Counter()
    for (total, on_spot), ways in exchange.hits.items():
        alike[victim.toughness_class(blows[on_spot], total), on_spot] += ways
    after: Harms = defaultdict(int, {harm: exchange.misses * victim.blow_weight**strikes})
    for (attack_total, on_spot), ways in alike.items():
        harms = {harm: ways}
        for _strike in range(strikes):
            harms = victim.struck(harms, blows[on_spot], attack_total)
        for result, weight in harms.items():
            after[result] += weight
    return after


def _or_off_balance(victim: Victim, harm: Harm) -> str:
    """Whoever loses a counter is off-balance, even if the damage roll spares it."""
    return victim.effect_or_nothing(OFF_BALANCE) if harm.was_hit and harm.worst == "unharmed" else harm.worst


def _counter_odds(state: State, plan: Plan, who: int, exchange: _Exchange, faces: Faces, odds: Odds) -> None:
    attacker = Victim(state, plan.attacker, faces)
    blow = weapon_blow(state, who, plan.defences[who].using or UNARMED)
    weights = [("unharmed", (len(faces) ** 2 - exchange.counters.total()) * attacker.blow_weight)]
    for total, ways in exchange.counters.items():
        struck = attacker.struck({Harm(): ways}, blow, total)
        weights += [(_or_off_balance(attacker, harm), weight) for harm, weight in struck.items()]
    odds.outcomes[plan.attacker] = chances_from(weights)
