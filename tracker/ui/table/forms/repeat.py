"""“Again”: the last attack, or the ability if that is what was last used in this turn."""

from collections.abc import Sequence

from tracker.fight.commands import Attack, Cast, Throw
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.actions import actor_of
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.attack import repeat_attack
from tracker.ui.table.forms.cast import CastForm


def _last_deed(state: State, steps: Sequence[Played], played: int, one: Combatant) -> Attack | Cast | Throw | None:
    """In this turn."""
    for place in reversed(range(played)):
        before = steps[place].before
        command = steps[place].entry.intent
        if (before.round, before.active) != (state.round, state.active):
            break
        if isinstance(command, Attack | Cast | Throw) and actor_of(before, command).id == one.id:
            return command
    return None


def is_worth_offering(state: State, steps: Sequence[Played], one: Combatant, may_attack: bool) -> bool:
    """Only where “again” means what was just done, and that can be done."""
    deed = _last_deed(state, steps, len(steps), one)
    if isinstance(deed, Cast):
        return queries.ability_objection(state, one, deed.ability) is None
    return may_attack and isinstance(deed, Attack)


def again(context: FormContext) -> None:
    """An ability opens its form, since a second heal or stun is seldom for the same one."""
    deed = _last_deed(context.state, context.steps, context.played, context.actor)
    if isinstance(deed, Cast):
        context.host.open(CastForm(context, ability=deed.ability))
    else:
        repeat_attack(context)
