"""Tactics that play for the goals: who runs for which zone, and which enemies matter most."""

from tracker.analysis.sides import runners_of
from tracker.analysis.tactics.aiming import TacticalView
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant
from tracker.rules.triggers import has_reached, is_watched, is_watching
from tracker.rules.zones import path_of

# How many times more an attack is worth: on one whose fall wins or who runs for a goal, and on one in a runner's way.
_DECISIVE = 6.0
_IN_THE_WAY = 2.0


def _open_goals(view: TacticalView) -> list[Event]:
    return [goal for goal in view.state.scenario.goal if is_watching(view.state, goal)]


def _is_ours(view: TacticalView, goal: Event) -> bool:
    return view.state.scenario.team_of(goal.side or "") == view.team


def goal_route(view: TacticalView) -> list[str] | None:
    """List the zones on the shortest way to where a goal wants the actor. It is empty once the actor is there."""
    state = view.state
    actor = view.actor
    routes = []
    for goal in _open_goals(view):
        if not (goal.enters and _is_ours(view, goal) and is_watched(state, goal, actor)):
            continue
        if has_reached(goal, actor):
            return []
        if any(runner.id == actor.id for runner in runners_of(state, goal)):
            routes.append(view.route_to(goal.enters))
    return min(filter(None, routes), key=len, default=None)


def favoured_enemies(view: TacticalView) -> tuple[tuple[list[Combatant], float], ...]:
    """Pick out the enemies who matter to a goal, each lot with its weight."""
    state = view.state
    decisive: set[int] = set()
    zones_on_the_way: set[str | None] = set()
    for goal in _open_goals(view):
        if goal.enters is None:
            if _is_ours(view, goal):
                decisive.update(enemy.id for enemy in view.enemies if is_watched(state, goal, enemy))
        elif _is_ours(view, goal):
            for runner in runners_of(state, goal):
                zones_on_the_way.update([runner.sheet.zone], path_of(state, runner, goal.enters) or ())
        else:
            decisive.update(runner.id for runner in runners_of(state, goal))
    lots = (
        ([enemy for enemy in view.enemies if enemy.id in decisive], _DECISIVE),
        ([enemy for enemy in view.enemies if enemy.sheet.zone in zones_on_the_way], _IN_THE_WAY),
    )
    return tuple((enemies, weight) for enemies, weight in lots if enemies)
