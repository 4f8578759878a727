"""A form over one table of a draft. What is typed is tried on the whole scenario, and a fault goes to its field."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from tracker.errors import Fault, TrackerError
from tracker.fight.schema.readers import KeyPath
from tracker.fight.spelling import normalise
from tracker.storage.editing.draft import DraftEntry
from tracker.storage.editing.draft_files import EditRefused
from tracker.storage.scenario.reading import Reading
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui.fields import Field, TextField
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog
from tracker.ui.screens.form import FieldError, FormDialog
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import REFERENCED_SECTIONS
from tracker.ui.screens.table_fields import TableFields, items_in

# Given a section, the file for anything new, and what to do with the key that is picked or made.
PickerFactory = Callable[[str, Path | None, Callable[[str], object]], Dialog]
# Any other field that names things holds a list of them.
_HOLD_ONE = ("template", "zone", "effect", "needs", "aftermath")


class DraftForm(FormDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n", "pick", priority=True)]
    # Whether it is tried at every key, and not only as a field is left.
    is_live = True

    def __init__(
        self, prep: PrepHost, title: str, fields: Sequence[Field], table: TableFields, picking: PickerFactory
    ) -> None:
        super().__init__(prep.app_state, title, fields)
        self.prep = prep
        self.draft = prep.draft
        self.table = table
        self._picking = picking
        # The table that `write` last wrote to, or is about to.
        self.path: KeyPath = ()
        self.file: Path | None = None
        self.own_fields: Mapping[str, Field] = {}
        self._tried: tuple[object, Reading | TrackerError] | None = None

    def write(self) -> None:
        """Make the edits. Raises TrackerError."""
        raise NotImplementedError

    def preview(self, reading: Reading, width: int) -> list[Row]:
        return []

    def done(self) -> None:
        """The edits are made, and it is about to close."""

    def aim_at(self, entry: DraftEntry) -> None:
        self.path = entry.path
        self.file = entry.file

    def field_at(self, path: KeyPath) -> Field | None:
        return self.own_fields.get(str(path[0]) if path else "") or self.table.field_at(path)

    def _is_here(self, fault: Fault) -> bool:
        return fault.at[: len(self.path)] == self.path and Path(fault.file).resolve() == (
            self.file or self.draft.files.own
        )

    def _placed(self, faults: Sequence[Fault]) -> dict[Field, str]:
        fields = ((self.field_at(each.at[len(self.path) :]), each) for each in reversed(faults) if self._is_here(each))
        return {field: translated(fault.message) for field, fault in fields if field in self.shown and field}

    def on_mount(self) -> None:
        for field, message in self._placed(self.draft.files.faults).items():
            field.fault = message
        self.change(lambda: None)

    def _trial(self) -> Reading | TrackerError:
        entered = ([field.entered for field in self.fields], self.draft.files.reading)
        if self._tried is None or self._tried[0] != entered:
            try:
                self._tried = entered, self.draft.files.try_edits(self.write)
            except TrackerError as error:
                self._tried = entered, error
        return self._tried[1]

    def go_to(self, field: Field) -> None:
        left = self.current
        super().go_to(field)
        if left.fault is None and self.is_touched(left) and isinstance(result := self._trial(), EditRefused):
            left.fault = self._placed(result.faults).get(left)

    def submit(self) -> None:
        try:
            with self.draft.files.transaction():
                self.write()
        except EditRefused as refused:
            placed = self._placed(refused.faults)
            if not placed:
                raise
            for field, message in placed.items():
                field.fault = message
            first = next(field for field in self.fields if field in placed)
            raise FieldError(first, placed[first]) from None
        self.done()

    def note_rows(self, width: int) -> list[Row]:
        rows = super().note_rows(width)
        if not self.is_live or self.message:
            return rows
        if isinstance(result := self._trial(), TrackerError):
            said = translated(result)
            if any(field.fault == said for field in self.fields):
                return rows
            return rows + prose(said, width, "warn")[:4]
        warnings = [translated(each.message) for each in result.warnings if self._is_here(each)]
        return [*rows, *self.preview(result, width), *(prose(warnings[0], width, "warn")[:2] if warnings else [])]

    @property
    def _reference(self) -> str | None:
        """The key of the current field, if it names something that can be picked."""
        own = {field: key for key, field in self.own_fields.items()}
        key = own.get(self.current) or self.table.key_of(self.current)
        is_words = isinstance(self.current, TextField)
        return key if key in REFERENCED_SECTIONS and is_words else None

    def action_pick(self) -> None:
        field = self.current
        key = self._reference
        if key is None or not isinstance(field, TextField):
            return

        def put(name: str) -> None:
            others = [each for each in items_in(field.entered) if normalise(each) != normalise(name)]
            field.set_text(name if key in _HOLD_ONE else ", ".join([*others, name]))

        self.prep.open_editor(
            self._picking(REFERENCED_SECTIONS[key], self.file, lambda name: self.change(partial(put, name)))
        )

    def resumed(self) -> None:
        """A picker or an editor that was over it may have filled a field."""
        self._show_fields()
        super().resumed()

    def hints(self) -> Hints:
        hints = super().hints()
        if not self._reference:
            return hints
        return [hints[0], ("ctrl+n", _("pick or make")), *hints[1:]]
