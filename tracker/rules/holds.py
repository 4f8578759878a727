"""Section 10: holding back blinking, breathing and moving."""

from tracker.errors import CommandError
from tracker.fight.commands import Hold, Release
from tracker.fight.facts.body import Held, HoldEnded
from tracker.fight.kinds import Reflex, Terms
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.rolls import roll_terms
from tracker.rules.step import Step, rule, unless_standing


def hold_terms(state: State, one: Combatant, reflex: Reflex) -> Terms:
    """The terms of its next roll, which counts the turn that is ending."""
    return roll_terms(state, one, {"endurance": one.sheet.endurance, "turns": -(one.holds.get(reflex, 0) + 1)})


def roll_hold(step: Step, who: int, reflex: Reflex) -> bool:
    one = step[who]
    holds = step.check(who, "hold", hold_terms(step.state, one, reflex), how=reflex)
    step.record(Held(who, reflex, one.holds[reflex] + 1) if holds else HoldEnded(who, reflex, "failed"))
    return holds


def stop_holding_still(step: Step, who: int) -> None:
    if "move" in step[who].holds:
        step.record(HoldEnded(who, "move", "broken"))


def end_holds(step: Step, who: int) -> None:
    for reflex in step[who].holds:
        step.record(HoldEnded(who, reflex, "broken"))


@rule
def hold(step: Step, command: Hold) -> None:
    for who in command.who:
        step.heed(unless_standing(step[who]))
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
