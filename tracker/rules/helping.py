"""Tell which effects and abilities do good, and so are meant for friends."""

from tracker.fight.conditions import BUILT_IN
from tracker.fight.definitions import Ability, Condition, Outcome
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect


def condition_named(scenario: Scenario, name: str) -> Condition:
    """Return an effect's rules: the scenario's own, or else the library's, or else the game's."""
    return scenario.condition.get(name) or scenario.library_condition.get(name) or scenario.rules_for(name)


def _hinders(scenario: Scenario, effect: Effect, seen: tuple[str, ...] = ()) -> bool:
    """Tell whether an effect does any harm, itself or by an effect that it gives. `seen` stops a circle of those."""
    condition = condition_named(scenario, effect.name)
    if effect.mod < 0 or effect.name in BUILT_IN or effect.name == "deaf-for-life":
        return True
    if condition.forbids or condition.shake_off or condition.actions is not None:
        return True
    each_turn = condition.each_turn or Outcome()
    if each_turn.harms:
        return True
    if each_turn.effect is None or effect.name in seen:
        return False
    return _hinders(scenario, scenario.effect_from(each_turn.effect), (*seen, effect.name))


def is_helpful(scenario: Scenario, effect: Effect, as_aid: bool = False) -> bool:
    """Tell whether an effect does some good and no harm.

    An effect with no rules of its own does good if it is given `as_aid`: by an ability that is not an attack.
    """
    each_turn = condition_named(scenario, effect.name).each_turn or Outcome()
    does_good = as_aid or effect.mod > 0 or each_turn.mends
    return does_good and not _hinders(scenario, effect)


def is_for_friends(scenario: Scenario, ability: Ability) -> bool:
    if ability.is_attack or ability.fear:
        return False
    return ability.effect is None or is_helpful(scenario, scenario.effect_from(ability.effect), as_aid=True)
