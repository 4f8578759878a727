"""Which sides are still in a fight, counting those who have yet to come."""

from collections.abc import Iterator

from tracker.fight import commands as c
from tracker.fight.groups import is_in
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant, State, recruit
from tracker.rules.events import next_round_of


def _named(state: State, command: c.Enter | c.Edit | c.SetCondition) -> Iterator[Combatant]:
    said = command.groups.get("who", command.who)
    for one in state.everyone():
        if any(is_in(part, one) if isinstance(part, c.Group) else part == one.id for part in said):
            yield one


def _brought_by(state: State, event: Event, seen: set[str]) -> Iterator[str]:
    """The teams that would gain someone standing if it fired now."""
    seen.add(event.name)
    for command in (line.command for line in event.do):
        match command:
            case c.Add(sheet=sheet, owner=owner) if not sheet.away or sheet.arrives:
                is_owned = owner is not None and owner < len(state.roster) and sheet.side is None
                yield state.team(state[owner or 0] if is_owned else recruit(state.scenario, sheet, 0, None))
            case c.Enter() | c.Edit(changes={"away": False}):
                yield from (state.team(one) for one in _named(state, command) if one.away and one.condition == "ready")
            case c.Edit(changes={"side": str(side)}) if any(one.standing for one in _named(state, command)):
                yield side
            case c.SetCondition(condition="ready"):
                yield from (state.team(one) for one in _named(state, command) if not one.away)
            case c.Trigger(event=name) if name not in seen:
                yield from _brought_by(state, state.scenario.event_named(name), seen)


def teams_due(state: State) -> list[str]:
    """Those whom an arrival, or an event of a round to come, will bring."""
    teams = [
        state.team(one)
        for one in state.roster
        if one.away and one.sheet.arrives and one.condition == "ready" and not one.removed
    ]
    for event in state.scenario.event:
        if next_round_of(state, event) is not None:
            teams += _brought_by(state, event, set())
    return teams


def teams_left(state: State) -> list[str]:
    return list(dict.fromkeys([*state.teams_standing(), *teams_due(state)]))


def is_decided(state: State) -> bool:
    """It has ended, or one side is left at most and nobody of another is due."""
    if state.ended:
        return True
    team = None
    for one in state.roster:
        if one.condition == "ready" and not one.away:
            if team is None:
                team = one.sheet.side or state.team(one)
            elif team != (one.sheet.side or state.team(one)):
                return False
    return {team}.issuperset(teams_due(state))
