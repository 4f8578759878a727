"""Sections 2 and 4.2: the turn loop, and the passing of time."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from tracker.errors import CommandError
from tracker.fight.commands import Delay, End, Next, Start, Wait
from tracker.fight.facts.body import EffectGained
from tracker.fight.facts.flow import (
    Delayed,
    FightEnded,
    NobodyStanding,
    RoundStarted,
    TimePassed,
    TurnEnded,
    TurnMissed,
    TurnStarted,
)
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.objections import objection_text
from tracker.fight.state import Combatant, State
from tracker.messages import Message, phrase
from tracker.rules import order
from tracker.rules.artifacts import run_protocols
from tracker.rules.effects import tick_effects
from tracker.rules.fields import tick_fields
from tracker.rules.holds import roll_holds
from tracker.rules.step import Objection, Step, rule

# The middle of a turn's 3–5 seconds: 45 turns make three minutes.
SECONDS_A_ROUND = 4


class Turn(NamedTuple):
    who: int
    round: int


def require_running(state: State) -> None:
    if state.ended:
        raise CommandError("ended", Message("The fight is over. Undo its end to play on."))
    if not state.started:
        raise CommandError(
            "not-started", phrase((objection_text(state, "not-started"), Message("Begin with: start")), ". ")
        )


@rule
def start(step: Step, _command: Start) -> None:
    if step.state.started:
        raise CommandError("already-started", Message("The fight has started already."))
    order.roll_first_initiative(step)
    step.record(RoundStarted(1))
    if _anyone_standing(step.state):
        pass_turn(step)
    else:
        step.record(NobodyStanding())


@rule
def next_turn(step: Step, _command: Next) -> None:
    state = step.state
    require_running(state)
    if state.active is not None:
        if state[state.active].in_play:
            end_turn(step, state.active)
        else:
            step.record(TurnMissed(state.active, state.round))
    pass_turn(step)


@rule
def end(step: Step, _command: End) -> None:
    require_running(step.state)
    step.record(FightEnded())


def _anyone_standing(state: State) -> bool:
    return any(one.standing for one in state.roster)


def yet_to_act(state: State) -> Iterator[Combatant]:
    """Those in the order, present and alive, whose turn in this round has not ended."""
    roster, this_round = state.roster, state.round
    for who in state.order:
        one = roster[who]
        if one.last_turn < this_round and one.in_play:
            yield one


def still_to_come(state: State) -> Iterator[Combatant]:
    return (one for one in yet_to_act(state) if one.id != state.active)


def next_turn_among(state: State, among: Container[int] | None = None) -> Turn | None:
    """The first turn after this one that falls to any of these, if the order and everyone's condition hold."""
    for round_, waiting in ((state.round, still_to_come(state)), (state.round + 1, state.lineup())):
        for one in waiting:
            if one.standing and (among is None or one.id in among):
                return Turn(one.id, round_)
    return None


def coming_next(state: State, among: Container[int] | None = None) -> Combatant | None:
    """Whose turn follows, unless that waits on a new roll of initiative."""
    turn = next_turn_among(state, among)
    if turn is None or (turn.round > state.round and state.rules.initiative == "each-round"):
        return None
    return state[turn.who]


def pass_turn(step: Step) -> None:
    """Hand the turn on, ending the turns of those who are down on the way."""
    while True:
        one = next(yet_to_act(step.state), None)
        if one is None:
            _start_round(step)
            if not _anyone_standing(step.state):
                step.record(NobodyStanding())
                return
        elif one.standing:
            step.record(TurnStarted(one.id))
            return
        else:
            end_turn(step, one.id)


def _start_round(step: Step) -> None:
    step.record(RoundStarted(step.state.round + 1))
    tick_fields(step, 1)
    if step.state.rules.initiative == "each-round":
        order.roll_initiative_again(step)


def end_turn(step: Step, who: int) -> None:
    _upkeep(step, who)
    refill(step, who, step.state.round)


def _upkeep(step: Step, who: int) -> None:
    if step[who].holds:
        roll_holds(step, who)
    if step[who].effects:
        first_new = len(step.facts)
        run_protocols(step, who)
        gained = [fact.effect.name for fact in step.facts[first_new:] if isinstance(fact, EffectGained)]
        tick_effects(step, who, spared=gained)


def refill(step: Step, who: int, last_turn: int) -> None:
    one = step[who]
    if one.has(OFF_BALANCE):
        step.record(TurnEnded(who, last_turn, min(1, one.sheet.full_actions)))
    else:
        step.record(TurnEnded(who, last_turn, one.sheet.full_actions, int(one.sheet.is_companion)))


def delay_objection(state: State) -> Objection | None:
    return Objection("already-acted", state.active) if state.acted else None


@rule
def delay(step: Step, command: Delay) -> None:
    state = step.state
    require_running(state)
    other = state[command.after]
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    if all(one.id != other.id for one in still_to_come(state)):
        reason = Message("{name} has no turn to come in this round. Delay after someone who has (rule 2.6).")
        raise CommandError("no-turn-to-come", reason.filled(name=other.name))
    step.record(Delayed(state.active, other.id))
    step.heed(delay_objection(state))
    if order.follows_owner(other) and any(owner.id == state.active for owner in state.owners(other)):
        # A companion left behind by its owner needs a place of its own.
        order.place_after(step, other.id, other.id)
    order.place_after(step, state.active, other.id)
    pass_turn(step)


@rule
def wait(step: Step, command: Wait) -> None:
    """Everyone's turns end that many times over, and the one whose turn it was begins it afresh."""
    state = step.state
    rounds = -(-command.seconds // SECONDS_A_ROUND)
    step.record(TimePassed(command.seconds, rounds if state.started and not state.ended else 0))
    for one in state.lineup():
        if one.in_play:
            _wait_out(step, one.id, rounds)
    tick_fields(step, rounds)
    if state.active is not None:
        step.record(TurnStarted(state.active))


def _wait_out(step: Step, who: int, turns: int) -> None:
    protocols = step.state.protocols(step[who])
    while turns and (step[who].holds or any(e.name in protocols and (e.every or e.turns) for e in step[who].effects)):
        _upkeep(step, who)
        turns -= 1
    if turns:
        tick_effects(step, who, turns)
    refill(step, who, step[who].last_turn)
