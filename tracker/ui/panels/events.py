"""Rows about the scenario for the GM: its notes and its coming events."""

from tracker.fight.scenario import Event
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.text.describe.definitions import house_rules
from tracker.text.describe.situation import coming_lines, when_text
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, prose, wrap


def event_rows(event: Event, width: int, indent: int = 0) -> list[Row]:
    """Lay out an event's note, and under it the commands that the event runs."""
    rows = []
    if event.note:
        rows += prose(event.note, width, "plain", indent)
    for line in event.do:
        rows += wrap([Span(f"· {line.text}", "dim")], width, indent, hang=2)
    return rows


def _combatant_note_sections(state: State, width: int) -> list[list[Row]]:
    """Lay out each note once, under the names of all the combatants that have it."""
    names_by_note: dict[str, list[str]] = {}
    for combatant in state.everyone():
        if combatant.sheet.notes:
            names_by_note.setdefault(combatant.sheet.notes, []).append(combatant.name)
    sections = []
    for note, names in names_by_note.items():
        heading = prose(listed(names, most=4), width, "strong")
        sections.append(heading + prose(note, width, "plain", indent=2))
    return sections


def notes_rows(state: State, width: int) -> list[Row]:
    """Lay out the notes page: the scenario's notes, what is coming, events, combatants' notes and house rules."""
    scenario = state.scenario
    sections = []
    if scenario.notes:
        sections.append(prose(scenario.notes, width))
    sections.append([row for line in coming_lines(state) for row in wrap([line], width, hang=2)])
    for event in scenario.event:
        heading = [Span(event.name, "accent"), Span(f" · {when_text(state, event)}", "dim")]
        sections.append(wrap(heading, width) + event_rows(event, width, indent=2))
    sections += _combatant_note_sections(state, width)
    rules = house_rules(scenario.rules, changed_only=True)
    if rules:
        sections.append(prose(f"{_('House rules')}: {'; '.join(rules)}", width, "dim"))

    rows: list[Row] = []
    for section in sections:
        if rows and section:
            rows.append(Row())
        rows += section
    return rows or prose(_("This scenario has no notes."), width, "dim")
