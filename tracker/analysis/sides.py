"""Tell which sides are still in a fight, counting those who have yet to arrive."""

from collections.abc import Iterator

from tracker.fight import commands as c
from tracker.fight.groups import is_in_group
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant, State, new_combatant
from tracker.rules.triggers import has_reached, is_live, is_watched, is_watching, is_zone_of, next_round_of, watched_by
from tracker.rules.zones import path_of


def _subjects(state: State, command: c.Enter | c.Edit | c.SetCondition) -> list[Combatant]:
    """List those whom an event's command names, with its groups as they are now."""
    parts = command.groups.get("who", command.who)
    return [combatant for combatant in state.everyone() if any(_matches(part, combatant) for part in parts)]


def _matches(part: int | c.Group, combatant: Combatant) -> bool:
    if isinstance(part, c.Group):
        return is_in_group(part, combatant)
    return part == combatant.id


def _team_of_added(state: State, command: c.Add) -> str:
    """Return the team that an added combatant would join. A companion with no side joins its owner's."""
    owner = command.owner
    if owner is not None and owner < len(state.roster) and command.sheet.side is None:
        return state.team(state[owner])
    return state.team(new_combatant(state.scenario, command.sheet, 0, None))


def _teams_brought_by(state: State, event: Event, seen: set[str]) -> Iterator[str]:
    """Yield the teams that would gain someone standing if the event fired now. `seen` stops a circle of triggers."""
    seen.add(event.name)
    for later in state.scenario.event:
        is_waiting = later.after == event.name and is_live(state, later) and not state.firings.get(later.name)
        if is_waiting and later.name not in seen:
            yield from _teams_brought_by(state, later, seen)
    for line in event.do:
        command = c.innermost(line.command)
        match command:
            case c.Add(sheet=sheet) if not sheet.away or sheet.arrives:
                yield _team_of_added(state, command)
            case c.Enter() | c.Edit(changes={"away": False}):
                for combatant in _subjects(state, command):
                    if combatant.away and combatant.condition == "ready":
                        yield state.team(combatant)
            case c.Edit(changes={"side": str(side)}):
                if any(combatant.standing for combatant in _subjects(state, command)):
                    yield state.scenario.team_of(side)
            case c.SetCondition(condition="ready"):
                for combatant in _subjects(state, command):
                    if not combatant.away:
                        yield state.team(combatant)
            case c.Trigger(event=name) if name not in seen:
                yield from _teams_brought_by(state, state.scenario.event_named(name), seen)


def _is_on_the_way(state: State, event: Event) -> bool:
    """Tell whether someone who heads for a goal's zone will set this event off, as an ambush."""
    if not event.enters or state.firings.get(event.name) or not is_watching(state, event):
        return False
    for goal in state.scenario.goal:
        if not (goal.enters and is_watching(state, goal)):
            continue
        for runner in runners_of(state, goal):
            path = path_of(state, runner, goal.enters) or ()
            if is_watched(state, event, runner) and any(is_zone_of(event, zone) for zone in path):
                return True
    return False


def runners_of(state: State, goal: Event) -> list[Combatant]:
    """List those of a goal's own team who stand, and have yet to reach its zone."""
    team = state.scenario.team_of(goal.side or "")
    on_foot = (one for one in watched_by(state, goal) if one.standing and not has_reached(goal, one))
    # One who is to hold its zone leaves it only if the goal names who must go.
    return [one for one in on_foot if state.team(one) == team and (goal.who or one.sheet.tactics != "hold")]


def teams_due(state: State) -> list[str]:
    """List the teams that an arrival, or an event of a later round, will bring in."""
    teams = [
        state.team(combatant)
        for combatant in state.roster
        if combatant.away and combatant.sheet.arrives and combatant.condition == "ready" and not combatant.removed
    ]
    for event in state.scenario.event:
        if next_round_of(state, event) is not None or _is_on_the_way(state, event):
            teams += _teams_brought_by(state, event, set())
    return teams


def teams_left(state: State) -> list[str]:
    """List each team that has someone standing or due."""
    return list(dict.fromkeys([*state.teams_standing(), *teams_due(state)]))


def is_decided(state: State) -> bool:
    """Tell whether the fight is ended or won, or at most one team is left and nobody of another is due."""
    if state.ended or state.winner:
        return True
    team = None
    for combatant in state.roster:
        if combatant.condition == "ready" and not combatant.away:
            if team is None:
                team = state.team(combatant)
            elif team != combatant.sheet.side and team != state.team(combatant):
                return False
    return {team}.issuperset(teams_due(state))
