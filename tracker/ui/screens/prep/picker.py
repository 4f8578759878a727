"""The picker that chooses gear, a template, a condition or a zone, or opens a form to make one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple, cast

from textual.binding import Binding, BindingType

from tracker.fight import schema
from tracker.fight.kinds import DefinitionKind
from tracker.fight.sheet import Sheet
from tracker.storage.scenario.sections import EVENT_SECTIONS
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem, matching
from tracker.ui.router.rows import Row
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog, PickerDialog
from tracker.ui.screens.prep.definition_forms import DefinitionForm, ZoneForm
from tracker.ui.screens.prep.details import entry_summary, entry_title, is_boss
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.event_form import EventForm
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import (
    SECTIONS,
    available_keys,
    find_in_section,
    last_valid_scenario,
    scenario_key,
    with_library,
)
from tracker.ui.screens.prep.sheet_form import SheetForm
from tracker.ui.screens.typical_odds import definition_rows

_FORM_CLASSES = {"combatant": SheetForm, "template": SheetForm, "zone": ZoneForm, "event": EventForm, "goal": EventForm}
_PREVIEW_HEIGHT = 4
# A boss is found by these, whatever the language of the screen.
_BOSS_WORDS = "bosses, боссы"


def open_form(prep: PrepHost, subject: EditedTable) -> None:
    """Open the editor that suits the subject's section."""
    form_class = _FORM_CLASSES.get(subject.section, DefinitionForm)
    prep.open_editor(form_class(prep, subject, partial(build_picker, prep)))


class PickerSection(NamedTuple):
    """One section that a picker lists, and what happens to a choice from it."""

    section: str
    # Called with the key of an entry that is chosen, copied or made. If it is None, choosing an entry copies it.
    on_pick: Callable[[str], object] | None
    # Gives the mark that stands before a key, such as a tick or a count.
    mark: Callable[[str], str] | None = None


class _ListedKey(NamedTuple):
    group: PickerSection
    key: str


class PickOrCreateDialog(PickerDialog):
    """A picker of the entries of some sections, with a row for each section that makes a new entry.

    Those rows are always listed, and take what was searched for as the new entry's name.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+e", "copy", priority=True)]

    def __init__(
        self,
        prep: PrepHost,
        title: str,
        groups: Sequence[PickerSection],
        file: Path | None = None,
        first: Sequence[ChoiceItem] = (),
        last: Sequence[ChoiceItem] = (),
    ) -> None:
        """A new entry goes in `file`. The rows `first` and `last` stand before and after those that make one."""
        self._prep = prep
        self._groups = groups
        self._file = file
        self._first_items = first
        self._last_items = last
        self._scenario = with_library(last_valid_scenario(prep.draft))
        # An item holds lists and cannot be hashed, so it is known by its `choose`.
        self._listed_keys: dict[object, _ListedKey] = {}
        items = []
        for group in groups:
            if group.section in EVENT_SECTIONS:
                continue
            for key in available_keys(prep.draft, group.section):
                item = self._entry_item(group, key)
                items.append(item)
                self._listed_keys[item.choose] = _ListedKey(group, key)
        super().__init__(prep.app_state, title, items)

    def _open_new_form(self, group: PickerSection, source: str | None = None, name: str = "") -> None:
        subject = EditedTable(group.section, source=source, name=name, file=self._file, then=group.on_pick)
        open_form(self._prep, subject)

    def _entry_item(self, group: PickerSection, key: str) -> ChoiceItem:
        """Build the row of an existing entry."""
        spans = []
        if group.mark:
            spans.append(Span(f"{group.mark(key):1} ", "good"))
        title = entry_title(self._scenario, group.section, key)
        spans.append(Span(title))
        choose: Callable[[], object]
        if group.on_pick:
            choose = partial(group.on_pick, key)
        else:
            choose = partial(self._open_new_form, group, source=key)
        summary = entry_summary(self._scenario, group.section, key)
        words = f"{title}, {key}"
        if group.section == "template" and is_boss(find_in_section(self._scenario, "template", key) or Sheet()):
            words += f", {_BOSS_WORDS}"
        return ChoiceItem(spans, choose, aside=[Span(summary, "dim")], words=words)

    def _create_item(self, group: PickerSection, name: str = "") -> ChoiceItem:
        """Build the row that makes a new entry, which may have a name already."""
        title = _(SECTIONS[group.section].new_title)
        item = ChoiceItem([Span(title, "strong")], partial(self._open_new_form, group, name=name))
        if name:
            return item._replace(aside=[Span(name, "dim")])
        return item

    def found(self, query: str) -> Sequence[ChoiceItem]:
        create_items = [self._create_item(group) for group in self._groups]
        commands = [*self._first_items, *create_items, *self._last_items]
        name = query.strip()
        if not name:
            return [*commands, *self._items]
        found_commands = matching(commands, query)
        found_entries = super().found(query)
        create_with_name = []
        for group, item in zip(self._groups, create_items, strict=True):
            if item not in found_commands:
                create_with_name.append(self._create_item(group, name))
        if self._groups[0].on_pick:
            return [*found_entries, *found_commands, *create_with_name]
        # This picker only makes things, so “weapon” means a new weapon before it means one from the library.
        return [*found_commands, *found_entries, *create_with_name]

    @property
    def _highlighted(self) -> _ListedKey | None:
        """The existing entry under the cursor, if that row is one."""
        if not self._choices.current:
            return None
        return self._listed_keys.get(self._choices.current.choose)

    def action_copy(self) -> None:
        highlighted = self._highlighted
        if highlighted is not None:
            self.close_then(partial(self._open_new_form, highlighted.group, source=highlighted.key))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def _preview_rows(self, width: int) -> list[Row]:
        highlighted = self._highlighted
        if highlighted is None:
            return []
        section = highlighted.group.section
        if section not in schema.DEFINABLE:
            return []
        key = scenario_key(self._scenario, section, highlighted.key)
        if key not in getattr(self._scenario, section):
            return []
        return definition_rows(self._scenario, cast(DefinitionKind, section), key, width)

    def note_rows(self, width: int) -> list[Row]:
        """Preview the highlighted definition, padded so that the list above it keeps its height."""
        if not any(group.section in schema.DEFINABLE for group in self._groups):
            return []
        rows = self._preview_rows(width)
        padding = [Row()] * (_PREVIEW_HEIGHT - len(rows))
        return rows + padding

    def hints(self) -> Hints:
        hints = super().hints()
        if self._highlighted:
            hints.insert(1, ("ctrl+e", _("copy and edit")))
        return hints


def build_picker(prep: PrepHost, section: str, file: Path | None, on_pick: Callable[[str], object]) -> Dialog:
    """Build the picker for a field that names entries of one section."""
    return PickOrCreateDialog(prep, _(SECTIONS[section].heading), [PickerSection(section, on_pick)], file)
