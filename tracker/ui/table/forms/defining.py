"""Opening the editors of definitions and house rules, and giving what comes back from them."""

from tracker.dice import NoDice
from tracker.errors import Forbidden
from tracker.fight import commands as c
from tracker.fight.definitions import Affliction
from tracker.fight.state import State
from tracker.rules.decide import decide, refusal_of
from tracker.rules.defining import defined_as
from tracker.ui import requests
from tracker.ui.table.context import FormContext


def _give(context: FormContext, command: c.Command) -> None:
    """A slip is raised, which keeps the editor open."""
    refusal = refusal_of(context.state, command)
    if refusal and not isinstance(refusal, Forbidden):
        raise refusal
    context.give(command)


def _handing(state: State, who: int, define: c.Define) -> c.Command:
    """A weapon goes first, since it was made to be used."""
    one = state[who]
    key = define.key
    definition = define.definition
    if definition.weapon:
        return c.Edit((who,), {"weapons": tuple(dict.fromkeys((key, *one.sheet.weapons)))})
    if definition.ability:
        return c.Edit((who,), {"abilities": tuple(dict.fromkeys((*one.sheet.abilities, key)))})
    if definition.grenade:
        return c.Edit((who,), {"grenades": {key: one.items.get(key, 0) + 1}})
    return c.SetEffect((who,), state.scenario.effect_from(Affliction(key)), key not in state.scenario.condition)


def definition_request(context: FormContext, old: c.Define | None = None) -> requests.EditDefinition:
    # A correction or a plan is one command, so nothing can be handed over with it.
    who = None if context.purpose else context.selected

    def apply(define: c.Define, hands_over: bool) -> None:
        state = context.state
        kind = define.definition.kind
        if define.keys or not hands_over or defined_as(state.scenario, kind, define.key) is None:
            _give(context, define)
            state = decide(state, define, NoDice()).state
        if hands_over and who is not None:
            context.give(_handing(state, who, define))

    return requests.EditDefinition(context.state, who, old, apply)


def rules_request(context: FormContext, old: c.SetRules | None = None) -> requests.EditRules:
    return requests.EditRules(context.state, old, lambda command: _give(context, command))
