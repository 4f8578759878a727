"""Every command, given by hand and inside an event, in each dice mode and kind of initiative, with reopenings.

Two sessions play the same lines. One is never closed, and the other is saved and opened again between lines.
"""

import json
import re
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import get_args

import pytest

from tests.generators import ANSWERS, EVENTS, LINES, POWER_LINES, fill, random_correction, random_line
from tests.support import CAST, POWERS, scenario_of
from tracker.errors import BadFile, CommandError
from tracker.fight import commands as c
from tracker.fight.agenda import Ask
from tracker.fight.state import opening_state
from tracker.session import Session
from tracker.text.narration import narrate
from tracker.text.narration.questions import agenda_lines
from tracker.text.players.view import PlayersView

INITIATIVES = ("fixed", "rolled")
SLICES = 4
# What an event may not hold.
OF_THE_GM_ALONE = {c.Start, c.Next, c.Wait, c.Delay}
SESSION_LINES = ["auto force", "auto all", "undo", "redo", "reroll", "cancel", "end", "end won {side}"]


def text_of(base, initiative):
    text = base.read_text("utf-8") + (EVENTS if base == POWERS else "")
    return text if initiative == "fixed" else re.sub(r"(?m)^initiative = \d+.*$", "", text)


def events_text(lines):
    """Two to an event, so that a line meets what the one before it did. Every other event fires by itself."""
    pairs = (lines[place : place + 2] for place in range(0, len(lines), 2))
    return "".join(
        f'\n[[event]]\nname = "e{number}"\n{"round = 2" * (number % 2)}\ndo = [\n'
        + "".join(f"{json.dumps(line)},\n" for line in pair)
        + "]\n"
        for number, pair in enumerate(pairs)
    )


def with_events(text, lines):
    """Less the lines that no event may hold."""
    while True:
        whole = text + events_text(lines)
        try:
            return scenario_of(whole)
        except BadFile as error:
            wrong = {whole.split("\n")[fault.line - 1] for fault in error.faults}
            kept = [line for line in lines if f"{json.dumps(line)}," not in wrong]
            assert kept != lines, error
            lines = kept


@cache
def scenario_for(initiative, part):
    base, templates = ((CAST, LINES), (POWERS, POWER_LINES))[part % 2]
    text, random = text_of(base, initiative), Random(f"{initiative} {part}")
    state = opening_state(scenario_of(text))
    lines = [
        fill(random, state, template) for template in [*templates, "end", "end won {side}"][part // 2 :: SLICES // 2]
    ]
    acts = re.compile("(attack|throw|cast|move|act|reload|ready|summon|recall)(?!.* by )")
    actor = state.roster[0].name
    forced = [f"{line.removesuffix(' force')} by {actor} force" if acts.match(line) else line for line in lines]
    return with_events(text, forced)


class Twins:
    def __init__(self, scenario, seed, ask):
        self.ask, self.path = ask, Path("fight.toml")
        self.kept, self.reopened = Session.new(scenario, seed), Session.new(scenario, seed)
        self.reopened.save_to(self.path, exactly=True)
        self.reopen()
        assert self.reopened.heading.scenario == scenario

    def reopen(self):
        self.reopened.close()
        self.reopened = Session.resume(self.path)
        assert self.reopened.notices == []
        assert self.reopened.entries == self.kept.entries
        assert (self.reopened.state, self.reopened.agenda) == (self.kept.state, self.kept.agenda)

    def give(self, line):
        with suppress(CommandError):
            self.reopened.run_line(line, self.ask)
        with suppress(CommandError):
            for played in self.kept.run_line(line, self.ask).played:
                assert narrate(played)
        assert self.reopened.entries == self.kept.entries, line
        if self.kept.agenda.waiting:
            assert agenda_lines(self.kept.state, self.kept.agenda)
            assert PlayersView(self.kept.history).asked() is not None


def lines_for(random, session):
    """Each event is set off, among other commands. Most questions are answered, and some have a queue behind them."""
    by_hand = [f"trigger {event.name}" for event in session.state.scenario.event if not event.round]
    for line in ["start", *by_hand, "wait 1 rounds", "auto all"]:
        yield line
        if random.random() < 0.5:
            yield random_line(random, session.expected_state, SESSION_LINES * 3)
        if random.random() < 0.1 and session.history.steps:
            yield random_correction(random, session.history)
        for _question in range(20):
            if session.question is not None:
                yield random.choice([*ANSWERS, *["answer ? rest"] * 6])


@pytest.mark.parametrize(("ask", "initiative", "part"), list(product(get_args(Ask), INITIATIVES, range(SLICES))))
def test_a_fight_that_is_reopened_goes_as_one_that_is_not(ask, initiative, part):
    random = Random(f"{ask} {initiative} {part}")
    twins = Twins(scenario_for(initiative, part), random.getrandbits(16), ask)
    for line in lines_for(random, twins.kept):
        twins.give(line)
        if random.random() < (0.5 if twins.kept.question else 0.1):
            twins.reopen()
    twins.reopen()
    assert twins.kept.state.fired


@pytest.mark.parametrize("initiative", INITIATIVES)
def test_the_events_hold_every_command_that_an_event_may(initiative):
    events = [event for part in range(SLICES) for event in scenario_for(initiative, part).event]
    held = {type(line.command) for event in events for line in event.do}
    assert set(get_args(c.Play)) - held == OF_THE_GM_ALONE
