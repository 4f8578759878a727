"""Say how the players' own goals stand, from only what the players can see."""

from msgspec.structs import replace

from tracker.fight.commands import Group
from tracker.fight.facts import Fact
from tracker.fight.scenario import Event
from tracker.fight.state import Combatant, State
from tracker.rules.triggers import has_reached, next_round_of, watched_by
from tracker.rules.zones import shortest_path
from tracker.text.describe.goals import distance_text
from tracker.text.language.i18n import _
from tracker.text.narration.base import LogLine, tells
from tracker.text.players.state_filter import StateFilter
from tracker.text.render.spans import Span


class GoalSeen(Fact, frozen=True):
    """One of the players' own goals was met. It is never saved."""

    name: str


@tells(GoalSeen, "deed")
def _goal_seen(fact: GoalSeen, _state: State) -> LogLine:
    return [Span(_("Goal met: {name}").format(name=fact.name), "accent")]


def _is_public(state: State, goal: Event) -> bool:
    """All the players share one view, so a goal is shown only if it belongs to them all."""
    teams = {state.team(combatant) for combatant in state.everyone() if combatant.sheet.player}
    return not goal.secret and teams == {state.scenario.team_of(goal.side or "")}


def public_win(state_filter: StateFilter, state: State, goal: str | None) -> GoalSeen | None:
    if goal is None or not _is_public(state, state.scenario.event_named(goal)):
        return None
    return GoalSeen(state_filter.mask_text(goal))


def _known_members(state_filter: StateFilter, state: State, goal: Event) -> list[Combatant]:
    """List the watched who are in sight. An alias also hides which groups its bearer is in."""
    by_zone = any(isinstance(part, Group) and part.kind == "zone" for part in goal.watched)
    if by_zone:
        return []
    seen = [combatant for combatant in watched_by(state, goal) if state_filter.is_seen(state, combatant.id)]
    return [combatant for combatant in seen if not state_filter.is_aliased(combatant)]


def _entry_progress(state_filter: StateFilter, state: State, goal: Event, zone: str) -> str | None:
    known_zones = state_filter.known_zones(state)
    members = _known_members(state_filter, state, goal)
    if zone not in known_zones or not members:
        return None
    for member in members:
        if not state_filter.shows_place(state, member.sheet.zone, state_filter.is_own(state, member)):
            return None
    shown_zone = state_filter.mask_text(zone)
    done = sum(has_reached(goal, member) for member in members)
    if len(members) > 1 or done:
        needed = goal.count or (len(members) if goal.who else 1)
        return _("{done} of {needed} in {zone}").format(done=done, needed=needed, zone=shown_zone)
    unknown = state.scenario.zone.keys() - known_zones
    path = shortest_path(state.scenario, members[0].sheet.zone, zone, unknown)
    if path is None:
        return None
    return distance_text(state_filter.public_name(members[0]), shown_zone, len(path))


def _progress(state_filter: StateFilter, state: State, goal: Event) -> str | None:
    # A win that the players are not told of must not change what they read.
    due = next_round_of(replace(state, winner=None), goal)
    if due is not None:
        return _("round {round}").format(round=due)
    if goal.enters:
        return _entry_progress(state_filter, state, goal, goal.enters)
    members = _known_members(state_filter, state, goal)
    if goal.fallen and len(members) > 1:
        fallen = sum(not member.standing for member in members)
        return _("{fallen} of {needed} fallen").format(fallen=fallen, needed=goal.count or len(members))
    return None


def public_goals(state_filter: StateFilter, state: State) -> list[str]:
    """List the players' goals, each with how it stands. Once one is met, it alone is listed."""
    if not (state.started and state.scenario.goal):
        return []
    met = public_win(state_filter, state, state.won_by)
    if met is not None:
        return [f"{met.name} · {_('met')}"]
    lines = []
    for goal in state.scenario.goal:
        is_open = not (state.ended or goal.name in state.stopped or state.firings.get(goal.name))
        if is_open and _is_public(state, goal):
            parts = (state_filter.mask_text(goal.name), _progress(state_filter, state, goal))
            lines.append(" · ".join(filter(None, parts)))
    return lines
