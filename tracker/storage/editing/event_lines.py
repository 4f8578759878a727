"""Rewrite events' lines for a rename. A line is right when it parses, under the new name, as the same command."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, islice
from typing import Any, TypeVar

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Add, Command, Group, innermost, with_innermost
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, with_mentions
from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.fight.state import State, opening_state
from tracker.storage.scenario.event_lines import parse_event_line, write_event_line
from tracker.storage.scenario.events import state_after_line
from tracker.text.grammar import parse_who, quoted

T = TypeVar("T")
_MAX_WORDINGS = 40


class EventLineRewriter:
    """Each line is read against those before it, so give all the commands in order, and then those watched."""

    def __init__(self, scenario: Scenario, renaming: Renaming) -> None:
        self._renaming = renaming
        self._old_state = opening_state(scenario)
        self._new_state = opening_state(renaming.of_scenario(scenario))

    def rewrite_command(self, text: str) -> str:
        command = parse_event_line(text, self._old_state)
        renamed = self._renaming.of_command(command)
        wordings = _wordings(text, self._renaming)
        if isinstance(innermost(command), Add) and self._renaming.section == "combatant":
            # A template may have the old name too, and then the unchanged line is the right one.
            wordings = chain([text], wordings)
        read = partial(_read_command, state=self._new_state)
        line = _first_that_means(wordings, read, _comparable(renamed))
        if not line:
            # An inflected or shortened name cannot be found in the line, so the whole line is written again.
            language = "ru" if is_cyrillic(text.split()[0]) else "en"
            line = write_event_line(renamed, self._new_state, language)
        self._old_state = state_after_line(self._old_state, command)
        self._new_state = state_after_line(self._new_state, parse_event_line(line, self._new_state))
        return line

    def rewrite_watched(self, text: str) -> str:
        targets = [self._renaming.of(target) for target in parse_who(text, self._old_state)]
        read = partial(_read_targets, state=self._new_state)
        meaning = list(map(_with_normal_names, targets))
        line = _first_that_means(_wordings(text, self._renaming), read, meaning)
        return line or ", ".join(_write_target(target, self._new_state) for target in targets)


def _wordings(text: str, renaming: Renaming) -> Iterator[str]:
    """Yield the line with the new name wherever the old one stands, then in fewer of those places, then in none."""
    old_words = re.split(r"[\s_-]+", renaming.old)
    old_name = r"[\s_-]+".join(map(re.escape, old_words))
    matches = list(re.finditer(rf"(?<!\w){old_name}(?!\w)( \d+(?!\w))?", text, re.IGNORECASE))
    subsets = chain.from_iterable(combinations(matches, size) for size in range(len(matches), 0, -1))
    spellings = (quoted,) if " " in renaming.new else (str, quoted)
    for subset in islice(subsets, _MAX_WORDINGS):
        for spell in spellings:
            wording = text
            for match in reversed(subset):
                copy_number = match[1] or ""
                wording = wording[: match.start()] + spell(renaming.new + copy_number) + wording[match.end() :]
            yield wording
    yield text


def _first_that_means(wordings: Iterator[str], read: Callable[[str], T], meaning: T) -> str | None:
    for wording in wordings:
        with suppress(CommandError):
            if read(wording) == meaning:
                return wording
    return None


def _normal_name(mention: Mention) -> Any:
    return normalise(mention.name) if isinstance(mention.name, str) else mention.name


def _with_normal_names(value: T) -> T:
    return with_mentions(value, _normal_name)


def _comparable(command: Command) -> Command:
    """Drop the differences that do not matter: spelling, and an added combatant's name, which the GM chose."""
    add = innermost(command)
    if isinstance(add, Add):
        command = with_innermost(command, replace(add, sheet=replace(add.sheet, name="")))
    return _with_normal_names(command)


def _read_command(text: str, state: State) -> Command:
    return _comparable(parse_event_line(text, state))


def _read_targets(text: str, state: State) -> list[int | Group]:
    return [_with_normal_names(target) for target in parse_who(text, state)]


def _write_target(target: int | Group, state: State) -> str:
    if isinstance(target, int):
        return quoted(state[target].name)
    if target.name:
        return f"{target.kind}:{quoted(target.name)}"
    return target.kind
