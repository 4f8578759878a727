"""Rules 2.1 and 19.5: `wait`, which lets whole rounds go by at once."""

from tracker.errors import CommandError
from tracker.fight.commands import Wait
from tracker.fight.facts.flow import TimePassed, TurnStarted
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.aftermath import begin_round
from tracker.rules.effects import is_only_in_air, tick_effects
from tracker.rules.fields import tick_fields
from tracker.rules.step import Step, rule
from tracker.rules.ties import settle_ties
from tracker.rules.triggers import due_items, next_round_of
from tracker.rules.upkeep import refill_actions, shorten_stay, tick_cooldowns, upkeep, would_affect
from tracker.rules.zones import tick_air

# The middle of a turn's 3–5 seconds: 45 turns make three minutes.
SECONDS_A_ROUND = 4
# The longest wait while something happens in every round of it: ten minutes.
MOST_BUSY_ROUNDS = 150


@rule
def wait(step: Step, command: Wait) -> None:
    """End everyone's turn once for each round that passes. The one whose turn it was begins it afresh."""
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
    """Tell whether something would happen in every round of a wait, however long (19.5)."""
    if _is_running(state) and any(event.every and next_round_of(state, event) for event in state.scenario.event):
        return True
    for bearer in state.everyone():
        if bearer.condition != "dead" and any(_works_for_ever(state, bearer, effect) for effect in bearer.effects):
            return True
    return False


def _works_for_ever(state: State, bearer: Combatant, effect: Effect) -> bool:
    """Tell whether an effect has no end, and has an outcome or a roll in each of its bearer's turns."""
    if effect.turns is not None:
        return False
    if effect.in_air and state.air.get(bearer.sheet.zone or "", {}).get(effect.name) is not None:
        return False
    rules = state.rules_of(bearer, effect)
    if rules.each_turn is not None and rules.each_turn.touches_the_unhurt:
        return True
    return rules.shake_off is not None and not is_only_in_air(effect)


def _quiet_rounds(state: State, most: int) -> int:
    """Count the rounds until the air of some zone clears, or an event or an arrival is due."""
    limits = [most]
    for conditions in state.air.values():
        limits += [left for left in conditions.values() if left is not None]
    # Someone who is summoned for a time takes an aura or a hold away with it.
    limits += [combatant.turns_left for combatant in state.roster if combatant.turns_left and combatant.in_play]
    if _is_running(state):
        due = due_items(state)
        if due:
            limits.append(max(1, due[0].round - state.round))
    return min(limits)


def _pass_time(step: Step, seconds: int) -> None:
    """Pass a stretch of time in which no air clears and nothing is due. A part of a round counts as a whole."""
    state = step.state
    rounds = (seconds + SECONDS_A_ROUND - 1) // SECONDS_A_ROUND
    fight_rounds = rounds if _is_running(state) else 0
    step.record(TimePassed(seconds, fight_rounds))
    # Time passes for the absent too, if they have anything that it changes (2.5).
    absent = [other for other in state.everyone() if other.away and (other.effects or other.cooldowns or other.holds)]
    for combatant in (*state.lineup(), *absent):
        if combatant.condition != "dead":
            wait_out(step, combatant.id, rounds * combatant.sheet.turn_count)
    tick_fields(step, rounds)
    tick_air(step, rounds)
    if state.has_boss_keys:
        settle_ties(step)
    if _is_running(state):
        begin_round(step)


def _needs_each_turn(state: State, combatant: Combatant) -> bool:
    """Tell whether a combatant's turns must be ended one by one, since something may happen in each."""
    for effect in combatant.effects:
        rules = state.rules_of(combatant, effect)
        if rules.until_healed or (rules.aftermath and effect.turns) or (rules.shake_off and not is_only_in_air(effect)):
            return True
        is_blocked_for_good = any(other.name in rules.unless and other.turns is None for other in combatant.effects)
        if rules.each_turn and would_affect(combatant, rules.each_turn) and not is_blocked_for_good:
            return True
    return bool(combatant.holds)


def wait_out(step: Step, who: int, turns: int) -> None:
    """End so many of a combatant's turns: one by one while that matters, and then the rest at once."""
    shorten_stay(step, who, turns)
    while turns and step[who].condition != "dead" and _needs_each_turn(step.state, step[who]):
        upkeep(step, who, is_waiting=True)
        turns -= 1
    if turns and step[who].condition != "dead":
        tick_effects(step, who, turns, is_waiting=True)
        tick_cooldowns(step, who, turns)
    refill_actions(step, who, step[who].last_turn)
