"""The editors of a weapon, a grenade, an ability, a condition and the house rules, in mid-fight."""

from collections.abc import Callable, Iterator, Mapping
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
from tracker.ui.screens.typical import definition_rows
from tracker.ui.widgets.drawn import Draw

NEW_TITLES: dict[DefinitionKind, str] = {
    "weapon": N_("A new weapon"),
    "ability": N_("A new ability"),
    "condition": N_("A new condition"),
    "grenade": N_("A new grenade"),
}
LABELS = {"weapon": weapon_label, "grenade": item_label, "ability": ability_label, "condition": condition_label}


@contextmanager
def _readable_faults() -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise TrackerError(error.problems[0][1]) from None


def _labels(state: State) -> set[str]:
    return {effect.name for one in state.everyone() for effect in one.effects}


def _conditions(scenario: Scenario) -> list[str]:
    return [*scenario.condition, *library_conditions(scenario)]


def suggestions_for(scenario: Scenario) -> dict[str, list[str]]:
    effects = [*_conditions(scenario), *(local_word(keywords.EFFECT, name) for name in keywords.EFFECT)]
    skills = [label(skill) for sheet in scenario.combatant for skill in sheet.skills]
    return {
        **dict.fromkeys(("effect", "clear", "unless"), effects),
        **dict.fromkeys(("skill", "resist_skill"), skills),
        "spends": [item for sheet in scenario.combatant for item in sheet.items],
        "forbids": [local_word(keywords.BAN, ban) for ban in keywords.BAN],
    }


class _LiveForm(FormDialog):
    """With a line that says what the thing does as it now stands."""

    def __init__(
        self, app_state: AppState, title: str, fields: list[Field], submit: Callable[[], None], says: Draw
    ) -> None:
        super().__init__(app_state, title, fields, submit)
        self._says = says

    def note_rows(self, width: int) -> list[Row]:
        try:
            line = list(self._says(width))
        except TrackerError as error:
            line = [] if self.message else prose(translated(error), width, "warn")
        return [*super().note_rows(width), *line[:4]]


def _editor(app_state: AppState, request: requests.EditDefinition, kind: DefinitionKind, key: str | None) -> FormDialog:
    """With no key it is a new one, whose name is its key too."""
    state = request.state
    scenario = request.state.scenario
    table = schema.DEFINABLE[kind]
    old = request.old
    said = {} if old is None else {name: getattr(old.definition.thing, name) for name in old.keys}
    known = None if key is None else defined_as(scenario, kind, key)
    blank = Grenade("frag") if kind == "grenade" else DEFINITION_STRUCTS[kind]()
    thing = replace(known or blank, **said)
    values = {name: getattr(thing, name) for name in table.keys if key is not None or name != "name"}
    fields = TableFields(table, values, suggestions_for(scenario), required=())
    name = TextField(local_word(table.words, "name"))
    receiver = "" if request.who is None else state[request.who].name
    hands_over = FlagField(_("give to: {name}").format(name=receiver), is_on=key is None and bool(receiver))

    def command(typed: str) -> Define:
        given: dict[str, Any] = {"kind": "frag"} if known is None and kind == "grenade" else {}
        if key is None and typed != typed.lower():
            given["name"] = typed
        with _readable_faults():
            return define_command(scenario, kind, typed, given | said | fields.changes(), _labels(state))

    def says(width: int) -> list[Row]:
        define = command(key or name.entered or "?")
        changes = {each: getattr(define.definition.thing, each) for each in define.keys}
        defined = {**getattr(scenario, kind), define.key: replace(thing, **changes)}
        return definition_rows(replace(scenario, **{kind: defined}), kind, define.key, width)

    def submit() -> None:
        if key is None and not name.entered:
            form.current = name
            raise TrackerError(_("Fill in “{field}”.").format(field=name.label))
        define = command(key or name.entered)
        if key is None and defined_as(scenario, kind, define.key) is not None:
            text = _("“{name}” is defined already. Take another name, or choose it from the list to change it.")
            form.current = name
            raise TrackerError(text.format(name=define.key))
        if define.keys or known is None or hands_over.entered:
            request.apply(define, hands_over.entered)

    title = _(NEW_TITLES[kind]) if key is None else f"{capital(local_word(keywords.DEFINITION, kind))}: {key}"
    rows = [*([name] if key is None else []), *([hands_over] if receiver else []), *fields.fields]
    form = _LiveForm(app_state, title, rows, submit, says)
    return form


def _defined(state: State, who: int | None) -> Iterator[tuple[DefinitionKind, str]]:
    """What the selected one has, then what anyone has, then the rest that is in the present language."""
    scenario = state.scenario
    for one in [*([] if who is None else [state[who]]), *state.everyone()]:
        yield from (("weapon", key) for key in one.sheet.weapons)
        yield from (("ability", key) for key in state.abilities(one))
        yield from (("grenade", key) for key in one.sheet.grenades)
    yield from (("condition", key) for key in _conditions(scenario))
    for kind in ("ability", "weapon", "grenade"):
        keys: Mapping[str, Any] = getattr(scenario, kind)
        yield from ((kind, key) for key in sorted(keys, key=lambda key: is_cyrillic(key) != (language() == "ru")))


def definition_screen(app_state: AppState, request: requests.EditDefinition) -> FormDialog | PickerDialog:
    old = request.old
    if old is not None:
        return _editor(app_state, request, old.definition.kind, old.key)
    scenario = request.state.scenario

    def edit(kind: DefinitionKind, key: str | None) -> None:
        picker.app.push_screen(_editor(app_state, request, kind, key))

    items = [ChoiceItem([Span(_(title), "strong")], partial(edit, kind, None)) for kind, title in NEW_TITLES.items()]
    for kind, key in dict.fromkeys(_defined(request.state, request.who)):
        about = Span(local_word(keywords.DEFINITION, kind), "dim")
        items.append(ChoiceItem([Span(LABELS[kind](scenario, key))], partial(edit, kind, key), [about], key))
    picker = PickerDialog(app_state, _("Make or change a definition"), items)
    return picker


def rules_rows(rules: HouseRules, width: int) -> list[Row]:
    return prose(f"= {'; '.join(house_rules(rules, changed_only=True)) or '—'}", width, "good")[:3]


def rules_editor(app_state: AppState, request: requests.EditRules) -> FormDialog:
    state = request.state
    old = request.old
    said = {} if old is None else {name: getattr(old.rules, name) for name in old.keys}
    fields = TableFields(schema.RULES, asdict(replace(state.rules, **said)), suggestions_for(state.scenario))

    def command() -> SetRules:
        with _readable_faults():
            values = linked_values(state.scenario, said | fields.changes(), _labels(state))
        return SetRules(HouseRules(**{key: value for key, value in values.items() if value is not None}), tuple(values))

    def says(width: int) -> list[Row]:
        new = command()
        rules = replace(state.rules, **{key: getattr(new.rules, key) for key in new.keys})
        return rules_rows(rules, width)

    def submit() -> None:
        if (new := command()).keys:
            request.apply(new)

    return _LiveForm(app_state, _("House rules"), fields.fields, submit, says)
