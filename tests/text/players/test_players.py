"""Nothing secret reaches the players, through any of their views."""

import html
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from tests.generators import LINES, play_randomly, random_line, random_rules
from tests.support import Fight
from tests.ui.driving import Hands
from tests.web.rendering import every_page
from tracker.errors import CommandError
from tracker.text.exports.documents import export
from tracker.text.exports.recap import export_recap
from tracker.text.language.i18n import language, set_language, speaking
from tracker.text.players.view import PlayersView
from tracker.text.reports.summary import summary_of
from tracker.ui import requests

SEED = 770077007700
SECRETS = """
[weapon.SECRETknife]
lethality = 3
area = true
[weapon.SECRETsword]
[grenade.SECRETbomb]
kind = "frag"
[template.SECRETtemplate]
notes = "SECRETtemplatenote"
[[combatant]]
name = "SECRETlurker"
hidden = true
side = "SECRETside"
zone = "SECRETzone"
weapons = ["SECRETknife"]
grenades = { star = 9 }
[[combatant]]
name = "SECRETpet"
kind = "familiar"
owner = "SECRETlurker"
hidden = true
[[combatant]]
name = "SECRETprince"
alias = "A beggar"
side = "SECRETtraitors"
notes = "SECRETnote"
dexterity = 7
weapons = ["SECRETsword"]
grenades = { SECRETbomb = 9 }
marks = ["SECRETmark"]
immune = ["SECRETweakness"]
skills = { SECRETskill = 777 }
effects = [{ name = "SECRETcurse", mod = -1, secret = true }]
[[combatant]]
name = "SECRETlate"
away = true
hidden = true
"""
SECRET_LINES = (
    "note SECRETdiary",
    "effect {who} SECRETpoison turns 2 mod -1 secret",
    "effect {who} SECRETweakness secret",
    "clear {who} SECRETpoison",
    "check SECRETprince spirit SECRETskill",
    "fear {many} of SECRETlurker",
    "fear {many} of the ghost of secretlurker",
    "attack {who} by SECRETlurker force",
    "attack SECRETlurker",
    "throw star at {many} by SECRETlurker force",
    "attack SECRETprince",
    "say where is SECRETprince?",
    "attack {who} by SECRETprince force",
    "throw SECRETbomb at {who} by SECRETprince force",
    "blast SECRETbomb at {who}",
    "act stares at SECRETlurker",
    "set {who} notes=SECRETedit",
    "add SECRETspy hidden=yes",
    "contest {who} vs SECRETlurker",
    "delay after SECRETlurker",
    "check {who} spirit vs SECRETlurker spirit",
)
# Revealing, renaming and copying are the GM's own ways of making a secret public.
KEEPING_SECRETS = [
    line for line in LINES if not line.startswith(("reveal", "add {who}", "set {who} name", "set {who} alias"))
]


def watched(path):
    return Hands(requests.WatchFile(path))


def screen_of(hands, height=400):
    return "\n".join(hands.shows(panel, 100, height) for panel in ("header", "action", "order", "log", "footer"))


@pytest.mark.parametrize("seed", range(25))
def test_no_marker_planted_in_anything_secret_is_found_in_any_players_output(seed, monkeypatch):
    monkeypatch.setattr("tests.generators.LINES", KEEPING_SECRETS)
    random, path = Random(seed), Path("fight.toml")
    session = Fight("", random_rules(random), SECRETS, seed=SEED).session
    session.save_to(path)
    hands, shown = watched(path), []
    session.execute("start")
    for _burst in range(12):
        play_randomly(random, session, 8, SECRET_LINES * 3)
        hands.page.tick()
        shown.append(screen_of(hands, 30))
    shown += [
        screen_of(hands),
        every_page(session),
        *(export(session.history, form, True) for form in ("markdown", "bbcode", "html")),
        export_recap([session.history], "html"),
    ]
    assert "SECRET" in export(session.history, "markdown")
    for text in shown:
        leaks = [line for line in text.split("\n") if "secret" in line.lower() or "777" in line or str(SEED) in line]
        assert leaks == []


def public(fight):
    view = PlayersView(fight.session.history)
    state = view.state
    log = [line.text.strip() for played in view.steps for line in view.narrate(played)]
    return [one.name for one in state.lineup()], state.active is not None and state[state.active].name, state.round, log


@pytest.mark.parametrize("hidden", ["Ida", "Rolf", "Seer"])
def test_a_round_with_a_hidden_one_in_it_looks_like_a_round_without(hidden):
    def seen(fight):
        views = [public(fight.play("next")) for _turn in range(14)]
        return [view for place, view in enumerate(views) if view not in views[:place]]

    rolled = "set Ida, Rolf, Seer initiative=none; init Ida 18; init Rolf 14; init Seer 2; remove Gnat"
    with_it, without = seen(Fight(f"{rolled}; hide {hidden}; start")), seen(Fight(f"{rolled}; remove {hidden}; start"))
    assert [view for view in with_it if view not in without] in ([], with_it[:1])


def test_numbering_has_no_gap_and_keeps_its_numbers_after_a_reveal():
    fight = Fight("add Guard x3 initiative=1; hide Guard 2; start; wound Guard 3 light")
    assert (public(fight)[0][-2:], public(fight)[3][-1]) == (["Guard 1", "Guard 2"], "Guard 2: light wound")
    assert public(fight.play("reveal Guard 2"))[3][-2:] == ["Guard 2: light wound", "Guard 3 joins the fight"]


def test_a_hidden_attackers_blow_shows_only_as_the_players_rolls_and_the_wound():
    fight = Fight("hide Rolf; start; attack Ida dodge by Rolf force dice 19 2 9")
    assert public(fight)[3][2:] == [
        "An attack comes from out of sight",
        "Ida: dodge 2 +2\u00a0dex +1\u00a0dodge =\u00a05: failure",
        "Ida: roll against the wound 9",
        "Ida: MEDIUM WOUND, bleeding",
    ]


def test_players_see_their_own_numbers_and_nobody_elses():
    lines = public(Fight("start; attack Rolf dice 15 2 13"))[3]
    assert [line.replace("\u00a0", " ") for line in lines[2:]] == [
        "Ida attacks Rolf (gun)",
        "Ida: attack 15 +2 dex +2 guns = 19: hit",
        "Rolf: dodge: failure",
        "Rolf: light wound",
    ]


def test_the_watch_follows_undo_a_torn_entry_and_a_restart():
    fight, path = Fight(), Path("fight.toml")
    fight.session.save_to(path)
    hands = watched(path)

    def now():
        hands.page.tick()
        return hands.shows().split("\n")

    assert fight.play("next") and now() == ["Round 1", "Turn: Gnat", "next: Rolf"]
    assert fight.play("undo") and now()[1] == "Turn: Ida"
    fight.session.close()
    with path.open("a") as file:
        file.write("\n[step.4]\ncomm")
    assert now()[1] == "Turn: Ida"
    fight.session = fight.session.resume(path)
    assert fight.play("next; next") and now()[1] == "Turn: Rolf"
    path.unlink()
    assert now()[1] == "Turn: Rolf"
    assert fight.play("next") and now()[1] == "Turn: Nell"


def test_two_views_in_two_languages_at_once():
    session = Fight("hide Nell; start; say Nell!; attack Ida by Rolf force dice 1 20").session
    history = session.history
    russian, english = PlayersView(history, "ru"), PlayersView(history, "en")

    def told(view):
        return "\n".join(line.text for played in view.steps for line in view.narrate(played))

    for program_language in ("en", "ru"):
        set_language(program_language)
        with ThreadPoolExecutor(2) as pool:
            logs = list(pool.map(told, [russian, english] * 20))
        assert set(logs[::2]) == {logs[0]} and set(logs[1::2]) == {logs[1]}
        assert all(words in logs[0] for words in ("Раунд 1", "«Кто-то!»", "Rolf атакует Ida издали"))
        assert all(words in logs[1] for words in ("Round 1", "“Someone!”", "(ranged)", "Rolf: attack"))
        pages = [every_page(session, each) for each in ("ru", "en")]
        assert ['lang="ru"' in page and "Раунд 1" in page and "Log," not in page for page in pages] == [True, False]
        for each, opening in (("ru", "1 раунд"), ("en", "1 round")):
            with speaking(each):
                assert summary_of(history)[0].text.startswith(opening)
        assert language() == program_language


def awaited(script, ask="players", language="en"):
    fight = Fight("start")
    for line in script.split(";"):
        fight.session.run_line(line, ask)
    assert fight.session.question is not None
    view = PlayersView(fight.session.history, language)
    page = every_page(fight.session, language)
    assert all(f"<b>{html.escape(question.name)}</b> · " in page for question in view.waiting)
    return [line.text.replace("\u00a0", " ").partition(". ")[2] for line in view.waiting_lines()]


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("attack Ida by Rolf force", ["Ida: which defence?"]),
        ("hide Rolf; attack Ida by Rolf force", ["Ida: which defence?"]),
        # Neither the total that she must beat, nor what the enemy's weapon takes off her roll.
        ("attack Ida dodge by Rolf force dice 15", ["Ida, dodge: d20 +3"]),
        ("attack Ida dodge by Rolf force dice 15 1", ["Ida, damage: d20 +3"]),
        ("effect Ida cursed mod -4 secret; check Ida dexterity vs 19", ["Ida, check: d20 +2"]),
        ("check Ida dexterity; attack Ida by Rolf force", ["Ida, check: d20 +2", "Ida: which defence?"]),
        ("check Ida dexterity; attack Ida undefended by Rolf force dice 20", ["Ida, check: d20 +2"]),
        ("hide Ida; check Ida dexterity", []),
        ("set Ida alias=Stranger; check Ida dexterity", ["Stranger, check: d20"]),
        ("add Bo player=yes", ["Bo, initiative: d20"]),
        ("add Bo player=yes hidden=yes", []),
    ],
)
def test_players_see_who_is_waited_for_and_only_their_own_numbers(script, shown):
    assert awaited(script) == shown


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("attack Rolf dodge dice 15", ["Rolf, dodge: d20"]),
        ("set Rolf alias=Stranger; attack Rolf dodge dice 15", ["Stranger, dodge: d20"]),
        ("add Guard x2 initiative=1; hide Guard 1; check Guard 2 spirit", ["Guard 2, check: d20"]),
        ("hide Rolf; attack Nell by Rolf force", []),
        ("hide Rolf; attack Nell dodge by Rolf force dice 15", []),
        ("add Ambusher", []),
    ],
)
def test_where_the_table_rolls_for_all_only_those_in_sight_are_named(script, shown):
    assert awaited(script, "everyone") == shown


def test_what_is_waited_for_is_in_the_views_language():
    assert awaited("check Ida dexterity", language="ru") == ["Ida, проверка: d20 +2"]


@pytest.mark.parametrize("seed", range(12))
def test_no_secret_is_in_what_is_waited_for(seed, monkeypatch):
    monkeypatch.setattr("tests.generators.LINES", KEEPING_SECRETS)
    random, shown = Random(seed), 0
    session = Fight("start", random_rules(random), SECRETS).session
    for _line in range(150):
        is_answering = session.question is not None and random.random() < 0.8
        with suppress(CommandError):
            line = "answer ?" if is_answering else random_line(random, session.state, SECRET_LINES * 3)
            session.run_line(line, "everyone")
        waiting = PlayersView(session.history).waiting
        assert "secret" not in repr(waiting).lower() and not any(question.needs for question in waiting)
        shown += len(waiting)
    assert shown
