"""The prep screen's actions."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.sheet import Sheet
from tracker.session import Session
from tracker.storage.editing.draft import DraftEntry
from tracker.storage.editing.moving import move_dependencies
from tracker.storage.editing.uses import remove
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON_ACTIONS, GO_HOME
from tracker.ui.fields import NumberField, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.dialogs import DialogAnswer, QuestionDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep import file_dialogs
from tracker.ui.screens.prep.definition_forms import RulesForm
from tracker.ui.screens.prep.details import entry_title
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.picking import PickerSection, PickOrCreateDialog, open_form, picker_of
from tracker.ui.screens.prep.sections import SECTIONS, find_in_section, last_valid_scenario, unused_name
from tracker.ui.screens.prep.sheet_form import QUICK_KEYS, SheetForm, default_side, edit_sheet, sheet_and_count
from tracker.ui.screens.prep.side_form import SideForm

# A fifth takes them all away.
_MOST_GRENADES = 4


def _entry(prep: PrepHost, *sections: str) -> DraftEntry:
    if prep.chosen is None or (sections and prep.chosen.section not in sections):
        raise TrackerError(
            _("Choose a combatant in the list first.") if sections else _("Choose it in the list first.")
        )
    return prep.chosen


def _sheet(prep: PrepHost, entry: DraftEntry) -> tuple[Sheet, int]:
    return sheet_and_count(
        prep.draft, entry.section, entry.name, EditedTable(entry.section, entry).written(prep.draft) or {}
    )


def _change(prep: PrepHost, entry: DraftEntry, changes: dict[str, Any]) -> None:
    with prep.draft.files.transaction():
        edit_sheet(prep.draft, entry, _sheet(prep, entry)[0], changes)
        move_dependencies(prep.draft, entry)


def _add_from(prep: PrepHost, template: str | None, is_player: bool = False) -> None:
    """A newcomer starts where its side stands, and a player in the other players' file."""
    draft = prep.draft
    scenario = last_valid_scenario(prep.draft)
    sheet = (template and find_in_section(scenario, "template", template)) or Sheet(player=is_player)
    near = _sheet(prep, prep.chosen)[0] if prep.chosen and prep.chosen.section == "combatant" else None
    side = sheet.side or default_side(draft, sheet.player, near)
    friend = next((each for each in (near, *reversed(scenario.combatant)) if each and each.side == side), None)
    start = {"template": template, "side": None if sheet.side else side, "player": is_player}
    start["zone"] = None if sheet.zone or friend is None else friend.zone
    name = unused_name(draft, "combatant", entry_title(scenario, "template", template) if template else _("Stranger"))
    home = draft.entry_of("combatant", friend.name) if friend and sheet.player else None
    subject = EditedTable("combatant", name=name, file=home.file if home else None)
    given = {key: value for key, value in start.items() if value}
    prep.open_editor(SheetForm(prep, subject, partial(picker_of, prep), QUICK_KEYS if template else (), given))


def add(prep: PrepHost) -> None:
    blanks = [
        ChoiceItem([Span(_("A player character"), "strong")], partial(_add_from, prep, None, is_player=True)),
        ChoiceItem([Span(_("A blank sheet"), "strong")], partial(_add_from, prep, None)),
    ]
    prep.open_editor(
        PickOrCreateDialog(
            prep, _("Add a combatant"), [PickerSection("template", partial(_add_from, prep))], first=blanks
        )
    )


def _new(prep: PrepHost) -> None:
    offers = [PickerSection(section, None) for section in SECTIONS if section != "combatant"]
    party = ChoiceItem([Span(_("A new party file"), "strong")], partial(file_dialogs.new_party_file, prep))
    prep.open_editor(PickOrCreateDialog(prep, _("Make something, or copy it"), offers, last=[party]))


def edit(prep: PrepHost, entry: DraftEntry) -> None:
    open_form(prep, EditedTable(entry.section, entry))


def _place(prep: PrepHost) -> None:
    subject = EditedTable("combatant", _entry(prep, "combatant"))
    prep.open_editor(SheetForm(prep, subject, partial(picker_of, prep), QUICK_KEYS))


def _place_side(prep: PrepHost) -> None:
    prep.open_editor(SideForm(prep, partial(picker_of, prep)))


def _copy(prep: PrepHost) -> None:
    entry = _entry(prep)
    open_form(prep, EditedTable(entry.section, source=entry.name, file=entry.file))


def _recount(prep: PrepHost, step: int) -> None:
    entry = _entry(prep, "combatant")
    _change(prep, entry, {"count": max(1, _sheet(prep, entry)[1] + step)})


def _toggle_away(prep: PrepHost) -> None:
    entry = _entry(prep, "combatant")
    _change(prep, entry, {"away": not _sheet(prep, entry)[0].away})


def _remove(prep: PrepHost) -> None:
    draft = prep.draft
    entry = _entry(prep)
    if draft.is_own(entry):
        remove(draft, entry)
        return
    text = _("{name} is in {file}, which other encounters may include too.").format(
        name=entry.name, file=entry.file.name
    )
    away = DialogAnswer("enter", _("away for this encounter"), partial(_change, prep, entry, {"away": True}))
    for_good = DialogAnswer("x", _("remove from {file}").format(file=entry.file.name), partial(remove, draft, entry))
    answers = [away, for_good] if entry.section == "combatant" else [for_good]
    prep.open_editor(QuestionDialog(prep.app_state, _("Remove for good"), text, answers))


def _new_item(prep: PrepHost, entry: DraftEntry) -> None:
    name = TextField(_("name"))
    count = NumberField(_("how many"), 1, schema.POSITIVE)

    def give() -> None:
        key = read_value(schema.GEAR, name.entered)
        _change(prep, entry, {"items": {**_sheet(prep, entry)[0].items, key: count.value or 1}})

    prep.open_editor(FormDialog(prep.app_state, _("A new item"), [name, count], give))


def _gear(prep: PrepHost) -> None:
    """A weapon, an ability or an artifact is given or taken away. A grenade or an item is one more."""
    entry = _entry(prep, "combatant", "template")
    sheet = _sheet(prep, entry)[0]

    def listed(section: str, key: str) -> PickerSection:
        has = getattr(sheet, key)

        def toggle(name: str) -> None:
            _change(prep, entry, {key: tuple(each for each in has if each != name) if name in has else (name, *has)})

        return PickerSection(section, toggle, lambda name: "✓" * (name in has))

    def one_more(key: str, name: str) -> None:
        has = getattr(sheet, key)
        is_full = key == "grenades" and has.get(name, 0) >= _MOST_GRENADES
        counts = {**has, name: 0 if is_full else has.get(name, 0) + 1}
        _change(prep, entry, {key: {each: count for each, count in counts.items() if count}})

    grenades = PickerSection("grenade", partial(one_more, "grenades"), lambda name: str(sheet.grenades.get(name) or ""))
    offers = [listed("weapon", "weapons"), grenades, listed("ability", "abilities"), listed("artifact", "artifacts")]
    known = dict.fromkeys(name for each in (sheet, *last_valid_scenario(prep.draft).combatant) for name in each.items)
    items = [ChoiceItem([Span(_("A new item"), "strong")], partial(_new_item, prep, entry))]
    for name in known:
        spans = [Span(f"{sheet.items.get(name) or '':<2}", "good"), Span(name)]
        items.append(ChoiceItem(spans, partial(one_more, "items", name)))
    prep.open_editor(PickOrCreateDialog(prep, f"{_('Gear')}: {entry.name}", offers, entry.file, last=items))


def edit_rules(prep: PrepHost) -> None:
    prep.open_editor(RulesForm(prep, partial(picker_of, prep)))


def edit_title(prep: PrepHost) -> None:
    # A text area is slow to import.
    from tracker.ui.screens.prep.title import TitleDialog

    prep.open_editor(TitleDialog(prep.app_state, prep.scenario, partial(prep.draft.update, ())))


def _undo(prep: PrepHost) -> None:
    if not prep.draft.files.undo():
        prep.say(_("There is nothing to undo."))


def _redo(prep: PrepHost) -> None:
    if not prep.draft.files.redo():
        prep.say(_("There is nothing to redo."))


def _reorder(prep: PrepHost, step: int) -> None:
    prep.choose(prep.draft.move(_entry(prep), step))


def _weigh(prep: PrepHost, is_aimed: bool) -> None:
    who = prep.chosen.name if prep.chosen and prep.chosen.section == "combatant" else None
    prep.app_state.ask(requests.Balance(prep.draft, is_aimed, who))


def _play(prep: PrepHost) -> None:
    prep.draft.files.valid_scenario()
    # Saving may give it another file, to which the fight must write its party back.
    prep.depart(lambda: prep.app_state.ask(requests.PlayScenario(prep.scenario)))


def _action(name: str, keys: str, title: str, run: Callable[[PrepHost], object], short: str = "") -> Action[PrepHost]:
    return Action(name, keys, title, run, short=short)


ACTIONS: list[Action[Any]] = [
    _action("add-group", "a", N_("Add from the library"), add, N_("add")),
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
    _action("redo", "U ctrl+y", N_("Make the edit again"), _redo),
    _action("make", "n", N_("Make a zone, an event, gear or a power"), _new),
    _action("edit", "e enter", N_("Edit the chosen one"), lambda prep: prep.edit_chosen()),
    _action("duplicate", "c", N_("Copy it and edit the copy"), _copy),
    _action("place", "z", N_("Name, count, side and zone"), _place),
    _action("deploy", "Z", N_("Place a whole side"), _place_side),
    _action("more", "+ =", N_("One more of them"), partial(_recount, step=1)),
    _action("fewer", "-", N_("One fewer"), partial(_recount, step=-1)),
    _action("gear", "g", N_("Give or take gear"), _gear),
    _action("absent", "w", N_("Away for this encounter, or back"), _toggle_away),
    _action("refile", "m", N_("Move it to another file"), lambda prep: file_dialogs.pick_file_for(prep, _entry(prep))),
    _action("earlier", "[", N_("Move it up the list"), partial(_reorder, step=-1)),
    _action("later", "]", N_("Move it down the list"), partial(_reorder, step=1)),
    _action("drop", "x delete", N_("Remove for good"), _remove),
    _action("find", "/", N_("Search"), lambda prep: prep.search()),
    _action("rules", "r", N_("House rules"), edit_rules),
    _action("title", "t", N_("Title and notes"), edit_title),
    _action("include", "i", N_("Include a party or another file"), file_dialogs.pick_include),
    _action("follow", "N", N_("The next encounter"), file_dialogs.pick_next),
    _action("balance", "b", N_("Find the number that gives a chance to win"), partial(_weigh, is_aimed=True)),
    _action("vary", "B", N_("Vary a number, or two"), partial(_weigh, is_aimed=False)),
    _action("save-copy", "S", N_("Save under another name"), lambda prep: prep.save_as()),
    GO_HOME,
    *COMMON_ACTIONS,
]
