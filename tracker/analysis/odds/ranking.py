"""Name the outcomes of the odds, order them from worst to mildest, and tell which effects help.

An outcome is a string: "death", "phase", a wound's severity, an effect's name, "success", "failure" or "unharmed".
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from tracker.fight.definitions import EffectToGive
from tracker.fight.facts import Fact, body, bosses, deeds
from tracker.fight.kinds import IMMUNE, SEVERITIES
from tracker.fight.scenario import Scenario
from tracker.fight.state import Combatant
from tracker.rules.effects import find_effect
from tracker.rules.helping import is_helpful as is_helpful

# Every other harmful effect follows these, and then every helpful one, each kind by the alphabet.
WORST_FIRST = (
    "death",
    "phase",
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
)
_MILDEST = ("failure", "success", "unharmed")
_ANY_OTHER_EFFECT = ""
_PLACES = {outcome: place for place, outcome in enumerate((*WORST_FIRST, _ANY_OTHER_EFFECT, "off-balance"))}
_NOT_EFFECTS = frozenset(("death", "phase", *SEVERITIES, *_MILDEST))
_EFFECT_PREFIX = "effect:"
_TEST_ROLLS = ("check", "strength", "hold")


def outcome_of_effect(name: str) -> str:
    """Name the outcome of gaining an effect. A prefix keeps a spell's `light` apart from a light wound."""
    if name in _NOT_EFFECTS or name.startswith(_EFFECT_PREFIX):
        return _EFFECT_PREFIX + name
    return name


def effect_of_outcome(outcome: str) -> str | None:
    """Return the name of the effect that an outcome stands for, if it is one."""
    if outcome in _NOT_EFFECTS:
        return None
    return outcome.removeprefix(_EFFECT_PREFIX)


def outcome_order(outcome: str, helpful: Collection[str] = ()) -> tuple[int, str]:
    """Return a key that sorts outcomes with the worst first."""
    if outcome in _MILDEST:
        return len(_PLACES) + 1 + _MILDEST.index(outcome), outcome
    if outcome in helpful:
        return len(_PLACES), outcome
    return _PLACES.get(outcome, _PLACES[_ANY_OTHER_EFFECT]), outcome


def worst_of(outcomes: Iterable[str], helpful: Collection[str] = ()) -> str:
    return min(outcomes, key=lambda outcome: outcome_order(outcome, helpful))


def _is_test(fact: deeds.Rolled) -> bool:
    """Tell whether a roll's success or failure is itself the outcome."""
    return fact.kind in _TEST_ROLLS or (fact.kind == "resist" and fact.how not in (None, IMMUNE))


def worst_of_each(facts: Iterable[Fact], helpful: Collection[str] = ()) -> dict[int, str]:
    """Find the worst outcome in these facts for each combatant who has one."""
    happened = defaultdict(list)
    for fact in facts:
        match fact:
            case deeds.Rolled():
                if fact.who is not None and _is_test(fact):
                    happened[fact.who].append("success" if fact.success else "failure")
            case body.Wounded():
                happened[fact.who].append(str(fact.wound.severity))
            case body.ConditionSet(condition="dead"):
                happened[fact.who].append("death")
            case bosses.PhaseBegan():
                happened[fact.who].append("phase")
            case body.EffectGained() if fact.effect.in_air and fact.effect.giver is not None:
                # An aura comes of where its bearer stands, and is no outcome of a roll.
                pass
            case body.EffectGained():
                happened[fact.who].append(outcome_of_effect(fact.effect.name))
            case body.EffectOutlasted():
                happened[fact.who].append(outcome_of_effect(fact.name))
    return {who: worst_of(outcomes, helpful) for who, outcomes in happened.items()}


def helpful_among(
    scenario: Scenario, target: Combatant, afflictions: Iterable[EffectToGive | None], as_aid: bool = False
) -> set[str]:
    """Name the outcomes of those effects that would help the target."""
    helpful = set()
    for affliction in afflictions:
        if affliction is None:
            continue
        effect = scenario.effect_from(affliction)
        if is_helpful(scenario, effect, as_aid):
            # If the target has it already, it goes by the name that it has there.
            borne = find_effect(target, effect.name) or effect
            helpful.add(outcome_of_effect(borne.name))
    return helpful
