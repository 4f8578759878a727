"""Draw what a campaign's page says about a fight or an encounter."""

from functools import lru_cache
from pathlib import Path

from tracker.fight.dead_marks import has_dead_mark
from tracker.fight.scenario import Scenario
from tracker.storage.campaign.fights import fight_details, fight_recap
from tracker.storage.disk.files import stamp_of
from tracker.storage.saves.index import SaveSummary
from tracker.text.describe.names import folded_names
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import translated
from tracker.text.render.spans import Paragraph, Span
from tracker.text.reports.campaign import progress_text
from tracker.ui.router.rows import Row, labelled, paragraph_rows, prose, wrap


def result_text(save: SaveSummary) -> str:
    return progress_text(save.round, save.is_waiting, save.over, save.standing, save.goal)


def heading_rows(text: str, width: int) -> list[Row]:
    return [Row(), *prose(text, width, "accent")]


def note_rows(fight: SaveSummary, width: int) -> list[Row]:
    rows = []
    for note in fight_details(fight.path).notes:
        rows += wrap([Span("· ", "dim"), Span(note)], width, hang=2)
    return rows


@lru_cache(maxsize=64)
def _recap(path: Path, _stamp: object, _language: str) -> list[Paragraph]:
    return fight_recap(path)


def fight_rows(fight: SaveSummary, width: int) -> list[Row]:
    """Draw a fight's date and result, the GM's notes, and its recap."""
    rows = prose(f"{fight.begun:%Y-%m-%d %H:%M} · {result_text(fight)}", width, "dim")
    details = fight_details(fight.path)
    if details.fault is not None:
        rows += prose(translated(details.fault), width, "bad")
    if details.notes:
        rows += [*heading_rows(_("Notes"), width), *note_rows(fight, width)]
    if details.names:
        recap = _recap(fight.path.absolute(), stamp_of(fight.path), language())
        rows += [Row(), *paragraph_rows(recap, width)]
    return rows


def scenario_rows(scenario: Scenario, width: int) -> list[Row]:
    """Draw a scenario's notes, and then the names of the living on each side."""
    rows = []
    if scenario.notes:
        rows += [*prose(scenario.notes, width), Row()]
    names_by_side: dict[str, list[str]] = {}
    for sheet in scenario.combatant:
        if not (sheet.away and has_dead_mark(sheet.marks)):
            names_by_side.setdefault(sheet.side or "—", []).append(sheet.name)
    longest_side = max(map(len, names_by_side), default=0)
    side_width = min(width // 3, longest_side) + 1
    for side, names in names_by_side.items():
        rows += labelled(side, [Span(folded_names(names))], side_width, width)
    return rows


def last_time_rows(fight: SaveSummary, width: int) -> list[Row]:
    """Remind the GM of the latest fight and its notes."""
    rows = prose(_("Last time: {title}").format(title=fight.title), width, "accent")
    rows += prose(f"{fight.begun:%Y-%m-%d} · {result_text(fight)}", width, "dim")
    return rows + note_rows(fight, width)
