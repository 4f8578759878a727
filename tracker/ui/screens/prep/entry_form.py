"""What the editors of all a scenario's named tables share: making, copying and renaming, and which file it is in."""

from collections.abc import Callable, Sequence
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
    """A table to edit; or a new one, which may be a copy."""

    section: str
    entry: DraftEntry | None = None
    source: str | None = None
    # For a new one: the name to begin with, its file, and what to do with its key once it is made.
    name: str = ""
    file: Path | None = None
    then: Callable[[str], object] | None = None

    def written(self, draft: Draft) -> dict[str, Any] | None:
        """The valid values of its table, or of the one that it copies. None for the library's, or a blank one."""
        entry = self.entry or (draft.entry_of(self.section, self.source) if self.source else None)
        if entry is None:
            return None
        if not isinstance(table := draft.get(entry.path, entry.file) or {}, dict):
            raise TrackerError(_("This is not a table, so it cannot be edited here. Remove it, and make it again."))
        values, _faults = SECTIONS[self.section].table.collect(table)
        return {key: value for key, value in values.items() if value is not None}


class EntryForm(DraftForm):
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
        entry = subject.entry
        section = subject.section
        self.subject = subject
        self.entry = entry
        label = section_word(section) if section == "template" else local_word(schema.SHEET.words, "name")
        self.name_field = TextField(label, read=lambda text: read_value(schema.NAME, text))
        if entry is not None:
            self.name_field.suggest(shown_name or entry.name)
        else:
            self.name_field.suggest(
                subject.name or (subject.source and unused_name(draft, section, subject.source)) or ""
            )
        self._first_name = self.name_field.entered
        self.file_field = PickField(_("kept in"), {file: file.name for file in draft.files.paths}, subject.file)
        has_files = entry is None and len(draft.files.paths) > 1 and section not in ("zone", "event")
        rows = [self.name_field, *fields, *([self.file_field] if has_files else [])]
        super().__init__(prep, self._title(draft), rows, table, picking)
        self.own_fields = {"name": self.name_field} if section != "template" else {}
        self.file = subject.file
        if entry is not None:
            self.aim_at(entry)

    def _title(self, draft: Draft) -> str:
        entry = self.subject.entry
        source = self.subject.source
        if entry is None:
            if source:
                return _("A copy of {name}").format(name=source)
            return _(SECTIONS[self.subject.section].new)
        title = entry.name if entry.section == "combatant" else f"{capital(section_word(entry.section))}: {entry.name}"
        if draft.is_own(entry):
            return title
        return f"{title} · {entry.file.name}"

    @property
    def is_renamed(self) -> bool:
        return self.subject.entry is None or self.name_field.entered != self._first_name

    def key_for(self, name: str) -> str:
        return name

    @property
    def title_given(self) -> str | None:
        """The name to show, if it is not the key."""
        return None

    def first_values(self) -> dict[str, Any]:
        """What a new table begins with."""
        return {}

    def write_to(self, entry: DraftEntry) -> None:
        self.draft.update(entry.path, self.table.changes(), entry.file)

    def _refuse_if_taken(self, key: str) -> None:
        """To give a copy the library's own name is to redefine it."""
        section = self.subject.section
        source = self.subject.source or ""
        is_stock = normalise(key) in map(normalise, getattr(library(), section) if section != "combatant" else ())
        if self.draft.entry_of(section, key) not in (None, self.subject.entry):
            raise FieldError(self.name_field, _("Two cannot share the name “{name}”. Choose another.").format(name=key))
        was = self.subject.entry.name if self.subject.entry else source
        if is_stock and normalise(key) != normalise(was):
            text = _("The library has “{name}”. Take another name, or copy that one and keep its name.")
            raise FieldError(self.name_field, text.format(name=key))

    def _named(self) -> DraftEntry:
        draft = self.draft
        subject = self.subject
        if subject.entry is not None and not self.is_renamed:
            return subject.entry
        # The live line should not wait for a name.
        key = self.key_for(self.name_field.value if self.name_field.entered else "?")
        self._refuse_if_taken(key)
        if subject.entry is not None:
            try:
                if key == subject.entry.name:
                    return subject.entry
                return rename(draft, subject.entry, key)
            except TrackerError as error:
                raise FieldError(self.name_field, str(error)) from None
        file = self.file_field.entered
        if subject.source is not None:
            return draft.copy(subject.section, subject.source, key, file, self.title_given)
        if subject.section in ("combatant", "event"):
            return draft.add(subject.section, {"name": key, **self.first_values()}, file=file)
        return draft.add(subject.section, {"name": self.title_given, **self.first_values()}, key, file)

    def write(self) -> None:
        self.entry = self._named()
        self.aim_at(self.entry)
        if self.is_renamed and self.draft.get((*self.entry.path, "forms"), self.entry.file):
            # They were the old name's.
            self.draft.set((*self.entry.path, "forms"), None, self.entry.file)
        self.write_to(self.entry)
        move_dependencies(self.draft, self.entry)

    def submit(self) -> None:
        if not self.name_field.entered:
            raise FieldError(self.name_field, _("The name is empty. Write one."))
        super().submit()

    def done(self) -> None:
        if self.entry is not None and self.subject.then is not None:
            self.close_then(partial(self.subject.then, self.entry.name))
        elif self.entry is not None:
            self.prep.choose(self.entry)
