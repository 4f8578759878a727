"""Choosing gear, a template, a condition or a zone; or making one, new or as a copy."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple, cast

from textual.binding import Binding, BindingType

from tracker.fight import schema
from tracker.fight.kinds import DefinitionKind
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem, matching
from tracker.ui.router.rows import Row
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog, PickerDialog
from tracker.ui.screens.prep.definition_forms import DefinitionForm, ZoneForm
from tracker.ui.screens.prep.details import entry_summary, entry_title
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.event_form import EventForm
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import SECTIONS, available_keys, last_valid_scenario, scenario_key, with_library
from tracker.ui.screens.prep.sheet_form import SheetForm
from tracker.ui.screens.typical import definition_rows

_FORMS = {"combatant": SheetForm, "template": SheetForm, "zone": ZoneForm, "event": EventForm}
_PREVIEW_HEIGHT = 4


def open_form(prep: PrepHost, subject: EditedTable) -> None:
    prep.open_editor(_FORMS.get(subject.section, DefinitionForm)(prep, subject, partial(picker_of, prep)))


class PickerSection(NamedTuple):
    """What a picker lists of one section."""

    section: str
    # Given the key of one that is chosen, copied or made. With none, choosing one copies it.
    take: Callable[[str], object] | None
    mark: Callable[[str], str] | None = None


class PickOrCreateDialog(PickerDialog):
    """The rows that make something are always listed, and take what was searched for as its name."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+e", "copy", priority=True)]

    def __init__(
        self,
        prep: PrepHost,
        title: str,
        offers: Sequence[PickerSection],
        file: Path | None = None,
        first: Sequence[ChoiceItem] = (),
        last: Sequence[ChoiceItem] = (),
    ) -> None:
        self._prep = prep
        self._offers = offers
        self._file = file
        self._scenario = with_library(last_valid_scenario(prep.draft))
        listed = [
            (offer, key)
            for offer in offers
            if offer.section != "event"
            for key in available_keys(prep.draft, offer.section)
        ]
        items = [self._item(offer, key) for offer, key in listed]
        self._listed = {item.choose: each for item, each in zip(items, listed, strict=True)}
        self._first = first
        self._last = last
        super().__init__(prep.app_state, title, items)

    def _make(self, offer: PickerSection, source: str | None = None, name: str = "") -> None:
        open_form(self._prep, EditedTable(offer.section, None, source, name, self._file, offer.take))

    def _item(self, offer: PickerSection, key: str) -> ChoiceItem:
        spans = [Span(f"{offer.mark(key):<2}", "good")] if offer.mark else []
        choose = partial(offer.take, key) if offer.take else partial(self._make, offer, key)
        title = entry_title(self._scenario, offer.section, key)
        about = entry_summary(self._scenario, offer.section, key)
        return ChoiceItem([*spans, Span(title)], choose, [Span(about, "dim")], f"{title}, {key}")

    def found(self, query: str) -> Sequence[ChoiceItem]:
        makers = [
            ChoiceItem([Span(_(SECTIONS[each.section].new), "strong")], partial(self._make, each))
            for each in self._offers
        ]
        if not query.strip():
            return [*self._first, *makers, *self._last, *self._items]
        wanted = matching([*self._first, *makers, *self._last], query)
        named = [
            maker._replace(choose=partial(self._make, offer, name=query.strip()), aside=[Span(query.strip(), "dim")])
            for maker, offer in zip(makers, self._offers, strict=True)
            if maker not in wanted
        ]
        found = super().found(query)
        # With nothing to take, a kind's word asks for a new one before it asks for the library's.
        if self._offers[0].take:
            return [*found, *wanted, *named]
        return [*wanted, *found, *named]

    @property
    def _current(self) -> tuple[PickerSection, str] | None:
        if not self._choices.current:
            return None
        return self._listed.get(self._choices.current.choose)

    def action_copy(self) -> None:
        if self._current is not None:
            self.close_then(partial(self._make, *self._current))

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def note_rows(self, width: int) -> list[Row]:
        if not any(offer.section in schema.DEFINABLE for offer in self._offers):
            return []
        rows = []
        if self._current is not None and (section := self._current[0].section) in schema.DEFINABLE:
            key = scenario_key(self._scenario, section, self._current[1])
            if key in getattr(self._scenario, section):
                rows = definition_rows(self._scenario, cast(DefinitionKind, section), key, width)
        return [*rows, *[Row()] * (_PREVIEW_HEIGHT - len(rows))]

    def hints(self) -> Hints:
        hints = super().hints()
        if not self._current:
            return hints
        return [hints[0], ("ctrl+e", _("copy and edit")), *hints[1:]]


def picker_of(prep: PrepHost, section: str, file: Path | None, take: Callable[[str], object]) -> Dialog:
    return PickOrCreateDialog(prep, _(SECTIONS[section].heading), [PickerSection(section, take)], file)
