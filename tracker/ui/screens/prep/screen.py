"""The prep screen: a list of what the scenario holds, details of the chosen row, and the text of its file."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.fight.definitions import HouseRules
from tracker.fight.scenario import Scenario
from tracker.storage.disk.paths import is_bundled, scenarios_folder
from tracker.storage.editing.bundled_copies import save_draft
from tracker.storage.editing.draft import Draft, DraftEntry, empty_text
from tracker.storage.editing.unsaved import backups_folder
from tracker.storage.spreadsheets.grid import Grid
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, prose, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.dialogs import PAGE_LINES, Dialog, DialogAnswer, PickerDialog, QuestionDialog
from tracker.ui.screens.prep.actions import ACTIONS
from tracker.ui.screens.prep.file_panel import FilePanel, problem_tone
from tracker.ui.screens.prep.outline import OutlineRow, build_outline
from tracker.ui.screens.prep.saving import new_draft_path, save_as_dialog, saved_message
from tracker.ui.screens.prep.sections import last_valid_scenario
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import set_title
from tracker.ui.widgets.estimate import Estimate
from tracker.ui.widgets.lines import Lines

_SECONDS_BETWEEN_DISK_CHECKS = 1


def open_draft(path: Path | None) -> Draft:
    """Open a scenario file as a draft. With no path, start an empty draft under a free name."""
    if path is not None:
        return Draft(path, language=language())
    return Draft(new_draft_path(scenarios_folder()), empty_text(language()), language())


def _offered_actions(section: str | None, has_players: bool) -> list[tuple[str, str]]:
    """List the ids and labels of the actions that suit a row of this section. A row that is no entry has None."""
    is_entry = section is not None
    is_combatant = section == "combatant"
    offers = (
        ("add-group", _("add"), True),
        ("import", _("spreadsheet"), not has_players),
        ("make", _("zone, event, gear…"), True),
        ("more", _("more"), is_combatant),
        ("fewer", _("fewer"), is_combatant),
        ("place", _("side, zone"), is_combatant),
        ("deploy", _("whole side"), section in ("combatant", "zone")),
        ("edit", _("edit"), True),
        ("gear", _("gear"), section in ("combatant", "template")),
        ("duplicate", _("copy"), is_entry),
        ("drop", _("remove"), is_entry),
        ("absent", _("away"), is_combatant),
        ("refile", _("to a file"), is_entry),
        ("rules", _("house rules"), True),
        ("title", _("title, notes"), True),
        ("include", _("include"), True),
        ("follow", _("next encounter"), True),
        ("balance", _("balance"), True),
        ("vary", _("vary"), True),
    )
    return [(action_id, label) for action_id, label, applies in offers if applies]


def _is_row_of(row: OutlineRow, entry: DraftEntry) -> bool:
    """Compare by section and name, since an edit can change an entry's file or its place there."""
    return row.entry is not None and row.entry.section == entry.section and row.entry.name == entry.name


class PrepScreen(MainScreen):
    """The screen that edits a draft. `PrepHost` describes the methods that its actions and editors call."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("home", "move(-999999)"),
        Binding("end", "move(999999)"),
        Binding("tab", "section(1)"),
        Binding("shift+tab", "section(-1)"),
        Binding("pageup", f"scroll_file(-{PAGE_LINES})"),
        Binding("pagedown", f"scroll_file({PAGE_LINES})"),
    ]
    actions = ACTIONS
    leading = ("add-group", "make", "edit", "drop", "more", "fewer", "import", "undo", "save", "simulate", "play")

    def __init__(self, app_state: AppState, draft: Draft, to_import: tuple[Sequence[Grid], Path] | None = None) -> None:
        """`to_import` is a spreadsheet's tabs and its path. Its preview opens at once."""
        super().__init__(app_state)
        self._to_import = to_import
        self.draft = draft
        self._outline: list[OutlineRow] = []
        # What the outline was last built from.
        self._outline_inputs: object = None
        self._estimate = Estimate(app_state.seed, "estimate")
        self._roster = Choices("roster", opens_at_once=False).add_class("box", update=False)
        self._details = Lines(lambda width: self._current_row.details(width), "sheet", "box scrolls aside")
        self._offers = Lines(self._offer_rows, "offers")
        self._file_panel = FilePanel(self)
        self._editors: list[Dialog] = []
        self._update_outline()

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield self._estimate
        yield self._roster
        yield self._details
        yield self._file_panel.widget
        yield self._offers
        yield self.key_bar

    def on_mount(self) -> None:
        if self.draft.files.is_recovered:
            self.say(_("These edits were never saved, and are recovered. Undo goes back to the saved file."), "warn")
        elif self.draft.files.conflicts:
            text = _("{files} changed after your unsaved edits. Undo puts the edits over that. Both are in {folder}.")
            names = ", ".join(file.name for file in self.draft.files.conflicts)
            self.say(text.format(files=names, folder=backups_folder()), "warn")
        self.redraw()
        self.set_interval(_SECONDS_BETWEEN_DISK_CHECKS, self._reload_if_changed)
        if self._to_import:
            from tracker.ui.screens.prep.import_preview import ImportPreview

            tabs, path = self._to_import
            self.handle(lambda: self.open_editor(ImportPreview(self, tabs, path)))

    def on_paste(self, event: events.Paste) -> None:
        """Rows copied from a spreadsheet open its preview, and so does a file that is dropped on the terminal."""
        from tracker.ui.screens.prep.import_source import preview_pasted

        self.act(partial(preview_pasted, self, event.text))

    @property
    def scenario(self) -> Scenario:
        return self.draft.files.valid_scenario()

    @property
    def house_rules(self) -> HouseRules | None:
        if not self.draft.files.reading:
            return None
        return self.draft.files.reading.scenario.rules

    @property
    def _current_row(self) -> OutlineRow:
        return self._outline[self._roster.place]

    @property
    def chosen(self) -> DraftEntry | None:
        return self._current_row.entry

    def choose(self, entry: DraftEntry) -> None:
        self._update_outline(entry)

    def edit_chosen(self) -> None:
        self._current_row.item.choose()

    def search(self) -> None:
        items = []
        for index, item in enumerate(self._roster.items):
            go_there = partial(self._roster.go_to, index)
            items.append(ChoiceItem(item.spans, go_there, [Span(item.section, "dim")], item.words))
        self.open_editor(PickerDialog(self.app_state, _("Search"), items))

    def open_editor(self, editor: Dialog) -> None:
        still_open = [dialog for dialog in self._editors if dialog.is_open]
        self._editors = [*still_open, editor]
        self.app.push_screen(editor)

    def action_section(self, step: int) -> None:
        """Move the cursor to the first row under the next heading, or the previous one."""
        items = self._roster.items
        starts = [index for index, item in enumerate(items) if index == 0 or item.section != items[index - 1].section]
        current = bisect_right(starts, self._roster.place) - 1
        target = starts[(current + step) % len(starts)]
        self.act(partial(self._roster.go_to, target))

    def action_move(self, step: int) -> None:
        self.act(partial(self._roster.move, step))

    def action_scroll_file(self, lines: int) -> None:
        self._file_panel.widget.scroll_by(lines)

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("edit")

    def on_lines_measured(self) -> None:
        self._file_panel.follow_cursor()

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.draft.files.is_new or is_bundled(self.draft.files.path):
            self.save_as(then)
        else:
            self._save_to(self.draft.files.path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        write = partial(self._save_to, then=then)
        self.app.push_screen(save_as_dialog(self.app_state, self.draft, write))

    def _save_to(self, path: Path, then: Callable[[], object]) -> None:
        self.draft, written = save_draft(self.draft, path, language())
        self.say(saved_message(written), "good")
        then()

    def depart(self, go: Callable[[], object]) -> None:
        if not self.draft.files.is_dirty:
            go()
            return

        def discard() -> None:
            self.draft.files.discard()
            go()

        answers = [
            DialogAnswer("enter", _("save it"), partial(self.save, go)),
            DialogAnswer("Y", _("go on without saving"), discard),
        ]
        text = _("The scenario has changes that are not saved.")
        self.app.push_screen(QuestionDialog(self.app_state, _("Not saved"), text, answers))

    def _file_texts(self) -> dict[Path, str]:
        return {file: self.draft.files.text_of(file) for file in self.draft.files.paths}

    def _reload_if_changed(self) -> None:
        """Reload the files that another program has changed, and say so."""
        had_edits = self.draft.files.is_dirty
        old_texts = self._file_texts()
        try:
            if not self.draft.files.reload_if_changed():
                return
        except TrackerError as error:
            self.say(translated(error), "bad")
        if self._file_texts() != old_texts:
            # An editor that was open would write to a table that may have moved.
            for editor in self._editors:
                editor.action_close()
            if had_edits:
                self.say(_("The file has just changed on disk, and is reloaded. Undo brings your edits back."), "warn")
            else:
                self.say(_("Reloaded from disk."), "warn")
        self.redraw()

    def _update_outline(self, wanted: DraftEntry | None = None) -> None:
        """Rebuild the list if the draft has changed. The cursor goes to `wanted`, or else follows its entry."""
        old_place = self._roster.place
        if wanted is None and self._outline:
            wanted = self.chosen
        inputs = (self._file_texts(), self.draft.files.faults, language())
        if inputs != self._outline_inputs:
            self._outline = build_outline(self)
            self._outline_inputs = inputs
            self._roster.show([row.item for row in self._outline], old_place)
        if wanted is None:
            return
        places = [index for index, row in enumerate(self._outline) if _is_row_of(row, wanted)]
        if places and self._roster.place not in places:
            self._roster.go_to(places[0])

    def redraw(self) -> None:
        self._update_outline()
        scenario = last_valid_scenario(self.draft)
        if self.draft.files.faults:
            self._estimate.show(None)
        else:
            self._estimate.show(scenario)
        set_title(self._roster, combatants_label(len(scenario.combatant)))
        set_title(self._details, self._current_row.title)
        set_title(self._file_panel.widget, self._file_panel.file.name)
        super().redraw()
        self._file_panel.follow_cursor()

    def _top_rows(self, width: int) -> list[Row]:
        files = self.draft.files
        if files.is_dirty or files.is_new:
            status = Span(_("not saved"), "warn", self.save)
        else:
            status = Span(_("saved"), "good")
        title = [Span(files.title, "strong"), Span(" · ", "dim"), Span(_("Preparing"), "accent")]
        return [Row(spread(title, [status], width))]

    def _offer_rows(self, width: int) -> list[Row]:
        """Draw the message or else the first problem, and under it the actions that suit the chosen row."""
        rows = self.message_rows(width)
        problems = self.draft.files.problems
        if not rows and problems:
            first = problems[0]
            text = f"{Path(first.file).name}:{first.line or 1}: {translated(first.message)}"
            rows = prose(text, width, problem_tone(self.draft))
        section = self.chosen.section if self.chosen else None
        has_players = any(sheet.player for sheet in last_valid_scenario(self.draft).combatant)
        return rows + self.offers(_offered_actions(section, has_players), width)
