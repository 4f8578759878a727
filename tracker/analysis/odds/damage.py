"""Track what may have happened to one combatant, roll by roll.

A `Harm` is one possible result so far, and `HarmWeights` says how likely each is. A `Transition` gives the weights
that follow from one harm after one more roll. Say that a shot kills 1 time in 4 and otherwise does nothing:

    at first         unharmed 1
    after one shot   unharmed 3, death 1
    after two        unharmed 9, death 7

Sequences of dice that lead to the same harm are merged, so the work does not multiply with each roll.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import lcm
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.odds.paths import Faces, Stage, walk
from tracker.analysis.odds.ranking import outcome_order, worst_of, worst_of_each
from tracker.fight.definitions import HouseRules
from tracker.fight.kinds import SEVERITIES, TARGET_NUMBER, Terms
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.rules.damage import DamageSource, damage_terms, toughness_needs, toughness_terms
from tracker.rules.phases import has_phase_to_come
from tracker.rules.rolls import penalised_wound
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, read_table, table_total
from tracker.rules.wounds import is_felled_by, wounds_towards_limits

Chances = dict[str, Fraction]


@dataclass
class Odds:
    """The odds of one command, by combatant id."""

    # For each combatant who can be affected, the chance that each outcome is the worst that it suffers.
    outcomes: dict[int, Chances] = field(default_factory=dict)
    # For each target, the chance that an attack hits it at all, or that an ability gets through.
    hit: dict[int, Fraction] = field(default_factory=dict)
    # For each target of an aimed attack, the chance that it is hit on the chosen spot.
    precise: dict[int, Fraction] = field(default_factory=dict)
    # The outcomes that are effects which do their bearer good.
    helpful: set[str] = field(default_factory=set)
    # For a stunt, the odds of its consequence once the check has succeeded, if it has any.
    then: "Odds | None" = None
    # The reactions that it may set off, by bearer and key. With True, `outcomes` has what one does to the doer.
    reactions: dict[tuple[int, str], bool] = field(default_factory=dict)


def chances_from(weights: Iterable[tuple[str, int | Fraction]], helpful: Collection[str] = ()) -> Chances:
    """Turn weights into chances that add up to 1. The worst outcome comes first, but success before failure."""
    summed: dict[str, int | Fraction] = defaultdict(int)
    for outcome, weight in weights:
        summed[outcome] += weight
    whole = sum(summed.values())
    in_order = sorted(summed, key=lambda outcome: (outcome == "failure", outcome_order(outcome, helpful)))
    return {outcome: Fraction(summed[outcome], whole) for outcome in in_order if summed[outcome]}


def totals(faces: Faces, terms: Terms) -> list[int]:
    """List a roll's total for each face of its die."""
    modifier = sum(terms.values())
    return [face + modifier for face in faces]


def chance_to_reach(faces: Faces, terms: Terms, needs: int = TARGET_NUMBER) -> Fraction:
    successes = sum(total >= needs for total in totals(faces, terms))
    return Fraction(successes, len(faces))


class Harm(NamedTuple):
    """All that matters of what has happened to a combatant so far."""

    worst: str = "unharmed"
    # Which of its `Victim`'s distinct states it is in. 0 is the state at the start.
    state_index: int = 0
    was_hit: bool = False


DEAD = Harm("death", was_hit=True)
# A new phase takes no more of the attack or the ability that began it.
_NEW_PHASE = Harm("phase", was_hit=True)
# Whole numbers. A harm's chance is its weight over the sum of all the weights.
HarmWeights = dict[Harm, int]
Transition = Callable[[Harm], HarmWeights]


def mix(branches: Iterable[tuple[int, HarmWeights]]) -> HarmWeights:
    """Merge branches, of which exactly one happens, each as likely as its weight."""
    possible = [(weight, harms, sum(harms.values())) for weight, harms in branches if weight]
    common_total = lcm(*(total for _weight, _harms, total in possible))
    merged: HarmWeights = defaultdict(int)
    for branch_weight, harms, total in possible:
        scale = branch_weight * (common_total // total)
        for harm, weight in harms.items():
            merged[harm] += scale * weight
    return merged


def advance(harms: HarmWeights, transition: Transition) -> HarmWeights:
    """Apply a transition to every harm. Nothing more happens to the dead."""
    branches = []
    for harm, weight in harms.items():
        if harm.worst == "death":
            after = {DEAD: 1}
        elif harm == _NEW_PHASE:
            after = {harm: 1}
        else:
            after = transition(harm)
        branches.append((weight, after))
    return mix(branches)


def modifiers_of(rules: HouseRules, combatant: Combatant) -> Hashable:
    """Sum up those of a combatant's wounds and effects that change its later rolls."""
    effects = frozenset(effect.modifiers for effect in combatant.effects if effect.mod)
    return penalised_wound(rules, combatant), effects


class _DamageTable(NamedTuple):
    """The rolls of one combatant against one kind of damage."""

    # The total for each face. It is empty if there is no toughness roll.
    toughness_totals: list[int]
    # How many faces of the damage die give each result, with the toughness roll failed and passed.
    plain: Counter[str]
    toughened: Counter[str]


class Victim:
    """Builds the transitions of one combatant, and numbers the distinct states that they lead to.

    States with the same `state_key` have the same future, so the first one met stands for all.
    """

    def __init__(
        self,
        state: State,
        who: int,
        faces: Faces,
        helpful: Collection[str] = (),
        state_key: Callable[[HouseRules, Combatant], Hashable] = modifiers_of,
    ) -> None:
        self.who = who
        self._rules = state.rules
        self._faces = faces
        self._helpful = helpful
        self._state_key = state_key
        self._states = [state]
        self._has_phases = has_phase_to_come(state[who])
        self._state_indexes = {self._key_of(state): 0}
        self._tables: dict[tuple[int, DamageSource], _DamageTable] = {}
        self._harms_after: dict[tuple[Harm, str], Harm] = {}
        # By the arguments of `damage_transition`, so that the strikes of a burst share their work.
        self._after_damage: dict[Hashable, dict[Harm, HarmWeights]] = {}
        # Whether any stage has rolled a die.
        self.has_rolled = False

    def combatant_after(self, harm: Harm) -> Combatant:
        return self._states[harm.state_index][self.who]

    def _key_of(self, state: State) -> Hashable:
        combatant = state[self.who]
        key = self._state_key(self._rules, combatant)
        if not self._has_phases:
            return key
        # With a phase to come, it matters which wound would fell it.
        return key, combatant.phase, combatant.condition, wounds_towards_limits(state, combatant)

    def _index_of(self, state: State) -> int:
        combatant = state[self.who]
        if combatant.condition == "dead":
            # The dead have no future, and must not stand for anyone who has.
            return DEAD.state_index
        index = self._state_indexes.setdefault(self._key_of(state), len(self._states))
        if index == len(self._states):
            self._states.append(state)
        return index

    def stage_transition(self, stage: Stage) -> Transition:
        """Build the transition for a stage of the rules, by playing every path of its dice."""

        @cache
        def endings_from(state_index: int) -> list[tuple[str, int, int]]:
            """List each path's worst outcome, its last state's index, and its weight."""
            paths = list(walk(self._states[state_index], stage, self._faces))
            common_total = lcm(*(path.out_of for _step, path in paths))
            endings = []
            for step, path in paths:
                if path.faces:
                    self.has_rolled = True
                outcome = worst_of_each(step.facts, self._helpful).get(self.who, "unharmed")
                endings.append((outcome, self._index_of(step.state), path.weight * common_total // path.out_of))
            return endings

        @cache
        def transition(harm: Harm) -> HarmWeights:
            after: HarmWeights = defaultdict(int)
            for outcome, state_index, weight in endings_from(harm.state_index):
                worst = worst_of((harm.worst, outcome), self._helpful)
                after[Harm(worst, state_index, harm.was_hit)] += weight
            return after

        return transition

    def _table(self, state_index: int, damage: DamageSource) -> _DamageTable:
        if (state_index, damage) not in self._tables:
            state = self._states[state_index]
            toughness = toughness_terms(state, state[self.who], damage)
            modifier = sum(damage_terms(state, state[self.who], damage).values())
            damage_totals = [table_total(self._rules, face, face + modifier) for face in self._faces]
            plain: Counter[str] = Counter(read_table(damage.grenade, total) for total in damage_totals)
            if toughness is None:
                table = _DamageTable([], plain, Counter())
            else:
                toughened: Counter[str] = Counter(read_table(damage.grenade, total, True) for total in damage_totals)
                table = _DamageTable(totals(self._faces, toughness), plain, toughened)
            self._tables[state_index, damage] = table
        return self._tables[state_index, damage]

    def _damage_results(
        self, state_index: int, damage: DamageSource, attack_total: int | None
    ) -> Iterable[tuple[str, int]]:
        """List the results of the toughness and damage rolls with their weights. A result may come twice."""
        toughness_totals, plain, toughened = self._table(state_index, damage)
        if not toughness_totals:
            return plain.items()
        needs = toughness_needs(self._rules, attack_total)
        passes = len([total for total in toughness_totals if total >= needs])
        failures = len(toughness_totals) - passes
        results = []
        if failures:
            results += [(result, failures * count) for result, count in plain.items()]
        if passes:
            results += [(result, passes * count) for result, count in toughened.items()]
        return results

    def _harm_after(self, harm: Harm, result: str) -> Harm:
        """Add one result of a damage roll to a harm. A wound changes the state only with penalties or phases."""
        if (harm, result) not in self._harms_after:
            self._harms_after[harm, result] = self._work_out_harm(harm, result)
        return self._harms_after[harm, result]

    def _work_out_harm(self, harm: Harm, result: str) -> Harm:
        if result == "death" and self._has_phases:
            return _NEW_PHASE
        state_index = harm.state_index
        state = self._states[state_index]
        for severity in SEVERITIES:
            if result == severity and (self._rules.wound_penalty or self._has_phases):
                wound = Wound(severity)
                wounded = replace(state[self.who], wounds=(*state[self.who].wounds, wound))
                if self._has_phases and is_felled_by(state, wounded, [wound]):
                    return _NEW_PHASE
                state_index = self._index_of(state.with_combatant(wounded))
        return Harm(worst_of((harm.worst, result), self._helpful), state_index, True)

    def damage_transition(
        self, damage: DamageSource, attack_total: int | None = None, on_wound: Transition | None = None
    ) -> Transition:
        """Build the transition for a damage roll. It is counted and not played, since it is needed most often."""
        known = self._after_damage.setdefault((damage, attack_total, on_wound), {})

        def transition(harm: Harm) -> HarmWeights:
            if harm not in known:
                branches = []
                for result, weight in self._damage_results(harm.state_index, damage, attack_total):
                    after = self._harm_after(harm, result)
                    if on_wound and result in SEVERITIES and after != _NEW_PHASE:
                        branches.append((weight, on_wound(after)))
                    else:
                        branches.append((weight, {after: 1}))
                known[harm] = mix(branches)
            return known[harm]

        return transition

    def total_if_it_matters(self, damage: DamageSource, attack_total: int) -> int | None:
        """Return the attack's total, or None if there is no toughness roll for it to bear on."""
        if self._table(0, damage).toughness_totals:
            return attack_total
        return None

    def effect_unless_immune(self, name: str) -> str:
        if self._states[0].is_immune(self.combatant_after(Harm()), name):
            return "unharmed"
        return name

    def chances_of_damage(self, damage: DamageSource) -> Chances:
        """Return the chances of one damage roll with no attack before it, as from a grenade or a fall."""
        weights: list[tuple[str, int | Fraction]] = []
        for outcome, weight in self._damage_results(0, damage, None):
            if outcome == "sense-lost":
                for lost in SENSES_LOST:
                    weights.append((self.effect_unless_immune(lost.name), Fraction(weight, len(SENSES_LOST))))
            elif outcome in FLASH_EFFECTS:
                weights.append((self.effect_unless_immune(outcome), weight))
            else:
                weights.append((self._harm_after(Harm(), outcome).worst, weight))
        return chances_from(weights)
