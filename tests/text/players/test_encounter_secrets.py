"""What the players see of abilities, conditions, zones and events."""

from contextlib import suppress
from random import Random

import pytest

from tests.generators import fill
from tests.text.crypt import TO_ROUND_2, crypt
from tests.web.rendering import every_page
from tracker.errors import CommandError
from tracker.text.exports.documents import export
from tracker.text.players.view import PlayersView

SECRETS = """
[zone.SECRETvault]
[condition.SECRETcurse]
name = "SECRETname"
notes = "SECRETnotes"
mod = -1
each_turn = { resist = "spirit", needs = 777, lethality = -9 }
shake_off = { resist = "spirit", needs = 15 }
[condition.mark]
name = "Mark of SECRETlurker"
mod = -1
shake_off = { resist = "strength", needs = 777 }
unless = "SECRETcurse"
each_turn = { heal = 1 }
[ability.SECRETspell]
name = "SECRETtitle"
notes = "SECRETnotes"
area = true
uses = 777
resist = "spirit"
needs = 777
lethality = -9
effect = { name = "SECRETcurse", secret = true }
[ability.brand]
name = "Bane of SECRETprince"
notes = "SECRETnotes"
effect = "mark"
[[combatant]]
name = "SECRETlurker"
hidden = true
zone = "SECRETvault"
[[combatant]]
name = "SECRETprince"
alias = "A beggar"
zone = "SECRETvault"
[[combatant]]
name = "SECRETlate"
arrives = 777
[[event]]
name = "SECRETevent"
round = 1
every = 1
note = "SECRETnote"
do = [
  "cover Gleb",
  "cast SECRETspell at all by SECRETlurker force",
  "attack SECRETlate by SECRETprince",
  "note SECRETdiary",
  "blast haze at zone:SECRETvault",
]
"""
LINES = (
    "next",
    "next",
    "next",
    "up all",
    "wound {who} light",
    "wait 2 rounds",
    "rest all",
    "move to SECRETvault with SECRETprince by SECRETlurker force",
    "move to SECRETvault with SECRETlurker by SECRETprince force",
    "cast SECRETspell at {many} by SECRETprince force",
    "cast SECRETspell at {who} by SECRETlurker force",
    "cast brand at {who} by {who} force",
    "throw haze at {who} by {who} force",
    "effect {who} SECRETcurse secret turns {small}",
    "effect {who} luck turns 1 mod 1",
    "effect {who} luck turns 2 mod 777 secret",
    "effect {who} SECRETlurker's grip turns 1 mod -1 of SECRETlurker",
    "check {who} spirit",
    "fill SECRETvault with haze rounds 777",
    "vent SECRETvault",
    "trigger SECRETevent",
    "skip SECRETevent",
    "define weapon SECRETblade lethality=777",
    "define ability ward notes=SECRETedit",
    "rule precise_lethality=777",
    "set SECRETprince abilities=SECRETspell uses.SECRETspell=700",
)


@pytest.mark.parametrize("seed", range(8))
def test_no_planted_marker_reaches_the_players(seed):
    random, session, shown = Random(seed), crypt("start", SECRETS, seed=seed).session, []
    for place in range(90):
        with suppress(CommandError):
            line = "answer ?" if session.question else fill(random, session.state, random.choice(LINES))
            session.run_line(line, "everyone" if seed % 2 else "nobody")
        view = PlayersView(session.history)
        shown += [span.text for span in view.waiting_lines()] + ([every_page(session)] if place % 10 == 0 else [])
    shown += [export(session.history, "markdown", True, language=language) for language in ("en", "ru")]
    assert "SECRETtitle" in export(session.history, "markdown")
    assert [line for text in shown for line in text.split("\n") if "secret" in line.lower() or "777" in line] == []


def told(script, do=None):
    """The players' lines for the last command. `do` is a round 2 event's."""
    view = PlayersView(
        crypt(f"start; {script}", f'[[event]]\nname = "x"\nround = 2\ndo = {do}' if do else "").session.history
    )
    return [line.text.strip().replace("\u00a0", " ") for line in view.narrate(view.steps[-1])]


def test_their_own_ability_by_name_and_an_enemys_without():
    assert told("cast ward") == ["Vera uses “Ward”", "Vera: warded +3, 2 turns"]
    assert told("cast dart at Gleb by Wight force dice 3 14") == [
        "Wight uses a power on Gleb",
        "Gleb: resistance 3: succumbs",
        "Gleb: roll against the wound 14",
        "Gleb: light wound",
    ]


def test_a_hidden_ones_ability_and_a_secret_condition_show_only_in_what_they_do():
    blow = told("hide Wight; cast dart at Gleb by Wight force dice 3 14")
    assert blow == [
        "An attack comes from out of sight",
        "Gleb: resistance 3: succumbs",
        "Gleb: roll against the wound 14",
        "Gleb: light wound",
    ]
    assert told("effect Vera alight secret; effect Vera pinned; next dice 14 2") == [
        "Vera: light wound",
        "Vera: shaking off Pinned 2: failure",
        "▶ Gleb",
    ]
    assert told("effect Vera pinned secret; next dice 20") == ["▶ Gleb"]


def test_a_secret_second_gaining_is_not_told_nor_counted():
    both = "effect Gleb luck mod 1 turns 5; effect Gleb luck mod 4 turns 1 secret"
    assert told(both) == []
    assert told(f"{both}; check Gleb spirit dice 9") == ["Check: Gleb (spirit)", "Gleb: check 9: success"]
    assert PlayersView(crypt(both).session.history).state[1].effects[0].mod == 1


def test_a_cloud_looks_the_same_with_a_hidden_one_in_it():
    throw = "throw haze at zone:bell"
    assert told(throw) == told(f"hide Wight; set Wight zone=bell tower; {throw}") == ["Vera throws a grenade (haze)"]


ROUND_2 = [
    "Warden joins the fight",
    "Zone nave fills with Thick haze",
    "Vera: Thick haze −3 (attack), from the zone",
    "Gleb: Thick haze −3 (attack), from the zone",
]


def test_an_event_is_told_under_its_round_even_in_a_hidden_ones_next():
    assert told(TO_ROUND_2) == ["━━ Round 2 · 3–5 s", *ROUND_2, "▶ Vera"]
    assert told(f"hide Ghoul 2; effect Ghoul 2 luck turns 3; {TO_ROUND_2}") == ROUND_2


def test_each_line_of_an_event_is_seen_or_not_by_itself():
    do = ["check Wight spirit", 'act "lurks" by Wight force', "hold Gleb breath", "reveal Wight", "move by Wight force"]
    assert told(f"hide Wight; {TO_ROUND_2}", do)[5:] == [
        "Gleb: holding back breathing",
        "Wight joins the fight",
        "Wight moves",
        "▶ Vera",
    ]


def test_a_players_move_is_never_to_a_new_zone():
    assert told("move to crypt") == ["Vera moves → crypt"]
