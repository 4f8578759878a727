"""The prep screen: all that the scenario holds, the chosen part, and its file as it will be saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.fight.definitions import HouseRules
from tracker.fight.scenario import Scenario
from tracker.storage.disk.paths import free_name, is_bundled, own_copy, scenarios_folder, slug, typed_path
from tracker.storage.editing.bundled_copies import save_draft
from tracker.storage.editing.draft import Draft, DraftEntry, empty_text
from tracker.storage.editing.file_words import written_path
from tracker.storage.editing.scenario_file import document_of
from tracker.storage.editing.unsaved import backups_folder, unsaved_drafts
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.app_state import AppState
from tracker.ui.fields import TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, fit, prose, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.dialogs import PAGE, Dialog, DialogAnswer, PickerDialog, QuestionDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.actions import ACTIONS
from tracker.ui.screens.prep.outline import OutlineRow, build_outline
from tracker.ui.screens.prep.sections import last_valid_scenario
from tracker.ui.widgets.choices import Choices
from tracker.ui.widgets.drawn import content_of
from tracker.ui.widgets.estimate import Estimate
from tracker.ui.widgets.lines import Lines

_SECONDS_BETWEEN_LOOKS = 1


def draft_of(path: Path | None) -> Draft:
    if path is None:
        # Edits that were left unsaved under a name would be taken up by a new draft of that name.
        taken = [scenarios_folder() / each.name for each in unsaved_drafts()]
        return Draft(free_name(scenarios_folder(), "encounter", taken), empty_text(language()), language())
    return Draft(path, language=language())


class PrepScreen(MainScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("home", "move(-999999)"),
        Binding("end", "move(999999)"),
        Binding("tab", "section(1)"),
        Binding("shift+tab", "section(-1)"),
        Binding("pageup", f"scroll_file(-{PAGE})"),
        Binding("pagedown", f"scroll_file({PAGE})"),
    ]
    actions = ACTIONS

    def __init__(self, app_state: AppState, draft: Draft) -> None:
        super().__init__(app_state)
        self.draft = draft
        self._lines: list[OutlineRow] = []
        self._estimate = Estimate(app_state.seed, "estimate")
        self._roster = Choices("roster", opens_at_once=False).add_class("box", update=False)
        self._sheet = Lines(lambda width: self._line.details(width), "sheet", "box scrolls aside")
        self._offers = Lines(self._offer_rows, "offers")
        self._file = Lines(self._file_rows, "file", "box scrolls aside")
        self._editors: list[Dialog] = []
        # What the roster was last made from, and what the file was last scrolled to.
        self._listed: object = None
        self._followed: object = None
        self._list()

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield from (self._estimate, self._roster, self._sheet, self._file, self._offers, self.key_bar)

    def on_mount(self) -> None:
        if self.draft.files.is_recovered:
            self.say(_("These edits were never saved, and are recovered. Undo goes back to the saved file."), "warn")
        elif self.draft.files.conflicts:
            text = _("{files} changed after your unsaved edits. Undo puts the edits over that. Both are in {folder}.")
            files = ", ".join(each.name for each in self.draft.files.conflicts)
            self.say(text.format(files=files, folder=backups_folder()), "warn")
        self.redraw()
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look_at_disk)

    @property
    def scenario(self) -> Scenario:
        return self.draft.files.valid_scenario()

    @property
    def house_rules(self) -> HouseRules | None:
        if not self.draft.files.reading:
            return None
        return self.draft.files.reading.scenario.rules

    @property
    def _line(self) -> OutlineRow:
        return self._lines[self._roster.place]

    @property
    def chosen(self) -> DraftEntry | None:
        return self._line.entry

    def choose(self, entry: DraftEntry) -> None:
        self._list(entry)

    def edit_chosen(self) -> None:
        self._line.item.choose()

    def search(self) -> None:
        items = [
            ChoiceItem(item.spans, partial(self._roster.go_to, place), [Span(item.section, "dim")], item.words)
            for place, item in enumerate(self._roster.items)
        ]
        self.open_editor(PickerDialog(self.app_state, _("Search"), items))

    def open_editor(self, editor: Dialog) -> None:
        self._editors = [*(each for each in self._editors if each.is_open), editor]
        self.app.push_screen(editor)

    def action_section(self, step: int) -> None:
        items = self._roster.items
        starts = [place for place, item in enumerate(items) if not place or item.section != items[place - 1].section]
        now = sum(start <= self._roster.place for start in starts) - 1
        self.act(partial(self._roster.go_to, starts[(now + step) % len(starts)]))

    def action_move(self, step: int) -> None:
        self.act(partial(self._roster.move, step))

    def action_scroll_file(self, lines: int) -> None:
        self._file.scroll_by(lines)

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("edit")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.draft.files.is_new or is_bundled(self.draft.files.path):
            self.save_as(then)
        else:
            self._write(self.draft.files.path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        draft = self.draft
        folder = draft.files.path.parent if draft.files.includes else scenarios_folder()
        stem = slug(draft.files.title)
        if is_bundled(draft.files.path):
            # Under its own name, the encounter before it leads to the copy.
            folder = own_copy(draft.files.path).parent
            stem = draft.files.path.stem
        file = TextField(_("File")).suggest(str(free_name(folder, stem, draft.files.paths[1:])))

        def write() -> None:
            # A bare name stays in the folder that was offered.
            is_bare = file.value and Path(file.value).name == file.value
            self._write(typed_path(str(folder / file.value) if is_bare else file.value or "."), then)

        self.app.push_screen(FormDialog(self.app_state, _("Save the scenario"), [file], write))

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        self.draft, written = save_draft(self.draft, path, language())
        # A folder is named once.
        firsts = {file.resolve().parent: file for file in reversed(written)}.values()
        names = [str(file) if file in firsts else file.name for file in written]
        self.say(_("Wrote {path}.").format(path=", ".join(names)) if names else _("It is saved already."), "good")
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

    @property
    def _texts(self) -> dict[Path, str]:
        return {file: self.draft.files.text_of(file) for file in self.draft.files.paths}

    def _look_at_disk(self) -> None:
        had_edits = self.draft.files.is_dirty
        texts = self._texts
        try:
            if not self.draft.files.reload_if_changed():
                return
        except TrackerError as error:
            self.say(translated(error), "bad")
        if self._texts != texts:
            # An editor that was open would write to a table that may have moved.
            for editor in self._editors:
                editor.action_close()
            lost = _("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
            self.say(lost if had_edits else _("Reloaded from disk."), "warn")
        self.redraw()

    def _list(self, wanted: DraftEntry | None = None) -> None:
        """The cursor stays on the table that it was on, wherever that has gone."""
        place = self._roster.place
        was = wanted or (self.chosen if self._lines else None)
        if self._listed != (listed := (self._texts, self.draft.files.faults, language())):
            self._listed, self._lines = listed, build_outline(self)
            self._roster.show([line.item for line in self._lines], place)
        names = [line.entry and (line.entry.section, line.entry.name) for line in self._lines]
        if (
            was is not None
            and (was.section, was.name) in names
            and names[self._roster.place] != (was.section, was.name)
        ):
            self._roster.go_to(names.index((was.section, was.name)))

    @property
    def _shown_file(self) -> Path:
        """The chosen table's, or else the first with a fault."""
        faulty = [Path(fault.file).resolve() for fault in self.draft.files.faults]
        file = self.chosen.file if self.chosen else self.draft.files.own
        return faulty[0] if faulty and file not in faulty else file

    def redraw(self) -> None:
        self._list()
        self._estimate.show(None if self.draft.files.faults else last_valid_scenario(self.draft))
        titles = {
            self._roster: combatants_label(len(last_valid_scenario(self.draft).combatant)),
            self._sheet: self._line.title,
            self._file: self._shown_file.name,
        }
        for box, title in titles.items():
            if box.border_title != (content := content_of([Span(title)])).markup:
                box.border_title = content
        super().redraw()
        self._follow()

    def on_lines_measured(self) -> None:
        self._follow()

    def _follow(self) -> None:
        """Scroll the file to its first fault, or to the chosen table."""
        draft = self.draft
        entry = self.chosen
        file = self._shown_file
        own = [each.line or 1 for each in draft.files.faults if Path(each.file).resolve() == file]
        document = document_of(draft.files.text_of(file))
        line = document.lines.get(written_path(document.data, entry.path), 1) if entry and entry.file == file else 1
        wanted = (max(1, own[0] - 2) if own else line, file, self._file.virtual_size)
        if wanted != self._followed:
            self._followed = wanted
            self._file.scroll_to(y=next((y for y, row in enumerate(self._file.rows) if row.link == wanted[0]), 0))

    def _top_rows(self, width: int) -> list[Row]:
        is_saved = not (self.draft.files.is_dirty or self.draft.files.is_new)
        status = Span(_("saved"), "good") if is_saved else Span(_("not saved"), "warn", self.save)
        title = [Span(self.draft.files.title, "strong"), Span(" · ", "dim"), Span(_("Preparing"), "accent")]
        return [Row(spread(title, [status], width))]

    def _offer_rows(self, width: int) -> list[Row]:
        rows = self.message_rows(width)
        if not rows and (first := next(iter(self.draft.files.problems), None)):
            text = f"{Path(first.file).name}:{first.line or 1}: {translated(first.message)}"
            rows = prose(text, width, "bad" if self.draft.files.faults else "warn")
        section = self.chosen.section if self.chosen else None
        offers = (
            ("add-group", _("add"), True),
            ("make", _("zone, event, gear…"), True),
            ("more", _("more"), section == "combatant"),
            ("fewer", _("fewer"), section == "combatant"),
            ("place", _("side, zone"), section == "combatant"),
            ("deploy", _("whole side"), section in ("combatant", "zone")),
            ("edit", _("edit"), True),
            ("gear", _("gear"), section in ("combatant", "template")),
            ("duplicate", _("copy"), section),
            ("drop", _("remove"), section),
            ("absent", _("away"), section == "combatant"),
            ("refile", _("to a file"), section),
            ("rules", _("house rules"), True),
            ("title", _("title, notes"), True),
            ("include", _("include"), True),
            ("follow", _("next encounter"), True),
            ("balance", _("balance"), True),
            ("vary", _("vary"), True),
        )
        return [*rows, *self.offers(((name, text) for name, text, applies in offers if applies), width)]

    def _file_rows(self, width: int) -> list[Row]:
        """Each fault stands under its line. A row's link is the number of its line."""
        draft = self.draft
        file = self._shown_file
        rows = []
        own = [each for each in draft.files.problems if Path(each.file).resolve() == file]
        for number, line in enumerate(draft.files.text_of(file).split("\n"), start=1):
            start = line.lstrip()[:1]
            text = Span(line, "dim" if start == "#" else "accent" if start == "[" else "plain")
            rows.append(Row(fit([Span(f"{number:>3} ", "dim"), text], width), number))
            for problem in (each for each in own if each.line == number):
                rows += prose(f"↑ {translated(problem.message)}", width, "bad" if draft.files.faults else "warn", 4)
        return rows
