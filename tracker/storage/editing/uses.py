"""Who uses a table of a draft, and renaming or removing one with its users in mind, events' commands among them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from tracker.errors import BadFile, TrackerError, bad_file
from tracker.fight.conditions import BUILT_IN
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import names_in
from tracker.fight.schema.readers import KeyPath
from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import listed, normalise, plain
from tracker.messages import Message
from tracker.storage.disk.paths import is_bundled
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.draft_files import EditRefused
from tracker.storage.editing.event_lines import EventLines
from tracker.storage.editing.file_words import library_table
from tracker.storage.scenario.index import including
from tracker.storage.scenario.reading import DEFINITIONS

# The lines that a rename to this would change are those that need the thing.
_NO_SUCH_NAME = "zzqx"


def _scenario_now(draft: Draft) -> Scenario | None:
    """With the edits that are still being gathered. None while they leave a fault."""
    with suppress(BadFile):
        return draft.read_varied(None).scenario
    return None


def _changed_lines(
    draft: Draft, scenario: Scenario | None, renaming: Renaming
) -> Iterator[tuple[DraftEntry, KeyPath, str]]:
    """Each text of an event that the rename changes, as it must then be."""
    tables = draft.entries("event")
    if not tables or scenario is None:
        return
    lines = EventLines(scenario, renaming)
    for key, reworded in (("do", lines.do), ("fallen", lines.fallen)):
        for table in tables:
            for place, text in enumerate(map(str, draft.get((*table.path, key), table.file) or ())):
                new = "\n".join(_reworded_line(line, reworded) for line in text.split("\n"))
                if new != text:
                    yield table, (*table.path, key, place), new


def _reworded_line(line: str, reworded: Callable[[str], str]) -> str:
    said = line.strip()
    return line.replace(said, reworded(said)) if said and not said.startswith("#") else line


def _sharers(draft: Draft, entry: DraftEntry) -> list[Draft]:
    """The GM's other encounters that include its file, as the edits so far leave them."""
    paths = [] if draft.is_trying else including(entry.file, draft.own.parent)
    found = []
    for path in (each for each in paths if each not in draft.files and not is_bundled(each)):
        # One that has faults, or would have, is left alone. It will say what is wrong when it is opened.
        with suppress(TrackerError):
            other = Draft(path, keeps_unsaved=False)
            other.take_edits(draft, [file for file in draft.changed_files if file in other.files])
            if other.entry_of(entry.section, entry.name) == entry:
                found.append(other)
    return found


def _take_edits(draft: Draft, others: Iterable[Draft]) -> None:
    for other in others:
        draft.take_edits(other, [file for file in other.changed_files if file not in draft.files])


def rename(draft: Draft, entry: DraftEntry, name: str) -> DraftEntry:
    """In the other encounters that include it too. They are written when this one is saved."""
    others = _sharers(draft, entry)
    for other in others:
        try:
            _rename(other, entry, name)
        except EditRefused as refused:
            raise bad_file(other.path.name, refused.faults[0].message) from None
    with draft.together():
        _take_edits(draft, others)
        renamed = _rename(draft, entry, name)
        require_others_sound(draft)
    return renamed


def _rename(draft: Draft, entry: DraftEntry, name: str) -> DraftEntry:
    renaming = draft.renaming(entry, name)
    before = _scenario_now(draft)
    _require_unused(draft, before, renaming)
    lines = list(_changed_lines(draft, before, renaming))
    with draft.together():
        renamed = draft.rename(entry, name)
        for table, path, text in lines:
            draft.set(path, text, table.file)
        if before and _is_stock(entry) and (after := _scenario_now(draft)):
            _require_same_fight(renaming.of_scenario(before), after, renaming)
    return renamed


def _require_unused(draft: Draft, scenario: Scenario | None, renaming: Renaming) -> None:
    """A label or one of the library's things needs no table, and would silently get this one's rules."""
    if renaming.section not in DEFINITIONS or normalise(renaming.new) == normalise(renaming.old):
        return
    used = [each.name for file in draft.files for each in draft.mentions(file) if renaming.section in each.kinds]
    # The tables do not show what a library template carries, nor what an event's commands name.
    for holder in (*scenario.combatant, *scenario.event) if scenario else ():
        used += names_in(holder, renaming.section)
    if any(normalise(str(name)) == normalise(renaming.new) for name in used):
        message = Message("“{name}” already names something else here. Choose another name.")
        raise TrackerError(message.filled(name=renaming.new))


def _is_stock(entry: DraftEntry) -> bool:
    if entry.section == "condition" and entry.name in BUILT_IN:
        return True
    return entry.section in DEFINITIONS and library_table(entry.section, entry.name) is not None


def _require_same_fight(meant: Scenario, got: Scenario, renaming: Renaming) -> None:
    """A table under one of the library's keys may borrow its rules, or change what its templates carry."""
    meant_thing, thing = (getattr(each, renaming.section).get(renaming.new) for each in (meant, got))
    if meant.combatant != got.combatant or meant_thing != thing:
        message = Message("“{name}” stands in for the library's, so a new name would change the fight. Copy it.")
        raise TrackerError(message.filled(name=renaming.old))


def require_others_sound(draft: Draft) -> None:
    """No edit of an included file may spoil another encounter that includes it."""
    shared = [] if draft.is_trying else [file for file in draft.changed_files if file in draft.files[1:]]
    paths = {path for file in shared for path in including(file, draft.own.parent)}
    for path in sorted(each for each in paths - {*draft.files} if not is_bundled(each)):
        other = Draft(path, keeps_unsaved=False)
        try:
            other.take_edits(draft, [file for file in draft.changed_files if file in other.files])
        except EditRefused as refused:
            raise bad_file(path.name, refused.faults[0].message) from None


def users_of(draft: Draft, entry: DraftEntry) -> list[str]:
    """The names of the other tables that name it. A zone's neighbours do not need it."""
    renaming = draft.renaming(entry, _NO_SUCH_NAME)
    lines = _changed_lines(draft, _scenario_now(draft), renaming)
    names = [table.name or str(table.section) for table, *_line in lines if table != entry]
    for file in draft.files:
        for path in (each.path for each in draft.mentions(file) if renaming.name_for(each) != each.name):
            if path[0] == "rules":
                names.append("hold_failure")
            elif path[0] != "zone" or entry.section != "zone":
                tables = (each for each in draft.entries(str(path[0])) if (each.file, each.path) == (file, path[:2]))
                names += [each.name for each in tables if each != entry]
    return list(dict.fromkeys(names))


def override_of(draft: Draft, entry: DraftEntry) -> DraftEntry | None:
    """The scenario's own table that changes this included character."""
    if entry.section != "combatant" or draft.is_own(entry):
        return None
    own = (each for each in draft.entries("combatant") if draft.is_own(each))
    return next((each for each in own if plain(each.name) == plain(entry.name)), None)


def remove(draft: Draft, entry: DraftEntry) -> None:
    """EditRefused while it is in use, in any encounter, unless another of that name is left to take its place."""
    with draft.together():
        withdraw(draft, entry)
        _remove(draft, entry)


def withdraw(draft: Draft, entry: DraftEntry) -> None:
    """Take it out of the other encounters that include it. EditRefused if one of them needs it."""
    others = _sharers(draft, entry)
    for other in others:
        try:
            _remove(other, entry)
        except TrackerError as error:
            raise bad_file(other.path.name, error.args[0]) from None
    _take_edits(draft, others)


def _remove(draft: Draft, entry: DraftEntry) -> None:
    namesakes = [each for each in draft.entries(entry.section) if normalise(each.name) == normalise(entry.name)]
    is_keyed = entry.section not in ("combatant", "event")
    has_another = is_keyed and (len(namesakes) > 1 or library_table(entry.section, entry.name) is not None)
    if not has_another and (users := users_of(draft, entry)):
        message = Message("“{name}” is used by: {users}. Change that first.")
        raise TrackerError(message.filled(name=entry.name, users=listed(users, most=6)))
    with draft.together():
        override = override_of(draft, entry)
        if override is not None:
            draft.remove(override)
        draft.remove(entry)


def drop_include(draft: Draft, name: str) -> None:
    """With the tables that only changed its characters, which would else become characters themselves."""
    overrides = [each for entry in draft.entries("combatant") if (each := override_of(draft, entry))]
    with draft.together():
        draft.set(("include",), [each for each in draft.includes if each != name] or None)
        for override in sorted(overrides, reverse=True):
            if draft.entry_of("combatant", override.name) == override:
                draft.remove(override)
