"""Describe what sets an event off, how a goal stands, and who has won."""

from tracker.fight.commands import Group
from tracker.fight.scenario import Event
from tracker.fight.state import State
from tracker.rules.triggers import has_reached, is_live, is_watching, next_round_of, progress_of, watched_by
from tracker.rules.zones import path_of
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import label, team_label, zone_noun
from tracker.text.render.spans import Span


def _only_one(state: State, event: Event) -> int | None:
    """Return the combatant that a trigger names, if it names just one."""
    if len(event.watched) != 1 or isinstance(event.watched[0], Group):
        return None
    return event.watched[0]


def distance_text(name: str, zone: str, moves: int) -> str:
    text = ngettext("{name}: {count} zone from {zone}", "{name}: {count} zones from {zone}", moves)
    return text.format(name=name, count=moves, zone=zone)


def _entry_text(state: State, event: Event, zone_key: str) -> str:
    zone = zone_noun(state.scenario, zone_key)
    watched = watched_by(state, event)
    if event.who and len(watched) == 1 and not has_reached(event, watched[0]):
        path = path_of(state, watched[0], zone_key)
        if path and not watched[0].away:
            return distance_text(watched[0].name, zone, len(path))
    if not (event.who or event.count) or (event.repeat and state.firings.get(event.name)):
        return _("on entering {zone}").format(zone=zone)
    done, needed = progress_of(state, event)
    return _("{done} of {needed} in {zone}").format(done=done, needed=needed, zone=zone)


def watch_text(state: State, event: Event) -> str:
    """Describe the trigger of an event that waits for a fall, an entry or a wound."""
    if event.enters:
        return _entry_text(state, event, event.enters)
    who = _only_one(state, event)
    done, needed = progress_of(state, event)
    if event.wounded:
        text = _("wounds, {severity} or worse: {done} of {needed}")
        text = text.format(severity=label(event.severity or "light"), done=done, needed=needed)
        return text if who is None else f"{state[who].name}: {text}"
    if who is not None:
        return _("if {name} falls").format(name=state[who].noun)
    if event.repeat and state.firings.get(event.name):
        return _("at the next fall")
    return _("{fallen} of {needed} fallen").format(fallen=done, needed=needed)


def after_text(event: Event) -> str:
    rounds = event.rounds or 1
    text = ngettext("{count} round after “{name}”", "{count} rounds after “{name}”", rounds)
    return text.format(count=rounds, name=event.after)


def open_goals(state: State) -> list[Event]:
    """List the goals that can still be met."""
    if state.ended:
        return []
    return [goal for goal in state.scenario.goal if is_live(state, goal) and not state.firings.get(goal.name)]


def _goal_line(state: State, goal: Event) -> str:
    """Put the progress first, since a narrow panel cuts off the end."""
    due = next_round_of(state, goal)
    if due is not None:
        return f"{_('round {round}').format(round=due)} · {goal.name}"
    if is_watching(state, goal):
        return f"{watch_text(state, goal)} · {goal.name}"
    if goal.after:
        return f"{goal.name} · {after_text(goal)}"
    return goal.name


def goal_lines(state: State) -> list[Span]:
    """Say how each open goal stands. The players' first goal and their opponents' first lead the rest."""
    teams = {state.team(combatant) for combatant in state.roster if combatant.sheet.player}
    ours = []
    theirs = []
    for goal in open_goals(state):
        text = _goal_line(state, goal)
        if state.scenario.team_of(goal.side or "") in teams:
            ours.append(Span(f"★ {text}", "good"))
        else:
            theirs.append(Span(f"☆ {text}", "warn"))
    return [*ours[:1], *theirs[:1], *ours[1:], *theirs[1:]]


def victory_text(side: str, goal: str | None) -> str:
    """Say who has won, by a goal or by the GM's word."""
    if goal is None:
        return _("The winning side, by the GM's word: {side}.").format(side=team_label(side))
    return _("The winning side, by the goal “{goal}”: {side}.").format(goal=goal, side=team_label(side))
