"""List the entries of the home screen, and draw the details of one."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.cells import chop_cells

from tracker.fight.scenario import Scenario
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.storage.saves.index import SaveSummary, saves_in
from tracker.storage.scenario.index import ListedScenario, list_scenarios
from tracker.storage.scenario.reading import blank_scenario
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.labels import combatants_label, team_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, flow, labelled, prose

# The heading for each kind of listed scenario.
_SECTIONS = {
    "lead": N_("Start here"),
    "scenario": N_("Scenarios"),
    "party": N_("Parties"),
    "foreign": N_("In the other language"),
    "original": N_("The originals of your copies"),
}
# A piece of text that ends where a line may break: after spaces, slashes, underscores or hyphens, or before ".toml".
_PATH_PIECE = r".+?(?:[ /\\_-]+|(?=\.toml)|$)"


@dataclass(frozen=True)
class HomeEntry:
    """An entry of the home screen: a save, a scenario, unsaved edits, or a way to begin something new."""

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

    @property
    def item(self) -> ChoiceItem:
        """The entry's row in the list. A save takes two lines, so that neither its title nor its outcome is cut."""
        tone: Tone = "bad" if self.fault else "dim"
        aside = [Span(self.aside, tone)]
        item = ChoiceItem([Span(self.title)], self.choose, section=self.section)
        if self.save:
            return item._replace(below=aside)
        return item._replace(aside=aside)


def _progress_text(save: SaveSummary) -> str:
    """Say how far a saved fight has got."""
    if save.round:
        phase = _("round {round}").format(round=save.round)
    else:
        phase = _("not started")
    if save.is_waiting:
        return f"{phase}, {_('waiting for an answer')}"
    if not save.over:
        return phase
    if save.standing:
        outcome = _("won: {side}").format(side=team_label(save.standing))
        if save.goal:
            outcome += f" ({save.goal})"
    else:
        outcome = _("over")
    return f"{phase}, {outcome}"


def _save_entry(app_state: AppState, section: str, save: SaveSummary) -> HomeEntry:
    aside = f"{_progress_text(save)} · {save.modified:%Y-%m-%d}"
    request = requests.ReplayFile(save.path) if save.over else requests.PlayFile(save.path)
    return HomeEntry(section, save.title, aside, partial(app_state.ask, request), save.path, save=save)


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

    prepare = partial(app_state.ask, requests.Prepare(None))
    play_blank = partial(app_state.ask, requests.PlayScenario(blank_scenario(_("New fight"))))
    return [
        entry(_("Prepare a new encounter"), prepare, _("Pick combatants from the library, arm them, and simulate.")),
        entry(_("A blank fight"), play_blank, _("Go to an empty table, and add combatants as they come.")),
        entry(_("Open a file…"), ask_for_file, _("The path of a scenario or a save.")),
    ]


def list_home_entries(app_state: AppState, ask_for_file: Callable[[], object]) -> list[HomeEntry]:
    """List all the entries in the order shown, beginning with the fight that was running and any unsaved edits."""
    saves = saves_in(app_state.saves)
    unfinished = [save for save in saves if not save.over and not save.is_untouched]
    scenarios_by_kind = defaultdict(list)
    for listed in list_scenarios(in_russian=language() == "ru"):
        scenarios_by_kind[listed.kind].append(_scenario_entry(app_state, listed))

    entries = []
    if unfinished:
        entries.append(_save_entry(app_state, _("Carry on"), unfinished[0]))
    entries += [_draft_entry(app_state, path, title) for path, title in unsaved_drafts().items()]
    entries += scenarios_by_kind["lead"]
    entries += scenarios_by_kind["scenario"]
    entries += _starting_entries(app_state, ask_for_file)
    entries += [_save_entry(app_state, _("Saved fights"), save) for save in saves]
    entries += scenarios_by_kind["party"]
    entries += scenarios_by_kind["foreign"]
    entries += scenarios_by_kind["original"]
    return entries


def _prose_with_paths(text: str, width: int, tone: Tone) -> list[Row]:
    """Wrap a text as `prose` does, but break a long path at its separators and not in the middle of a word."""
    rows = []
    for line in text.split("\n"):
        chips = []
        for piece in re.findall(_PATH_PIECE, line):
            chips += [[Span(part, tone)] for part in chop_cells(piece, max(2, width))]
        rows += flow(chips, width, gap=0)
    return rows


def _scenario_rows(scenario: Scenario, width: int) -> list[Row]:
    """Draw a scenario's notes, and then the names on each side."""
    rows = []
    if scenario.notes:
        rows += [*prose(scenario.notes, width), Row()]
    names_by_side: dict[str, list[str]] = {}
    for sheet in scenario.combatant:
        names_by_side.setdefault(sheet.side or "—", []).append(sheet.name)
    longest_side = max(map(len, names_by_side), default=0)
    side_width = min(width // 3, longest_side) + 1
    for side, names in names_by_side.items():
        rows += labelled(side, [Span(", ".join(names))], side_width, width)
    return rows


def detail_rows(entry: HomeEntry, width: int) -> list[Row]:
    """Draw what the panel beside the list says about an entry."""
    if entry.fault:
        return _prose_with_paths(entry.fault, width, "bad")
    save = entry.save
    if save is not None:
        status = f"{_progress_text(save)}\n{save.modified:%Y-%m-%d %H:%M}"
        return [*prose(status, width), Row(), *_prose_with_paths(save.path.name, width, "dim")]
    if entry.scenario is not None:
        return _scenario_rows(entry.scenario, width)
    return _prose_with_paths(entry.about, width, "plain")
