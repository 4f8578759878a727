"""The rows of a campaign's page, each with its details."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from tracker.fight.state import Combatant, State
from tracker.storage.campaign.files import CampaignFiles
from tracker.storage.saves.index import SaveSummary
from tracker.storage.scenario.index import ListedScenario
from tracker.text.language.i18n import _
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.text.reports.campaign import health_text, things_text
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.panels.sheet import sheet_rows
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.campaign.details import fight_rows, heading_rows, last_time_rows, result_text, scenario_rows
from tracker.ui.widgets.drawn import Draw


@dataclass(frozen=True)
class PageEntry:
    """A row of the list, with what is shown beside it."""

    title: str
    item: ChoiceItem
    details: Draw
    fight: SaveSummary | None = None
    # The file that `e` edits.
    file: Path | None = None


class PageHost(Protocol):
    """What the entries need of the page."""

    app_state: AppState
    campaign: CampaignFiles
    upcoming: ListedScenario | None
    left_behind: list[SaveSummary]

    def offers(self, offers: Iterable[tuple[str, str]], width: int) -> list[Row]: ...

    def start(self, path: Path) -> None: ...

    def new_encounter(self) -> None: ...

    def edit_member(self, member: Combatant) -> None: ...

    def read_fight(self, fight: SaveSummary) -> None: ...


def list_page_entries(page: PageHost) -> list[PageEntry]:
    """List all the entries in the order shown."""
    campaign = page.campaign
    entries: list[PageEntry] = []
    if campaign.fights and not campaign.fights[-1].over:
        entries.append(_running_entry(page, campaign.fights[-1]))
    entries.append(_next_entry(page))
    state, members = campaign.party_state()
    entries += [_member_entry(page, state, member) for member in members]
    entries += [_fight_entry(page, fight) for fight in campaign.fights]
    for file in campaign.unplayed():
        if page.upcoming is None or file != page.upcoming.path:
            listed = ListedScenario(file, "scenario", campaign.encounters[file])
            entries.append(_encounter_entry(page, listed, _("Not played yet")))
    return entries


def _running_entry(page: PageHost, fight: SaveSummary) -> PageEntry:
    play = partial(page.app_state.ask, requests.PlayFile(fight.path))
    item = ChoiceItem([Span(fight.title)], play, section=_("Carry on"), below=[Span(result_text(fight), "dim")])
    return PageEntry(fight.title, item, partial(fight_rows, fight), fight)


def _next_entry(page: PageHost) -> PageEntry:
    """Make the entry of the next encounter. Its details begin with where the story stands."""
    section = _("Next encounter")
    if page.upcoming is not None:
        entry = _encounter_entry(page, page.upcoming, section)
    else:
        title = _("Prepare a new encounter")
        about = _("Every encounter with this party has been played.")
        item = ChoiceItem([Span(title)], page.new_encounter, section=section)
        entry = PageEntry(title, item, partial(prose, about))

    def details(width: int) -> list[Row]:
        if not page.campaign.fights:
            return list(entry.details(width))
        last = page.campaign.fights[-1]
        rows = last_time_rows(last, width) + _warning_rows(page, last, width)
        rows += [*heading_rows(section, width), *entry.details(width)]
        if page.campaign.fights_elsewhere():
            # That is where saves go by default, so this is an offer and no warning.
            rows += [Row(), *page.offers([("gather", _("gather the saves, for syncing"))], width)]
        return rows

    return PageEntry(entry.title, entry.item, details, file=entry.file)


def _encounter_entry(page: PageHost, listed: ListedScenario, section: str) -> PageEntry:
    path = listed.path
    if listed.reading is None:
        edit = partial(page.app_state.ask, requests.Prepare(path))
        item = ChoiceItem([Span(path.stem)], edit, [Span(_("has faults"), "bad")], section=section)
        return PageEntry(path.stem, item, partial(prose, translated(listed.fault), tone="bad"), file=path)
    scenario = listed.reading.scenario
    words = combatants_label(len(scenario.combatant))
    item = ChoiceItem([Span(scenario.title)], partial(page.start, path), words=words, section=section)
    return PageEntry(scenario.title, item, partial(scenario_rows, scenario), file=path)


def _member_entry(page: PageHost, state: State, member: Combatant) -> PageEntry:
    health = Span(health_text(state, member), "warn" if member.wounds else "dim")
    things = things_text(state, member)
    below = [Span(things, "dim")] if things else []
    edit = partial(page.edit_member, member)
    item = ChoiceItem([Span(member.name)], edit, [health], things, _("Party"), below)
    details = partial(sheet_rows, state, _without_spent_things(member))
    return PageEntry(member.name, item, details, file=page.campaign.party)


def _without_spent_things(member: Combatant) -> Combatant:
    """A count of zero is news during a fight, and only clutter between fights."""
    items = {key: count for key, count in member.sheet.items.items() if count}
    grenades = {key: count for key, count in member.sheet.grenades.items() if count}
    return replace(member, sheet=replace(member.sheet, items=items, grenades=grenades))


def _fight_entry(page: PageHost, fight: SaveSummary) -> PageEntry:
    def details(width: int) -> list[Row]:
        return _warning_rows(page, fight, width) + fight_rows(fight, width)

    result = Span(result_text(fight), "dim")
    if fight in page.left_behind:
        result = Span(_("not carried over"), "warn")
    below = [Span(f"{fight.begun:%Y-%m-%d} · ", "dim"), result]
    item = ChoiceItem([Span(fight.title)], partial(page.read_fight, fight), section=_("Fights"), below=below)
    return PageEntry(fight.title, item, details, fight)


def _warning_rows(page: PageHost, fight: SaveSummary, width: int) -> list[Row]:
    if fight not in page.left_behind:
        return []
    text = _("This fight ended, but the party's file does not have what it changed.")
    return prose(text, width, "warn") + page.offers([("party", _("carry it over"))], width)
