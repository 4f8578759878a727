"""The chances of a damage roll and of several in a row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.kinds import SEVERITIES, Severity, Terms
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.rules.damage import Blow, damage_terms, toughness_needs, toughness_terms
from tracker.rules.rolls import penalised_wound
from tracker.rules.tables import FLASH_EFFECTS, SENSES_LOST, read_table

# The faces of a d20. Tests use dice with a few, whose every path through a long attack can be walked.
Faces = Sequence[int]
D20: Faces = range(1, 21)

Chances = dict[str, Fraction]
WORST_FIRST = (
    "death",
    "severe",
    "medium",
    "light",
    "graze",
    "blind-for-life",
    "deaf-for-life",
    "blind",
    "dazzled",
    "paralysed",
    "hysteria",
    "fleeing",
    "off-balance",
    "unharmed",
    "success",
    "failure",
)


@dataclass
class Odds:
    # For each one who can be affected, the chance that each outcome is the worst it suffers.
    outcomes: dict[int, Chances] = field(default_factory=dict)
    # For each target of an attack: that it is hit at all, and that it is hit on the chosen spot.
    hit: dict[int, Fraction] = field(default_factory=dict)
    precise: dict[int, Fraction] = field(default_factory=dict)


def chances_from(weights: Iterable[tuple[str, int | Fraction]]) -> Chances:
    summed: dict[str, int | Fraction] = defaultdict(int)
    for outcome, weight in weights:
        summed[outcome] += weight
    whole = sum(summed.values())
    return {outcome: Fraction(summed[outcome], whole) for outcome in WORST_FIRST if summed.get(outcome)}


def totals(faces: Faces, terms: Terms) -> list[int]:
    modifier = sum(terms.values())
    return [face + modifier for face in faces]


class Harm(NamedTuple):
    """All that matters of the strikes so far: the worst outcome, and the new wound whose penalty now applies."""

    worst: str = "unharmed"
    penalised: Severity | None = None
    was_hit: bool = False


Harms = dict[Harm, int]


class Victim:
    """One combatant's damage rolls, in whole-number weights. Each blow counts two d20, toughness or no."""

    def __init__(self, state: State, who: int, faces: Faces) -> None:
        self._state, self._one, self._faces = state, state[who], faces
        self.blow_weight = len(faces) ** 2
        self._tables: dict[tuple[Blow, Severity | None], tuple[list[int], Counter[str], Counter[str]]] = {}
        self._after: dict[tuple[Harm, str], Harm] = {}

    def as_harmed(self, harm: Harm) -> Combatant:
        if harm.penalised is None:
            return self._one
        return replace(self._one, wounds=(*self._one.wounds, Wound(harm.penalised)))

    def _table(self, harm: Harm, blow: Blow) -> tuple[list[int], Counter[str], Counter[str]]:
        """Its toughness totals, and the outcomes of its damage roll with toughness failed and made."""
        if (blow, harm.penalised) not in self._tables:
            one = self.as_harmed(harm)
            toughness = toughness_terms(self._state, one, blow)
            damage = totals(self._faces, damage_terms(self._state, one, blow))
            self._tables[blow, harm.penalised] = (
                [] if toughness is None else totals(self._faces, toughness),
                Counter(read_table(blow.grenade, total) for total in damage),
                Counter(() if toughness is None else (read_table(blow.grenade, total, True) for total in damage)),
            )
        return self._tables[blow, harm.penalised]

    def outcome_weights(self, harm: Harm, blow: Blow, attack_total: int | None) -> Iterable[tuple[str, int]]:
        toughness, plain, toughened = self._table(harm, blow)
        needs = toughness_needs(self._state.rules, attack_total)
        made = len([total for total in toughness if total >= needs])
        for outcomes, ways in ((plain, len(self._faces) - made), (toughened, made)):
            if ways:
                yield from ((outcome, ways * count) for outcome, count in outcomes.items())

    def _worsened(self, harm: Harm, outcome: str) -> Harm:
        if (harm, outcome) not in self._after:
            one, penalised = self.as_harmed(harm), harm.penalised
            for severity in SEVERITIES:
                if outcome == severity:
                    penalised = penalised_wound(self._state.rules, replace(one, wounds=(*one.wounds, Wound(severity))))
            self._after[harm, outcome] = Harm(min(harm.worst, outcome, key=WORST_FIRST.index), penalised, True)
        return self._after[harm, outcome]

    def struck(self, harms: Harms, blow: Blow, attack_total: int | None) -> Harms:
        after: Harms = defaultdict(int)
        for harm, weight in harms.items():
            for outcome, ways in self.outcome_weights(harm, blow, attack_total):
                after[self._worsened(harm, outcome)] += weight * ways
        return after

    def toughness_class(self, blow: Blow, attack_total: int) -> int | None:
        """The attack's total, or None where it cannot matter to the damage."""
        return attack_total if self._table(Harm(), blow)[0] else None

    def effect_or_nothing(self, name: str) -> str:
        return "unharmed" if self._state.is_immune(self._one, name) else name

    def single_blow(self, blow: Blow) -> Chances:
        weights: list[tuple[str, int | Fraction]] = []
        for outcome, ways in self.outcome_weights(Harm(), blow, None):
            if outcome == "sense-lost":
                weights += [
                    (self.effect_or_nothing(lost.name), Fraction(ways, len(SENSES_LOST))) for lost in SENSES_LOST
                ]
            else:
                weights.append((self.effect_or_nothing(outcome) if outcome in FLASH_EFFECTS else outcome, ways))
        return chances_from(weights)
