"""The base of the forms that edit a named entry. It handles making, copying and renaming, and the choice of file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.spelling import normalise
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.moving import move_dependencies
from tracker.storage.editing.uses import rename
from tracker.storage.scenario.reading import library
from tracker.storage.scenario.sections import EVENT_SECTIONS
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.render.spans import capital
from tracker.ui.fields import Field, PickField, TextField
from tracker.ui.screens.form import FieldError
from tracker.ui.screens.prep.draft_form import DraftForm, PickerFactory
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import SECTIONS, section_word, unused_name
from tracker.ui.screens.table_fields import TableFields


@dataclass(frozen=True)
class EditedTable:
    """What a form edits: an existing entry, a copy of another entry, or a blank new one."""

    section: str
    # The existing entry.
    entry: DraftEntry | None = None
    # The name of the entry to copy, in the draft or in the library.
    source: str | None = None
    # For a new entry: the name to begin with, its file, and what to do with its key once it is made.
    name: str = ""
    file: Path | None = None
    then: Callable[[str], object] | None = None
    # The values that a blank new definition begins with.
    start: Mapping[str, Any] | None = None

    @property
    def original_name(self) -> str:
        """The name of the entry that is edited or copied. It is empty for a blank new one."""
        if self.entry:
            return self.entry.name
        return self.source or ""

    def written(self, draft: Draft) -> dict[str, Any] | None:
        """Return the valid values that the draft has for the entry that is edited or copied.

        Returns None for a copy from the library, and for a blank new entry.
        """
        entry = self.entry
        if entry is None and self.source:
            entry = draft.entry_of(self.section, self.source)
        if entry is None:
            return None
        table = draft.get(entry.path, entry.file) or {}
        if not isinstance(table, dict):
            raise TrackerError(_("This is not a table, so it cannot be edited here. Remove it, and make it again."))
        values, _faults = SECTIONS[self.section].table.collect(table)
        return {key: value for key, value in values.items() if value is not None}


def _form_title(draft: Draft, subject: EditedTable) -> str:
    entry = subject.entry
    if entry is None:
        if subject.source:
            return _("A copy of {name}").format(name=subject.source)
        return _(SECTIONS[subject.section].new_title)
    title = entry.name
    if entry.section != "combatant":
        title = f"{capital(section_word(entry.section))}: {title}"
    if draft.is_own(entry):
        return title
    return f"{title} · {entry.file.name}"


def _name_field(draft: Draft, subject: EditedTable, shown_name: str | None) -> TextField:
    """Build the field for the entry's name, with its present name or a suggested one."""
    if subject.section == "template":
        # A template's sheet has a `name` of its own, so the key needs another label.
        label = section_word(subject.section)
    else:
        label = local_word(schema.SHEET.words, "name")
    if subject.entry is not None:
        name = shown_name or subject.entry.name
    elif subject.source and not subject.name:
        name = unused_name(draft, subject.section, subject.source)
    else:
        name = subject.name
    field = TextField(label, read=partial(read_value, schema.NAME))
    field.suggest(name)
    return field


class EntryForm(DraftForm):
    """A form that has a name above the table's own fields and, for a new entry, a choice of file below them."""

    def __init__(
        self,
        prep: PrepHost,
        subject: EditedTable,
        fields: Sequence[Field],
        table: TableFields,
        picking: PickerFactory,
        shown_name: str | None = None,
    ) -> None:
        draft = prep.draft
        self.subject = subject
        # The entry that `write` last wrote to, or is about to.
        self.entry = subject.entry
        self.name_field = _name_field(draft, subject, shown_name)
        self._initial_name = self.name_field.entered
        file_names = {file: file.name for file in draft.files.paths}
        self.file_field = PickField(_("kept in"), file_names, subject.file)
        all_fields = [self.name_field, *fields]
        if subject.entry is None and len(draft.files.paths) > 1 and subject.section not in ("zone", *EVENT_SECTIONS):
            all_fields.append(self.file_field)
        super().__init__(prep, _form_title(draft, subject), all_fields, table, picking)
        if subject.section != "template":
            self.own_fields = {"name": self.name_field}
        self.file = subject.file
        if subject.entry is not None:
            self.set_edited_entry(subject.entry)

    @property
    def is_renamed(self) -> bool:
        """Whether the name has been changed, or the entry is new."""
        return self.subject.entry is None or self.name_field.entered != self._initial_name

    def key_for(self, name: str) -> str:
        """Turn a typed name into the entry's key."""
        return name

    @property
    def display_title(self) -> str | None:
        """The name to show, if it is not the key."""
        return None

    def initial_values(self) -> dict[str, Any]:
        """Return the values that a blank new entry begins with."""
        return {}

    def write_to(self, entry: DraftEntry) -> None:
        """Write the changed fields to an entry, which by now exists and has its name."""
        self.draft.update(entry.path, self.table.changes(), entry.file)

    def _refuse_if_taken(self, key: str) -> None:
        """Raise FieldError if the draft or the library has another entry with this key.

        A copy of a library entry may keep its name, and so redefine it.
        """
        section = self.subject.section
        if self.draft.entry_of(section, key) not in (None, self.subject.entry):
            raise FieldError(self.name_field, _("Two cannot share the name “{name}”. Choose another.").format(name=key))
        if section == "combatant" or normalise(key) == normalise(self.subject.original_name):
            return
        if normalise(key) in map(normalise, getattr(library(), section)):
            text = _("The library has “{name}”. Take another name, or copy that one and keep its name.")
            raise FieldError(self.name_field, text.format(name=key))

    def _rename_entry(self, entry: DraftEntry, key: str) -> DraftEntry:
        if key == entry.name:
            return entry
        try:
            return rename(self.draft, entry, key)
        except TrackerError as error:
            raise FieldError(self.name_field, str(error)) from None

    def _create_entry(self, key: str) -> DraftEntry:
        section = self.subject.section
        file = self.file_field.entered
        if self.subject.source is not None:
            return self.draft.copy(section, self.subject.source, key, file, self.display_title)
        if section in ("combatant", *EVENT_SECTIONS):
            return self.draft.add(section, {"name": key, **self.initial_values()}, file=file)
        return self.draft.add(section, {"name": self.display_title, **self.initial_values()}, key, file)

    def _write_name(self) -> DraftEntry:
        """Create or rename the entry as the name field says, and return it."""
        existing = self.subject.entry
        if existing is not None and not self.is_renamed:
            return existing
        # The live preview should not wait for a name.
        name = self.name_field.value if self.name_field.entered else "?"
        key = self.key_for(name)
        self._refuse_if_taken(key)
        if existing is None:
            return self._create_entry(key)
        return self._rename_entry(existing, key)

    def write(self) -> None:
        entry = self._write_name()
        self.entry = entry
        self.set_edited_entry(entry)
        forms_path = (*entry.path, "forms")
        if self.is_renamed and self.draft.get(forms_path, entry.file):
            # These Russian word forms belong to the old name.
            self.draft.set(forms_path, None, entry.file)
        self.write_to(entry)
        move_dependencies(self.draft, entry)

    def submit(self) -> None:
        if not self.name_field.entered:
            raise FieldError(self.name_field, _("The name is empty. Write one."))
        super().submit()

    def done(self) -> None:
        """Hand the entry's key to whoever asked for it, or else move the list's cursor to the entry."""
        if self.entry is None:
            return
        if self.subject.then is None:
            self.prep.choose(self.entry)
        else:
            self.close_then(partial(self.subject.then, self.entry.name))
