"""`wait`: whole rounds going by at once."""

from tracker.errors import CommandError
from tracker.fight.commands import Wait
from tracker.fight.facts.flow import TimePassed, TurnStarted
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.effects import is_only_in_air, tick_effects
from tracker.rules.events import begin_round, coming
from tracker.rules.fields import tick_fields
from tracker.rules.space import tick_air
from tracker.rules.step import Step, rule
from tracker.rules.upkeep import refill, tick_cooldowns, upkeep, would_touch

# The middle of a turn's 3–5 seconds: 45 turns make three minutes.
SECONDS_A_ROUND = 4
# The longest wait while something happens in every round of it: ten minutes.
MOST_BUSY_ROUNDS = 150


@rule
def wait(step: Step, command: Wait) -> None:
    """Everyone's turns end that many times over, and the one whose turn it was begins it afresh."""
    seconds = command.seconds
    if seconds > MOST_BUSY_ROUNDS * SECONDS_A_ROUND and _is_always_busy(step.state):
        reason = Message(
            "Something happens every round, so wait at most {most} rounds at a time, or end it first.",
            most=MOST_BUSY_ROUNDS,
        )
        raise CommandError("too-long", reason)
    while seconds:
        stretch = min(seconds, _quiet_rounds(step.state, seconds) * SECONDS_A_ROUND)
        _pass_time(step, stretch)
        seconds -= stretch
    if step.state.active is not None:
        step.record(TurnStarted(step.state.active))


def _is_running(state: State) -> bool:
    return state.started and not state.ended


def _is_always_busy(state: State) -> bool:
    def never_stops(one: Combatant, effect: Effect) -> bool:
        rules = state.rules_of(one, effect)
        is_endless = effect.turns is None and (
            not effect.in_air or state.air[one.sheet.zone or ""][effect.name] is None
        )
        does_harm = rules.each_turn is not None and rules.each_turn.touches_the_unhurt
        return is_endless and (does_harm or (rules.shake_off is not None and not is_only_in_air(effect)))

    repeats = _is_running(state) and any(event.every for event in state.scenario.event)
    living = (one for one in state.everyone() if one.condition != "dead")
    return repeats or any(never_stops(one, effect) for one in living for effect in one.effects)


def _quiet_rounds(state: State, most: int) -> int:
    """Until the air of some zone clears, or an event or an arrival is due."""
    ends = [left for air in state.air.values() for left in air.values() if left is not None]
    due = [max(1, each.round - state.round) for each in coming(state)[:1]] if _is_running(state) else []
    return min([most, *ends, *due])


def _pass_time(step: Step, seconds: int) -> None:
    state = step.state
    rounds = -(-seconds // SECONDS_A_ROUND)
    step.record(TimePassed(seconds, rounds if _is_running(state) else 0))
    absent = [one for one in state.everyone() if one.away and (one.effects or one.cooldowns or one.holds)]
    for one in (*state.lineup(), *absent):
        if one.condition != "dead":
            _wait_out(step, one.id, rounds)
    tick_fields(step, rounds)
    tick_air(step, rounds)
    if _is_running(state):
        begin_round(step)


def _needs_each_turn(state: State, one: Combatant) -> bool:
    """Whether its turns must be ended one by one."""
    for effect in one.effects:
        rules = state.rules_of(one, effect)
        if rules.until_healed or (rules.aftermath and effect.turns) or (rules.shake_off and not is_only_in_air(effect)):
            return True
        is_checked_for_good = any(each.name in rules.unless and each.turns is None for each in one.effects)
        if rules.each_turn and would_touch(one, rules.each_turn) and not is_checked_for_good:
            return True
    return bool(one.holds)


def _wait_out(step: Step, who: int, turns: int) -> None:
    while turns and step[who].condition != "dead" and _needs_each_turn(step.state, step[who]):
        upkeep(step, who)
        turns -= 1
    if turns and step[who].condition != "dead":
        tick_effects(step, who, turns)
        tick_cooldowns(step, who, turns)
    refill(step, who, step[who].last_turn)
