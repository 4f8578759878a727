"""The whole game with only the arrows, digits, Enter and Esc."""

import re

from tests.ui.driving import Piloted, encounter
from tracker.session import Session
from tracker.text.grammar import VERBS, write
from tracker.ui.table.menu.contents import menu_of

# A word is the action whose row is chosen in the menu. What stands round it is typed as it is.
WITH_THE_CAST = """
    add7⏎ start attack⏎ reroll undo redo 4throw⏎ ⎋reload next move⏎ act⏎ next ready say7⏎ cover uncover check⏎ fear4⏎
    hold⏎ release⏎ contest⏎ summon⏎ recall⏎ use⏎ field⏎ hurt5⏎ blast6⏎ roll⏎ wait⏎ delay⏎ 1wound⏎ treat
    amend→→↓⏎ heal⏎
    effect→↓⏎ clear⏎ down up hide reveal init7⏎ set7⏎ complicate7⏎ note7⏎ correct⏎7⏎⏎ insert⏎ note8⏎⏎ drop⏎⏎
    3plan move⏎ 3cancel dice dice check⏎7⏎ dice dice enter⏎ leave 2kill remove end gain7⏎ lose7⏎ recover⏎
"""
WITH_THE_ENCOUNTER = """
    start cast⏎ fill⏎ vent⏎ trigger⏎ skip⏎ stop⏎ define⏎7⏎ rule→⏎ give⏎ rest⏎ stunt7⏎ surrender loot⏎ auto volley force⎋
"""


def keys_to(entries, action_id):
    """Find the digits, or else the arrows, that lead to an action's row."""
    for index, entry in enumerate(entries):
        own = entry.digit or "↑" * (len(entries) - index) + "⏎"
        if entry.action_id == action_id:
            return own
        if inner := keys_to(entry.entries, action_id):
            return own + inner
    return ""


def test_every_command_of_the_grammar_is_given(monkeypatch):
    hands, verbs = Piloted(seed=2), set()
    submit = Session.submit

    def noting(session, command, *rest, **options):
        verbs.add(write(command, session.state, history=session.history).split()[0])
        return submit(session, command, *rest, **options)

    async def press(keys):
        assert set(keys) <= set("↑↓←→0123456789⏎⎋")
        await hands.type(keys)

    async def choose(action_id):
        keys = keys_to(menu_of(hands.page).entries, action_id)
        assert keys, (action_id, hands.screen)
        await press(("⏎" if hands.page.state.started else "→") + keys)

    async def play(steps):
        for step in steps.split():
            before, action_id, after = re.fullmatch(r"([^a-z]*)([a-z-]+)(.*)", step).groups()
            await press(before)
            await choose(action_id)
            await press(after)
            if hands.page.runner.refused:
                await choose("force")
            assert hands.page.mode is None, (step, hands.screen)

    async def scene(hands):
        await play(WITH_THE_CAST)
        await hands.open(encounter()).settle()
        await play(WITH_THE_ENCOUNTER)

    monkeypatch.setattr(Session, "submit", noting)
    hands.run(scene)
    assert verbs == set(VERBS)
