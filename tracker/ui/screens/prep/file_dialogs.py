"""The files around a scenario: those that it includes, and the encounter that comes next."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.errors import TrackerError
from tracker.storage.disk.paths import free_name, is_bundled, slug, typed_path
from tracker.storage.editing.bundled_copies import ensure_own_copy
from tracker.storage.editing.draft import Draft, DraftEntry, empty_text, relative_name
from tracker.storage.editing.moving import move_to
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.storage.editing.uses import drop_include
from tracker.storage.scenario.index import ListedScenario, list_scenarios
from tracker.text.language.i18n import _, language
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.fields import FlagField, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.dialogs import PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import last_valid_scenario


def _nearby(draft: Draft) -> dict[str, ListedScenario]:
    """By the name that the draft would call each. A bundled one goes by its bare name, unless a file here has that."""
    folder = draft.files.path.parent
    named = dict[str, ListedScenario]()
    for each in sorted(list_scenarios(language() == "ru", folder), key=lambda each: is_bundled(each.path)):
        if each.path.resolve() != draft.files.own and each.kind != "original":
            named.setdefault(each.path.name if is_bundled(each.path) else relative_name(each.path, folder), each)
    named.pop(draft.files.path.name, None)
    return named


def _ticked(name: str, is_on: bool, choose: Callable[[], object]) -> ChoiceItem:
    return ChoiceItem([Span("✓ " if is_on else "  ", "good"), Span(name)], choose)


def _players(draft: Draft) -> list[str]:
    """This file's own, and their companions."""
    sheets = last_valid_scenario(draft).combatant
    players = {sheet.name for sheet in sheets if sheet.player}
    entries = (draft.entry_of("combatant", each.name) for each in sheets if {each.name, each.owner} & players)
    return list(dict.fromkeys(entry.name for entry in entries if entry and draft.is_own(entry)))


def new_party_file(prep: PrepHost, entry: DraftEntry | None = None) -> None:
    """With this table in it, or else the players."""
    draft = prep.draft
    folder = prep.draft.files.path.parent
    name = TextField(_("File")).suggest(free_name(folder.resolve(), _("party"), draft.files.paths).name)
    players = [] if entry else _players(draft)
    takes_players = FlagField(_("move the players into it"), bool(players))

    def make() -> str:
        if not name.entered:
            raise TrackerError(_("Fill in “{field}”.").format(field=name.label))
        with draft.files.transaction():
            file = draft.include_new(typed_path(str(folder / name.entered)))
            for who in players if takes_players.entered else ():
                one = draft.entry_of("combatant", who)
                if one is not None:
                    move_to(draft, one, file)
            if entry is not None:
                move_to(draft, entry, file)
        return _("{file} is included, and is written when you save.").format(file=file.name)

    about = _("Several encounters can include it. Characters take their own gear and powers along.")
    prep.open_editor(
        FormDialog(prep.app_state, _("A new party file"), [name, *[takes_players] * bool(players)], make, about)
    )


def toggle_include(draft: Draft, name: str) -> None:
    if name in draft.files.includes:
        drop_include(draft, name)
    else:
        name = relative_name(
            ensure_own_copy(_nearby(draft)[name].path, draft.files.path.parent), draft.files.path.parent
        )
        draft.set(("include",), list(dict.fromkeys([*draft.files.includes, name])))


def pick_include(prep: PrepHost) -> None:
    draft = prep.draft
    nearby = _nearby(prep.draft)
    items = [
        _ticked(name, name in draft.files.includes, partial(toggle_include, draft, name))
        for name in dict.fromkeys(
            [*draft.files.includes, *sorted(nearby, key=lambda name: nearby[name].kind != "party")]
        )
    ]
    new = ChoiceItem([Span("  "), Span(_("A new party file"), "strong")], partial(new_party_file, prep))
    items.insert(len(draft.files.includes), new)
    prep.open_editor(PickerDialog(prep.app_state, _("Include a party or another file"), items))


def pick_file_for(prep: PrepHost, entry: DraftEntry) -> None:
    def move(file: Path) -> None:
        prep.choose(move_to(prep.draft, entry, file))

    items = [
        ChoiceItem([Span(file.name)], partial(move, file)) for file in prep.draft.files.paths if file != entry.file
    ]
    items.append(ChoiceItem([Span(_("A new party file"), "strong")], partial(new_party_file, prep, entry)))
    prep.open_editor(PickerDialog(prep.app_state, _("Move {name} to").format(name=entry.name), items))


def _new_encounter(prep: PrepHost) -> None:
    """Its file is named once this one has a folder for certain, so this one is saved first."""
    title = TextField(_("Title"))

    def make() -> None:
        if not title.entered:
            raise TrackerError(_("Fill in “{field}”.").format(field=title.label))
        draft = prep.draft
        following = Draft(
            free_name(draft.files.own.parent, slug(title.entered), unsaved_drafts()), empty_text(language()), language()
        )
        following.update(
            (), {"title": title.entered, "include": draft.files.includes or None, "rules": draft.get(("rules",))}
        )
        following.files.save()
        draft.set(("next",), following.files.path.name)
        draft.files.save()
        prep.app_state.ask(requests.Prepare(following.files.path))

    about = _("It includes the same files and has the same house rules. It opens now, and this one is saved.")
    prep.save(lambda: prep.open_editor(FormDialog(prep.app_state, _("The next encounter"), [title], make, about)))


def pick_next(prep: PrepHost) -> None:
    draft = prep.draft
    now = prep.draft.get(("next",))
    encounters = (
        name for name, each in _nearby(draft).items() if each.kind != "party" and name not in draft.files.includes
    )
    names = dict.fromkeys([*filter(None, [now]), *encounters])
    items = [_ticked(name, name == now, partial(draft.set, ("next",), None if name == now else name)) for name in names]
    new = ChoiceItem(
        [Span("  "), Span(_("A new encounter with the same party"), "strong")], partial(_new_encounter, prep)
    )
    prep.open_editor(PickerDialog(prep.app_state, _("The next encounter"), [new, *items]))
