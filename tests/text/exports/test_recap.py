"""The recap: what it tells, what it leaves out, and its formats."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support import Fight, scenario_of, tracker
from tracker.errors import TrackerError
from tracker.text.exports.recap import export_recap, recap_lines
from tracker.text.language.i18n import speaking

HEROES = """
title = "The Mill"
notes = "SECRET plot"
[weapon]
axe = { name = "axe", lethality = 5 }
[[combatant]]
name = "Anna"
player = true
side = "us"
weapons = ["axe"]
items = { rope = 1 }
[[combatant]]
name = "Boris"
player = true
side = "us"
[[combatant]]
name = "Miller"
side = "SECRETside"
[[combatant]]
name = "Thug"
count = 3
side = "SECRETside"
items = { coins = 40 }
"""


def played(script, extra="", text=HEROES):
    return Fight(f"start; {script}", scenario=scenario_of(text + extra))


def recap(fight, language="en", form="text"):
    with speaking(language):
        return export_recap([fight.session.history], form)


def to_round(fight, number):
    while fight.state.round < number:
        fight.play("next")
    return fight


def hit(who, target):
    """An attack that lands, with the worst of damage rolls."""
    return f"attack {target} by {who} undefended force dice 19 1"


def test_it_tells_who_fought_who_fell_and_who_won():
    fight = to_round(played(f"{hit('Anna', 'Thug 1')}; kill Thug 2"), 2)
    text = recap(fight.play("kill Miller; surrender Thug 3; end"))
    assert "Anna and Boris face three Thugs.\nMiller is there too." in text
    assert "Anna kills Thug 1 with the axe." in text
    assert "Thug 3 surrenders." in text
    assert "Anna and Boris win after 2 rounds." in text
    assert "Thug 1 and Thug 2 lie dead; Thug 3 has given up." in text


@pytest.mark.parametrize(("die", "told"), [(11, "In falling, Miller still deals Anna a"), (1, "Anna is killed.")])
def test_a_death_burst_is_not_an_attack(die, told):
    fight = played("define ability burst when=falls lethality=2; set Miller abilities=burst")
    assert told in recap(fight.play(f"{hit('Anna', 'Miller')} {die}"))


def test_the_fall_of_a_leader_turns_the_fight():
    fight = to_round(played(hit("Anna", "Thug 1")), 2).play(hit("Anna", "Miller"))
    text = recap(to_round(fight, 3).play("kill Thug 2; kill Thug 3; end"))
    assert "The fight turns in round 2, with the fall of Miller." in text


def test_misses_are_not_listed_and_quiet_rounds_share_a_line():
    fight = to_round(played("attack Miller by Anna undefended force dice 2"), 4).play("kill Miller")
    assert "ROUNDS 1–3\nAttacks are traded, but nobody gives way.\n\nROUND 4" in recap(fight)
    assert recap(fight).endswith("with the fight not yet over.\nMiller lies dead.\n")


def test_speech_and_stunts_keep_their_order_and_notes_stay_out():
    script = 'kill Thug 1; say Stand aside!; note SECRET; kill Thug 2; stunt "swing across" dexterity force dice 20'
    text = recap(played(script))
    assert re.search("Thug 1.*\n.*Stand aside!.*\n.*Thug 2.*\n.*pulls off a stunt: swing across", text)
    assert "SECRET" not in text


def test_a_name_is_told_only_once_it_is_revealed():
    extra = '[[combatant]]\nname = "Baron"\nalias = "The stranger"\n'
    fight = played("next", extra)
    assert "Baron" not in recap(fight)
    assert "The stranger turns out to be Baron." in recap(fight.play("set Baron alias=none; next"))


def test_with_secret_wounds_a_hit_is_told_and_its_wound_is_not():
    fight = played("rule secret_wounds=yes; attack Miller by Anna undefended force dice 19 12")
    assert fight.wounds("Miller")
    assert "Anna lands a hit on Miller." in recap(fight)
    assert "wound" not in recap(fight)


def test_gains_leave_out_what_only_changed_hands_in_the_party():
    script = "end; give rope from Anna to Boris force; give coins x30 from Thug 1 to Anna force"
    assert recap(played(script)).endswith("AFTERWARDS\nAnna comes away with coins ×30.\n")


def test_russian_names_take_their_cases():
    text = HEROES.replace("Anna", "Анна").replace("Boris", "Борис").replace("Thug", "Громила")
    text = text.replace("Miller", "Мельник").replace('"axe",', '"топор",')
    told = recap(played(f"{hit('Анна', 'Мельник')}; {hit('Анна', 'Громила 1')}", text=text), "ru")
    assert "Анна и Борис выходят против Мельника и трёх громил." in told
    assert "Анна топором убивает Мельника и громилу 1." in told


def test_a_long_fight_keeps_to_short_rounds_and_varies_its_sentences():
    fight = played("rule down_after=none", "[[combatant]]\nname = 'Rat'\ncount = 12\n")
    for number in range(1, 13):
        fight.play(f"attack Rat {number} by Anna undefended force dice 19 12")
    lines = recap(fight).partition("ROUND 1\n")[2].partition("\n\n")[0].splitlines()
    assert len(lines) == 8
    assert lines[-1] == "Five Rats are hurt as well."
    shapes = [re.sub(r"\d+", "", line) for line in lines]
    assert all(first != second for first, second in pairwise(shapes))


def test_the_page_opens_with_cast_result_and_chart_and_folds_the_dice():
    fight = played(f"set Miller name=<b>Miller; {hit('Anna', 'Thug 1')}; say <script>; kill Thug 2; kill Thug 3; end")
    page = recap(fight, form="html").partition("<body>")[2]
    header, _end, rounds = page.partition("</header>")
    assert "Anna and Boris" in header
    assert 'aria-label="Against them: 3.0, 0.0; The party: 2.0, 2.0"' in header
    story, _fold, dice = rounds.partition("<details>")
    assert ("19" in story, "19" in dice) == (False, True)
    assert "<script>" not in page and "<b>" not in page


def test_a_fight_that_has_not_started_has_a_recap():
    fight = Fight("", scenario=scenario_of(HEROES))
    assert "has not started" in recap(fight, form="html")
    assert recap_lines([fight.session.history])[0][0].text == "The Mill"
    assert recap_lines([]) == []
    with pytest.raises(TrackerError, match="script"):
        recap(fight, form="script")


def test_the_command_line_tells_an_evening_in_the_order_given():
    for name in ("Mill", "Ford"):
        fight = played("kill Miller; end", text=HEROES.replace("The Mill", f"The {name}"))
        fight.session.save_to(Path(f"{name}.toml"))
        fight.session.close()
    told = tracker("export", "Mill.toml", "Ford.toml", "--recap").stdout
    assert re.findall("(?m)^# .*", told) == ["# The Mill", "# The Ford"]
    assert "Add --recap" in tracker("export", "Mill.toml", "Ford.toml").stderr


def test_the_blow_that_ends_a_phase_is_credited():
    text = HEROES.replace('name = "Miller"', 'name = "Miller"\nphase = [{ armour = 1 }]')
    told = recap(played(hit("Anna", "Miller"), text=text))
    assert "Anna all but brings down Miller with the axe, but Miller changes and fights on." in told
