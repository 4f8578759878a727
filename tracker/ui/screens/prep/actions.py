"""The list of the prep screen's actions, and the code of those that are not about combatants or files."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.session import Session
from tracker.storage.editing.draft import DraftEntry
from tracker.storage.editing.uses import remove
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON_ACTIONS, GO_HOME
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.dialogs import DialogAnswer, QuestionDialog
from tracker.ui.screens.prep import combatant_actions, file_dialogs
from tracker.ui.screens.prep.definition_forms import RulesForm
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.picker import PickerSection, PickOrCreateDialog, build_picker, open_form
from tracker.ui.screens.prep.sections import SECTIONS
from tracker.ui.screens.prep.side_form import AlliesForm


def _chosen_entry(prep: PrepHost) -> DraftEntry:
    """Return the entry under the cursor. Raises TrackerError if that row is not an entry."""
    if prep.chosen is None:
        raise TrackerError(_("Choose it in the list first."))
    return prep.chosen


def _create_entry(prep: PrepHost) -> None:
    """Ask what to make or copy: any entry but a combatant, or a party file."""
    groups = [PickerSection(section, on_pick=None) for section in SECTIONS if section != "combatant"]
    new_reaction = EditedTable("ability", start={"when": "hit"})
    reaction = ChoiceItem([Span(_("A new reaction"), "strong")], partial(open_form, prep, new_reaction))
    party_file = ChoiceItem([Span(_("A new party file"), "strong")], partial(file_dialogs.new_party_file, prep))
    prep.open_editor(PickOrCreateDialog(prep, _("Make something, or copy it"), groups, last=[reaction, party_file]))


def edit_entry(prep: PrepHost, entry: DraftEntry) -> None:
    open_form(prep, EditedTable(entry.section, entry))


def edit_allies(prep: PrepHost) -> None:
    prep.open_editor(AlliesForm(prep, partial(build_picker, prep)))


def _copy_entry(prep: PrepHost) -> None:
    entry = _chosen_entry(prep)
    open_form(prep, EditedTable(entry.section, source=entry.name, file=entry.file))


def _remove_entry(prep: PrepHost) -> None:
    """Remove the chosen entry. Ask first if it is in an included file, which other encounters may share."""
    draft = prep.draft
    entry = _chosen_entry(prep)
    if draft.is_own(entry):
        remove(draft, entry)
        return
    answers = []
    if entry.section == "combatant":
        send_away = partial(combatant_actions.change_sheet, prep, entry, {"away": True})
        answers.append(DialogAnswer("enter", _("away for this encounter"), send_away))
    remove_label = _("remove from {file}").format(file=entry.file.name)
    answers.append(DialogAnswer("x", remove_label, partial(remove, draft, entry)))
    text = _("{name} is in {file}, which other encounters may include too.").format(
        name=entry.name, file=entry.file.name
    )
    prep.open_editor(QuestionDialog(prep.app_state, _("Remove for good"), text, answers))


def _move_in_list(prep: PrepHost, step: int) -> None:
    moved = prep.draft.move(_chosen_entry(prep), step)
    prep.choose(moved)


def _move_to_file(prep: PrepHost) -> None:
    file_dialogs.pick_file_for(prep, _chosen_entry(prep))


def edit_rules(prep: PrepHost) -> None:
    prep.open_editor(RulesForm(prep, partial(build_picker, prep)))


def edit_title(prep: PrepHost) -> None:
    # A text area is slow to import.
    from tracker.ui.screens.prep.title_dialog import TitleDialog

    update_top_level = partial(prep.draft.update, ())
    prep.open_editor(TitleDialog(prep.app_state, prep.scenario, update_top_level))


def _import_spreadsheet(prep: PrepHost) -> None:
    from tracker.ui.screens.prep.import_source import ImportSourceDialog

    prep.open_editor(ImportSourceDialog(prep))


def _undo(prep: PrepHost) -> None:
    if not prep.draft.files.undo():
        prep.say(_("There is nothing to undo."))


def _redo(prep: PrepHost) -> None:
    if not prep.draft.files.redo():
        prep.say(_("There is nothing to redo."))


def _simulate(prep: PrepHost) -> None:
    prep.app_state.ask(requests.Simulate(Session.new(prep.scenario)))


def _open_balance(prep: PrepHost, is_aimed: bool) -> None:
    """Open the screen that varies a number. With `is_aimed`, it searches for a given chance to win."""
    combatant_name = None
    if prep.chosen and prep.chosen.section == "combatant":
        combatant_name = prep.chosen.name
    prep.app_state.ask(requests.Balance(prep.draft, is_aimed, combatant_name))


def _play(prep: PrepHost) -> None:
    # A file with faults is refused before the question about saving.
    prep.draft.files.valid_scenario()
    # The scenario is read again after saving, which may give it another file for the fight to write its party back to.
    prep.depart(lambda: prep.app_state.ask(requests.PlayScenario(prep.scenario)))


def _action(
    action_id: str, keys: str, title: str, run: Callable[[PrepHost], object], short: str = ""
) -> Action[PrepHost]:
    """Build an action whose `run` is type-checked against the prep screen."""
    return Action(action_id, keys, title, run, short=short)


ACTIONS: list[Action[Any]] = [
    _action("add-group", "a", N_("Add from the library"), combatant_actions.add_combatant, N_("add")),
    _action("save", "s ctrl+s", N_("Save the scenario"), lambda prep: prep.save(), N_("save")),
    _action("simulate", "V v", N_("Simulate"), _simulate, N_("simulate")),
    _action("play", "p", N_("Open it at the table"), _play, N_("to the table")),
    _action("undo", "u ctrl+z", N_("Undo the last edit"), _undo, N_("undo")),
    _action("redo", "U ctrl+y", N_("Make the edit again"), _redo),
    _action("make", "n", N_("Make a zone, an event, a goal, gear or a power"), _create_entry),
    _action("edit", "e enter", N_("Edit the chosen one"), lambda prep: prep.edit_chosen()),
    _action("duplicate", "c", N_("Copy it and edit the copy"), _copy_entry),
    _action("place", "z", N_("Name, count, side and zone"), combatant_actions.place_combatant),
    _action("deploy", "Z", N_("Place a whole side"), combatant_actions.place_side),
    _action("more", "+ =", N_("One more of them"), partial(combatant_actions.change_count, step=1)),
    _action("fewer", "-", N_("One fewer"), partial(combatant_actions.change_count, step=-1)),
    _action("gear", "g", N_("Give or take gear"), combatant_actions.pick_gear),
    _action("absent", "w", N_("Away for this encounter, or back"), combatant_actions.toggle_away),
    _action("refile", "m", N_("Move it to another file"), _move_to_file),
    _action("earlier", "[", N_("Move it up the list"), partial(_move_in_list, step=-1)),
    _action("later", "]", N_("Move it down the list"), partial(_move_in_list, step=1)),
    _action("drop", "x delete", N_("Remove for good"), _remove_entry),
    _action("find", "/", N_("Search"), lambda prep: prep.search()),
    _action("rules", "r", N_("House rules"), edit_rules),
    _action("title", "t", N_("Title and notes"), edit_title),
    _action("include", "i", N_("Include a party or another file"), file_dialogs.pick_include),
    _action("import", "I", N_("Characters from a spreadsheet"), _import_spreadsheet),
    _action("follow", "N", N_("The next encounter"), file_dialogs.pick_next),
    _action("balance", "b", N_("Find the number that gives a chance to win"), partial(_open_balance, is_aimed=True)),
    _action("vary", "B", N_("Vary a number, or two"), partial(_open_balance, is_aimed=False)),
    _action("save-copy", "S", N_("Save under another name"), lambda prep: prep.save_as()),
    GO_HOME,
    *COMMON_ACTIONS,
]
