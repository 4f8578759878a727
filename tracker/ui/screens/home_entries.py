"""List the entries of the home screen, and draw the details of one."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.cells import chop_cells

from tracker.fight.scenario import Scenario
from tracker.storage.campaign.files import CampaignFiles
from tracker.storage.campaign.finding import find_campaigns, lost_campaigns
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.storage.saves.index import SaveSummary, saves_in
from tracker.storage.scenario.index import ListedScenario, list_scenarios
from tracker.storage.scenario.reading import blank_scenario
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.text.reports.campaign import fights_label, health_text
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, flow, prose, wrap
from tracker.ui.screens.campaign.details import last_time_rows, result_text, scenario_rows

# The heading for each kind of listed scenario.
_SECTIONS = {
    "lead": N_("Start here"),
    "scenario": N_("Scenarios"),
    "demo": N_("Demos"),
    "party": N_("Parties"),
    "foreign": N_("In the other language"),
    "original": N_("The originals of your copies"),
}
# A piece of text that ends where a line may break: after spaces, slashes, underscores or hyphens, or before ".toml".
_PATH_PIECE = r".+?(?:[ /\\_-]+|(?=\.toml)|$)"


@dataclass(frozen=True)
class HomeEntry:
    """An entry of the home screen: a campaign, a save, a scenario, unsaved edits, or a way to begin something new."""

    section: str
    title: str
    # A short note beside or under the title.
    aside: str
    choose: Callable[[], object]
    # The file of a save or a scenario.
    path: Path | None = None
    save: SaveSummary | None = None
    scenario: Scenario | None = None
    # Why the scenario cannot be read.
    fault: str | None = None
    # The details of an entry that is neither a save nor a scenario.
    about: str = ""
    # The scenario whose unsaved edits these are.
    draft: Path | None = None
    campaign: CampaignFiles | None = None
    # Whether it is a campaign whose folder cannot be found.
    is_lost: bool = False

    @property
    def item(self) -> ChoiceItem:
        """The entry's row in the list. A save takes two lines, so that neither its title nor its outcome is cut."""
        tone: Tone = "bad" if self.fault else "dim"
        aside = [Span(self.aside, tone)]
        item = ChoiceItem([Span(self.title)], self.choose, section=self.section)
        if self.save or self.campaign:
            return item._replace(below=aside)
        return item._replace(aside=aside)


def _save_entry(app_state: AppState, section: str, save: SaveSummary) -> HomeEntry:
    aside = f"{result_text(save)} · {save.modified:%Y-%m-%d}"
    request = requests.ReplayFile(save.path) if save.over else requests.PlayFile(save.path)
    return HomeEntry(section, save.title, aside, partial(app_state.ask, request), save.path, save=save)


def _campaign_entry(app_state: AppState, campaign: CampaignFiles) -> HomeEntry:
    aside = fights_label(len(campaign.fights))
    if campaign.fights:
        aside += f" · {campaign.fights[-1].begun:%Y-%m-%d}"
    show = partial(app_state.ask, requests.ShowCampaign(campaign))
    return HomeEntry(_("Campaigns"), campaign.title, aside, show, campaign.party, campaign=campaign)


def _lost_entry(folder: Path, count: int, ask_for_file: Callable[[], object]) -> HomeEntry:
    about = _("{count} came from {path}, which is no longer there. If you have moved it, open this and say where to.")
    about = about.format(count=fights_label(count), path=folder)
    return HomeEntry(_("Campaigns"), folder.name, _("has moved"), ask_for_file, about=about, is_lost=True)


def _draft_entry(app_state: AppState, path: Path, title: str) -> HomeEntry:
    if path.exists():
        about = _("These edits to {path} were never saved. Open them to go on.").format(path=path)
    else:
        about = _("This encounter was never saved. Open it to go on.")
    prepare = partial(app_state.ask, requests.Prepare(path))
    return HomeEntry(_("Carry on"), title, _("unsaved edits"), prepare, about=about, draft=path)


def _scenario_entry(app_state: AppState, listed: ListedScenario) -> HomeEntry:
    """Make a scenario's entry. A party or a faulty file opens in the editor, and any other at the table."""
    section = _(_SECTIONS[listed.kind])
    path = listed.path
    prepare = partial(app_state.ask, requests.Prepare(path))
    if listed.reading is None:
        return HomeEntry(section, path.stem, _("has faults"), prepare, path, fault=translated(listed.fault))
    scenario = listed.reading.scenario
    play = partial(app_state.ask, requests.PlayFile(path))
    choose = prepare if listed.kind == "party" else play
    size = combatants_label(len(scenario.combatant))
    return HomeEntry(section, scenario.title, size, choose, path, scenario=scenario)


def _starting_entries(app_state: AppState, ask_for_file: Callable[[], object]) -> list[HomeEntry]:
    """List the ways to begin without a listed file."""

    def entry(title: str, choose: Callable[[], object], about: str) -> HomeEntry:
        return HomeEntry(_("Scenarios"), title, "", choose, about=about)

    def play_blank() -> None:
        app_state.ask(requests.PlayScenario(blank_scenario(_("New fight"))))

    prepare = partial(app_state.ask, requests.Prepare(None))
    return [
        entry(_("Prepare a new encounter"), prepare, _("Pick combatants from the library, arm them, and simulate.")),
        entry(_("A blank fight"), play_blank, _("Go to an empty table, and add combatants as they come.")),
        entry(_("Open a file…"), ask_for_file, _("The path of a scenario, a save or a campaign's folder.")),
    ]


def list_home_entries(app_state: AppState, ask_for_file: Callable[[], object]) -> list[HomeEntry]:
    """List all the entries in the order shown. What is the GM's own comes first, except for a newcomer."""
    campaigns = find_campaigns(app_state.saves)
    saves = _all_saves(app_state, campaigns)
    played = [save for save in saves if not save.is_simulated]
    unfinished = [save for save in played if not save.over and not save.is_untouched]
    scenarios_by_kind = defaultdict(list)
    for listed in list_scenarios(in_russian=language() == "ru"):
        scenarios_by_kind[listed.kind].append(_scenario_entry(app_state, listed))

    entries = []
    if unfinished:
        entries.append(_save_entry(app_state, _("Carry on"), unfinished[0]))
    entries += [_draft_entry(app_state, path, title) for path, title in unsaved_drafts().items()]
    entries += [_campaign_entry(app_state, campaign) for campaign in campaigns]
    for folder, count in lost_campaigns(app_state.saves, campaigns).items():
        entries.append(_lost_entry(folder, count, ask_for_file))
    if not campaigns:
        entries += scenarios_by_kind.pop("lead", [])
    entries += scenarios_by_kind["scenario"]
    entries += _starting_entries(app_state, ask_for_file)
    entries += [_save_entry(app_state, _("Saved fights"), save) for save in played]
    for kind in ("lead", "demo", "party"):
        entries += scenarios_by_kind[kind]
    entries += [_save_entry(app_state, _("Kept from a simulation"), save) for save in saves if save.is_simulated]
    entries += scenarios_by_kind["foreign"]
    entries += scenarios_by_kind["original"]
    return entries


def _all_saves(app_state: AppState, campaigns: list[CampaignFiles]) -> list[SaveSummary]:
    """List the saves of the usual folder and those that campaigns keep in their own, the latest first."""
    kept = [fight for campaign in campaigns for fight in campaign.fights]
    saves = {save.path.absolute(): save for save in (*kept, *saves_in(app_state.saves))}
    return sorted(saves.values(), key=lambda save: save.modified, reverse=True)


def _prose_with_paths(text: str, width: int, tone: Tone) -> list[Row]:
    """Wrap a text as `prose` does, but break a long path at its separators and not in the middle of a word."""
    rows = []
    for line in text.split("\n"):
        chips = []
        for piece in re.findall(_PATH_PIECE, line):
            chips += [[Span(part, tone)] for part in chop_cells(piece, max(2, width))]
        rows += flow(chips, width, gap=0)
    return rows


def _campaign_rows(campaign: CampaignFiles, width: int) -> list[Row]:
    """Draw where a campaign stands: its last fight, its next encounter and its party."""
    rows = []
    if campaign.fights:
        rows += [*last_time_rows(campaign.fights[-1], width), Row()]
    following = campaign.next_encounter()
    if following is not None and following.reading is not None:
        rows += prose(_("Next encounter"), width, "accent")
        rows += [*prose(following.reading.scenario.title, width), Row()]
    state, members = campaign.party_state()
    for member in members:
        rows += wrap([Span(f"{member.name}: "), Span(health_text(state, member), "dim")], width, hang=2)
    return [*rows, Row(), *_prose_with_paths(str(campaign.party), width, "dim")]


def detail_rows(entry: HomeEntry, width: int) -> list[Row]:
    """Draw what the panel beside the list says about an entry."""
    if entry.fault:
        return _prose_with_paths(entry.fault, width, "bad")
    if entry.campaign is not None:
        return _campaign_rows(entry.campaign, width)
    save = entry.save
    if save is not None:
        status = f"{result_text(save)}\n{save.modified:%Y-%m-%d %H:%M}"
        return [*prose(status, width), Row(), *_prose_with_paths(save.path.name, width, "dim")]
    if entry.scenario is not None:
        return scenario_rows(entry.scenario, width)
    return _prose_with_paths(entry.about, width, "plain")
