"""The base of the forms that edit one table of a draft.

What is typed is tried on the whole scenario, and each fault is shown under its field.
"""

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

# Builds a picker from a section, the file for anything new, and what to do with the key that is picked or made.
PickerFactory = Callable[[str, Path | None, Callable[[str], object]], Dialog]
# Any other field that names things holds a list of them.
_SINGLE_NAME_KEYS = ("template", "zone", "effect", "needs", "aftermath", "summon")


class DraftForm(FormDialog):
    """A form whose `write` edits the draft: on trial while the GM types, and for good on Enter."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n", "pick", priority=True)]
    # Whether the edits are tried at every key, and not only as a field is left.
    is_live = True

    def __init__(
        self, prep: PrepHost, title: str, fields: Sequence[Field], table: TableFields, picking: PickerFactory
    ) -> None:
        super().__init__(prep.app_state, title, fields)
        self.prep = prep
        self.draft = prep.draft
        self.table = table
        self._make_picker = picking
        # The table that `write` last wrote to, or is about to.
        self.path: KeyPath = ()
        self.file: Path | None = None
        # The fields that are not part of `table`, by the key that each edits.
        self.own_fields: Mapping[str, Field] = {}
        self._trial_inputs: object = None
        self._trial_result: Reading | TrackerError | None = None

    def write(self) -> None:
        """Make the edits in the draft. Raises TrackerError."""
        raise NotImplementedError

    def preview(self, reading: Reading, width: int) -> list[Row]:
        """Draw what the edits would give, under the fields. `reading` is the scenario with the edits made."""
        return []

    def done(self) -> None:
        """React to the edits having been made, just before the form closes."""

    def set_edited_entry(self, entry: DraftEntry) -> None:
        """Record which table is edited, so that its faults can be told from the others."""
        self.path = entry.path
        self.file = entry.file

    def field_at(self, path: KeyPath) -> Field | None:
        """Find the field that edits the value at a path inside the table."""
        key = str(path[0]) if path else ""
        return self.own_fields.get(key) or self.table.field_at(path)

    def _is_in_table(self, fault: Fault) -> bool:
        if fault.at[: len(self.path)] != self.path:
            return False
        file = self.file or self.draft.files.own
        return Path(fault.file).resolve() == file

    def _messages_by_field(self, faults: Sequence[Fault]) -> dict[Field, str]:
        """Map each shown field that has a fault to the message of its first one."""
        messages = {}
        for fault in reversed(faults):
            if not self._is_in_table(fault):
                continue
            field = self.field_at(fault.at[len(self.path) :])
            if field and field in self.shown:
                messages[field] = translated(fault.message)
        return messages

    def on_mount(self) -> None:
        for field, message in self._messages_by_field(self.draft.files.faults).items():
            field.fault = message
        # An empty change redraws the fields, with their faults.
        self.change(lambda: None)

    def _try_edits(self) -> Reading | TrackerError:
        """Return the scenario that the edits would give, or their error. The result is kept until something changes."""
        inputs = ([field.entered for field in self.fields], self.draft.files.reading)
        if self._trial_result is None or self._trial_inputs != inputs:
            try:
                self._trial_result = self.draft.files.try_edits(self.write)
            except TrackerError as error:
                self._trial_result = error
            self._trial_inputs = inputs
        return self._trial_result

    def go_to(self, field: Field) -> None:
        """Go to another field, and check the one that is left against the whole scenario."""
        previous = self.current
        super().go_to(field)
        if previous.fault is not None or not self.is_touched(previous):
            return
        result = self._try_edits()
        if isinstance(result, EditRefused):
            previous.fault = self._messages_by_field(result.faults).get(previous)

    def submit(self) -> None:
        try:
            with self.draft.files.transaction():
                self.write()
        except EditRefused as refusal:
            messages = self._messages_by_field(refusal.faults)
            if not messages:
                raise
            for field, message in messages.items():
                field.fault = message
            first = next(field for field in self.fields if field in messages)
            raise FieldError(first, messages[first]) from None
        self.done()

    def note_rows(self, width: int) -> list[Row]:
        rows = super().note_rows(width)
        if not self.is_live or self.message:
            return rows
        return [*rows, *self._trial_rows(width)]

    def _trial_rows(self, width: int) -> list[Row]:
        """Draw the edits' error unless a field shows it already, or else their preview and first warning."""
        result = self._try_edits()
        if isinstance(result, TrackerError):
            message = translated(result)
            if any(field.fault == message for field in self.fields):
                return []
            return prose(message, width, "warn")[:4]
        warnings = [translated(warning.message) for warning in result.warnings if self._is_in_table(warning)]
        rows = self.preview(result, width)
        if warnings:
            return rows + prose(warnings[0], width, "warn")[:2]
        return rows

    @property
    def _pickable_key(self) -> str | None:
        """The key of the current field, if that field names something that can be picked."""
        own_keys = {field: key for key, field in self.own_fields.items()}
        key = own_keys.get(self.current) or self.table.key_of(self.current)
        if key in REFERENCED_SECTIONS and isinstance(self.current, TextField):
            return key
        return None

    def action_pick(self) -> None:
        """Open a picker whose choice fills the current field, or joins the list in it."""
        field = self.current
        key = self._pickable_key
        if key is None or not isinstance(field, TextField):
            return

        def fill_field(name: str) -> None:
            if key in _SINGLE_NAME_KEYS:
                field.set_text(name)
            else:
                others = [item for item in items_in(field.entered) if normalise(item) != normalise(name)]
                field.set_text(", ".join([*others, name]))

        def on_pick(name: str) -> None:
            self.change(partial(fill_field, name))

        self.prep.open_editor(self._make_picker(REFERENCED_SECTIONS[key], self.file, on_pick))

    def resumed(self) -> None:
        """Show the fields again, since a picker or an editor over this form may have filled one."""
        self._show_fields()
        super().resumed()

    def hints(self) -> Hints:
        hints = super().hints()
        if self._pickable_key:
            hints.insert(1, ("ctrl+n", _("pick or make")))
        return hints
