from html.parser import HTMLParser
from pathlib import Path
from random import Random

import pytest
from markdown_it import MarkdownIt

from tests.generators import play_randomly, random_rules
from tests.support import CAST, Fight, tracker
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.grammar import quoted
from tracker.text.reports.summary import summary_of

NASTY = [
    "<script>alert(1)</script>",
    "[b]x[/b] [url=a]b",
    "**a** _b_ `c` ~~d~~",
    "1. # [a](b) ![c](d)",
    "- &amp; | \\ www.a.bc http://a.bc",
]


class Reading(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, _attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", NASTY)
@pytest.mark.parametrize("for_players", [False, True])
def test_names_and_notes_stay_text(name, for_players):
    session = Fight().session.played_on(
        [f"set Ida name={quoted(name)}", f"attack Rolf aim {quoted(name)}", f"say {name}"]
    )
    history = session.history
    markdown = Reading(
        MarkdownIt("gfm-like").render(export(history, "markdown", for_players, summary=summary_of(history)))
    )
    page = Reading(export(history, "html", for_players))
    assert markdown.tags <= {"h1", "h2", "ul", "li", "strong"} and "script" not in page.tags
    assert all(f"{name} attacks Rolf" in each.text and f"“{name}”" in each.text for each in (markdown, page))
    forum = export(history, "bbcode", for_players)
    assert not any(mark in forum for mark in ("[url", "[b]x", "<"))


@pytest.mark.parametrize("seed", range(25))
def test_an_exported_script_plays_to_the_same_end_with_another_seed(seed):
    random = Random(seed)
    session = play_randomly(
        random, Fight("", random_rules(random), seed=seed).session, 150, ("undo", "redo", "reroll") * 3
    )
    lines = [line for line in export(session.history, "script").split("\n") if line and not line.startswith("#")]
    assert Session.new(session.heading.scenario, seed + 1).played_on(lines).state == session.state


def test_the_verb_exports_one_round_and_refuses_what_would_leak_or_overwrite():
    tracker("run", CAST, "-", "--save", "a.toml", script="start\nsay first\n" + "next\n" * 6 + "say second")
    forum = tracker("export", "a.toml", "--format", "bbcode", "--round", 2).stdout
    assert ("[b][u]Round 2[/u][/b]" in forum, "second" in forum, "first" in forum) == (True, True, False)
    for wrong in (["--round", 3], ["--format", "script", "--players"], ["-o", "a.toml"]):
        assert tracker("export", "a.toml", *wrong).returncode == 2
    assert tracker("export", "a.toml", "--format", "script", "-o", "s.txt").returncode == 0
    assert tracker("run", CAST, Path("s.txt"), "--json").stdout == tracker("show", "a.toml", "--json").stdout


def test_the_summary():
    fight = Fight("start; attack Rolf undefended dice 10 9; attack Nell undefended dice 10 1; next; next")
    fight.play("attack Ida dodge dice 2 9; next")
    text = "\n".join(line.text for line in summary_of(fight.session.history))
    for line in (
        "Ida: actions spent 3, wasted 1\n  hits: Rolf ×1, Nell ×1\n  dealt: death 1, medium 1\n",
        # Two hits at 70% each, and a dodge at about 62%.
        "luck: 3 of 3 went its way, where the odds gave 2.0; mean d20 9.7",
        "Rolf: actions spent 1, wasted 2\n  taken: medium 1",
        "least likely moment, in round 1. Rolf: medium, a chance of 18%",
    ):
        assert line in text


def test_a_player_with_nothing_at_stake_has_no_luck_to_report():
    history = Fight("set Ida initiative=none; start").session.history
    assert [line.text for line in summary_of(history) if "luck" in line.text] == []
