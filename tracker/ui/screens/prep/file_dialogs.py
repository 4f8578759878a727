"""The dialogs for the files around a scenario: those that it includes, and the encounter that comes next."""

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
from tracker.ui.fields import Field, FlagField, TextField
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.dialogs import PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import last_valid_scenario


def _nearby_scenarios(draft: Draft) -> dict[str, ListedScenario]:
    """List the other scenarios, by the name that the draft would use for each.

    The GM's own come first, and then the bundled ones in the screen's language. A bundled one goes by its bare name,
    unless a file here has that name.
    """
    folder = draft.files.path.parent
    scenarios = list_scenarios(language() == "ru", folder)
    by_name: dict[str, ListedScenario] = {}
    for listed in sorted(scenarios, key=lambda listed: (is_bundled(listed.path), listed.kind == "foreign")):
        if listed.path.resolve() == draft.files.own or listed.kind == "original":
            continue
        if is_bundled(listed.path):
            name = listed.path.name
        else:
            name = relative_name(listed.path, folder)
        by_name.setdefault(name, listed)
    by_name.pop(draft.files.path.name, None)
    return by_name


def _file_item(name: str, listed: ListedScenario | None, is_ticked: bool, choose: Callable[[], object]) -> ChoiceItem:
    """Build the row of a file: its title, with its name beside it."""
    mark = Span("✓ " if is_ticked else "  ", "good")
    if listed is None:
        return ChoiceItem([mark, Span(name)], choose)
    return ChoiceItem([mark, Span(listed.title)], choose, aside=[Span(name, "dim")], words=name)


def _require_filled(field: TextField) -> None:
    if not field.entered:
        raise TrackerError(_("Fill in “{field}”.").format(field=field.label))


def _own_party_names(draft: Draft) -> list[str]:
    """Name the players and their companions whose entries are in the scenario's own file."""
    sheets = last_valid_scenario(draft).combatant
    players = {sheet.name for sheet in sheets if sheet.player}
    names = []
    for sheet in sheets:
        if sheet.name in players or sheet.owner in players:
            entry = draft.entry_of("combatant", sheet.name)
            if entry and draft.is_own(entry) and entry.name not in names:
                names.append(entry.name)
    return names


def _move_combatants(draft: Draft, names: list[str], file: Path) -> None:
    for name in names:
        # Each entry is looked up afresh, since a move shifts the tables after it.
        entry = draft.entry_of("combatant", name)
        if entry is not None:
            move_to(draft, entry, file)


def new_party_file(prep: PrepHost, entry: DraftEntry | None = None) -> None:
    """Ask for a new file to include. The entry moves into it; with no entry, the players may."""
    draft = prep.draft
    folder = draft.files.path.parent
    suggested = free_name(folder.resolve(), _("party"), draft.files.paths)
    name_field = TextField(_("File")).suggest(suggested.name)
    players = [] if entry else _own_party_names(draft)
    move_players_field = FlagField(_("move the players into it"), bool(players))

    def create_file() -> str:
        _require_filled(name_field)
        with draft.files.transaction():
            file = draft.include_new(typed_path(str(folder / name_field.entered)))
            if move_players_field.entered:
                _move_combatants(draft, players, file)
            if entry is not None:
                move_to(draft, entry, file)
        return _("{file} is included, and is written when you save.").format(file=file.name)

    fields: list[Field] = [name_field]
    if players:
        fields.append(move_players_field)
    about = _("Several encounters can include it. Characters take their own gear and powers along.")
    prep.open_editor(FormDialog(prep.app_state, _("A new party file"), fields, create_file, about))


def _toggle_include(draft: Draft, name: str) -> None:
    """Include a file, or stop including it. A bundled file is included as a copy."""
    if name in draft.files.includes:
        drop_include(draft, name)
        return
    folder = draft.files.path.parent
    path = ensure_own_copy(_nearby_scenarios(draft)[name].path, folder)
    includes = dict.fromkeys([*draft.files.includes, relative_name(path, folder)])
    draft.set(("include",), list(includes))


def pick_include(prep: PrepHost) -> None:
    """List the included files and then the others, parties first. Choosing one includes it or stops including it."""
    draft = prep.draft
    includes = draft.files.includes
    nearby = _nearby_scenarios(draft)
    parties_first = sorted(nearby, key=lambda name: nearby[name].kind != "party")
    names = dict.fromkeys([*includes, *parties_first])
    items = [
        _file_item(name, nearby.get(name), name in includes, partial(_toggle_include, draft, name)) for name in names
    ]
    new_file = ChoiceItem([Span("  "), Span(_("A new party file"), "strong")], partial(new_party_file, prep))
    items.insert(len(includes), new_file)
    prep.open_editor(PickerDialog(prep.app_state, _("Include a party or another file"), items))


def pick_file_for(prep: PrepHost, entry: DraftEntry) -> None:
    """Ask which file an entry should move to."""

    def move(file: Path) -> None:
        moved = move_to(prep.draft, entry, file)
        prep.choose(moved)

    other_files = [file for file in prep.draft.files.paths if file != entry.file]
    items = [ChoiceItem([Span(file.name)], partial(move, file)) for file in other_files]
    items.append(ChoiceItem([Span(_("A new party file"), "strong")], partial(new_party_file, prep, entry)))
    prep.open_editor(PickerDialog(prep.app_state, _("Move {name} to").format(name=entry.name), items))


def _write_next_encounter(draft: Draft, title: str) -> Path:
    """Write a new encounter with the draft's includes and house rules, and save the draft so that it leads there."""
    path = free_name(draft.files.own.parent, slug(title), unsaved_drafts())
    next_draft = Draft(path, empty_text(language()), language())
    values = {"title": title, "include": draft.files.includes or None, "rules": draft.get(("rules",))}
    next_draft.update((), values)
    next_draft.files.save()
    draft.set(("next",), next_draft.files.path.name)
    draft.files.save()
    return next_draft.files.path


def _new_encounter(prep: PrepHost) -> None:
    """Ask for the title of a new next encounter, and open it.

    Its file goes beside this one, whose folder is certain only once it is saved. So this one is saved first.
    """
    title_field = TextField(_("Title"))

    def create_encounter() -> None:
        _require_filled(title_field)
        path = _write_next_encounter(prep.draft, title_field.entered)
        prep.app_state.ask(requests.Prepare(path))

    def ask_for_title() -> None:
        about = _("It includes the same files and has the same house rules. It opens now, and this one is saved.")
        prep.open_editor(FormDialog(prep.app_state, _("The next encounter"), [title_field], create_encounter, about))

    prep.save(ask_for_title)


def pick_next(prep: PrepHost) -> None:
    """Ask which encounter comes next. Choosing the present one again clears it."""
    draft = prep.draft
    current = draft.get(("next",))
    names = []
    if current:
        names.append(current)
    nearby = _nearby_scenarios(draft)
    if current and f"{current}.toml" in nearby:
        # It is named without its ending, and is listed only once.
        nearby[current] = nearby.pop(f"{current}.toml")
    for name, listed in nearby.items():
        if listed.kind != "party" and name not in draft.files.includes:
            names.append(name)
    new_title = _("A new encounter with the same party")
    items = [ChoiceItem([Span("  "), Span(new_title, "strong")], partial(_new_encounter, prep))]
    for name in dict.fromkeys(names):
        is_current = name == current
        new_value = None if is_current else name
        items.append(_file_item(name, nearby.get(name), is_current, partial(draft.set, ("next",), new_value)))
    prep.open_editor(PickerDialog(prep.app_state, _("The next encounter"), items))
