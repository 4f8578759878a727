"""Work out who fought whom from the blows that the players saw, since the sides on the sheets are secret."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tracker.fight.facts import body, deeds, flow
from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.text.players.fact_filter import Scene

PARTY = 1
OPPONENTS = -1
# What a wound of each severity takes from one's strength, and the least that is left to one who stands.
_WOUND_COSTS = (0.05, 0.1, 0.25, 0.5)
_LEAST_STRENGTH = 0.25


def _relations(groups: Iterable[Sequence[Scene]]) -> Counter[tuple[int, int]]:
    """Score each pair of combatants: below zero for enemies, above it for friends."""
    relations: Counter[tuple[int, int]] = Counter()
    for scenes in groups:
        for fact, _state in scenes:
            match fact:
                case deeds.Attacked():
                    for target in fact.targets:
                        relations[fact.who, target] -= 3
                case body.Wounded(by=int(by)) | body.ConditionSet(by=int(by), condition="down" | "dead"):
                    # This counts for less, since a blast may catch a friend.
                    relations[by, fact.who] -= 1
                case flow.Entered(summoned_by=int(by)):
                    relations[by, fact.who] += 3
    return relations


def camps_of(cast: Mapping[int, Combatant], groups: Iterable[Sequence[Scene]]) -> dict[int, int]:
    """Put each in the `PARTY` or among its `OPPONENTS`. One who had no part in the fighting is in neither."""
    relations = _relations(groups)
    first_copies: dict[str, int] = {}
    for who, combatant in cast.items():
        first = first_copies.setdefault(name_parts(combatant.name)[0], who)
        if first != who:
            relations[first, who] += 1
    camps = {who: PARTY for who, combatant in cast.items() if combatant.sheet.player}
    if not camps and relations:
        first_striker, _target = next(iter(relations))
        camps[first_striker] = PARTY
    while True:
        votes: Counter[int] = Counter()
        for pair, score in relations.items():
            for one, other in (pair, pair[::-1]):
                if one in camps and other not in camps:
                    votes[other] += score * camps[one]
        if not any(votes.values()):
            return camps
        surest = max(votes, key=lambda who: abs(votes[who]))
        camps[surest] = PARTY if votes[surest] > 0 else OPPONENTS


def strength(state: State, camps: Mapping[int, int], camp: int) -> float:
    """Count those of a camp who stand in a public state. A wounded one counts for less."""
    total = 0.0
    for combatant in state.roster:
        if combatant.standing and camps.get(combatant.id) == camp:
            lost = sum(_WOUND_COSTS[wound.rank] for wound in combatant.wounds)
            total += max(_LEAST_STRENGTH, 1 - lost)
    return total
