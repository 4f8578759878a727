"""The GM's commands that change definitions and house rules in mid-fight."""

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight.commands import Define, SetRules
from tracker.fight.conditions import BUILT_IN, find_condition_cycle
from tracker.fight.definitions import Ability, Condition, Grenade, Weapon
from tracker.fight.facts.encounter import Defined, RulesSet
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema.reactions import reaction_faults
from tracker.messages import Message
from tracker.rules.step import Step, rule
from tracker.rules.summons import summoned_template


def defined_as(scenario: Scenario, kind: DefinitionKind, key: str) -> Weapon | Grenade | Ability | Condition | None:
    """Return the definition that a `define` of this key would change, if there is one."""
    if kind == "condition":
        return scenario.condition.get(key) or scenario.library_condition.get(key) or BUILT_IN.get(key)
    found: Weapon | Grenade | Ability | None = getattr(scenario, kind).get(key)
    return found


@rule
def define(step: Step, command: Define) -> None:
    """Add a definition, or change the given keys of one that exists."""
    scenario = step.state.scenario
    key = command.key
    kind = command.definition.kind
    new = command.definition.thing
    old = defined_as(scenario, kind, key)
    if old is not None:
        new = replace(old, **{name: getattr(new, name) for name in command.keys})
    if isinstance(new, Grenade) and key in scenario.artifact:
        raise Malformed(Message("An artifact has the key “{key}” too. Rename one.", key=key))
    if isinstance(new, Grenade) and new.kind == "cloud" and new.effect is None:
        raise Malformed(Message("A cloud needs an effect: the condition that it fills a zone with."))
    if isinstance(new, Ability):
        for _key, message in reaction_faults(new):
            raise Malformed(message)
    if isinstance(new, Ability) and new.summon and summoned_template(scenario, new) is None:
        raise Malformed(Message("“{name}” is no longer defined in this fight.", name=new.summon))
    if isinstance(new, Condition):
        cycle = find_condition_cycle(key, scenario.library_condition | scenario.condition | {key: new})
        if cycle:
            raise Malformed(Message("This condition gives itself: {chain}. Break the circle.", chain=" → ".join(cycle)))
    step.record(Defined(key, replace(command.definition, **{kind: new})))


@rule
def set_rules(step: Step, command: SetRules) -> None:
    changes = {name: getattr(command.rules, name) for name in command.keys}
    step.record(RulesSet(replace(step.state.rules, **changes)))
