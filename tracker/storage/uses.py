"""Who uses a table of a draft, and renaming or removing one with its users in mind, events' commands among them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import to_builtins

from tracker.errors import CommandError, TrackerError, bad_file
from tracker.fight import commands as c
from tracker.fight.ids import with_ids
from tracker.fight.readers import KeyPath
from tracker.fight.spelling import listed, normalise, plain
from tracker.fight.state import State, opening_state
from tracker.messages import Message
from tracker.storage.draft import Draft, Entry, Refused
from tracker.storage.file_words import library_table
from tracker.storage.paths import is_bundled
from tracker.storage.renaming import mentions
from tracker.storage.scenario_index import including
from tracker.storage.source import values_of
from tracker.text.grammar import parse_who, quoted
from tracker.text.grammar.cursor import KEYWORDS, Token, tokens_of

_LONGEST_NAME = 6
_SMALL_WORDS = {normalise(form) for word, others in KEYWORDS.items() for form in (word, *others.split(", "))}
_FREE_TEXT = (c.Say, c.Note, c.Act, c.Complicate)
# The stretch of a line that names something, and the number of the copy that it names.
Mention = tuple[int, int, str]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield normalise(value)
    elif isinstance(value, dict | list | tuple):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _ids_in(command: c.Command) -> set[int]:
    found: set[int] = set()
    with_ids(command, lambda who: found.add(who) or who)  # type: ignore[func-returns-value]
    return found


class _Finder:
    """Where commands name one table. A combatant may be named in short, declined, or by one of its copies."""

    def __init__(self, state: State, entry: Entry) -> None:
        self._state, self._entry = state, entry
        numbered = re.compile(rf"{re.escape(plain(entry.name))}( \d+)?")
        found = ((one.id, numbered.fullmatch(plain(one.name))) for one in state.roster)
        self._numbers = {who: match[1] or "" for who, match in found if match}

    def _number_in(self, text: str, group: str | None, command: c.Command | None) -> str | None:
        """None if the text names something else. `group` is the word before a colon before it."""
        section, is_same = self._entry.section, normalise(text) == normalise(self._entry.name)
        if group is not None and normalise(group) in _SMALL_WORDS:
            return "" if is_same and normalise(group) in {section, *KEYWORDS.get(section, "").split(", ")} else None
        if section != "combatant":
            holds = command is not None and normalise(self._entry.name) in _texts_in(to_builtins(command))
            return "" if is_same and holds and not isinstance(command, _FREE_TEXT) else None
        with suppress(CommandError):
            who = set(parse_who(text, self._state))
            if who and who <= self._numbers.keys() and (command is None or who & _ids_in(command)):
                return self._numbers[who.pop()] if len(who) == 1 else ""  # type: ignore[index]
        return None

    def mentions(self, line: str, command: c.Command | None) -> Iterator[Mention]:
        """With no command, the line is a WHO. The longest run of words counts."""
        tokens, place = tokens_of(line), int(command is not None)
        while place < len(tokens):
            group = tokens[place - 2].text if place > 1 and tokens[place - 1].text == ":" else None
            run: list[Token] = tokens[place : place + _LONGEST_NAME]
            while run:
                text = " ".join(token.text for token in run)
                is_name = not any(token.is_mark for token in run) and normalise(text) not in _SMALL_WORDS
                if is_name and (number := self._number_in(text, group, command)) is not None:
                    yield run[0].start, run[-1].end, number
                    break
                run.pop()
            place += len(run) or 1


def _event_lines(draft: Draft, entry: Entry) -> Iterator[tuple[Entry, KeyPath, str, list[Mention]]]:
    if draft.reading is None or draft.faults:
        return
    scenario = draft.reading.scenario
    finder = _Finder(opening_state(scenario), entry)
    for table, event in zip(draft.entries("event"), scenario.event, strict=False):
        commands = {line.text: line.command for line in event.do}
        for key in ("do", "fallen"):
            for place, text in enumerate(map(str, draft.get((*table.path, key), table.file) or ())):
                found = [
                    (line.start() + start, line.start() + end, number)
                    for line in re.finditer(r"\S(.*\S)?", text)
                    if key == "fallen" or line[0] in commands
                    for start, end, number in finder.mentions(line[0], commands[line[0]] if key == "do" else None)
                ]
                if found:
                    yield table, (*table.path, key, place), text, found


def _as_word(name: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d][\w-]*( \d+)?", name) and normalise(name) not in _SMALL_WORDS
    return name if is_plain else quoted(name)


def _sharers(draft: Draft, entry: Entry) -> list[Draft]:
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


def rename(draft: Draft, entry: Entry, name: str) -> Entry:
    """In the other encounters that include it too. They are written when this one is saved."""
    others = _sharers(draft, entry)
    for other in others:
        try:
            _rename(other, entry, name)
        except Refused as refused:
            raise bad_file(other.path.name, refused.faults[0].message) from None
    with draft.together():
        _take_edits(draft, others)
        return _rename(draft, entry, name)


def _rename(draft: Draft, entry: Entry, name: str) -> Entry:
    lines = list(_event_lines(draft, entry))
    with draft.together():
        renamed = draft.rename(entry, name)
        for table, path, text, found in lines:
            said = text
            for start, end, number in reversed(found):
                said = said[:start] + _as_word(name + number) + said[end:]
            draft.set(path, said, table.file)
    return renamed


def users_of(draft: Draft, entry: Entry) -> list[str]:
    """The names of the other tables that name it. A zone's neighbours do not need it."""
    names = [table.name or str(table.section) for table, *_line in _event_lines(draft, entry) if table != entry]
    for file in draft.files:
        for path, _is_key in mentions(values_of(draft.text_of(file)), entry.section, entry.name):
            if path[0] == "rules":
                names.append("hold_failure")
            elif path[0] != "zone" or entry.section != "zone":
                tables = (each for each in draft.entries(str(path[0])) if (each.file, each.path) == (file, path[:2]))
                names += [each.name for each in tables if each != entry]
    return list(dict.fromkeys(names))


def override_of(draft: Draft, entry: Entry) -> Entry | None:
    """The scenario's own table that changes this included character."""
    if entry.section != "combatant" or draft.is_own(entry):
        return None
    own = (each for each in draft.entries("combatant") if draft.is_own(each))
    return next((each for each in own if plain(each.name) == plain(entry.name)), None)


def remove(draft: Draft, entry: Entry) -> None:
    """Refused while it is in use, in any encounter, unless another of that name is left to take its place."""
    with draft.together():
        withdraw(draft, entry)
        _remove(draft, entry)


def withdraw(draft: Draft, entry: Entry) -> None:
    """Take it out of the other encounters that include it. Refused if one of them needs it."""
    others = _sharers(draft, entry)
    for other in others:
        try:
            _remove(other, entry)
        except TrackerError as error:
            raise bad_file(other.path.name, error.args[0]) from None
    _take_edits(draft, others)


def _remove(draft: Draft, entry: Entry) -> None:
    namesakes = [each for each in draft.entries(entry.section) if normalise(each.name) == normalise(entry.name)]
    is_keyed = entry.section not in ("combatant", "event")
    has_another = is_keyed and (len(namesakes) > 1 or library_table(entry.section, entry.name) is not None)
    if not has_another and (users := users_of(draft, entry)):
        message = Message("“{name}” is used by: {users}. Change that first.")
        raise TrackerError(message.filled(name=entry.name, users=listed(users, most=6)))
    with draft.together():
        if (override := override_of(draft, entry)) is not None:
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
