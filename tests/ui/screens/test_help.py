"""Help opens on a few keys, on every screen, and has the rest one key away."""

import pytest

from tests.ui.driving import SAVE, Piloted, saved
from tests.ui.table.test_actions_shown_first import SITUATIONS
from tracker.text.language.i18n import _, set_language
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.screens.help import _first_actions, _keys_chapter

LANGUAGES = pytest.mark.parametrize("language", ["en", "ru"])


def first_page_keys(hands):
    """The keys of the open help in reading order, with those of its own bar. The page must be whole on the screen."""
    rows = hands.top._chapter_rows(hands.top.text.size.width)
    for row in rows:
        line = "".join(span.text for span in row.spans).strip()
        assert line in hands.screen
    spans = [span for row in [*rows, *hands.top._key_bar_rows(78)] for span in row.spans]
    return [span.text.strip() for span in spans if span.tone == "key" and span.text.strip()]


@LANGUAGES
def test_in_each_situation_it_opens_on_twenty_keys_at_most(language):
    set_language(language)

    async def scene(hands):
        for keys, situation, first in SITUATIONS:
            hands.open("tutorial")
            await hands.settle()
            await hands.type(keys + "?")
            shown = first_page_keys(hands)
            assert hands.page.situation == situation
            assert 12 < len(shown) <= 20
            # It stands first, or just under the menu, whose words take two lines.
            assert hands.page.key_for(first) in shown[:5]
            await hands.type("⎋")

    Piloted(None, language=language).run(scene)


@LANGUAGES
@pytest.mark.parametrize("screen", ["home", "prep", "replay"])
def test_so_it_does_on_the_other_screens(language, screen):
    set_language(language)
    saved("start")

    async def scene(hands):
        await hands.type("n?" if screen == "prep" else "?")
        assert 12 < len(first_page_keys(hands)) <= 20
        assert (_("All keys") in hands.screen) == (screen != "home")

    source = requests.ReplayFile(SAVE) if screen == "replay" else None
    Piloted(source, language=language).run(scene)


def test_the_other_keys_and_the_rules_are_on_the_next_tabs_and_in_the_search():
    async def scene(hands):
        await hands.type("n?")
        assert "Delay the turn" not in hands.screen
        await hands.type("/delay")
        assert "d    Delay the turn" in hands.screen
        await hands.type("⎋→")
        assert "Delay the turn" in hands.screen
        await hands.type("→→")
        assert "succeeds on 11" in hands.screen
        await hands.type("→→")
        assert "differs from the default" in hands.screen

    Piloted("tutorial").run(scene)


def test_all_the_keys_are_on_one_tab():
    actions = Piloted().page.actions
    text = "".join(span.text for row in _keys_chapter(actions, {}, 73) for span in row.spans)
    assert [action.id for action in actions if action.title not in " ".join(text.split())] == []


def test_the_menu_comes_first_and_a_long_list_is_cut():
    ids = [*"abcdefghijklmnopqrst", "menu", "quit"]
    actions = [Action(each, "", each, print) for each in ids]
    first = [action.id for action in _first_actions(actions, ids)]
    assert (first[:2], first[-1], len(first)) == (["menu", "a"], "quit", 17)
