"""The scenario as the GM follows it: its notes, what is coming, and what has just happened."""

from collections.abc import Sequence

from tracker.fight.facts.encounter import EventFired, EventLineRefused
from tracker.fight.facts.flow import Entered
from tracker.fight.history import Played
from tracker.fight.scenario import Event
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.text.describe.definitions import house_rules
from tracker.text.describe.situation import arrival_text, coming_lines, when_text
from tracker.text.language.i18n import _
from tracker.text.narration import tell
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, prose, wrap

_STEPS_IN_A_TURN = 40


def _this_turn(steps: Sequence[Played]) -> Sequence[Played]:
    recent = steps[-_STEPS_IN_A_TURN:]
    began = (
        place
        for place, played in enumerate(recent)
        if (played.before.round, played.before.active) != (played.after.round, played.after.active)
    )
    return recent[max(began, default=0) :]


def news_lines(steps: Sequence[Played]) -> list[list[Span]]:
    """Who has arrived and what has fired since this turn began, with any line that the rules refused."""
    lines: list[list[Span]] = []
    for played in _this_turn(steps):
        state = played.after
        arrived = []
        for fact in played.entry.facts:
            if isinstance(fact, EventFired):
                note = " ".join((state.scenario.event_named(fact.name).note or "").split())
                lines.append([Span(f"» {fact.name}", "accent"), *([Span(f": {note}")] if note else [])])
            elif isinstance(fact, EventLineRefused):
                lines += [[Span(paragraph.text.strip(), "bad")] for paragraph in tell([(fact, state)])]
            elif isinstance(fact, Entered) and played.before.round != state.round:
                arrived.append(state[fact.who].name)
        if arrived:
            lines.append([Span(f"» {arrival_text(arrived, most=4)}", "accent")])
    return lines


def event_rows(event: Event, width: int, indent: int = 0) -> list[Row]:
    rows = prose(event.note, width, "plain", indent) if event.note else []
    return rows + [row for line in event.do for row in wrap([Span(f"· {line.text}", "dim")], width, indent, hang=2)]


def notes_rows(state: State, width: int) -> list[Row]:
    scenario = state.scenario
    parts = [prose(scenario.notes, width)] if scenario.notes else []
    parts.append([row for line in coming_lines(state) for row in wrap([line], width, hang=2)])
    for event in scenario.event:
        heading = [Span(event.name, "accent"), Span(f" · {when_text(state, event)}", "dim")]
        parts.append([*wrap(heading, width), *event_rows(event, width, indent=2)])
    bearers: dict[str, list[str]] = {}
    for one in state.everyone():
        if one.sheet.notes:
            bearers.setdefault(one.sheet.notes, []).append(one.name)
    for notes, names in bearers.items():
        parts.append([*prose(listed(names, most=4), width, "strong"), *prose(notes, width, "plain", 2)])
    rules = house_rules(scenario.rules, changed_only=True)
    if rules:
        parts.append(prose(f"{_('House rules')}: {'; '.join(rules)}", width, "dim"))
    rows = [row for part in parts if part for row in (Row(), *part)]
    return rows[1:] or prose(_("This scenario has no notes."), width, "dim")
