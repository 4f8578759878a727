"""Section 3.7: a stunt is an action, a check, and on success one more command."""

from contextlib import suppress

from tracker.dice import DieWanted, NoDice
from tracker.fight.commands import Stunt
from tracker.fight.facts.deeds import StuntTried
from tracker.fight.kinds import Terms
from tracker.rules.actions import actor_of, take_action
from tracker.rules.rolls import check_needs, check_terms
from tracker.rules.step import RULES, Step, rule


def declare_stunt(step: Step, command: Stunt) -> tuple[int, Terms]:
    """Pay for a stunt and make every objection, its consequence's too. Return who rolls, and the check's terms."""
    who = actor_of(step.state, command).id
    step.record(StuntTried(who, command.text))
    take_action(step, who, "direct")
    consequence = command.consequence
    if consequence is not None:
        # A trial up to its first die, which is thrown away.
        with suppress(DieWanted):
            RULES[type(consequence)](Step(step.state, NoDice(), step.force), consequence)
    return who, check_terms(step.state, who, command.ability, command.mod)


@rule
def stunt(step: Step, command: Stunt) -> None:
    """Roll a stunt's check. On success its consequence follows, by its own rules and at its own cost."""
    who, terms = declare_stunt(step, command)
    has_come_off = step.check(who, "check", terms, check_needs(command))
    consequence = command.consequence
    if has_come_off and consequence is not None:
        with step.inner_step(step.force, step.chain) as inner:
            RULES[type(consequence)](inner, consequence)
