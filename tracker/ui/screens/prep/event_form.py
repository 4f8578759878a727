"""The editor of an event or a goal."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from tracker.fight import schema
from tracker.fight.schema.readers import KeyPath
from tracker.fight.state import opening_state
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.scenario.reading import Reading
from tracker.storage.scenario.sections import EVENT_SECTIONS
from tracker.storage.scenario.sides import sides_in
from tracker.storage.scenario.trigger_checks import COMPANION_KEYS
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
from tracker.ui.screens.prep.sections import entry_name, find_in_section, last_valid_scenario, section_word, unused_name
from tracker.ui.screens.table_fields import TableFields

# How many commands can be added at one time. Each empty line is hidden until the one before it is filled.
_SPARE_LINES = 20


def _suggestions(draft: Draft) -> dict[str, list[str]]:
    """List what each key of a trigger may name."""
    scenario = last_valid_scenario(draft)
    side_word = local_word(schema.SHEET.words, "side")
    watched = [f"{side_word}:{sheet.side}" for sheet in scenario.combatant if sheet.side]
    watched += [sheet.name for sheet in scenario.combatant]
    return {
        **dict.fromkeys(("fallen", "who", "wounded"), watched),
        "enters": list(scenario.zone),
        "after": [event.name for event in scenario.event],
        "side": sides_in(scenario),
    }


def _guide_trigger_fields(table: TableFields) -> None:
    """Say what each of a trigger's names stands for, and let the beginning of a name do for it."""
    examples = {
        "fallen": _("whose fall sets it off"),
        "enters": _("the zone to be entered"),
        "who": _("who must get there, if not just anyone"),
        "wounded": _("whose wounds set it off"),
        "after": _("the event that it follows"),
    }
    for key, example in examples.items():
        field = table.field_at((key,))
        if isinstance(field, TextField):
            field.example = example
            field.takes_only_names = True


def _is_any_filled(fields: list[Field | None]) -> bool:
    return any(field.entered for field in fields if field)


def _hide_unused_keys(table: TableFields) -> None:
    """Show a key such as `who` only once the trigger that it belongs to is filled in."""
    for key, triggers in COMPANION_KEYS.items():
        field = table.field_at((key,))
        if field:
            field.is_shown = partial(_is_any_filled, [field, *(table.field_at((trigger,)) for trigger in triggers)])


def _split_commands(texts: Iterable[str]) -> list[str]:
    """List the commands of an event's `do`, where one text may hold several lines."""
    commands = []
    for text in texts:
        commands += [line.strip() for line in text.splitlines() if line.strip()]
    return commands


def _command_fields(commands: list[str]) -> list[TextField]:
    """Build a field for each command, and the spare ones after them."""
    label = local_word(schema.EVENT.words, "do")
    example = _("a command, such as: fill hall with gas")
    texts = commands + [""] * _SPARE_LINES
    fields = [TextField(label, text, example=example) for text in texts]
    for previous, field in pairwise(fields):
        field.label = f"  {_('then')}"
        field.is_shown = partial(_is_any_filled, [previous, field])
    return fields


class EventForm(EntryForm):
    """The editor of an event or a goal. Each command has a field of its own, and is checked as it is typed."""

    def __init__(self, prep: PrepHost, subject: EditedTable, picking: PickerFactory) -> None:
        draft = prep.draft
        written = subject.written(draft) or {}
        reader = EVENT_SECTIONS[subject.section]
        values = {key: written.get(key) for key in reader.keys if key not in ("name", "do")}
        for key in ("repeat", "secret"):
            if key in values:
                # Unset means no, so a tick is enough.
                values[key] = bool(values[key])
        table = TableFields(reader, values, _suggestions(draft), required=())
        _guide_trigger_fields(table)
        _hide_unused_keys(table)
        self._old_commands = _split_commands(written.get("do", ()))
        self._command_fields = _command_fields(self._old_commands)
        super().__init__(prep, subject, [*table.fields, *self._command_fields], table, picking)
        if self.name_field.entered:
            return
        if subject.entry:
            self.name_field.suggest(entry_name(draft, subject.entry))
        else:
            self.name_field.suggest(unused_name(draft, subject.section, section_word(subject.section)))

    @property
    def _filled_fields(self) -> list[TextField]:
        return [field for field in self._command_fields if field.entered]

    def write_to(self, entry: DraftEntry) -> None:
        changes = {key: value or None for key, value in self.table.changes().items()}
        commands = [field.entered for field in self._filled_fields]
        if commands != self._old_commands:
            changes["do"] = commands or None
        self.draft.update(entry.path, changes, entry.file)

    def field_at(self, path: KeyPath) -> Field | None:
        if path[:1] != ("do",):
            return super().field_at(path)
        index = 0
        if len(path) > 1 and isinstance(path[1], int):
            index = path[1]
        # Empty fields are not written, so the index counts only the filled ones.
        filled = self._filled_fields
        if index < len(filled):
            return filled[index]
        return self._command_fields[0]

    def preview(self, reading: Reading, width: int) -> list[Row]:
        if not self.entry:
            return []
        event = find_in_section(reading.scenario, "event", self.entry.name)
        if not event:
            return []
        trigger = when_text(opening_state(reading.scenario), event)
        return prose(f"= {trigger}", width, "good")

    def action_pick(self) -> None:
        """Offer the words that may come next in the current command."""
        field = self.current
        if not isinstance(field, TextField) or field not in self._command_fields:
            return
        state = opening_state(last_valid_scenario(self.draft))
        start, words = completions(field.text, state)

        def complete(word: str) -> None:
            if not word.endswith((":", "=")):
                word += " "
            field.set_text(field.text[:start] + word)

        items = [ChoiceItem([Span(word)], partial(self.change, partial(complete, word))) for word in words]
        self.prep.open_editor(PickerDialog(self.app_state, _("What may come next"), items))

    def hints(self) -> Hints:
        hints = super().hints()
        if self.current in self._command_fields:
            hints.insert(1, ("ctrl+n", _("next word")))
        return hints
