"""Section 12.3: summoning and recalling familiars and devices."""

from collections.abc import Iterator

from tracker.errors import CommandError
from tracker.fight.commands import Recall, Summon
from tracker.fight.facts.flow import Entered, Left
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.actions import action_objections, actor_of, permission_objections, spend_action
from tracker.rules.order import join_order
from tracker.rules.roster import pass_turn_if_gone, require_presence
from tracker.rules.step import Objection, Step, rule


def summon_objections(state: State, caller: Combatant, companion: Combatant) -> Iterator[Objection]:
    """Yield why the caller may not summon or recall this companion. An artifact obeys for free."""
    if companion.owner != caller.id:
        yield Objection("not-owner", companion.id)
    if companion.sheet.artifact:
        yield from permission_objections(state, caller, "other")
    else:
        yield from action_objections(state, caller, "other")


def _give_order(step: Step, caller: int, companion: Combatant) -> None:
    """Make the objections to a summons or a recall, and pay for it."""
    if companion.owner is None:
        reason = Message("{name} has no owner. Use enter or leave, or set an owner.")
        raise CommandError("no-owner", reason.filled(name=companion.noun))
    step.enforce(*summon_objections(step.state, step[caller], companion))
    if not companion.sheet.artifact:
        spend_action(step, caller, "other")


@rule
def summon(step: Step, command: Summon) -> None:
    caller = actor_of(step.state, command).id
    companion = step[command.who]
    require_presence(companion, away=True)
    step.record(Entered(companion.id, summoned_by=caller))
    _give_order(step, caller, companion)
    join_order(step, companion.id)


@rule
def recall(step: Step, command: Recall) -> None:
    caller = actor_of(step.state, command).id
    companion = step[command.who]
    require_presence(companion, away=False)
    step.record(Left(companion.id, recalled_by=caller))
    _give_order(step, caller, companion)
    pass_turn_if_gone(step)
