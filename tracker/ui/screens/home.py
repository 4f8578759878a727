"""The home screen: the fight that was running, scenarios and saved fights."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.fight.scenario import Scenario
from tracker.storage.disk.paths import locate
from tracker.storage.editing.unsaved import store_unsaved, unsaved_drafts
from tracker.storage.saves.index import SaveSummary, move_to_trash, retitle, saves_in
from tracker.storage.scenario.index import ListedScenario, list_scenarios
from tracker.storage.scenario.reading import blank_scenario
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.labels import combatants_label, team_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON_ACTIONS
from tracker.ui.fields import TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, flow, labelled, prose, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.dialogs import PAGE, DialogAnswer, PickerDialog, QuestionDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import content_of
from tracker.ui.widgets.lines import Lines


@dataclass(frozen=True)
class HomeRow:
    section: str
    title: str
    aside: str
    choose: Callable[[], object]
    path: Path | None = None
    save: SaveSummary | None = None
    scenario: Scenario | None = None
    fault: str | None = None
    about: str = ""
    # The scenario whose unsaved edits these are.
    draft: Path | None = None

    @property
    def item(self) -> ChoiceItem:
        """A scenario takes one line. A save takes two, so that neither its title nor its outcome is cut."""
        aside = [Span(self.aside, "bad" if self.fault else "dim")]
        item = ChoiceItem([Span(self.title)], self.choose, section=self.section)
        if self.save:
            return item._replace(below=aside)
        return item._replace(aside=aside)


def _progress(save: SaveSummary) -> str:
    phase = _("round {round}").format(round=save.round) if save.round else _("not started")
    outcome = _("won: {side}").format(side=team_label(save.standing)) if save.standing else _("over")
    if save.is_waiting:
        return f"{phase}, {_('waiting for an answer')}"
    return f"{phase}, {outcome}" if save.over else phase


def _with_paths(text: str, width: int, tone: Tone) -> list[Row]:
    """As prose, but a file's name is broken at its joints and not in mid-word."""
    rows = []
    for line in text.split("\n"):
        pieces = re.findall(r".+?(?:[ /\\_-]+|(?=\.toml)|$)", line)
        rows += flow(
            ([Span(part, tone)] for piece in pieces for part in chop_cells(piece, max(2, width))), width, gap=0
        )
    return rows


def _is_save(home: "HomeScreen") -> bool:
    return home.current.save is not None


def _is_scenario(home: "HomeScreen") -> bool:
    return home.current.path is not None and not _is_save(home)


class HomeScreen(MainScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", f"move(-{PAGE})"),
        Binding("pagedown", f"move({PAGE})"),
        Binding("home", "move(-999999)"),
        Binding("end", "move(999999)"),
    ]

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._list = Choices("choices", opens_at_once=False).add_class("box", update=False)
        self._details = Lines(self._detail_rows, "details", "box scrolls aside")
        self._list_choices()

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield from (self._list, self._details, Lines(self.message_rows, "message"), self.key_bar)

    def _list_choices(self) -> None:
        self._language, self.choices = language(), self._find_choices()
        self._list.show([choice.item for choice in self.choices], self._list.place)

    @property
    def current(self) -> HomeRow:
        return self.choices[self._list.place]

    def redraw(self) -> None:
        if self._language != language():
            self._list_choices()
        if self._details.border_title != (title := content_of([Span(self.current.title)])).markup:
            self._details.border_title = title
            self._details.scroll_to(y=0)
        super().redraw()

    def action_move(self, step: int) -> None:
        self.act(partial(self._list.move, step))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("open")

    def _find_choices(self) -> list[HomeRow]:
        saves = saves_in(self.app_state.saves)
        running = [save for save in saves if not save.over and not save.is_untouched][:1]
        listed = list_scenarios(in_russian=language() == "ru")
        sections = {"lead": _("Start here"), "scenario": _("Scenarios"), "party": _("Parties")}
        sections |= {"foreign": _("In the other language"), "original": _("The originals of your copies")}
        found = {
            kind: [self._scenario_choice(section, each) for each in listed if each.kind == kind]
            for kind, section in sections.items()
        }
        return [
            *(self._save_choice(_("Carry on"), save) for save in running),
            *(self._draft_choice(*each) for each in unsaved_drafts().items()),
            *found["lead"],
            *found["scenario"],
            *self._ways_to_begin(),
            *(self._save_choice(_("Saved fights"), save) for save in saves),
            *found["party"],
            *found["foreign"],
            *found["original"],
        ]

    def _ways_to_begin(self) -> list[HomeRow]:
        blank = partial(self.app_state.ask, requests.PlayScenario(blank_scenario(_("New fight"))))
        ways = (
            (
                _("Prepare a new encounter"),
                self.prepare,
                _("Pick combatants from the library, arm them, and simulate."),
            ),
            (_("A blank fight"), blank, _("Go to an empty table, and add combatants as they come.")),
            (_("Open a file…"), self.open_file, _("The path of a scenario or a save.")),
        )
        return [HomeRow(_("Scenarios"), title, "", choose, about=about) for title, choose, about in ways]

    def _save_choice(self, section: str, save: SaveSummary) -> HomeRow:
        aside = f"{_progress(save)} · {save.modified:%Y-%m-%d}"
        choose = partial(self.replay if save.over else self.play_file, save.path)
        return HomeRow(section, save.title, aside, choose, save.path, save=save)

    def _draft_choice(self, path: Path, title: str) -> HomeRow:
        about = _("These edits to {path} were never saved. Open them to go on.").format(path=path)
        about = about if path.exists() else _("This encounter was never saved. Open it to go on.")
        prepare = partial(self.prepare, path)
        return HomeRow(_("Carry on"), title, _("unsaved edits"), prepare, about=about, draft=path)

    def _scenario_choice(self, section: str, listed: ListedScenario) -> HomeRow:
        path = listed.path
        prepare = partial(self.prepare, listed.path)
        if listed.reading is None:
            return HomeRow(section, path.stem, _("has faults"), prepare, path, fault=translated(listed.fault))
        scenario = listed.reading.scenario
        choose = prepare if listed.kind == "party" else partial(self.play_file, path)
        size = combatants_label(len(scenario.combatant))
        return HomeRow(section, scenario.title, size, choose, path, scenario=scenario)

    def prepare(self, path: Path | None = None) -> None:
        self.app_state.ask(requests.Prepare(path))

    def replay(self, path: Path) -> None:
        self.app_state.ask(requests.ReplayFile(path))

    def play_file(self, path: Path) -> None:
        self.app_state.ask(requests.PlayFile(path))

    def open_file(self) -> None:
        name = TextField(_("File"))

        def play() -> None:
            self.play_file(locate(str(Path(name.value.strip("\"'")).expanduser()), self.app_state.saves))

        self.app.push_screen(
            FormDialog(self.app_state, _("Open a file…"), [name], play, _("The path of a scenario or a save."))
        )

    def rename(self) -> None:
        save = self.current.save
        if save is None:
            return
        title = TextField(_("Title")).suggest(save.title)

        def write() -> None:
            retitle(save.path, title.value or save.title)
            self._list_choices()

        self.app.push_screen(FormDialog(self.app_state, _("Rename"), [title], write))

    def trash(self) -> None:
        save = self.current.save
        if save is not None:
            self.say(_("Moved to {path}.").format(path=move_to_trash(save.path)))
            self._list_choices()

    def discard(self) -> None:
        def forget(path: Path) -> None:
            store_unsaved(path, {})
            self._list_choices()

        path = self.current.draft
        if path is not None:
            text = _("The scenario has changes that are not saved.")
            answer = DialogAnswer("Y", _("discard them"), partial(forget, path))
            self.app.push_screen(QuestionDialog(self.app_state, self.current.title, text, [answer]))

    def with_file(self, use: Callable[[Path], object]) -> None:
        if self.current.path is not None:
            use(self.current.path)

    def search(self) -> None:
        # The running fight is among the saved ones too.
        saves = [each.save for each in self.choices]
        items = [
            ChoiceItem(
                [Span(each.title)],
                partial(self._list.go_to, place),
                [Span(each.aside, "dim")],
                f"{each.aside}, {each.path or ''}",
            )
            for place, each in enumerate(self.choices)
            if each.save is None or saves.index(each.save) == place
        ]
        self.app.push_screen(PickerDialog(self.app_state, _("Search"), items))

    def _top_rows(self, width: int) -> list[Row]:
        languages = self.hint_for("settings", "English · Русский", "dim")
        return [Row(spread([Span(_("Combat tracker"), "strong")], languages, width))]

    def _detail_rows(self, width: int) -> list[Row]:
        choice = self.current
        if choice.fault:
            return _with_paths(choice.fault, width, "bad")
        if choice.save is not None:
            when = f"{_progress(choice.save)}\n{choice.save.modified:%Y-%m-%d %H:%M}"
            return [*prose(when, width), Row(), *_with_paths(choice.save.path.name, width, "dim")]
        if choice.scenario is None:
            return _with_paths(choice.about, width, "plain")
        sides: dict[str, list[str]] = {}
        for sheet in choice.scenario.combatant:
            sides.setdefault(sheet.side or "—", []).append(sheet.name)
        rows = [*prose(choice.scenario.notes, width), Row()] if choice.scenario.notes else []
        name_width = min(width // 3, max(map(len, sides), default=0)) + 1
        return rows + [
            row for side, names in sides.items() for row in labelled(side, [Span(", ".join(names))], name_width, width)
        ]

    actions = (
        Action["HomeScreen"](
            "open", "enter", N_("Open the chosen one"), lambda home: home.current.choose(), short=N_("open")
        ),
        Action["HomeScreen"]("search", "/", N_("Search"), lambda home: home.search(), short=N_("search")),
        Action["HomeScreen"]("open-file", "o", N_("Open a file…"), lambda home: home.open_file()),
        Action["HomeScreen"]("prepare", "n", N_("Prepare a new encounter"), lambda home: home.prepare()),
        Action["HomeScreen"](
            "edit",
            "e",
            N_("Edit the scenario"),
            lambda home: home.with_file(home.prepare),
            short=N_("edit"),
            applies=_is_scenario,
        ),
        Action["HomeScreen"](
            "replay",
            "r",
            N_("Replay this fight"),
            lambda home: home.with_file(home.replay),
            short=N_("replay"),
            applies=_is_save,
        ),
        Action["HomeScreen"](
            "play", "p", N_("Open it at the table"), lambda home: home.with_file(home.play_file), applies=_is_save
        ),
        Action["HomeScreen"](
            "rename", "t f2", N_("Rename"), lambda home: home.rename(), short=N_("rename"), applies=_is_save
        ),
        Action["HomeScreen"](
            "trash",
            "x delete",
            N_("Move to the trash folder"),
            lambda home: home.trash(),
            short=N_("trash"),
            applies=_is_save,
        ),
        Action["HomeScreen"](
            "discard",
            "x delete",
            N_("Discard the unsaved edits"),
            lambda home: home.discard(),
            short=N_("discard"),
            applies=lambda home: home.current.draft is not None,
        ),
        *COMMON_ACTIONS,
    )
