"""Rows about the scenario for the GM: its notes, its coming events, and what has just happened."""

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

# How far back to look for the start of the turn.
_MOST_STEPS_IN_A_TURN = 40


def _steps_of_this_turn(steps: Sequence[Played]) -> Sequence[Played]:
    """Return the last step that changed the turn, and all steps after it."""
    recent = steps[-_MOST_STEPS_IN_A_TURN:]
    for index in reversed(range(len(recent))):
        before = recent[index].before
        after = recent[index].after
        if (before.round, before.active) != (after.round, after.active):
            return recent[index:]
    return recent


def _fired_event_line(state: State, name: str) -> list[Span]:
    line = [Span(f"» {name}", "accent")]
    note = state.scenario.event_named(name).note or ""
    words = note.split()
    if words:
        line.append(Span(": " + " ".join(words)))
    return line


def news_lines(steps: Sequence[Played]) -> list[list[Span]]:
    """List the arrivals and fired events of this turn, with any line of an event that the rules refused."""
    lines: list[list[Span]] = []
    for played in _steps_of_this_turn(steps):
        state = played.after
        arrived = []
        for fact in played.entry.facts:
            if isinstance(fact, EventFired):
                lines.append(_fired_event_line(state, fact.name))
            elif isinstance(fact, EventLineRefused):
                lines += [[Span(paragraph.text.strip(), "bad")] for paragraph in tell([(fact, state)])]
            elif isinstance(fact, Entered) and played.before.round != state.round:
                arrived.append(state[fact.who].name)
        if arrived:
            lines.append([Span(f"» {arrival_text(arrived, most=4)}", "accent")])
    return lines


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
