"""The whole game with only the arrows, digits, Enter and Esc."""

import re

from tests.ui.driving import Hands, Piloted, encounter
from tracker.session import Session
from tracker.text.grammar import VERBS, write
from tracker.ui.router.screen import PageScreen
from tracker.ui.table.menu.contents import menu_of
from tracker.ui.table.registry import ACTIONS

# A word is the action whose row is chosen in the menu. What stands round it is typed as it is.
WITH_THE_CAST = """
    add7⏎ start attack⏎ reroll undo redo 4throw⏎ ⎋reload next move⏎ act⏎ next ready say7⏎ cover uncover check⏎ fear4⏎
    hold⏎ release⏎ contest⏎ summon⏎ recall⏎ use⏎ field⏎ hurt5⏎ blast6⏎ roll⏎ wait⏎ delay⏎ 1wound⏎ treat
    amend→→↓⏎ heal⏎
    effect→↓⏎ clear⏎ down up hide reveal init7⏎ set8⏎ complicate7⏎ note7⏎ correct⏎7⏎⏎ insert⏎ note8⏎⏎ drop⏎⏎
    3plan move⏎ 3cancel dice dice check⏎7⏎ dice dice 1↑enter⏎ leave 2kill remove end gain7⏎ lose7⏎ recover⏎
"""
WITH_THE_ENCOUNTER = """
    start cast⏎ fill⏎ vent⏎ trigger⏎ skip⏎ stop⏎ define⏎7⏎ rule→⏎ give⏎ rest⏎ stunt7⏎ surrender loot⏎ auto volley⏎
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
            assert hands.page.mode is None and isinstance(hands.top, PageScreen), hands.screen

    async def scene(hands):
        await play(WITH_THE_CAST)
        await hands.open(encounter()).settle()
        await play(WITH_THE_ENCOUNTER)

    monkeypatch.setattr(Session, "submit", noting)
    hands.run(scene)
    assert verbs == set(VERBS)


def test_every_action_of_the_table_is_in_some_menu():
    """Except those that only move about the screen, or are the lesson's."""

    def ids_in(entries):
        return {action_id for entry in entries for action_id in (entry.action_id, *ids_in(entry.entries))}

    found = set()
    hands = Hands()
    for keys in ("", "n", ":wound Ida severe⏎", "czh⏎ee⏎", "x", "↑"):
        found |= ids_in(menu_of(hands.press(keys).page).entries)
    missing = {action.id for action in ACTIONS} - found
    moving = {"menu", "menu-before-start", "above", "below", "follow", "tag", "older", "newer"}
    assert missing == {*moving, "lesson", "lesson-skip"}
