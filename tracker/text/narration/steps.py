"""A step's command as data and as a line."""

from contextlib import suppress

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.history import Deed, Played
from tracker.fight.session_commands import SessionCommand
from tracker.text.grammar import parse, write


def command_of(played: Played | Deed) -> Command:
    """A step of format 1 has only its line. Raises CommandError if that cannot be read."""
    entry = played.entry
    if entry.intent is None:
        return parse(entry.command, played.before).command
    return entry.intent


def line_of(played: Played | Deed) -> str:
    """In the present language. What is about no step of the fight stays as it was given."""
    entry = played.entry
    with suppress(CommandError):
        if entry.kind in ("command", "reroll") and not isinstance(command := command_of(played), SessionCommand):
            return write(command, played.before)
    return entry.command


def script_line(played: Played) -> str:
    """As it was typed, unless a correction or a wait has changed what those words mean."""
    entry = played.entry
    with suppress(CommandError):
        if entry.intent is None or parse(entry.command, played.before).command == entry.intent:
            return entry.command
    return line_of(played)
