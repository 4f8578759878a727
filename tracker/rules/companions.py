"""Section 12.3: summoning and recalling familiars and devices."""

from tracker.errors import CommandError
from tracker.fight.commands import Recall, Summon
from tracker.fight.facts.flow import Entered, Left
from tracker.fight.state import Combatant
from tracker.messages import Message
from tracker.rules.actions import actor_of, permit, take_action
from tracker.rules.order import join_order
from tracker.rules.roster import pass_turn_if_gone, require_presence
from tracker.rules.step import Step, rule


def _give_order(step: Step, caller: int, companion: Combatant) -> None:
    if companion.owner is None:
        reason = Message("{name} has no owner. Use enter or leave, or set an owner.")
        raise CommandError("no-owner", reason.filled(name=companion.name))
    if companion.owner != caller:
        step.forbid("not-owner", companion.id)
    if companion.sheet.artifact:
        permit(step, caller, "other")
    else:
        take_action(step, caller, "other")


@rule
def summon(step: Step, command: Summon) -> None:
    caller, companion = actor_of(step.state, command).id, step[command.who]
    require_presence(companion, away=True)
    step.record(Entered(companion.id, summoned_by=caller))
    _give_order(step, caller, companion)
    join_order(step, companion.id)


@rule
def recall(step: Step, command: Recall) -> None:
    caller, companion = actor_of(step.state, command).id, step[command.who]
    require_presence(companion, away=False)
    step.record(Left(companion.id, recalled_by=caller))
    _give_order(step, caller, companion)
    pass_turn_if_gone(step)
