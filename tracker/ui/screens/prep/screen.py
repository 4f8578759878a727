"""The prep screen: the roster, the chosen sheet, and the file as it will be saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.fight.definitions import HouseRules
from tracker.fight.scenario import Scenario
from tracker.fight.state import opening_state
from tracker.storage.draft import Draft, empty_text
from tracker.storage.paths import bundled_folder, free_name, scenarios_folder, slug
from tracker.text.i18n import _, language
from tracker.text.labels import combatants_label
from tracker.text.spans import Span
from tracker.text.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.fight.sheet import sheet_rows
from tracker.ui.router.rows import Row, fit, prose, spread
from tracker.ui.screens.base import MainScreen
from tracker.ui.screens.dialogs import PAGE, Answer, Dialog, Question
from tracker.ui.screens.form import Form
from tracker.ui.screens.prep.edits import ACTIONS
from tracker.ui.screens.prep.roster import Group, groups_of
from tracker.ui.widgets.choices import Choices, Item
from tracker.ui.widgets.drawn import content_of
from tracker.ui.widgets.fields import Text
from tracker.ui.widgets.lines import Lines

_SECONDS_BETWEEN_LOOKS = 0.5


def draft_of(path: Path | None) -> Draft:
    if path is None:
        return Draft(free_name(scenarios_folder(), "encounter"), empty_text(language()))
    return Draft(path, language=language())


class PrepScreen(MainScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", f"scroll_file(-{PAGE})"),
        Binding("pagedown", f"scroll_file({PAGE})"),
    ]
    actions = ACTIONS

    def __init__(self, app_state: AppState, draft: Draft) -> None:
        super().__init__(app_state)
        self.draft = draft
        self.groups: list[Group] = []
        self._roster = Choices("roster", opens_at_once=False).add_class("box", update=False)
        self._sheet = Lines(self._sheet_rows, "sheet", "box scrolls aside")
        self._offers = Lines(self._offer_rows, "offers", "box scrolls")
        self._file = Lines(self._file_rows, "file", "box scrolls aside")
        self._editor: Dialog | None = None
        # What the roster was last made from, and what the file was last scrolled to.
        self._listed: object = None
        self._followed: object = None

    def compose(self) -> ComposeResult:
        yield Lines(self._top_rows, "top")
        yield from (self._roster, self._sheet, self._file, self._offers, self.key_bar)

    def on_mount(self) -> None:
        self.redraw()
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look_at_disk)

    @property
    def scenario(self) -> Scenario:
        return self.draft.valid_scenario()

    @property
    def house_rules(self) -> HouseRules | None:
        return self.draft.reading.scenario.rules if self.draft.reading else None

    @property
    def current(self) -> Group | None:
        return self.groups[self._roster.place] if self.groups else None

    def editable(self) -> Group:
        group = self.current
        if group is None:
            raise TrackerError(_("Nobody is here yet."))
        if not group.is_in(self.draft):
            raise TrackerError(_("This one comes from {file}. Edit it there.").format(file=group.origin.document.file))
        return group

    def choose_last(self) -> None:
        self.redraw()
        self._roster.go_to(len(self.groups))

    def open_editor(self, editor: Dialog) -> None:
        self._editor = editor
        self.app.push_screen(editor)

    def action_move(self, step: int) -> None:
        self.act(partial(self._roster.move, step))

    def action_scroll_file(self, lines: int) -> None:
        self._file.scroll_by(lines)

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.action_run("edit")

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self.draft.path
        is_installed = path.parent.resolve() == bundled_folder().resolve() != scenarios_folder().resolve()
        if self.draft.is_new or is_installed:
            self.save_as(then)
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        file = Text(_("File"), str(free_name(scenarios_folder(), slug(self.draft.title))))

        def write() -> None:
            path = Path(file.value or ".").expanduser()
            self._write(path if path.suffix else Path(f"{path}.toml"), then)

        self.app.push_screen(Form(self.app_state, _("Save the scenario"), [file], write))

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        self.draft.save(path)
        self.say(_("Wrote {path}.").format(path=path), "good")
        then()

    def depart(self, go: Callable[[], object]) -> None:
        if not self.draft.is_dirty:
            go()
            return
        answers = [Answer("enter", _("save it"), partial(self.save, go)), Answer("Y", _("go on without saving"), go)]
        text = _("The scenario has changes that are not saved.")
        self.app.push_screen(Question(self.app_state, _("Not saved"), text, answers))

    def _look_at_disk(self) -> None:
        had_edits, text = self.draft.is_dirty, self.draft.text
        try:
            if self.draft.is_new or not self.draft.reload_if_changed():
                return
        except TrackerError as error:
            self.say(translated(error), "bad")
        if self.draft.text != text:
            # An editor that was open would write to a table that may have moved.
            if self._editor is not None:
                self._editor.action_close()
            lost = _("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
            self.say(lost if had_edits else _("Reloaded from disk."), "warn")
        self.redraw()

    def redraw(self) -> None:
        if self._listed != (listed := (self.draft.reading, language())):
            self._listed, place, self.groups = listed, self._roster.place, groups_of(self.draft)
            self._roster.show([self._item(group) for group in self.groups], place)
        group = self.current
        titles = {
            self._roster: combatants_label(sum(each.copies for each in self.groups)),
            self._sheet: group.name if group else _("Sheet"),
            self._offers: _("Preparing"),
            self._file: self.draft.path.name,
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
        draft, group = self.draft, self.current
        own = [each.line or 1 for each in draft.faults if each.file == str(draft.path)]
        line = group.origin.document.lines.get(group.origin.at, 1) if group and group.is_in(draft) else 1
        wanted = (max(1, own[0] - 2) if own else line, self._file.virtual_size)
        if wanted != self._followed:
            self._followed = wanted
            self._file.scroll_to(y=next((y for y, row in enumerate(self._file.rows) if row.link == wanted[0]), 0))

    def _item(self, group: Group) -> Item:
        name = Span(group.name, "plain" if group.is_in(self.draft) else "dim")
        where = (group.sheet.player and _("player"), group.sheet.side, group.sheet.zone)
        aside = Span(" · ".join(each for each in where if each), "dim")
        return Item([name, Span(f" ×{group.copies}" if group.copies > 1 else "", "strong")], lambda: None, [aside])

    def _top_rows(self, width: int) -> list[Row]:
        is_saved = not (self.draft.is_dirty or self.draft.is_new)
        status = Span(_("saved"), "good") if is_saved else Span(_("not saved"), "warn", self.save)
        title = [Span(self.draft.title, "strong"), Span(" · ", "dim"), Span(_("Preparing"), "accent")]
        return [Row(spread(title, [status], width))]

    def _sheet_rows(self, width: int) -> list[Row]:
        group, reading = self.current, self.draft.reading
        if group is None or reading is None:
            return prose(_("Nobody is here yet."), width, "dim")
        state = opening_state(reading.scenario)
        return sheet_rows(state, state[group.first_id], width)

    def _offer_rows(self, width: int) -> list[Row]:
        rows = self.message_rows(width)
        if not rows and (first := next(iter(self.draft.problems), None)):
            text = f"{Path(first.file).name}:{first.line or 1}: {translated(first.message)}"
            rows = prose(text, width, "bad" if self.draft.faults else "warn")
        offers = (
            ("add-group", _("add")),
            ("more", _("more")),
            ("fewer", _("fewer")),
            ("place", _("side, zone")),
            ("edit", _("sheet")),
            ("gear", _("gear")),
            ("rules", _("house rules")),
            ("title", _("title, notes")),
            ("include", _("include")),
            ("drop", _("remove")),
        )
        return [*rows, *([Row()] if rows else []), *self.offers(offers, width)]

    def _file_rows(self, width: int) -> list[Row]:
        """Each fault stands under its line. A row's link is the number of its line."""
        draft, rows = self.draft, []
        own = [each for each in draft.problems if each.file == str(draft.path)]
        for number, line in enumerate(draft.text.split("\n"), start=1):
            start = line.lstrip()[:1]
            text = Span(line, "dim" if start == "#" else "accent" if start == "[" else "plain")
            rows.append(Row(fit([Span(f"{number:>3} ", "dim"), text], width), number))
            for problem in (each for each in own if each.line == number):
                rows += prose(f"↑ {translated(problem.message)}", width, "bad" if draft.faults else "warn", 4)
        return rows
