"""Get the command of a step, as data or as a line."""

from contextlib import suppress

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.history import Played, UndoGroup
from tracker.fight.session_commands import SessionCommand
from tracker.text.grammar import parse, write


def command_of(played: Played | UndoGroup) -> Command:
    """Return a step's command. A step of save format 1 has only its line, so this may raise CommandError."""
    entry = played.entry
    if entry.intent is None:
        return parse(entry.command, played.before).command
    return entry.intent


def line_of(played: Played | UndoGroup) -> str:
    """Write a step's command in the present language. A session command, such as undo, stays as it was given."""
    entry = played.entry
    if entry.kind in ("command", "reroll"):
        with suppress(CommandError):
            command = command_of(played)
            if not isinstance(command, SessionCommand):
                return write(command, played.before)
    return entry.command


def script_line(played: Played) -> str:
    """Return a step's line as it was typed, unless a correction or a wait has changed what those words mean."""
    entry = played.entry
    with suppress(CommandError):
        if entry.intent is None or parse(entry.command, played.before).command == entry.intent:
            return entry.command
    return line_of(played)
