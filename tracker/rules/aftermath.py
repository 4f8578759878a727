"""Section 19: what a command or a new round sets off. It waits in a bounded queue until the present rule is done."""

from tracker.fight.facts.flow import Entered
from tracker.fight.state import Combatant
from tracker.rules.events import fire_event, next_set_off
from tracker.rules.order import join_order
from tracker.rules.reactions import fire_reactions
from tracker.rules.step import Step
from tracker.rules.triggers import is_watching, next_round_of, yet_to_arrive
from tracker.rules.zones import apply_zone_air


def _let_in(step: Step, due: list[Combatant]) -> None:
    """Bring in those who are due, owners before their companions."""
    for combatant in sorted(due, key=lambda combatant: len(list(step.state.owners(combatant)))):
        step.record(Entered(combatant.id))
        join_order(step, combatant.id)
    if due and step.state.air:
        apply_zone_air(step)


def begin_round(step: Step) -> None:
    """Let in those who are due, and then fire the round's events in the order they were written (19.1)."""
    expected = yet_to_arrive(step.state)
    if expected:
        _let_in(step, [combatant for combatant in expected if (combatant.sheet.arrives or 0) <= step.state.round])
    for event in step.state.scenario.event:
        due_round = next_round_of(step.state, event)
        if due_round is None or due_round > step.state.round:
            continue
        firings = step.state.firings.get(event.name, 0) + 1
        if event.every:
            # An overdue event fires once, and the firings that it missed count as done.
            firings += (step.state.round - due_round) // event.every
        fire_event(step, event, firings, (*step.chain, event.name))
        drain_triggers(step)
    drain_triggers(step)


def drain_triggers(step: Step) -> None:
    """Fire the reactions and then the events that have been set off, until nothing more follows."""
    if step.provoked:
        fire_reactions(step)
    while step.state.scenario.event:
        state = step.state
        if step.triggered:
            chain = step.triggered.pop(0)
            event = state.scenario.event_named(chain[-1])
        else:
            set_off = next_set_off(step)
            if set_off is None:
                return
            event = set_off
            chain = (*step.chain, event.name)
        # One that happens once has happened, however it was set off. One that repeats keeps its times (19.4).
        firings = state.firings.get(event.name, 0)
        if not event.every or is_watching(state, event):
            firings = max(1, firings)
        fire_event(step, event, firings, chain)
        fire_reactions(step)
