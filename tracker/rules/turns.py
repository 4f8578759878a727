"""Section 2: the turn loop."""

from collections.abc import Container, Iterator
from operator import attrgetter
from typing import NamedTuple

from tracker.errors import CommandError
from tracker.fight.commands import Delay, End, Next, Start
from tracker.fight.facts.encounter import Won
from tracker.fight.facts.flow import (
    Delayed,
    FightEnded,
    NobodyStanding,
    RoundStarted,
    TurnMissed,
    TurnStarted,
)
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules import order
from tracker.rules.aftermath import begin_round, drain_triggers
from tracker.rules.effects import limit_actions
from tracker.rules.fields import tick_fields
from tracker.rules.running import require_running
from tracker.rules.step import Objection, Step, rule
from tracker.rules.ties import settle_ties
from tracker.rules.turn_order import without_turns_taken
from tracker.rules.upkeep import end_turn
from tracker.rules.zones import tick_air

_STANDING = attrgetter("standing")


class Turn(NamedTuple):
    """A turn to come: whose it is, and in which round."""

    who: int
    round: int


@rule
def start(step: Step, _command: Start) -> None:
    """Roll initiative, begin round 1 and give the first turn (2.2)."""
    if step.state.started:
        raise CommandError("already-started", Message("The fight has started already."))
    order.roll_first_initiative(step)
    for combatant in step.state.lineup():
        limit_actions(step, combatant.id)
    step.record(RoundStarted(1))
    begin_round(step)
    if _anyone_standing(step.state):
        pass_turn(step)
    else:
        step.record(NobodyStanding())


@rule
def next_turn(step: Step, _command: Next) -> None:
    """End the present turn and pass it on. Nothing ticks for one who is dead or away (2.5)."""
    state = step.state
    require_running(state)
    if state.active is not None:
        if state.roster[state.active].in_play:
            end_turn(step, state.active)
        else:
            step.record(TurnMissed(state.active, state.round))
    pass_turn(step)


@rule
def end(step: Step, command: End) -> None:
    """End the fight. The GM's word on who has won overrules a goal (21.3)."""
    require_running(step.state)
    if command.winner and command.winner != step.state.winner:
        step.record(Won(command.winner))
    step.record(FightEnded())


def _anyone_standing(state: State) -> bool:
    return any(map(_STANDING, state.roster))


def yet_to_act(state: State) -> list[Combatant]:
    """List those in the order, present and alive, whose turn in this round has not ended (2.3).

    One with several turns is listed for each that it has left.
    """
    waiting = []
    for who in without_turns_taken(state) if state.turn_order else state.order:
        combatant = state.roster[who]
        if combatant.last_turn < state.round and combatant.condition != "dead" and not combatant.away:
            waiting.append(combatant)
    return waiting


def still_to_come(state: State) -> Iterator[Combatant]:
    """Yield those who have yet to act in this round, other than the one whose turn it is."""
    return (state[who] for who in dict.fromkeys(other.id for other in yet_to_act(state)) if who != state.active)


def next_turn_among(state: State, among: Container[int] | None = None) -> Turn | None:
    """Return the next turn that falls to any of these, if the order and everyone's condition hold."""
    this_round = yet_to_act(state)
    ids = [combatant.id for combatant in this_round]
    if state.active is not None and state.active in ids:
        del this_round[ids.index(state.active)]
    for round_, waiting in ((state.round, this_round), (state.round + 1, state.lineup())):
        for combatant in waiting:
            if combatant.standing and (among is None or combatant.id in among):
                return Turn(combatant.id, round_)
    return None


def coming_next(state: State) -> Combatant | None:
    """Return whose turn follows, or None if that waits on a new roll of initiative."""
    turn = next_turn_among(state)
    if turn is None or (turn.round > state.round and state.rules.initiative == "each-round"):
        return None
    return state[turn.who]


def pass_turn(step: Step) -> None:
    """Give the turn to the next who is standing, ending the turns of those who are down on the way (2.3, 2.5)."""
    while True:
        if step.state.has_boss_keys:
            settle_ties(step)
        # The end of a turn may have felled someone, and an event may end the fight.
        if step.provoked or step.state.scenario.event:
            drain_triggers(step)
            if step.state.ended:
                return
        waiting = yet_to_act(step.state)
        if not waiting:
            _start_round(step)
            if not _anyone_standing(step.state):
                step.record(NobodyStanding())
                return
        elif waiting[0].condition == "ready":
            step.record(TurnStarted(waiting[0].id))
            return
        else:
            end_turn(step, waiting[0].id)


def _start_round(step: Step) -> None:
    """Begin the next round: fields and air tick, initiative may be rolled again, and what is due happens."""
    step.record(RoundStarted(step.state.round + 1))
    if step.state.fields:
        tick_fields(step, 1)
    if step.state.air:
        tick_air(step, 1)
    if step.state.rules.initiative == "each-round":
        order.roll_initiative_again(step)
    begin_round(step)


def delay_objection(state: State) -> Objection | None:
    """Object if the one whose turn it is has spent an action (2.6)."""
    if not state.acted:
        return None
    return Objection("already-acted", state.active)


@rule
def delay(step: Step, command: Delay) -> None:
    """Move the present turn to after someone who has yet to act. Nothing ticks (2.6)."""
    state = step.state
    require_running(state)
    other = state[command.after]
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    if all(combatant.id != other.id for combatant in still_to_come(state)):
        reason = Message("{name} has no turn to come in this round. Delay after someone who has (tracker rule 2.6).")
        raise CommandError("no-turn-to-come", reason.filled(name=other.noun))
    step.record(Delayed(state.active, other.id))
    step.enforce(delay_objection(state))
    if order.follows_owner(other) and any(owner.id == state.active for owner in state.owners(other)):
        # A companion left behind by its owner needs a place of its own.
        order.place_after(step, other.id, other.id)
    order.place_after(step, state.active, other.id)
    pass_turn(step)
