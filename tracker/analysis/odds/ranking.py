"""The words in which the odds speak: what counts as an outcome, which is the worse, and which are no harm."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from tracker.fight.conditions import BUILT_IN
from tracker.fight.definitions import Affliction, Condition, Outcome
from tracker.fight.facts import Fact, body, deeds
from tracker.fight.kinds import IMMUNE, SEVERITIES
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant
from tracker.rules.effects import as_borne

# Every other harmful effect follows these, and then every helpful one, each kind by the alphabet.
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
)
_MILDEST = ("failure", "success", "unharmed")
_PLACES = {outcome: place for place, outcome in enumerate((*WORST_FIRST, "", "off-balance"))}
_NO_EFFECTS = frozenset(("death", *SEVERITIES, *_MILDEST))
_EFFECT = "effect:"
_TESTS = ("check", "strength", "hold")


def outcome_of_effect(name: str) -> str:
    """Its name, unless that would be misread: a spell's `light` is no light wound."""
    if name in _NO_EFFECTS or name.startswith(_EFFECT):
        return _EFFECT + name
    return name


def effect_of_outcome(outcome: str) -> str | None:
    if outcome in _NO_EFFECTS:
        return None
    return outcome.removeprefix(_EFFECT)


def rank(outcome: str, helpful: Collection[str] = ()) -> tuple[int, str]:
    """The lower, the worse."""
    if outcome in _MILDEST:
        return len(_PLACES) + 1 + _MILDEST.index(outcome), outcome
    return len(_PLACES) if outcome in helpful else _PLACES.get(outcome, _PLACES[""]), outcome


def worst_of(outcomes: Iterable[str], helpful: Collection[str] = ()) -> str:
    return min(outcomes, key=lambda outcome: rank(outcome, helpful))


def _is_test(fact: deeds.Rolled) -> bool:
    """A roll whose success or failure is itself the outcome."""
    return fact.kind in _TESTS or (fact.kind == "resist" and fact.how not in (None, IMMUNE))


def worst_of_each(facts: Iterable[Fact], helpful: Collection[str] = ()) -> dict[int, str]:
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
            case body.EffectGained():
                happened[fact.who].append(outcome_of_effect(fact.effect.name))
            case body.EffectOutlasted():
                happened[fact.who].append(outcome_of_effect(fact.name))
    return {who: worst_of(each, helpful) for who, each in happened.items()}


def _rules_given(scenario: Scenario, name: str) -> Condition:
    return scenario.condition.get(name) or scenario.library_condition.get(name) or scenario.rules_for(name)


def _hinders(scenario: Scenario, effect: Effect, seen: tuple[str, ...] = ()) -> bool:
    rules = _rules_given(scenario, effect.name)
    if effect.mod < 0 or effect.name in BUILT_IN or effect.name == "deaf-for-life":
        return True
    if rules.forbids or rules.shake_off or rules.actions is not None:
        return True
    work = rules.each_turn or Outcome()
    if work.harms:
        return True
    given = work.effect
    return bool(
        given and effect.name not in seen and _hinders(scenario, scenario.effect_from(given), (*seen, effect.name))
    )


def is_helpful(scenario: Scenario, effect: Effect, kindly: bool = False) -> bool:
    """It does no harm, and some good. A bare label does good if it was given `kindly`, by what is no attack."""
    work = _rules_given(scenario, effect.name).each_turn or Outcome()
    return (kindly or effect.mod > 0 or work.mends) and not _hinders(scenario, effect)


def helpful_among(
    scenario: Scenario, one: Combatant, given: Iterable[Affliction | None], kindly: bool = False
) -> set[str]:
    """Those of these effects that would help it, as outcomes."""
    effects = (scenario.effect_from(each) for each in given if each is not None)
    helping = (effect for effect in effects if is_helpful(scenario, effect, kindly))
    return {outcome_of_effect((as_borne(one, effect.name) or effect).name) for effect in helping}
