"""Events' lines through a rename. A line is right when it reads, under the new name, as the command that it was."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, islice
from typing import TypeVar

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Add, Command, Group
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import with_mentions
from tracker.fight.schema.renaming import Renaming
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.fight.state import State, opening_state
from tracker.storage.scenario.events import after_reading
from tracker.text.grammar import parse, parse_who, quoted, write

T = TypeVar("T")
_MOST_WORDINGS = 40


def _spelled_alike(value: T) -> T:
    return with_mentions(value, lambda each: normalise(each.name) if isinstance(each.name, str) else each.name)


def _meaning(command: Command) -> Command:
    """A newcomer's name is the GM's word for it, and may follow the rename or not."""
    if isinstance(command, Add):
        command = replace(command, sheet=replace(command.sheet, name=""))
    return _spelled_alike(command)


def _command_in(text: str, state: State) -> Command:
    return _meaning(parse(text, state, may_be_empty=True).command)


def _who_in(text: str, state: State) -> list[int | Group]:
    return [_spelled_alike(part) for part in parse_who(text, state)]


def _wordings(text: str, renaming: Renaming) -> Iterator[str]:
    """The line with the new name wherever the old one stands, then in fewer of those places, then in none."""
    old = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", renaming.old)))
    places = list(re.finditer(rf"(?<!\w){old}(?!\w)( \d+(?!\w))?", text, re.IGNORECASE))
    choices = (chosen for count in range(len(places), 0, -1) for chosen in combinations(places, count))
    guards = (quoted,) if " " in renaming.new else (str, quoted)
    for chosen in islice(choices, _MOST_WORDINGS):
        for guarded in guards:
            changed = text
            for place in reversed(chosen):
                changed = changed[: place.start()] + guarded(renaming.new + (place[1] or "")) + changed[place.end() :]
            yield changed
    yield text


def _first_that_means(wordings: Iterator[str], read: Callable[[str], T], meant: T) -> str | None:
    for wording in wordings:
        with suppress(CommandError):
            if read(wording) == meant:
                return wording
    return None


def _who_text(parts: list[int | Group], state: State) -> str:
    def word(part: int | Group) -> str:
        if isinstance(part, int):
            return quoted(state[part].name)
        if part.name:
            return f"{part.kind}:{quoted(part.name)}"
        return part.kind

    return ", ".join(map(word, parts))


class EventLines:
    """Each line is read against those before it, so all of `do` are to be given in order, and then `fallen`."""

    def __init__(self, scenario: Scenario, renaming: Renaming) -> None:
        self._renaming = renaming
        self._before = opening_state(scenario)
        self._after = opening_state(renaming.of_scenario(scenario))

    def do(self, text: str) -> str:
        command = parse(text, self._before, may_be_empty=True).command
        renamed = self._renaming.of_command(command)
        read = partial(_command_in, state=self._after)
        wordings = _wordings(text, self._renaming)
        if isinstance(command, Add) and self._renaming.section == "combatant":
            # A template may have the name too, and then that is what the line means.
            wordings = chain([text], wordings)
        line = _first_that_means(wordings, read, _meaning(renamed))
        # A declined or shortened name has no plain place in the line, which is then written anew.
        line = line or write(renamed, self._after, "ru" if is_cyrillic(text.split()[0]) else "en")
        self._before = after_reading(self._before, command)
        self._after = after_reading(self._after, parse(line, self._after, may_be_empty=True).command)
        return line

    def fallen(self, text: str) -> str:
        parts = [self._renaming.of(part) for part in parse_who(text, self._before)]
        read = partial(_who_in, state=self._after)
        meant = list(map(_spelled_alike, parts))
        return _first_that_means(_wordings(text, self._renaming), read, meant) or _who_text(parts, self._after)
