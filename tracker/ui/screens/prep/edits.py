"""The prep screen's actions."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from msgspec import to_builtins
from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, plain
from tracker.session import Session
from tracker.storage.draft import Draft
from tracker.storage.paths import scenario_files, toml_files
from tracker.storage.save_format import looks_like_save
from tracker.storage.scenario import library
from tracker.text.describe import ability_summary, grenade_summary, protection_parts, weapon_summary
from tracker.text.i18n import N_, _, language
from tracker.text.labels import ability_label, item_label, weapon_label
from tracker.text.spans import Span, Tone, capital
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON, GO_HOME, Host, leave_for
from tracker.ui.screens.definitions import suggestions_for
from tracker.ui.screens.dialogs import Dialog, Picker
from tracker.ui.screens.form import Form
from tracker.ui.screens.prep.roster import Group
from tracker.ui.screens.sheet_editor import linked_gear, places_of
from tracker.ui.screens.table_fields import TableFields
from tracker.ui.widgets.choices import Item
from tracker.ui.widgets.fields import Text

_QUICK_KEYS = ("name", "count", "side", "zone", "player")


class Prep(Host, Protocol):
    """What the actions need of their screen."""

    draft: Draft
    groups: list[Group]

    @property
    def scenario(self) -> Scenario: ...

    @property
    def current(self) -> Group | None: ...

    def editable(self) -> Group: ...

    def choose_last(self) -> None: ...

    def open_editor(self, editor: Dialog) -> None: ...

    def say(self, text: str, tone: Tone = "plain") -> None: ...

    def save(self) -> None: ...

    def save_as(self) -> None: ...


def _unused_name(prep: Prep, name: str) -> str:
    taken = {plain(group.name) for group in prep.groups}
    return next(
        each for each in (name, *(f"{name} {chr(letter)}" for letter in range(66, 2000))) if plain(each) not in taken
    )


def _sheet_form(
    prep: Prep, sheet: Sheet, count: int, only: tuple[str, ...], save: Callable[[dict[str, Any]], None]
) -> None:
    everything = {"name": sheet.name, "count": count} | asdict(sheet)
    values = {
        key: value
        for key, value in everything.items()
        if key in only or not (only or key in ("wounds", "effects", "templates"))
    }
    others = prep.scenario.combatant
    suggestions = places_of(prep.scenario, others) | {"owner": [each.name for each in others]}
    suggestions["side"] += [_("party"), _("enemy")]
    fields = TableFields(schema.SHEET, values, suggestions, partial(linked_gear, prep.scenario))
    if only and isinstance(name := fields.fields[0], Text):
        name.suggest(sheet.name)

    def submit() -> None:
        changes = fields.changes()
        for key in {"skills", "grenades", "items"} & set(changes):
            # These are merged with the template's, so what was deleted is set to nothing.
            changes[key] = dict.fromkeys(getattr(sheet, key), 0) | changes[key] if _has_template(prep) else changes[key]
        save(changes)

    prep.open_editor(Form(prep.app_state, sheet.name, fields.fields, submit))


def _has_template(prep: Prep) -> bool:
    return prep.current is not None and "template" in prep.current.origin.spelled


def _add_from(prep: Prep, key: str | None, sheet: Sheet) -> None:
    """A newcomer starts on the side and in the zone of the one that is chosen."""
    near = prep.current.sheet if prep.current else Sheet(side=_("party"))
    start = {
        "name": _unused_name(prep, sheet.name),
        "side": near.side if sheet.side is None else None,
        "zone": near.zone,
    }

    def save(changes: dict[str, Any]) -> None:
        prep.draft.add_combatant({"name": None, "template": key, **start, **changes})
        prep.choose_last()

    _sheet_form(
        prep, schema.overlay(sheet, {key: value for key, value in start.items() if value}), 1, _QUICK_KEYS, save
    )


def _add(prep: Prep) -> None:
    scenario, stock = prep.scenario, library()
    templates = {key: schema.overlay(sheet, {"name": capital(key)}) for key, sheet in scenario.template.items()}
    templates |= {
        key: each
        for key, each in stock.template.items()
        if is_cyrillic(key) == (language() == "ru") and key not in templates
    }
    items = [
        Item(
            [Span(sheet.name)],
            partial(_add_from, prep, key, sheet),
            [Span(" · ".join([*sheet.weapons, *protection_parts(sheet)[:1]]), "dim")],
            key,
        )
        for key, sheet in templates.items()
    ]
    blank = Item([Span(_("A blank sheet"))], partial(_add_from, prep, None, Sheet(_("Stranger"))))
    prep.open_editor(Picker(prep.app_state, _("Add a combatant"), [*items, blank]))


def _edit(prep: Prep, only: tuple[str, ...] = ()) -> None:
    group = prep.editable()
    _sheet_form(
        prep,
        schema.overlay(group.sheet, {"name": group.name}),
        group.copies,
        only,
        partial(prep.draft.edit_combatant, group.place),
    )


def _recount(prep: Prep, step: int) -> None:
    group = prep.editable()
    prep.draft.edit_combatant(group.place, {"count": max(1, group.copies + step)})


def _gear(prep: Prep) -> None:
    """A weapon is given or taken away; a grenade is one more, until a fifth takes them all away."""
    group, scenario = prep.editable(), prep.scenario
    sheet = group.sheet

    def item(name: str, mark: str, about: str, change: dict[str, Any]) -> Item:
        spans = [Span(f"{mark:<2}", "good"), Span(name)]
        return Item(spans, partial(prep.draft.edit_combatant, group.place, change), [Span(about, "dim")], name)

    def toggled(key: str, carried: tuple[str, ...]) -> list[str]:
        return [each for each in carried if each != key] if key in carried else [key, *carried]

    items = [
        *(
            item(
                weapon_label(scenario, key),
                "✓" * (key in sheet.weapons),
                weapon_summary(scenario, key),
                {"weapons": toggled(key, sheet.weapons)},
            )
            for key in scenario.weapon
        ),
        *(
            item(
                item_label(scenario, key),
                str(sheet.grenades.get(key) or ""),
                grenade_summary(scenario, key),
                {"grenades": {**sheet.grenades, key: (sheet.grenades.get(key, 0) + 1) % 5}},
            )
            for key in scenario.grenade
        ),
        *(
            item(
                item_label(scenario, key),
                "✓" * (key in sheet.artifacts),
                "",
                {"artifacts": toggled(key, sheet.artifacts)},
            )
            for key in scenario.artifact
        ),
        *(
            item(
                ability_label(scenario, key),
                "✓" * (key in sheet.abilities),
                ability_summary(scenario, key),
                {"abilities": toggled(key, sheet.abilities)},
            )
            for key in scenario.ability
        ),
    ]
    prep.open_editor(Picker(prep.app_state, f"{_('Gear')}: {group.name}", items))


def _rules(prep: Prep) -> None:
    fields = TableFields(schema.RULES, asdict(prep.scenario.rules), suggestions_for(prep.scenario))
    prep.open_editor(
        Form(
            prep.app_state, _("House rules"), fields.fields, lambda: prep.draft.set_rules(to_builtins(fields.changes()))
        )
    )


def _title(prep: Prep) -> None:
    # A text area is slow to import.
    from tracker.ui.screens.prep.title import TitleScreen

    prep.open_editor(TitleScreen(prep.app_state, prep.scenario, prep.draft.set_root))


def _include(prep: Prep) -> None:
    folder, included = prep.draft.path.parent, prep.draft.includes
    found = dict.fromkeys(path.resolve() for path in (*toml_files(folder), *scenario_files(), *toml_files(Path())))
    names = [
        _relative(path, folder) for path in found if path != prep.draft.path.resolve() and not looks_like_save(path)
    ]

    def toggle(name: str) -> None:
        prep.draft.set_root(
            {"include": [each for each in included if each != name] or None if name in included else [*included, name]}
        )

    items = [
        Item([Span("✓ " if name in included else "  ", "good"), Span(name)], partial(toggle, name))
        for name in dict.fromkeys([*included, *names])
    ]
    prep.open_editor(Picker(prep.app_state, _("Include a party or another file"), items))


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:
        # On Windows there is no relative path to another drive.
        return path.as_posix()


def _undo(prep: Prep) -> None:
    if not prep.draft.undo():
        prep.say(_("There is nothing to undo."))


def _play(prep: Prep) -> None:
    leave_for(prep, requests.PlayScenario(prep.scenario))


def _action(name: str, keys: str, title: str, run: Callable[[Prep], object], short: str = "") -> Action[Prep]:
    return Action(name, keys, title, run, short=short)


ACTIONS: list[Action[Any]] = [
    _action("add-group", "a", N_("Add from the library"), _add, N_("add")),
    _action("save", "s ctrl+s", N_("Save the scenario"), lambda prep: prep.save(), N_("save")),
    _action(
        "simulate",
        "V v",
        N_("Simulate"),
        lambda prep: prep.app_state.ask(requests.Simulate(Session.new(prep.scenario))),
        N_("simulate"),
    ),
    _action("play", "p", N_("Open it at the table"), _play, N_("to the table")),
    _action("undo", "u ctrl+z", N_("Undo the last edit"), _undo, N_("undo")),
    _action("edit", "e enter", N_("Edit a sheet"), _edit),
    _action("place", "z", N_("Name, count, side and zone"), partial(_edit, only=_QUICK_KEYS)),
    _action("more", "+ =", N_("One more of them"), partial(_recount, step=1)),
    _action("fewer", "-", N_("One fewer"), partial(_recount, step=-1)),
    _action("gear", "g", N_("Give or take gear"), _gear),
    _action("drop", "x delete", N_("Remove for good"), lambda prep: prep.draft.remove_combatant(prep.editable().place)),
    _action("rules", "r", N_("House rules"), _rules),
    _action("title", "t", N_("Title and notes"), _title),
    _action("include", "i", N_("Include a party or another file"), _include),
    _action("save-copy", "S", N_("Save under another name"), lambda prep: prep.save_as()),
    GO_HOME,
    *COMMON,
]
