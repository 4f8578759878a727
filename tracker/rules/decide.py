"""Hand a command to its rule."""

from tracker.dice import Dice, DieWanted, NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.facts.body import ConditionSet
from tracker.fight.facts.deeds import Moved
from tracker.fight.facts.encounter import Defined
from tracker.fight.facts.flow import Edited, Entered, Joined, Left, Removed
from tracker.fight.facts.things import Outfitted
from tracker.fight.state import State
from tracker.rules import (  # noqa: F401 - importing them registers their rules
    abilities,
    actions,
    artifacts,
    attack,
    companions,
    contest,
    defining,
    effects,
    events,
    fear,
    fields,
    gaining,
    grenades,
    holds,
    looting,
    moving,
    order,
    resting,
    rolls,
    roster,
    spots,
    stunts,
    things,
    time_passing,
    turns,
    wounds,
)
from tracker.rules.aftermath import drain_triggers
from tracker.rules.decisions import Decisions
from tracker.rules.step import RULES, Step
from tracker.rules.ties import settle_ties
from tracker.rules.zones import apply_zone_air, reveal_entered_zones

# The facts after which someone may be in different air, or be affected differently by it.
_AIR_CHANGING_FACTS = frozenset((Moved, ConditionSet, Defined, Edited, Entered, Joined, Left, Outfitted, Removed))


def carry_out(step: Step, command: c.Command) -> None:
    """Run a command's rule, then what follows any command: the air, reactions, events, and zones found."""
    if command.decisions and step.decisions is None:
        step.decisions = Decisions((decision, ()) for decision in command.decisions)
    RULES[type(command)](step, command)
    if step.state.has_boss_keys:
        settle_ties(step)
    if step.state.air and not _AIR_CHANGING_FACTS.isdisjoint(map(type, step.facts)):
        apply_zone_air(step)
    if step.provoked or step.state.scenario.event:
        drain_triggers(step)
    if step.state.has_boss_keys:
        # It may have been the turn of one who has left with its summoner.
        roster.pass_turn_if_gone(step)
    reveal_entered_zones(step)


def decide(state: State, command: c.Command, dice: Dice) -> Step:
    """Work out the facts that follow from a command. Raises CommandError, or DieWanted at a die the table must give."""
    step = Step(state, dice, command.force)
    carry_out(step, command)
    return step


def refusal_of(state: State, command: c.Command) -> CommandError | None:
    """Return why a command would be refused, or None if it would not. No die is rolled."""
    try:
        decide(state, command, NoDice())
    except CommandError as refusal:
        return refusal
    except DieWanted:
        pass
    return None
