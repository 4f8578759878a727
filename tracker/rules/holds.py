"""Section 10: holding back blinking, breathing and moving."""

from tracker.errors import CommandError
from tracker.fight.commands import Hold, Release
from tracker.fight.facts.body import Held, HoldEnded
from tracker.fight.kinds import Reflex, Terms
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.rolls import roll_terms
from tracker.rules.step import Step, rule, standing_objection


def hold_terms(state: State, combatant: Combatant, reflex: Reflex) -> Terms:
    """Return the terms of the next roll to hold a reflex: endurance, less the turns held with this one (10.1)."""
    turns = combatant.holds.get(reflex, 0) + 1
    return roll_terms(state, combatant, {"endurance": combatant.sheet.endurance, "turns": -turns})


def roll_hold(step: Step, who: int, reflex: Reflex) -> bool:
    """Roll to hold a reflex for one more turn, and return whether it held. A failure ends the hold (10.2)."""
    combatant = step[who]
    has_held = step.check(who, "hold", hold_terms(step.state, combatant, reflex), how=reflex)
    if has_held:
        step.record(Held(who, reflex, combatant.holds[reflex] + 1))
    else:
        step.record(HoldEnded(who, reflex, "failed"))
    return has_held


def stop_holding_still(step: Step, who: int) -> None:
    if "move" in step[who].holds:
        step.record(HoldEnded(who, "move", "broken"))


def end_holds(step: Step, who: int) -> None:
    for reflex in step[who].holds:
        step.record(HoldEnded(who, reflex, "broken"))


@rule
def hold(step: Step, command: Hold) -> None:
    """Begin to hold back reflexes. One that is held already keeps its count of turns."""
    for who in command.who:
        step.enforce(standing_objection(step[who]))
        for reflex in command.reflexes:
            step.record(Held(who, reflex, step[who].holds.get(reflex, 0)))


@rule
def release(step: Step, command: Release) -> None:
    for who in command.who:
        for reflex in command.reflexes:
            if reflex in step[who].holds:
                step.record(HoldEnded(who, reflex, "released"))
    if not step.facts:
        raise CommandError("not-holding", Message("Nobody named is holding that back."))
