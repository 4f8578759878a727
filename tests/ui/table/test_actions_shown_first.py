"""The footer, help and the palette put first what matters now."""

import pytest

from tests.ui.driving import Hands, Piloted
from tracker.text.language.i18n import set_language
from tracker.ui.screens.help import _commands_chapter

SITUATIONS = [
    ("", "set-up", "start"),
    ("n", "player", "attack"),
    ("nn", "non-player", "auto-all"),
    ("nna⏎]", "waiting", "answer"),
    ("n2X3X", "decided", "end"),
    ("nQ", "ended", "summary"),
    ("n>", "targeted", "follow"),
]


def text_of(rows):
    return ["".join(span.text for span in row.spans) for row in rows]


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(("keys", "situation", "first"), SITUATIONS)
def test_each_situation_has_its_own_short_footer(language, keys, situation, first):
    set_language(language)
    table = Hands("tutorial").press(keys).page
    assert (table.situation, table.leading[0]) == (situation, first)
    footer = table.footer(78)
    offered = list(dict.fromkeys(span.link.id for span in footer if span.link))
    assert (offered[0], offered[-1]) == (first, "help")
    assert "…" not in "".join(span.text for span in footer)
    assert situation == "targeted" or "undo" in offered
    assert len(offered) <= 6


def test_the_footer_offers_only_what_the_actor_has():
    def offered(hands):
        footer = hands.press(">").shows("footer", 200)
        hands.press("⎋")
        return [word for word in ("ability", "grenade") if word in footer]

    hands = Hands("tutorial").press("n")
    assert offered(hands) == ["grenade"]
    assert offered(hands.press("g⏎")) == []
    assert offered(hands.press("n:set Thug 1 abilities=stun⏎")) == ["ability"]


def test_every_action_of_the_table_stands_under_a_task():
    assert [action.id for action in Hands().page.actions if not action.task] == []


def test_help_names_every_kind_of_group():
    assert "template:NAME" in text_of(_commands_chapter(200))[0]


def test_help_is_searched_and_the_palette_leads_with_what_is_due():
    async def scene(hands):
        await hands.type("nn?/cover")
        assert [name in hands.screen for name in ("Keys", "Commands", "Rules", "Most useful")] == [1, 1, 1, 0]
        await hands.type("q")
        assert "Nothing found" in hands.screen
        await hands.type("⎋")
        assert "Most useful now" in hands.screen
        await hands.type(".гранат")
        assert "throw" in hands.screen
        await hands.type("⎋⎋⌘")
        assert hands.find("Let tactics play up to")[1] == hands.find("Most useful now")[1] + 1
        await hands.type("undo⏎")
        assert hands.commands == ["start"]

    Piloted("tutorial").run(scene)
