"""Rule 22.4: a move that enemies may answer, as it leaves their zone or comes into it."""

from tracker.dice import NoDice
from tracker.fight.commands import Move
from tracker.fight.facts import Fact
from tracker.fight.facts.deeds import Moved, MoveStopped
from tracker.fight.facts.encounter import ZoneHiddenSet
from tracker.fight.facts.things import Carried
from tracker.fight.kinds import When
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of, move_cost, walk
from tracker.rules.bans import banned_action_objection
from tracker.rules.provoking import bearers_of, notices, provoke
from tracker.rules.reactions import fire_reactions
from tracker.rules.step import Step, rule
from tracker.rules.ties import settle_surroundings
from tracker.rules.zones import path_of, reveal_path, zone_named


def watchers(state: State, mover: Combatant, zone: str | None, when: When) -> list[int]:
    """List the mover's enemies in a zone who have a reaction to its coming or its going."""
    found = []
    for other in bearers_of(state, when):
        if zone is None or other.sheet.zone != zone or not other.standing:
            continue
        if state.team(other) != state.team(mover) and notices(state, other, mover):
            found.append(other.id)
    return found


def watched_stops(state: State, command: Move) -> list[str]:
    """List the zones on the way in which a move may be answered, and then its goal. With nobody watching, none."""
    if not command.zone or not (bearers_of(state, "enemy-leaves") or bearers_of(state, "enemy-enters")):
        return []
    mover = actor_of(state, command)
    goal = zone_named(state, command.zone)
    if goal == mover.sheet.zone or move_cost(state, mover, command.metres, goal) == 0:
        return []
    on_the_way = (path_of(state, mover, goal) or [goal])[:-1]
    stops = [
        zone
        for zone in on_the_way
        if watchers(state, mover, zone, "enemy-enters") or watchers(state, mover, zone, "enemy-leaves")
    ]
    if (
        stops
        or watchers(state, mover, mover.sheet.zone, "enemy-leaves")
        or watchers(state, mover, goal, "enemy-enters")
    ):
        return [*stops, goal]
    return []


def _costs_of(step: Step, command: Move) -> list[Fact]:
    """Make a move's objections, and list what it does besides changing anyone's place."""
    trial = Step(step.state, NoDice(), step.force)
    walk(trial, command)
    return [fact for fact in trial.facts if not isinstance(fact, Moved | Carried | ZoneHiddenSet)]


def _is_stopped(before: State, now: State, who: int) -> bool:
    """Tell whether a reaction has felled the mover or holds it. What the GM forced the move past does not count."""
    if now[who].status != before[who].status:
        return True
    was_banned = banned_action_objection(before, before[who], "move")
    return was_banned is None and banned_action_objection(now, now[who], "move") is not None


def _answer(step: Step, who: int, when: When) -> None:
    mover = step[who]
    for watcher in watchers(step.state, mover, mover.sheet.zone, when):
        provoke(step, watcher, when, who)
    fire_reactions(step)


@rule
def move(step: Step, command: Move) -> None:
    """Move the actor. A watched move is paid for first, and is then made from one watched zone to the next."""
    before = step.state
    stops = watched_stops(before, command)
    if not stops:
        walk(step, command)
        return
    who = actor_of(before, command).id
    for fact in _costs_of(step, command):
        step.record(fact)
    for zone in stops:
        if not _is_stopped(before, step.state, who):
            _answer(step, who, "enemy-leaves")
        if _is_stopped(before, step.state, who):
            step.record(MoveStopped(who))
            return
        start = step.state
        step.record(Moved(who, command.metres if zone == stops[-1] else None, zone))
        reveal_path(step, start, start[who], zone)
        if command.taking is not None:
            step.record(Carried(command.taking, who, zone))
        settle_surroundings(step)
        _answer(step, who, "enemy-enters")
