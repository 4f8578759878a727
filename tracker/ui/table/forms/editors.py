"""Make the requests that open the editors of definitions and house rules, and give the commands they return."""

from tracker.dice import NoDice
from tracker.errors import Forbidden
from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive
from tracker.fight.state import State
from tracker.rules.decide import decide, refusal_of
from tracker.rules.defining import defined_as
from tracker.ui import requests
from tracker.ui.table.context import FormContext


def _give(context: FormContext, command: c.Command) -> None:
    """Give the command. A mistake in it is raised, which keeps the editor open."""
    refusal = refusal_of(context.state, command)
    if refusal and not isinstance(refusal, Forbidden):
        raise refusal
    context.give(command)


def _hand_over_command(state: State, who: int, define: c.Define) -> c.Command:
    """Make the command that gives a combatant what was just defined."""
    receiver = state[who]
    key = define.key
    definition = define.definition
    if definition.weapon:
        # It goes first among the weapons, since it was made to be used.
        return c.Edit((who,), {"weapons": tuple(dict.fromkeys((key, *receiver.sheet.weapons)))})
    if definition.ability:
        return c.Edit((who,), {"abilities": tuple(dict.fromkeys((*receiver.sheet.abilities, key)))})
    if definition.grenade:
        return c.Edit((who,), {"grenades": {key: receiver.items.get(key, 0) + 1}})
    effect = state.scenario.effect_from(EffectToGive(key))
    return c.SetEffect((who,), effect, with_rules=key not in state.scenario.condition)


def definition_request(context: FormContext, old: c.Define | None = None) -> requests.EditDefinition:
    # A correction or a plan is one command, so nothing can be handed over with it.
    who = None if context.purpose else context.selected

    def apply(define: c.Define, hands_over: bool) -> None:
        state = context.state
        kind = define.definition.kind
        is_known = defined_as(state.scenario, kind, define.key) is not None
        only_hands_over = hands_over and is_known and not define.keys
        if not only_hands_over:
            _give(context, define)
            state = decide(state, define, NoDice()).state
        if hands_over and who is not None:
            context.give(_hand_over_command(state, who, define))

    return requests.EditDefinition(context.state, who, old, apply)


def rules_request(context: FormContext, old: c.SetRules | None = None) -> requests.EditRules:
    return requests.EditRules(context.state, old, lambda command: _give(context, command))
