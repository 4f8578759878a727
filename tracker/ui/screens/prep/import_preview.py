"""The preview of an import: who comes in, what is left out, and one key to decide each thing that is."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import Fault, TrackerError
from tracker.fight import schema
from tracker.fight.kinds import STATS
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.storage.campaign.party import back_up
from tracker.storage.scenario.unused_skills import skill_gap, skills_in_use
from tracker.storage.spreadsheets.characters import (
    Character,
    ColumnUse,
    Decisions,
    Imported,
    UnknownGear,
    find_layouts,
)
from tracker.storage.spreadsheets.grid import Grid
from tracker.storage.spreadsheets.labels import Meaning, column_keys, key_meaning
from tracker.storage.spreadsheets.merging import files_to_back_up, find_changes, merge
from tracker.storage.spreadsheets.reading import read_grids
from tracker.storage.spreadsheets.wording import (
    PLAYERS_SIDE,
    change_text,
    key_text,
    merged_text,
    nearest_text,
    use_text,
)
from tracker.text.describe.combatants import stat_label
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import label
from tracker.text.language.translation import local_word, translated
from tracker.text.render.spans import Span, Tone
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.input.keys import key_for
from tracker.ui.router.rows import Row, flow, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PAGE_LINES, Dialog, DialogAnswer, PickerDialog
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.saving import move_beside
from tracker.ui.screens.prep.sections import with_library
from tracker.ui.widgets.choices import Choices

_LONGEST_TEXT = 400
# Skills are checked by trying the import, which for a crowd would make each key slow.
_MOST_CHECKED = 50


class _PreviewRow(NamedTuple):
    section: str
    text: str
    aside: str = ""
    tone: Tone = "plain"
    # Shown under the list while the cursor is on this row, with the keys that change it.
    about: str = ""
    answers: Sequence[DialogAnswer] = ()


def _one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_TEXT].split())


def _value_text(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, dict):
        return ", ".join(f"{_value_text(name)} {_value_text(member)}" for name, member in value.items())
    if isinstance(value, list):
        return ", ".join(map(_value_text, value))
    if language() == "ru":
        return schema.NAME.in_russian(str(value))
    return "; ".join(str(value).splitlines())


def _stats_text(character: Character) -> str:
    return " ".join(f"{stat_label(stat)} {character.table[stat]}" for stat in STATS if stat in character.table)


def _sheet_text(character: Character) -> str:
    values = {key: value for key, value in character.table.items() if key not in ("name", *STATS)}
    parts = [f"{local_word(schema.SHEET.words, key)}: {_value_text(value)}" for key, value in values.items()]
    return " · ".join(parts)


def _names_people(left_out: ColumnUse) -> bool:
    return key_meaning(left_out.label) == Meaning("player")


class ImportPreview(Dialog):
    """Nothing changes until Enter, which makes one edit of the draft."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "take"),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", f"move(-{PAGE_LINES})"),
        Binding("pagedown", f"move({PAGE_LINES})"),
    ]

    def __init__(self, prep: PrepHost, grids: Sequence[Grid], path: Path | None = None) -> None:
        """`path` is their file, which can then be read again. Raises TrackerError if there is nothing to preview."""
        super().__init__(prep.app_state, "", "tall")
        self._prep = prep
        self._path = path
        self._layouts, self._skipped_tabs = find_layouts(grids)
        # With several tabs, the index of the only one to import. None imports them all.
        self._tab: int | None = None
        self._decisions = Decisions()
        self._choices = Choices(opens_at_once=False)
        self._read_tabs()

    def _read(self) -> Imported:
        layouts = self._layouts if self._tab is None else [self._layouts[self._tab]]
        return Imported(layouts, self._prep.scenario, self._decisions)

    def _read_tabs(self) -> None:
        self._imported = self._read()
        # These keep their rows once they are decided, so that a decision can be changed.
        self._open_labels = {normalise(column.label) for column in self._imported.columns if not column.meaning}
        self._unknown_gear: dict[tuple[str, str], UnknownGear] = {}
        self._note_open_gear()
        self._rows = list(self._build_rows())
        source = self._layouts[self._tab or 0].grid.source
        if self._tab is None and len(self._layouts) > 1:
            source = _("All tabs")
        self.set_heading(Path(source).name)

    def _note_open_gear(self) -> None:
        for gear in (*self._imported.unknown_gear, *self._imported.near_items):
            self._unknown_gear.setdefault((gear.key, normalise(gear.name)), gear)

    def _reload(self, path: Path) -> None:
        self._layouts, self._skipped_tabs = find_layouts(read_grids(path))
        self._tab = None
        self._read_tabs()
        self._show_from_top()

    def compose_body(self) -> ComposeResult:
        yield self._choices

    def on_mount(self) -> None:
        self._show_from_top()

    def _show_from_top(self) -> None:
        """Begin at the first thing to mend or decide."""
        places = [index for index, row in enumerate(self._rows) if row.tone in ("bad", "warn")]
        self._show(min(places, default=0))

    def _show(self, place: int) -> None:
        items = []
        for row in self._rows:
            spans = [Span(_one_line(row.text), row.tone)]
            items.append(ChoiceItem(spans, lambda: None, [Span(_one_line(row.aside), "dim")], section=row.section))
        self._choices.show(items, place)

    def _build_rows(self) -> Iterator[_PreviewRow]:
        imported = self._imported
        yield from map(self._fault_row, imported.faults)
        changes = find_changes(self._prep.draft, imported)
        for character in imported.characters:
            if character.name not in changes:
                yield _PreviewRow(_("To add"), character.name, _stats_text(character), about=_sheet_text(character))
        for name, own_changes in changes.items():
            text = ", ".join(translated(change_text(change)) for change in own_changes) or _("no changes")
            yield _PreviewRow(_("To update"), f"{name}: {text}", about=text)
        unknown = []
        taken = []
        skipped = []
        columns = {normalise(column.label): column for column in imported.columns}
        for heading, column in columns.items():
            if heading not in self._open_labels:
                taken.append(self._column_row(_("Columns taken"), column))
            elif _names_people(column):
                skipped.append(self._column_row(_("Skipped"), column)._replace(tone="dim"))
            else:
                unknown.append(self._column_row(_("Unknown columns"), column))
        gear = map(self._gear_row, self._unknown_gear.values())
        yield from (*unknown, *gear, *self._skill_rows(), *taken, *skipped)
        for line in (*self._skipped_tabs, *imported.skipped):
            yield _PreviewRow(_("Skipped"), translated(line.text), Path(line.place).name, "dim")

    def _skill_rows(self) -> Iterator[_PreviewRow]:
        """Point out those who would lack a weapon's skill, and have a skill that nothing uses."""
        names = {character.name for character in self._imported.characters if "skills" in character.table}
        if not 0 < len(names) <= _MOST_CHECKED:
            return
        draft = self._prep.draft
        do_import = partial(merge, draft, self._imported, translated(PLAYERS_SIDE))
        try:
            scenario = draft.files.try_edits(do_import).scenario
        except TrackerError:
            return
        in_use = skills_in_use(with_library(scenario))
        for sheet in scenario.combatant:
            gap = skill_gap(scenario, sheet, sheet.weapons, in_use)
            if gap and sheet.name in names:
                about = f"{translated(gap.unused)} {_('On its row, a column can be given to another skill.')}"
                yield _PreviewRow(_("Skills to check"), translated(gap.lacking), tone="warn", about=about)

    def _pick_field(self, title: str, decide: Callable[[str], None]) -> None:
        fields = {translated(key_text(key)).replace("_", " "): key for key in column_keys()}
        skills = sorted(skills_in_use(with_library(self._prep.scenario)), key=label)
        # Names in the spreadsheet's own alphabet come first.
        for skill in sorted(skills, key=lambda skill: is_cyrillic(label(skill)) != is_cyrillic(title)):
            fields[_("skill: {skill}").format(skill=label(skill))] = f"skill: {skill}"
        self._pick(title, fields, decide)

    def _fault_row(self, fault: Fault) -> _PreviewRow:
        text = f"{Path(fault.file).name}: {translated(fault.message)}"
        return _PreviewRow(_("To mend in the spreadsheet"), text, tone="bad", about=text)

    def _column_row(self, section: str, column: ColumnUse) -> _PreviewRow:
        uses = (
            ("s", "skill", _("a skill")),
            ("c", "item", _("a counted thing")),
            ("n", "note", _("a note")),
            ("x", "skip", _("do not take")),
        )
        decide = partial(self._decide, self._decisions.columns, normalise(column.label))
        answers = [DialogAnswer(key, text, partial(decide, use)) for key, use, text in uses]
        answers.insert(0, DialogAnswer("f", _("a field or skill…"), partial(self._pick_field, column.label, decide)))
        if normalise(column.label) in self._decisions.columns:
            answers.append(DialogAnswer("u", _("as it was"), partial(decide, None)))
        tone: Tone = "plain" if column.meaning else "warn"
        about = f"{Path(column.place).name} · {column.label}: {column.example}"
        return _PreviewRow(section, column.label, translated(use_text(column)), tone, about, answers)

    def _gear_row(self, gear: UnknownGear) -> _PreviewRow:
        decide = partial(self._decide, self._decisions.gear, normalise(gear.name))
        answers = [DialogAnswer(str(key), name, partial(decide, name)) for key, name in enumerate(gear.nearest, 1)]
        defined = self._imported.defined_names(gear.key)
        # Names in the spreadsheet's own alphabet come first.
        defined.sort(key=lambda name: is_cyrillic(name) != is_cyrillic(gear.name))
        pick = partial(self._pick, gear.name, {name: name for name in defined}, decide)
        answers.append(DialogAnswer("f", _("choose a defined one…"), pick))
        if gear.key == "items":
            section = _("Items near a defined name")
            undecided = decline = _("a plain item")
        else:
            section = _("Gear that nobody has defined")
            undecided = _("not taken")
            decline = _("do not take")
        answers.append(DialogAnswer("x", decline, partial(decide, None)))
        about = f"{Path(gear.place).name} · {translated(nearest_text(gear))}"
        meant = self._decisions.gear.get(normalise(gear.name))
        return _PreviewRow(section, gear.name, meant or undecided, "plain" if meant else "warn", about, answers)

    def _pick(self, title: str, answers: dict[str, str], decide: Callable[[str], None]) -> None:
        items = [ChoiceItem([Span(text)], partial(decide, answer)) for text, answer in answers.items()]
        self.app.push_screen(PickerDialog(self.app_state, title, items))

    def _decide(self, decided: dict[str, str], about: str, answer: str | None) -> None:
        """Note a decision and go on to the next row, unless the decision has brought a fault. None takes it back."""
        fault_count = len(self._imported.faults)
        row = self._rows[self._choices.place]
        decided.pop(about, None)
        if answer:
            decided[about] = answer
        self._imported = self._read()
        self._note_open_gear()
        self._rows = list(self._build_rows())
        place = [(other.section, other.text) for other in self._rows].index((row.section, row.text))
        if len(self._imported.faults) > fault_count:
            self.say(translated(self._imported.faults[-1].message), "bad")
        else:
            place += 1
        self._show(place)

    def _next_tab(self) -> None:
        order = [None, *range(len(self._layouts)), None]
        self._tab = order[order.index(self._tab) + 1]
        self._read_tabs()
        self._show_from_top()

    def _keys(self) -> dict[str, Callable[[], object]]:
        keys = {answer.key: answer.run for answer in self._rows[self._choices.place].answers}
        if len(self._layouts) > 1:
            keys["t"] = self._next_tab
        if self._path:
            keys["r"] = partial(self._reload, self._path)
        return keys

    def on_key(self, event: events.Key) -> None:
        run = self._keys().get(key_for(event.key, event.character).name)
        if run is not None:
            event.stop()
            self.act(run)

    def action_move(self, step: int) -> None:
        self.act(partial(self._choices.move, step))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def action_take(self) -> None:
        self.act(self._take)

    def _take(self) -> None:
        if self._imported.faults:
            self.say(_("Nothing is imported until the bad cells are mended, or their columns left out."), "bad")
            return
        merged = merge(self._prep.draft, self._imported, translated(PLAYERS_SIDE))
        if self._path:
            move_beside(self._prep.draft, self._path)
        sentences = [translated(merged_text(merged))]
        if merged.updated:
            for backup in map(back_up, files_to_back_up(self._prep.draft)):
                path = Path(backup.parent.name, backup.name)
                sentences.append(_("The file as it was is kept in {path}.").format(path=path))
        self.finish(" ".join(sentences))

    def note_rows(self, width: int) -> list[Row]:
        row = self._rows[self._choices.place]
        chips = [self.hint(answer.key, answer.label) for answer in row.answers]
        about = self.message_rows(width) or prose(_one_line(row.about), width, "dim")
        return [Row(), *about, *flow(chips, width, gap=3)]

    def hints(self) -> Hints:
        hints = [("enter", _("import")), ("down", _("move down")), ("escape", _("cancel"))]
        if len(self._layouts) > 1:
            hints.insert(2, ("t", _("next tab")))
        if self._path:
            hints.insert(-1, ("r", _("read again")))
        return hints
