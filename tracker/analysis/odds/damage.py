"""What may have become of one combatant, advanced by damage rolls and by other stages of the rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.odds.paths import Faces, Stage, walk
from tracker.analysis.odds.ranking import rank, worst_of, worst_of_each
from tracker.fight.definitions import HouseRules
from tracker.fight.kinds import SEVERITIES, TARGET_NUMBER, Terms
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.rules.damage import Blow, damage_terms, toughness_needs, toughness_terms
from tracker.rules.rolls import penalised_wound
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, read_table, table_total

Chances = dict[str, Fraction]


@dataclass
class Odds:
    # For each one who can be affected, the chance that each outcome is the worst it suffers.
    outcomes: dict[int, Chances] = field(default_factory=dict)
    # For each target: that an attack hits it at all, or an ability gets through; and that it is hit on the chosen spot.
    hit: dict[int, Fraction] = field(default_factory=dict)
    precise: dict[int, Fraction] = field(default_factory=dict)
    # The outcomes that are effects which do their bearer good.
    helpful: set[str] = field(default_factory=set)


def chances_from(weights: Iterable[tuple[str, int | Fraction]], helpful: Collection[str] = ()) -> Chances:
    """The worst first, but success before failure."""
    summed: dict[str, int | Fraction] = defaultdict(int)
    for outcome, weight in weights:
        summed[outcome] += weight
    whole = sum(summed.values())
    in_order = sorted(summed, key=lambda outcome: (outcome == "failure", rank(outcome, helpful)))
    return {outcome: Fraction(summed[outcome], whole) for outcome in in_order if summed[outcome]}


def totals(faces: Faces, terms: Terms) -> list[int]:
    modifier = sum(terms.values())
    return [face + modifier for face in faces]


def reaches(faces: Faces, terms: Terms, needs: int = TARGET_NUMBER) -> Fraction:
    return Fraction(sum(total >= needs for total in totals(faces, terms)), len(faces))


class Harm(NamedTuple):
    """All that matters of what has happened so far."""

    worst: str = "unharmed"
    # Which of the victim's distinct states it is in.
    plight: int = 0
    was_hit: bool = False


DEAD = Harm("death", was_hit=True)
# Whole-number weights, each counted against their sum.
Harms = dict[Harm, int]


def mixed(parts: Iterable[tuple[int, Harms]]) -> Harms:
    """One of several spreads, each as likely as its weight."""
    summed = [(weight, harms, sum(harms.values())) for weight, harms in parts if weight]
    common = lcm(*(whole for _weight, _harms, whole in summed))
    after: Harms = defaultdict(int)
    for weight, harms, whole in summed:
        scale = weight * (common // whole)
        for harm, ways in harms.items():
            after[harm] += scale * ways
    return after


def advanced(harms: Harms, onward: Callable[[Harm], Harms]) -> Harms:
    """Nothing more happens to the dead."""
    return mixed((weight, {DEAD: 1} if harm.worst == "death" else onward(harm)) for harm, weight in harms.items())


def modifiers_of(rules: HouseRules, one: Combatant) -> Hashable:
    """All of its wounds and effects that bears on a later roll."""
    return penalised_wound(rules, one), frozenset(each.modifiers for each in one.effects if each.mod)


class Victim:
    """States with the same `likeness` have the same future, so one of them stands for all."""

    def __init__(
        self,
        state: State,
        who: int,
        faces: Faces,
        helpful: Collection[str] = (),
        likeness: Callable[[HouseRules, Combatant], Hashable] = modifiers_of,
    ) -> None:
        self.who = who
        self._rules = state.rules
        self._faces = faces
        self._helpful = helpful
        self._likeness = likeness
        self._states = [state]
        self._plights = {likeness(state.rules, state[who]): 0}
        self._tables: dict[tuple[int, Blow], tuple[list[int], Counter[str], Counter[str]]] = {}
        self._after: dict[tuple[Harm, str], Harm] = {}
        self.has_rolled = False

    def as_harmed(self, harm: Harm) -> Combatant:
        return self._states[harm.plight][self.who]

    def _plight_in(self, state: State) -> int:
        if state[self.who].condition == "dead":
            # The dead have no future, and must not stand for anyone who has.
            return DEAD.plight
        plight = self._plights.setdefault(self._likeness(self._rules, state[self.who]), len(self._states))
        if plight == len(self._states):
            self._states.append(state)
        return plight

    def through(self, stage: Stage) -> Callable[[Harm], Harms]:
        """Where a stage of the rules leads from any harm."""

        @cache
        def ends(plight: int) -> list[tuple[str, int, int]]:
            paths = list(walk(self._states[plight], stage, self._faces))
            common = lcm(*(path.out_of for _step, path in paths))
            self.has_rolled |= bool(paths[0][1].faces)
            return [
                (
                    worst_of_each(step.facts, self._helpful).get(self.who, "unharmed"),
                    self._plight_in(step.state),
                    path.ways * common // path.out_of,
                )
                for step, path in paths
            ]

        @cache
        def onward(harm: Harm) -> Harms:
            after: Harms = defaultdict(int)
            for outcome, plight, ways in ends(harm.plight):
                after[Harm(worst_of((harm.worst, outcome), self._helpful), plight, harm.was_hit)] += ways
            return after

        return onward

    def _table(self, plight: int, blow: Blow) -> tuple[list[int], Counter[str], Counter[str]]:
        """Its toughness totals, and the outcomes of its damage roll with toughness failed and made."""
        if (plight, blow) not in self._tables:
            state = self._states[plight]
            toughness = toughness_terms(state, state[self.who], blow)
            modifier = sum(damage_terms(state, state[self.who], blow).values())
            damage = [table_total(self._rules, face, face + modifier) for face in self._faces]
            self._tables[plight, blow] = (
                [] if toughness is None else totals(self._faces, toughness),
                Counter(read_table(blow.grenade, total) for total in damage),
                Counter(() if toughness is None else (read_table(blow.grenade, total, True) for total in damage)),
            )
        return self._tables[plight, blow]

    def _results(self, plight: int, blow: Blow, attack_total: int | None) -> Iterable[tuple[str, int]]:
        toughness, plain, toughened = self._table(plight, blow)
        if not toughness:
            return plain.items()
        needs = toughness_needs(self._rules, attack_total)
        made = len([total for total in toughness if total >= needs])
        columns = ((plain, len(toughness) - made), (toughened, made))
        return [(result, ways * count) for column, ways in columns if ways for result, count in column.items()]

    def _worsened(self, harm: Harm, result: str) -> Harm:
        if (harm, result) not in self._after:
            plight = harm.plight
            one = self.as_harmed(harm)
            for severity in SEVERITIES:
                if result == severity and self._rules.wound_penalty:
                    wounded = replace(one, wounds=(*one.wounds, Wound(severity)))
                    plight = self._plight_in(self._states[plight].with_combatant(wounded))
            self._after[harm, result] = Harm(worst_of((harm.worst, result), self._helpful), plight, True)
        return self._after[harm, result]

    def struck(
        self, blow: Blow, attack_total: int | None = None, on_wound: Callable[[Harm], Harms] | None = None
    ) -> Callable[[Harm], Harms]:
        """Where a damage roll leads from any harm. It is counted and not played, since it is asked for most."""
        known: dict[Harm, Harms] = {}

        def onward(harm: Harm) -> Harms:
            if harm not in known:
                parts = []
                for result, ways in self._results(harm.plight, blow, attack_total):
                    after = self._worsened(harm, result)
                    parts.append((ways, on_wound(after) if on_wound and result in SEVERITIES else {after: 1}))
                known[harm] = mixed(parts)
            return known[harm]

        return onward

    def toughness_class(self, blow: Blow, attack_total: int) -> int | None:
        """The attack's total, or None where it cannot matter to the damage."""
        return attack_total if self._table(0, blow)[0] else None

    def effect_or_nothing(self, name: str) -> str:
        if not self._states[0].is_immune(self.as_harmed(Harm()), name):
            return name
        return "unharmed"

    def single_blow(self, blow: Blow) -> Chances:
        weights: list[tuple[str, int | Fraction]] = []
        for outcome, ways in self._results(0, blow, None):
            if outcome == "sense-lost":
                weights += [
                    (self.effect_or_nothing(lost.name), Fraction(ways, len(SENSES_LOST))) for lost in SENSES_LOST
                ]
            else:
                weights.append((self.effect_or_nothing(outcome) if outcome in FLASH_EFFECTS else outcome, ways))
        return chances_from(weights)
