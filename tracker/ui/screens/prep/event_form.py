"""The editor of an event. Each command has a line of its own, and is checked as it is typed."""

from functools import partial
from itertools import pairwise

from tracker.fight import schema
from tracker.fight.schema.readers import KeyPath
from tracker.fight.state import opening_state
from tracker.storage.editing.draft import DraftEntry
from tracker.storage.scenario.reading import Reading
from tracker.text.describe.situation import when_text
from tracker.text.grammar import completions
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PickerDialog
from tracker.ui.screens.prep.draft_form import PickerFactory
from tracker.ui.screens.prep.entry_form import EditedTable, EntryForm
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import entry_name, find_in_section, last_valid_scenario, unused_name
from tracker.ui.screens.table_fields import TableFields

_SPARE_LINES = 20


class EventForm(EntryForm):
    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        draft = prep.draft
        written = subject.written(prep.draft) or {}
        values = {key: written.get(key) for key in schema.EVENT.keys if key not in ("name", "do")}
        sheets = last_valid_scenario(draft).combatant
        side = local_word(schema.SHEET.words, "side")
        watched = [*(f"{side}:{each.side}" for each in sheets if each.side), *(each.name for each in sheets)]
        fields = TableFields(schema.EVENT, values, {"fallen": watched}, required=())
        self._at_first_said = [
            line.strip() for text in written.get("do", ()) for line in text.splitlines() if line.strip()
        ]
        label = local_word(schema.EVENT.words, "do")
        example = _("a command, such as: fill hall with gas")
        self._lines = [TextField(label, text, example=example) for text in (*self._at_first_said, *[""] * _SPARE_LINES)]
        for before, line in pairwise(self._lines):
            line.label, line.is_shown = f"  {_('then')}", partial(self._is_wanted, before, line)
        super().__init__(prep, subject, [*fields.fields, *self._lines], fields, picking)
        if not self.name_field.entered:
            self.name_field.suggest(
                entry_name(draft, subject.entry) if subject.entry else unused_name(draft, "event", _("event"))
            )

    @staticmethod
    def _is_wanted(before: TextField, line: TextField) -> bool:
        return bool(before.entered or line.entered)

    @property
    def _filled(self) -> list[TextField]:
        return [line for line in self._lines if line.entered]

    def write_to(self, entry: DraftEntry) -> None:
        changes = {key: value or None for key, value in self.table.changes().items()}
        said = [line.entered for line in self._filled]
        if said != self._at_first_said:
            changes["do"] = said or None
        self.draft.update(entry.path, changes, entry.file)

    def field_at(self, path: KeyPath) -> Field | None:
        if path[:1] != ("do",):
            return super().field_at(path)
        place = path[1] if len(path) > 1 and isinstance(path[1], int) else 0
        return next(iter(self._filled[place:]), self._lines[0])

    def preview(self, reading: Reading, width: int) -> list[Row]:
        event = find_in_section(reading.scenario, "event", self.entry.name) if self.entry else None
        if not event:
            return []
        return prose(f"= {when_text(opening_state(reading.scenario), event)}", width, "good")

    def action_pick(self) -> None:
        if not isinstance(line := self.current, TextField) or line not in self._lines:
            return
        start, words = completions(line.text, opening_state(last_valid_scenario(self.draft)))

        def complete(word: str) -> None:
            line.set_text(line.text[:start] + word + ("" if word.endswith((":", "=")) else " "))

        items = [ChoiceItem([Span(word)], partial(self.change, partial(complete, word))) for word in words]
        self.prep.open_editor(PickerDialog(self.app_state, _("What may come next"), items))

    def hints(self) -> Hints:
        hints = super().hints()
        if self.current not in self._lines:
            return hints
        return [hints[0], ("ctrl+n", _("next word")), *hints[1:]]
