"""The forms that edit a weapon, a grenade, an ability, a condition or the house rules during a fight."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.commands import Define, SetRules
from tracker.fight.definitions import Grenade, HouseRules
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Invalid
from tracker.fight.schema.references import DEFINITION_STRUCTS, define_command, linked_values
from tracker.fight.spelling import is_cyrillic
from tracker.fight.state import State
from tracker.rules.defining import defined_as
from tracker.text.describe.definitions import house_rules
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.labels import ability_label, condition_label, item_label, label, weapon_label
from tracker.text.language.translation import local_word, translated
from tracker.text.render.spans import Span, capital
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, FlagField, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.library import library_conditions
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.dialogs import PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.table_fields import TableFields
from tracker.ui.screens.typical_odds import definition_rows
from tracker.ui.widgets.drawn import Draw

NEW_TITLES: dict[DefinitionKind, str] = {
    "weapon": N_("A new weapon"),
    "ability": N_("A new ability"),
    "condition": N_("A new condition"),
    "grenade": N_("A new grenade"),
}
_LABEL_FUNCTIONS = {
    "weapon": weapon_label,
    "grenade": item_label,
    "ability": ability_label,
    "condition": condition_label,
}


@contextmanager
def _invalid_as_tracker_error() -> Iterator[None]:
    """Turn the schema's first complaint into an error that a form can show."""
    try:
        yield
    except Invalid as error:
        _path, message = error.problems[0]
        raise TrackerError(message) from None


def _values_of(struct: object, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(struct, key) for key in keys}


def _condition_keys(scenario: Scenario) -> list[str]:
    return [*scenario.condition, *library_conditions(scenario)]


def definition_suggestions(scenario: Scenario) -> dict[str, list[str]]:
    """List the names that a definition's fields suggest, by the field's key."""
    effects = _condition_keys(scenario)
    effects += [local_word(keywords.EFFECT, name) for name in keywords.EFFECT]
    skills = [label(skill) for sheet in scenario.combatant for skill in sheet.skills]
    return {
        "strike": list(scenario.weapon),
        "effect": effects,
        "clear": effects,
        "unless": effects,
        "skill": skills,
        "resist_skill": skills,
        "spends": [item for sheet in scenario.combatant for item in sheet.items],
        "summon": [*scenario.template, *scenario.library],
        "forbids": [local_word(keywords.BAN, ban) for ban in keywords.BAN],
    }


class _PreviewForm(FormDialog):
    """A form whose note says what the edited thing does, with the fields as they now stand."""

    def __init__(
        self, app_state: AppState, title: str, fields: list[Field], submit: Callable[[], None], draw_preview: Draw
    ) -> None:
        super().__init__(app_state, title, fields, submit)
        self._draw_preview = draw_preview

    def note_rows(self, width: int) -> list[Row]:
        preview: list[Row] = []
        try:
            preview += self._draw_preview(width)
        except TrackerError as error:
            if not self.message:
                preview = prose(translated(error), width, "warn")
        return [*super().note_rows(width), *preview[:4]]


class _DefinitionForm(_PreviewForm):
    """The form of one definition. With no key it makes a new one, whose name is its key too."""

    def __init__(
        self, app_state: AppState, request: requests.EditDefinition, kind: DefinitionKind, key: str | None
    ) -> None:
        self._request = request
        self._scenario = request.state.scenario
        self._kind = kind
        self._key = key
        # What the command sets already, when the form corrects an earlier one.
        self._old_values: dict[str, Any] = {}
        if request.old is not None:
            self._old_values = _values_of(request.old.definition.thing, request.old.keys)
        self._existing = None if key is None else defined_as(self._scenario, kind, key)
        blank = Grenade("frag") if kind == "grenade" else DEFINITION_STRUCTS[kind]()
        self._original = replace(self._existing or blank, **self._old_values)

        table = schema.DEFINABLE[kind]
        values = _values_of(self._original, table.keys)
        if key is None:
            # A new definition's name has a field of its own.
            values.pop("name", None)
        self._table_fields = TableFields(table, values, definition_suggestions(self._scenario), required=())
        self._name_field = TextField(local_word(table.words, "name"))
        receiver = "" if request.who is None else request.state[request.who].name
        self._give_field = FlagField(_("give to: {name}").format(name=receiver), is_on=key is None and bool(receiver))

        fields: list[Field] = []
        if key is None:
            title = _(NEW_TITLES[kind])
            fields.append(self._name_field)
        else:
            title = f"{capital(local_word(keywords.DEFINITION, kind))}: {key}"
        if receiver:
            fields.append(self._give_field)
        fields += self._table_fields.fields
        super().__init__(app_state, title, fields, self._apply, self._preview_rows)

    def _command(self, name: str) -> Define:
        """Build the command that defines `name` as the fields say."""
        values: dict[str, Any] = {}
        if self._existing is None and self._kind == "grenade":
            values["kind"] = "frag"
        if self._key is None and name != name.lower():
            values["name"] = name
        values |= self._old_values
        with _invalid_as_tracker_error():
            values |= self._table_fields.changes()
            return define_command(self._scenario, self._kind, name, values, self._request.state.active_effects())

    def _preview_rows(self, width: int) -> list[Row]:
        command = self._command(self._key or self._name_field.entered or "?")
        changes = _values_of(command.definition.thing, command.keys)
        definitions = dict(getattr(self._scenario, self._kind))
        definitions[command.key] = replace(self._original, **changes)
        scenario = replace(self._scenario, **{self._kind: definitions})
        return definition_rows(scenario, self._kind, command.key, width)

    def _apply(self) -> None:
        is_new = self._key is None
        if is_new and not self._name_field.entered:
            self.current = self._name_field
            raise TrackerError(_("Fill in “{field}”.").format(field=self._name_field.label))
        command = self._command(self._key or self._name_field.entered)
        if is_new and defined_as(self._scenario, self._kind, command.key) is not None:
            text = _("“{name}” is defined already. Take another name, or choose it from the list to change it.")
            self.current = self._name_field
            raise TrackerError(text.format(name=command.key))
        if command.keys or self._existing is None or self._give_field.entered:
            self._request.apply(command, self._give_field.entered)


def _is_in_other_language(key: str) -> bool:
    return is_cyrillic(key) != (language() == "ru")


def _definitions_to_offer(state: State, selected: int | None) -> list[tuple[DefinitionKind, str]]:
    """List each definition once, by kind and key.

    What the selected combatant has comes first, then what anyone has, then the conditions, then all the rest.
    """
    combatants = list(state.everyone())
    if selected is not None:
        combatants.insert(0, state[selected])
    found: list[tuple[DefinitionKind, str]] = []
    for combatant in combatants:
        found += [("weapon", key) for key in combatant.sheet.weapons]
        found += [("ability", key) for key in state.abilities(combatant)]
        found += [("grenade", key) for key in combatant.sheet.grenades]
    found += [("condition", key) for key in _condition_keys(state.scenario)]
    for kind in ("ability", "weapon", "grenade"):
        keys = sorted(getattr(state.scenario, kind), key=_is_in_other_language)
        found += [(kind, key) for key in keys]
    return list(dict.fromkeys(found))


def definition_dialog(app_state: AppState, request: requests.EditDefinition) -> FormDialog | PickerDialog:
    """Make the list of definitions to edit, or the form itself if the request corrects an earlier command."""
    old = request.old
    if old is not None:
        return _DefinitionForm(app_state, request, old.definition.kind, old.key)

    def edit(kind: DefinitionKind, key: str | None) -> None:
        picker.app.push_screen(_DefinitionForm(app_state, request, kind, key))

    items = []
    for kind, title in NEW_TITLES.items():
        items.append(ChoiceItem([Span(_(title), "strong")], partial(edit, kind, None)))
    for kind, key in _definitions_to_offer(request.state, request.who):
        name = _LABEL_FUNCTIONS[kind](request.state.scenario, key)
        aside = Span(local_word(keywords.DEFINITION, kind), "dim")
        items.append(ChoiceItem([Span(name)], partial(edit, kind, key), [aside], key))
    picker = PickerDialog(app_state, _("Make or change a definition"), items)
    return picker


def rules_rows(rules: HouseRules, width: int) -> list[Row]:
    """Sum up the house rules that differ from the defaults, in at most three rows."""
    summary = "; ".join(house_rules(rules, changed_only=True)) or "—"
    return prose(f"= {summary}", width, "good")[:3]


def rules_editor(app_state: AppState, request: requests.EditRules) -> FormDialog:
    """Make the form that changes the fight's house rules."""
    state = request.state
    # What the command sets already, when the form corrects an earlier one.
    old_values: dict[str, Any] = {}
    if request.old is not None:
        old_values = _values_of(request.old.rules, request.old.keys)
    original = replace(state.rules, **old_values)
    table_fields = TableFields(schema.RULES, asdict(original), definition_suggestions(state.scenario))

    def build_command() -> SetRules:
        with _invalid_as_tracker_error():
            values = linked_values(state.scenario, old_values | table_fields.changes(), state.active_effects())
        filled_in = {key: value for key, value in values.items() if value is not None}
        return SetRules(HouseRules(**filled_in), tuple(values))

    def preview_rows(width: int) -> list[Row]:
        command = build_command()
        changes = _values_of(command.rules, command.keys)
        return rules_rows(replace(state.rules, **changes), width)

    def submit() -> None:
        command = build_command()
        if command.keys:
            request.apply(command)

    return _PreviewForm(app_state, _("House rules"), table_fields.fields, submit, preview_rows)
