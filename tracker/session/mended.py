"""A correction decides later commands again by today's rules. In an old fight, some may have been mended since."""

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
    """After the same command, with the same dice, in the fight as it was. Raises CommandError."""
    command = command_of(played)
    attempt = Attempt(seed, Pending(played.id, played.draw, command, ""))
    seeded = SeededDice(seed, played.draw, played.rerolls, by_key=True)
    return attempt.decide(Entry("command"), played.before, command, seeded, played.entry.rolled)[1]


def is_refused_today(played: Played, seed: int) -> bool:
    try:
        _by_todays_rules(played, seed)
    except CommandError:
        return True
    return False


def mended_by(history: History, seed: int, correction: Entry) -> list[Mended]:
    """Of the commands that it would change, those that come out otherwise even with nothing corrected."""
    revised = {each.id for each in correction.revised}
    found = []
    for step, played in enumerate(history.steps, start=1):
        if played.id in revised:
            with suppress(CommandError):
                after = _by_todays_rules(played, seed)
                if after != played.after:
                    found.append(Mended(step, line_of(played), played.after, after))
    return found
