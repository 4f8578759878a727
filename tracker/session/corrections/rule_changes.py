"""Tell what a correction changes from what a newer version of the rules changes.

A correction decides later commands again by today's rules. In an old save, a rule may have been fixed since.
"""

from contextlib import suppress

from tracker.dice import SeededDice
from tracker.errors import CommandError
from tracker.fight.agenda import Pending
from tracker.fight.history import Entry, History, Played
from tracker.fight.state import State
from tracker.session.attempt import Attempt
from tracker.text.narration.steps import command_of, line_of
from tracker.text.reports.changes import Mended


def _by_todays_rules(played: Played, seed: int) -> State:
    """Return the state after the same command, dice and fight, by today's rules. Raises CommandError."""
    command = command_of(played)
    attempt = Attempt(seed, Pending(played.id, played.draw, command, ""))
    seeded = SeededDice(seed, played.draw, played.rerolls, by_key=True)
    _entry, after = attempt.decide(Entry("command"), played.before, command, seeded, played.entry.rolled)
    return after


def is_refused_today(played: Played, seed: int) -> bool:
    try:
        _by_todays_rules(played, seed)
    except CommandError:
        return True
    return False


def changed_by_todays_rules(history: History, seed: int, correction: Entry) -> list[Mended]:
    """List the commands that a correction revises and that would differ even without it."""
    revised_ids = {entry.id for entry in correction.revised}
    found = []
    for step, played in enumerate(history.steps, start=1):
        if played.id in revised_ids:
            with suppress(CommandError):
                after = _by_todays_rules(played, seed)
                if after != played.after:
                    found.append(Mended(step, line_of(played), played.after, after))
    return found
