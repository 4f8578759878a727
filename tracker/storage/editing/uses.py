"""Rename or remove an entry of a draft with all its users in mind: tables, events' commands and other encounters."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from tracker.errors import BadFile, TrackerError, bad_file
from tracker.fight.conditions import BUILT_IN
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import names_in
from tracker.fight.schema.readers import KeyPath
from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import listed, normalise, plain, squash
from tracker.messages import Message
from tracker.storage.disk.paths import is_bundled
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.draft_files import EditRefused
from tracker.storage.editing.event_lines import EventLineRewriter
from tracker.storage.editing.file_words import library_table
from tracker.storage.editing.table_renaming import rename_in_tables, renaming_of
from tracker.storage.scenario.events import WHO_KEYS
from tracker.storage.scenario.index import scenarios_including
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS

# To find what uses an entry, see what a rename to this would change.
_NO_SUCH_NAME = "zzqx"


def _current_scenario(draft: Draft) -> Scenario | None:
    """Read the draft, with the edits of a transaction that is still open. Return None if they leave a fault."""
    try:
        return draft.files.read_varied(None).scenario
    except BadFile:
        return None


def _changed_event_texts(
    draft: Draft, scenario: Scenario | None, renaming: Renaming
) -> Iterator[tuple[DraftEntry, KeyPath, str]]:
    """Yield the event, the path and the new text of each command or trigger that a rename changes."""
    events = draft.entries("event") + draft.entries("goal")
    if not events or scenario is None:
        return
    rewriter = EventLineRewriter(scenario, renaming)
    rewrites = {"do": rewriter.rewrite_command, **dict.fromkeys(WHO_KEYS, rewriter.rewrite_watched)}
    for key, rewrite in rewrites.items():
        for event in events:
            texts = draft.get((*event.path, key), event.file) or ()
            for index, text in enumerate(map(str, texts)):
                new_text = "\n".join(_rewrite_line(line, rewrite) for line in text.split("\n"))
                if new_text != text:
                    yield event, (*event.path, key, index), new_text
    key = {"zone": "enters", "event": "after"}.get(renaming.section, "")
    if not key:
        return
    for event in events:
        name = draft.get((*event.path, key), event.file)
        if name and squash(str(name)) == squash(renaming.old):
            yield event, (*event.path, key), renaming.new


def _rewrite_line(line: str, rewrite: Callable[[str], str]) -> str:
    content = line.strip()
    if not content or content.startswith("#"):
        return line
    return line.replace(content, rewrite(content))


def _other_encounters(draft: Draft, files: list[Path]) -> list[Path]:
    """List the GM's other scenarios that include any of these files. A trial edit does not look for them."""
    if draft.files.is_trying:
        return []
    paths = dict.fromkeys(path for file in files for path in scenarios_including(file, draft.files.own.parent))
    return [path for path in paths if path not in draft.files.paths and not is_bundled(path)]


def _copy_shared_edits(draft: Draft, other: Draft) -> None:
    """Show another encounter the edits so far to the files that it includes."""
    shared = [file for file in draft.files.changed if file in other.files.paths]
    other.files.copy_texts(draft.files, shared)


def _adopt_edits(draft: Draft, others: Iterable[Draft]) -> None:
    """Take over the edits to other encounters' files, so that they are saved and undone with this draft."""
    for other in others:
        foreign = [file for file in other.files.changed if file not in draft.files.paths]
        draft.files.copy_texts(other.files, foreign)


def _drafts_sharing(draft: Draft, entry: DraftEntry) -> list[Draft]:
    """Open the other encounters in which this entry is in force, as the edits so far leave them."""
    drafts = []
    for path in _other_encounters(draft, [entry.file]):
        # One that has faults, or would have, is left alone. It will say what is wrong when it is opened.
        with suppress(TrackerError):
            other = Draft(path, keeps_unsaved=False)
            _copy_shared_edits(draft, other)
            if other.entry_of(entry.section, entry.name) == entry:
                drafts.append(other)
    return drafts


def require_other_encounters_valid(draft: Draft) -> None:
    """Refuse edits to an included file that would break another encounter which includes it."""
    changed_includes = [file for file in draft.files.changed if file in draft.files.paths[1:]]
    for path in sorted(_other_encounters(draft, changed_includes)):
        other = Draft(path, keeps_unsaved=False)
        try:
            _copy_shared_edits(draft, other)
        except EditRefused as refused:
            raise bad_file(path.name, refused.faults[0].message) from None


def rename(draft: Draft, entry: DraftEntry, name: str) -> DraftEntry:
    """Rename an entry here and in the other encounters that include it. Those are written when this one is saved."""
    others = _drafts_sharing(draft, entry)
    for other in others:
        try:
            _rename_in_one_draft(other, entry, name)
        except EditRefused as refused:
            raise bad_file(other.files.path.name, refused.faults[0].message) from None
    with draft.files.transaction():
        _adopt_edits(draft, others)
        renamed = _rename_in_one_draft(draft, entry, name)
        require_other_encounters_valid(draft)
    return renamed


def _rename_in_one_draft(draft: Draft, entry: DraftEntry, name: str) -> DraftEntry:
    renaming = renaming_of(draft, entry, name)
    before = _current_scenario(draft)
    _require_unused_name(draft, before, renaming)
    event_texts = list(_changed_event_texts(draft, before, renaming))
    with draft.files.transaction():
        renamed = rename_in_tables(draft, entry, name)
        for event, path, text in event_texts:
            draft.set(path, text, event.file)
        if before and _has_library_key(entry):
            after = _current_scenario(draft)
            if after:
                _require_same_fight(renaming.of_scenario(before), after, renaming)
    return renamed


def _require_unused_name(draft: Draft, scenario: Scenario | None, renaming: Renaming) -> None:
    """A label or something from the library needs no table, and would silently get the renamed entry's rules."""
    if renaming.section not in DEFINITIONS or normalise(renaming.new) == normalise(renaming.old):
        return
    mentions = [mention for file in draft.files.paths for mention in draft.mentions(file)]
    used = [mention.name for mention in mentions if renaming.section in mention.kinds]
    if scenario:
        # The tables do not show what a library template carries, nor what an event's commands name.
        for user in (*scenario.combatant, *scenario.event):
            used += names_in(user, renaming.section)
    if any(normalise(str(name)) == normalise(renaming.new) for name in used):
        message = Message("“{name}” already names something else here. Choose another name.")
        raise TrackerError(message.filled(name=renaming.new))


def _has_library_key(entry: DraftEntry) -> bool:
    if entry.section == "condition" and entry.name in BUILT_IN:
        return True
    return entry.section in DEFINITIONS and library_table(entry.section, entry.name) is not None


def _require_same_fight(expected: Scenario, actual: Scenario, renaming: Renaming) -> None:
    """A table under one of the library's keys may borrow its rules, or change what its templates carry."""
    expected_definition = getattr(expected, renaming.section).get(renaming.new)
    actual_definition = getattr(actual, renaming.section).get(renaming.new)
    if expected.combatant != actual.combatant or expected_definition != actual_definition:
        message = Message("“{name}” stands in for the library's, so a new name would change the fight. Copy it.")
        raise TrackerError(message.filled(name=renaming.old))


def _users_of(draft: Draft, entry: DraftEntry) -> list[str]:
    """List the names of the other tables that need this entry. A zone's neighbours do not need it."""
    renaming = renaming_of(draft, entry, _NO_SUCH_NAME)
    event_texts = _changed_event_texts(draft, _current_scenario(draft), renaming)
    names = [event.name or event.section for event, _path, _text in event_texts if event != entry]
    for file in draft.files.paths:
        for mention in draft.mentions(file):
            if renaming.name_for(mention) == mention.name:
                continue
            section = str(mention.path[0])
            if section == "rules":
                names.append("hold_failure")
            elif section != "zone" or entry.section != "zone":
                users = [user for user in draft.entries_in(file, section) if user.path == mention.path[:2]]
                names += [user.name for user in users if user != entry]
    return list(dict.fromkeys(names))


def override_of(draft: Draft, entry: DraftEntry) -> DraftEntry | None:
    """Find the scenario's own table that changes this included character."""
    if entry.section != "combatant" or draft.is_own(entry):
        return None
    own_entries = filter(draft.is_own, draft.entries("combatant"))
    return next((own for own in own_entries if plain(own.name) == plain(entry.name)), None)


def remove(draft: Draft, entry: DraftEntry) -> None:
    """Remove an entry. Raises TrackerError if any encounter uses it and has no other of that name."""
    with draft.files.transaction():
        remove_from_other_encounters(draft, entry)
        _remove_from_one_draft(draft, entry)


def remove_from_other_encounters(draft: Draft, entry: DraftEntry) -> None:
    """Raises TrackerError if one of them needs the entry."""
    others = _drafts_sharing(draft, entry)
    for other in others:
        try:
            _remove_from_one_draft(other, entry)
        except TrackerError as error:
            raise bad_file(other.files.path.name, error.args[0]) from None
    _adopt_edits(draft, others)


def _has_replacement(draft: Draft, entry: DraftEntry) -> bool:
    """Say whether another file, or the library, defines the same key."""
    if entry.section in ("combatant", *EVENT_SECTIONS):
        return False
    namesakes = [other for other in draft.entries(entry.section) if normalise(other.name) == normalise(entry.name)]
    return len(namesakes) > 1 or library_table(entry.section, entry.name) is not None


def _remove_from_one_draft(draft: Draft, entry: DraftEntry) -> None:
    if not _has_replacement(draft, entry):
        users = _users_of(draft, entry)
        if users:
            message = Message("“{name}” is used by: {users}. Change that first.")
            raise TrackerError(message.filled(name=entry.name, users=listed(users, most=6)))
    with draft.files.transaction():
        override = override_of(draft, entry)
        if override is not None:
            draft.remove(override)
        draft.remove(entry)


def drop_include(draft: Draft, name: str) -> None:
    """Stop including a file. The overrides of its characters go too, or they would become characters themselves."""
    overrides = list(filter(None, (override_of(draft, entry) for entry in draft.entries("combatant"))))
    with draft.files.transaction():
        remaining = [include for include in draft.files.includes if include != name]
        draft.set(("include",), remaining or None)
        for override in sorted(overrides, reverse=True):
            if draft.entry_of("combatant", override.name) == override:
                draft.remove(override)
