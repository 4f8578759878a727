"""Parse and write an event's line, in which `it` means whoever set the event off."""

import re

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.scenario import IT
from tracker.fight.schema.ids import newcomers_in, with_ids
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant, State
from tracker.text.grammar import parse, write

_PRONOUN = re.compile(r"\b(?:it|он[ао]?|н?(?:его|ему|е[её]|ей|им)|н[её]м)\b", re.IGNORECASE)


def _with_stand_ins(state: State, words: list[str]) -> State:
    """Add a combatant named by each word that is nobody's name. Being away, it is in no group."""
    taken = {normalise(combatant.name) for combatant in state.everyone()}
    roster = list(state.roster)
    for word in words:
        if normalise(word) not in taken:
            taken.add(normalise(word))
            roster.append(Combatant(len(roster), Sheet(word), away=True))
    return replace(state, roster=tuple(roster))


def parse_event_line(text: str, state: State) -> Command:
    """Read a line as a command, with `IT` for a pronoun that stands where a name would. Raises CommandError."""
    size = len(state.roster)
    extended = _with_stand_ins(state, _PRONOUN.findall(text))
    if len(extended.roster) > size:
        try:
            command = parse(text, extended, may_be_empty=True).command
        except CommandError as error:
            # The word may belong to a phrase, as in “attack Ogre, it dodges”.
            try:
                return parse(text, state, may_be_empty=True).command
            except CommandError:
                raise error from None
        if newcomers_in(command, extended, size):
            return with_ids(command, lambda who: IT if who >= size else who)
    return parse(text, state, may_be_empty=True).command


def write_event_line(command: Command, state: State, language: str) -> str:
    extended = _with_stand_ins(state, ["он" if language == "ru" else "it"])
    last = len(extended.roster) - 1
    return write(with_ids(command, lambda who: last if who == IT else who), extended, language)
