"""The header line of a page that shows a fight, and the rows that stand above its log."""

from collections.abc import Sequence

from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.text.describe.combatants import clock_text, field_text
from tracker.text.describe.definitions import house_rules
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, clip, joined
from tracker.ui.router.rows import Row, prose, spread, width_of

_SEPARATOR_WIDTH = 3
# The title is left out where it would be shorter than the first. The clock never cuts it to less than the second.
_SHORTEST_TITLE = 4
_SHORTEST_TITLE_BESIDE_CLOCK = 12


def fight_heading(state: State, right: Sequence[Span], width: int) -> list[Span]:
    """Draw the header line. Only the title and the clock give way when space is short."""
    title = state.scenario.title
    phase = _("Round {round}").format(round=state.round) if state.started else _("Set-up")
    parts = [Span(phase, "accent")]
    if state.ended:
        parts.append(Span(_("over"), "accent"))
    fields = [Span(field_text(kind, field), "warn") for kind, field in state.fields.items()]
    title_room = width - width_of(right) - width_of(joined(parts + fields)) - _SEPARATOR_WIDTH - 2
    if state.round > 1:
        rounds_done = state.round if state.ended else state.round - 1
        clock = _("{time} gone").format(time=clock_text(rounds_done))
        room_beside_clock = title_room - len(clock) - _SEPARATOR_WIDTH
        if room_beside_clock >= min(_SHORTEST_TITLE_BESIDE_CLOCK, len(title)):
            parts.append(Span(clock, "dim"))
            title_room = room_beside_clock
    if title_room >= _SHORTEST_TITLE:
        parts.insert(0, Span(clip(title, title_room), "strong"))
    return spread(joined(parts + fields), right, width)


def preface_rows(scenario: Scenario, width: int) -> list[Row]:
    """Show a scenario's title, its notes and its house rules."""
    rows = prose(scenario.title, width, "strong")
    if scenario.notes:
        rows += prose(scenario.notes, width)
    rules = house_rules(scenario.rules, changed_only=True)
    if rules:
        rows += prose(f"{_('House rules')}: {'; '.join(rules)}", width, "dim")
    return rows
