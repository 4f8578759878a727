"""The home screen: the fight that was running, scenarios and saved fights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from tracker.errors import BadFile
from tracker.fight.sheet import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.storage.files import stamp_of
from tracker.storage.paths import locate, scenario_files
from tracker.storage.save_format import looks_like_save
from tracker.storage.save_index import SaveSummary, move_to_trash, retitle, saves_in
from tracker.storage.scenario import Reading, blank_scenario, read_scenario
from tracker.text.i18n import N_, _, language
from tracker.text.labels import combatants_label, team_label
from tracker.text.spans import Span
from tracker.text.translation import translated
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.common import COMMON
from tracker.ui.keys import Key
from tracker.ui.kit.fields import Text
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import SCROLL_KEYS, Item, Menu
from tracker.ui.kit.page import Page
from tracker.ui.kit.rows import Row, View, labelled, more_marks, prose, spread, window


@dataclass(frozen=True)
class Choice:
    section: str
    title: str
    aside: str
    choose: Callable[[], object]
    path: Path | None = None
    save: SaveSummary | None = None
    scenario: Scenario | None = None
    fault: str | None = None


def _progress(save: SaveSummary) -> str:
    phase = _("round {round}").format(round=save.round) if save.round else _("not started")
    outcome = _("won: {side}").format(side=team_label(save.standing)) if save.standing else _("over")
    return f"{phase}, {outcome}" if save.over else phase


# What each scenario's files looked like when it was last read.
_READINGS: dict[Path, tuple[Reading, list[object]]] = {}


def _current_reading(path: Path) -> Reading:
    known = _READINGS.get(path := path.resolve())
    if known is None or known[1] != list(map(stamp_of, known[0].files)):
        reading = read_scenario(path)
        known = _READINGS[path] = reading, list(map(stamp_of, reading.files))
    return known[0]


def _is_save(home: "Home") -> bool:
    return home.current.save is not None


def _is_scenario(home: "Home") -> bool:
    return home.current.path is not None and not _is_save(home)


class Home(Page):
    layout = (("list",), ("details",))
    style = "home"

    def __init__(self, app_state: AppState) -> None:
        super().__init__(app_state)
        self._place = self._top = 0
        self._choices = cache(self._find_choices)

    @property
    def choices(self) -> list[Choice]:
        return self._choices(language())

    @property
    def current(self) -> Choice:
        return self.choices[min(self._place, len(self.choices) - 1)]

    def _find_choices(self, _language: str) -> list[Choice]:
        saves = saves_in(self.app_state.saves)
        running = [save for save in saves if not save.over and not save.is_untouched][:1]
        scenarios = [self._scenario_choice(path) for path in scenario_files() if not looks_like_save(path)]
        scenarios.sort(
            key=lambda each: (
                is_cyrillic(each.title) != (language() == "ru"),
                len(each.scenario.combatant) if each.scenario else 0,
            )
        )
        return [
            *(self._save_choice(_("Carry on"), save) for save in running),
            *scenarios,
            Choice(_("Scenarios"), _("Prepare a new encounter"), "", self.prepare),
            Choice(_("Scenarios"), _("A blank fight"), "", lambda: self.play_scenario(blank_scenario(_("New fight")))),
            Choice(_("Scenarios"), _("Open a file…"), "", self.open_file),
            *(self._save_choice(_("Saved fights"), save) for save in saves),
        ]

    def _save_choice(self, section: str, save: SaveSummary) -> Choice:
        aside = f"{_progress(save)} · {save.modified:%Y-%m-%d}"
        choose = partial(self.replay if save.over else self.play_file, save.path)
        return Choice(section, save.title, aside, choose, save.path, save=save)

    def _scenario_choice(self, path: Path) -> Choice:
        play = partial(self.play_file, path)
        try:
            scenario = _current_reading(path).scenario
        except BadFile as error:
            return Choice(
                _("Scenarios"),
                path.stem,
                _("has faults"),
                partial(self.prepare, path),
                path,
                fault=translated(error),
            )
        count = len(scenario.combatant)
        size = combatants_label(count)
        return Choice(_("Scenarios"), scenario.title, size, play, path, scenario=scenario)

    def prepare(self, path: Path | None = None) -> None:
        self.app_state.ask(requests.Prepare(path))

    def replay(self, path: Path) -> None:
        self.app_state.ask(requests.ReplayFile(path))

    def play_file(self, path: Path) -> None:
        self.app_state.ask(requests.PlayFile(path))

    def play_scenario(self, scenario: Scenario) -> None:
        self.app_state.ask(requests.PlayScenario(scenario))

    def open_file(self) -> None:
        name = Text("", _("File"))
        play = lambda: self.play_file(locate(str(Path(name.value.strip("\"'")).expanduser()), self.app_state.saves))  # noqa: E731
        self.open(Form(self, _("Open a file…"), [name], play, _("The path of a scenario or a save.")))

    def rename(self) -> None:
        if (save := self.current.save) is not None:
            title = Text("", _("Title"))
            title.suggest(save.title)
            self.open(
                Form(self, _("Rename"), [title], lambda: self._changed(retitle, save.path, title.value or save.title))
            )

    def trash(self) -> None:
        if (save := self.current.save) is not None:
            self.say(_("Moved to {path}.").format(path=self._changed(move_to_trash, save.path)))

    def _changed(self, change: Callable[..., object], *arguments: object) -> object:
        self._choices.cache_clear()
        return change(*arguments)

    def with_file(self, use: Callable[[Path], object]) -> None:
        if self.current.path is not None:
            use(self.current.path)

    def search(self) -> None:
        items = [
            Item(
                [Span(each.title)],
                partial(self._go_to, place),
                [Span(each.aside, "dim")],
                f"{each.aside}, {each.path or ''}",
            )
            for place, each in enumerate(self.choices)
        ]
        self.open(Menu(self, _("Search"), items))

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(len(self.choices) - 1, place))

    def other_key(self, key: Key) -> None:
        self._go_to(self._place + {**SCROLL_KEYS, "home": -9999, "end": 9999}.get(key.name, 0))

    def other_click(self, kind: str, value: str) -> None:
        """A click selects, and a click on what is selected opens it."""
        if kind == "choice" and int(value) == self._place:
            self.current.choose()
        elif kind == "choice":
            self._go_to(int(value))

    def scroll_panel(self, panel: str, rows: int) -> None:
        self._go_to(self._place + (1 if rows > 0 else -1))

    def header(self, width: int) -> Sequence[Span]:
        return spread(
            [Span(_("Combat tracker"), "strong")], self.hint_for("settings", "English · Русский", "dim"), width
        )

    def panel_view(self, panel: str, width: int, height: int) -> View:
        return self._list(width, height) if panel == "list" else View(self._details(width), self.current.title)

    def _row(self, place: int, line: int, width: int) -> Row:
        """A scenario takes one line. A save takes two, so that neither its title nor its outcome is cut."""
        choice = self.choices[place]
        is_current = choice is self.current
        name = [Span(" › " if is_current else "   ", "accent"), Span(choice.title, "strong" if is_current else "plain")]
        aside = Span(choice.aside + " ", "bad" if choice.fault else "dim")
        spans = [Span(" " * 5), aside] if line else name
        return Row(spread(spans, [aside] * (width > 40 and not choice.save), width), f"choice:{place}", is_current)

    def _list(self, width: int, height: int) -> View:
        lines: list[tuple[int, int] | str] = []
        for section, places in groupby(range(len(self.choices)), lambda place: self.choices[place].section):
            lines += [*([""] if lines else []), section]
            lines += [(place, line) for place in places for line in range(2 if self.choices[place].save else 1)]
        message = self.message_rows(width)[: height * 2 // 3]
        room = max(1, height - len(message))
        focus = lines.index((min(self._place, len(self.choices) - 1), 0))
        self._top = window(
            len(lines), room, window(len(lines), room, self._top if self._place else 0, focus + 1), focus
        )
        rows = [
            Row([Span(line, "accent")]) if isinstance(line, str) else self._row(*line, width)
            for line in lines[self._top : self._top + room]
        ]
        marks = more_marks(self._top, len(lines) - self._top - room)
        return View([*rows, *[Row()] * (room - len(rows)), *message], "", marks)

    def _details(self, width: int) -> list[Row]:
        choice = self.current
        if choice.fault:
            return prose(choice.fault, width, "bad")
        if choice.save is not None:
            when = f"{_progress(choice.save)}\n{choice.save.modified:%Y-%m-%d %H:%M}"
            return [*prose(when, width), Row(), *prose(choice.save.path.name, width, "dim")]
        if choice.scenario is None:
            return []
        sides: dict[str, list[str]] = {}
        for sheet in choice.scenario.combatant:
            sides.setdefault(sheet.side or "—", []).append(sheet.name)
        rows = [*prose(choice.scenario.notes, width), Row()] if choice.scenario.notes else []
        name_width = min(width // 3, max(map(len, sides), default=0)) + 1
        return rows + [
            row for side, names in sides.items() for row in labelled(side, [Span(", ".join(names))], name_width, width)
        ]

    actions = (
        Action["Home"](
            "open", "enter", N_("Open the chosen one"), lambda home: home.current.choose(), short=N_("open")
        ),
        Action["Home"]("search", "/", N_("Search"), lambda home: home.search(), short=N_("search")),
        Action["Home"]("open-file", "o", N_("Open a file…"), lambda home: home.open_file()),
        Action["Home"]("prepare", "n", N_("Prepare a new encounter"), lambda home: home.prepare()),
        Action["Home"](
            "edit",
            "e",
            N_("Edit the scenario"),
            lambda home: home.with_file(home.prepare),
            short=N_("edit"),
            applies=_is_scenario,
        ),
        Action["Home"](
            "replay",
            "r",
            N_("Replay this fight"),
            lambda home: home.with_file(home.replay),
            short=N_("replay"),
            applies=_is_save,
        ),
        Action["Home"](
            "play", "p", N_("Open it at the table"), lambda home: home.with_file(home.play_file), applies=_is_save
        ),
        Action["Home"](
            "rename", "t f2", N_("Rename"), lambda home: home.rename(), short=N_("rename"), applies=_is_save
        ),
        Action["Home"](
            "trash",
            "x delete",
            N_("Move to the trash folder"),
            lambda home: home.trash(),
            short=N_("trash"),
            applies=_is_save,
        ),
        *COMMON,
    )
