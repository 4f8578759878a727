"""The prep page: the roster, the chosen sheet, and the file as it will be saved."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.fight.sheet import Scenario, Sheet
from tracker.fight.state import opening_state
from tracker.storage.assembly import Definition
from tracker.storage.draft import Draft, empty_text
from tracker.storage.paths import bundled_folder, free_name, scenarios_folder, slug
from tracker.text.i18n import _, language
from tracker.text.labels import combatants_label
from tracker.text.spans import Span
from tracker.text.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.fight.sheet import sheet_rows
from tracker.ui.keys import Key
from tracker.ui.kit.fields import Text
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import SCROLL_KEYS, Question
from tracker.ui.kit.page import Page
from tracker.ui.kit.rows import Row, View, fit, flow, more_marks, prose, spread, window
from tracker.ui.prep.edits import ACTIONS


class Group(NamedTuple):
    """One table of the file, and the copies that it makes."""

    origin: Definition
    sheet: Sheet
    copies: int
    first_id: int

    @property
    def name(self) -> str:
        return self.sheet.name.rpartition(" ")[0] if self.copies > 1 else self.sheet.name


class Prep(Page):
    layout = (("order", "action"), ("sheet", "log"))
    style = "prep"
    actions = ACTIONS

    def __init__(self, app_state: AppState, path: Path | None) -> None:
        super().__init__(app_state)
        self.draft: Draft = (
            Draft(path, language=language())
            if path
            else Draft(free_name(scenarios_folder(), "encounter"), empty_text(language()))
        )
        self.place = self._top = self._scroll = 0

    @property
    def scenario(self) -> Scenario:
        return self.draft.valid_scenario()

    @property
    def groups(self) -> list[Group]:
        groups: dict[Definition, Group] = {}
        if (reading := self.draft.reading) is not None:
            for who, sheet in enumerate(reading.scenario.combatant):
                group = groups.get(origin := reading.origins[sheet.name], Group(origin, sheet, 0, who))
                groups[origin] = group._replace(copies=group.copies + 1)
        return list(groups.values())

    @property
    def current(self) -> Group | None:
        groups = self.groups
        return groups[min(self.place, len(groups) - 1)] if groups else None

    def editable(self) -> tuple[Group, int]:
        """The chosen group, and its place among this file's own combatants."""
        group = self.current
        if group is None:
            raise TrackerError(_("Nobody is here yet."))
        if group.origin.document.file != str(self.draft.path):
            raise TrackerError(_("This one comes from {file}. Edit it there.").format(file=group.origin.document.file))
        return group, int(group.origin.at[1]) if len(group.origin.at) > 1 else 0

    def choose(self, place: int) -> None:
        self.place, self._scroll = max(0, min(len(self.groups) - 1, place)), 0

    def other_key(self, key: Key) -> None:
        if key.name in ("up", "down"):
            self.choose(self.place + SCROLL_KEYS[key.name])
        else:
            self._scroll += SCROLL_KEYS.get(key.name, 0)

    def other_click(self, kind: str, value: str) -> None:
        if kind == "group":
            self.choose(int(value))

    def scroll_panel(self, panel: str, rows: int) -> None:
        if panel == "log":
            self._scroll += rows
        else:
            self.choose(self.place + (1 if rows > 0 else -1))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        path = self.draft.path
        is_installed = path.parent.resolve() == bundled_folder().resolve() != scenarios_folder().resolve()
        if self.draft.is_new or is_installed:
            self.save_as(then)
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        title = self.draft.title
        file = Text("", _("File"), str(free_name(scenarios_folder(), slug(title))))

        def write() -> None:
            path = Path(file.value or ".").expanduser()
            self._write(path if path.suffix else Path(f"{path}.toml"), then)

        self.open(Form(self, _("Save the scenario"), [file], write, is_large=True))

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        self.draft.save(path)
        self.say(_("Wrote {path}.").format(path=path), "good")
        then()

    def depart(self, go: Callable[[], object]) -> None:
        if not self.draft.is_dirty:
            go()
            return
        answers = [("enter", _("save it"), lambda: self.save(go)), ("Y", _("go on without saving"), go)]
        self.open(Question(self, _("Not saved"), _("The scenario has changes that are not saved."), answers))

    @property
    def tick_interval(self) -> float | None:
        return None if self.draft.is_new else 0.5

    def tick(self) -> None:
        had_edits, text = self.draft.is_dirty, self.draft.text
        if self.draft.reload_if_changed() and self.draft.text != text:
            # A form that was open would write to a table that may have moved.
            if isinstance(self.mode, Form):
                self.open(None)
            lost = _("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
            self.say(lost if had_edits else _("Reloaded from disk."), "warn")

    def header(self, width: int) -> Sequence[Span]:
        title = self.draft.title
        is_saved = not (self.draft.is_dirty or self.draft.is_new)
        status = Span(_("saved"), "good") if is_saved else Span(_("not saved"), "warn", "do:save")
        return spread([Span(title, "strong"), Span(" · ", "dim"), Span(_("Preparing"), "accent")], [status], width)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        if panel == "order":
            return self._roster(width, height)
        if panel == "log":
            return self._file(width, height)
        if panel == "action":
            return self._offers(width)
        group, reading = self.current, self.draft.reading
        if group is None or reading is None:
            return View([], _("Sheet"))
        state = opening_state(reading.scenario)
        return View(sheet_rows(state, state[group.first_id], width), group.name)

    def _roster(self, width: int, height: int) -> View:
        groups, current, rows = self.groups, self.current, []
        for place, group in enumerate(groups):
            is_included = group.origin.document.file != str(self.draft.path)
            left = [
                Span("› " if group == current else "  ", "accent"),
                Span(group.name, "dim" if is_included else "plain"),
            ]
            left.append(Span(f" ×{group.copies}" if group.copies > 1 else "", "strong"))
            where = (group.sheet.player and _("player"), group.sheet.side, group.sheet.zone)
            right = fit([Span(" · ".join(each for each in where if each), "dim")], width * 3 // 5)
            rows.append(Row(spread(left, right, width), f"group:{place}", group == current))
        self._top = window(len(rows), height, self._top, self.place)
        count = sum(group.copies for group in groups)
        title = combatants_label(count)
        shown = rows[self._top : self._top + height] or prose(_("Nobody is here yet."), width, "dim")
        return View(shown, title, more_marks(self._top, len(rows) - self._top - height))

    def _offers(self, width: int) -> View:
        problems = self.draft.problems
        rows = self.message_rows(width)
        if problems and not rows:
            rows = prose(
                f"{Path(problems[0].file).name}:{problems[0].line or 1}: {translated(problems[0].message)}",
                width,
                "bad" if self.draft.faults else "warn",
            )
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
        return View([*rows, *flow((self.hint_for(*offer) for offer in offers), width)], _("Preparing"))

    def _file(self, width: int, height: int) -> View:
        """Each fault stands under its line, and the view starts at the first, or at the chosen table."""
        draft, group = self.draft, self.current
        own = [each for each in draft.problems if each.file == str(draft.path)]
        lines, first = draft.text.split("\n"), 0
        if draft.faults and own:
            first = (own[0].line or 1) - 3
        elif group is not None and group.origin.document.file == str(draft.path):
            first = group.origin.document.lines.get(group.origin.at, 1) - 1
        top = window(len(lines), 1 if own else height, first + self._scroll)
        self._scroll = top - first if self._scroll else 0
        rows = []
        for number, line in enumerate(lines[top : top + height], start=top + 1):
            rows.append(
                Row(
                    fit(
                        [Span(f"{number:>3} ", "dim"), Span(line, "dim" if line.lstrip().startswith("#") else "plain")],
                        width,
                    )
                )
            )
            for problem in (each for each in own if each.line == number):
                rows += prose(f"↑ {translated(problem.message)}", width, "bad" if draft.faults else "warn", 4)
        return View(rows, draft.path.name)
