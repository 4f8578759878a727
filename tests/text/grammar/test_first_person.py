"""A word that could be a player's deed is never the GM's command, nor part of something else."""

import pytest

from tests.support import Fight, scenario_of
from tracker.errors import CommandError
from tracker.text.grammar import VERBS, parse, write
from tracker.text.grammar.vocabulary.verb_phrases import PHRASES

CAST = scenario_of("""
ability.ward = { name = "каменный панцирь", effect = { name = "панцирь", turns = 2 } }
ability.balm = { heal = 1, treat = true }
combatant = [
  { name = "Глеб", player = true, initiative = 9, weapons = "rifle", grenades = "frag", abilities = ["ward", "balm"] },
  { name = "Вера", player = true, initiative = 8, items = { coins = 300 } },
  { name = "Волк", initiative = 7 },
  { name = "Валентин", initiative = 6 },
  { name = "Валентина", initiative = 5 },
  { name = "Ogre", initiative = 4 },
]""")
STATE = Fight(scenario=CAST).state
ANYONES = {
    *("attack", "throw", "cast", "move", "act", "reload", "ready", "summon", "recall", "give", "use", "say", "cover"),
    *("uncover", "check", "fear", "hold", "release", "contest", "surrender", "next", "delay", "roll", "answer"),
}


def read(line, state=STATE):
    return write(parse(line, state).command, state, "en")


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("Убиваю Волка", "attack Волк"),
        ("Убил Волка", "attack Волк"),
        ("Глеб: убью Волка", "attack Волк by Глеб"),
        ("I kill the Ogre", "attack Ogre"),
        ("Глеб kills Ogre", "attack Ogre by Глеб"),
        ("убить Волка", "kill Волк"),
        ("убей Волка", "kill Волк"),
        ("Волк умирает", "kill Волк"),
        ("Волк убит!", "kill Волк"),
        ("Убиваю Волка!", "attack Волк"),
        ("упал Глеб", "down Глеб"),
        ("Прячусь за Веру", "cover Глеб"),
        ("Глеб прячется за Веру", "cover Глеб"),
        ("укрыться за Веру", "cover Вера"),
        ("Бросаю гранату Вере", "give frag from Глеб to Вера"),
        ("I toss a grenade to Вера", "give frag from Глеб to Вера"),
        ("I toss a grenade to the Ogre", "throw frag at Ogre"),
        ("Кидаю гранату Волку", "throw frag at Волк"),
        ("Кидаю frag Волку", "throw frag at Волк"),
        ("Лечу на Волка", "attack Волк with unarmed"),
        ("Лечу Валентину", "cast balm at Валентина"),
        ("I bandage Вера", "cast balm at Вера"),
        ("Передаю гранату Валентину", "give frag from Глеб to Валентин"),
        ("Стреляю Валентине в ногу", "attack Валентина aim нога"),
        ("Бросаю гранату в Веру", "throw frag at Вера"),
        ("Накладываю на себя панцирь", "cast каменный панцирь at Глеб"),
        ("Стреляю в Валентина", "attack Валентин"),
        ("Стреляю в Валентину", "attack Валентина"),
        ("Стреляю по Валентину", "attack Валентин"),
        ("Атакую Валентина", "attack Валентин"),
        ("атаковать Валентина", "attack Валентина"),
        ("Сдаётся Валентина", "surrender Валентина"),
        ("Стреляю в Волка -2", "attack Волк mod -2"),
        ("Стреляю в Волка мод - 2", "attack Волк mod -2"),
        ("Стреляю в Волка со штрафом — 2", "attack Волк mod -2"),
        ("Кричу: бегите и прячьтесь", "say бегите и прячьтесь"),
        ("set Вера armour=+2", "set Вера armour=2"),
    ],
)
def test_it_is_done_rightly(line, meaning):
    assert read(line) == read(meaning)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        *((line, "begin with") for line in ("Падаю", "Убегаю", "Ухожу", "Отдыхаю", "Вера: падаю", "Встаю")),
        *((line, "begin with") for line in ("Накладываю слепоту на Волка", "Жду 2 раунда", "I die", "I hide Ogre")),
        *((line, "Write “act”") for line in ("I cover Ogre", "I fear Ogre")),
        *((f"Стреляю в Волка {dash}17", "rolled 17") for dash in ("— ", "– ", "- ", "—")),
        ("проверка Вера ловкость — 14", "a minus or a pause"),
        ("Кричу «Стой!» и стреляю в Волка", "one command at a time"),
        *((line, "a shout") for line in ("Умри Волк", "Сдавайся Волк", "Убей Волка!", "Вера убегай", "Прячься Вера")),
        *((line, "a shout") for line in ("Kill the Ogre!", "Die Ogre!", "Surrender Ogre!", "Heal Ogre!")),
        *((line, "a shout") for line in ("Ogre: Leave!", "Вера: Уходите!")),
        ("Кричу стой, потом бегу", "in quotes"),
        ("I shout halt and shoot Ogre", "in quotes"),
        ('I shout "For the king!" and charge the Ogre', "one command at a time"),
        ("I say hold on and heal Ogre", "one command at a time"),
        ("Стреляю в Волка –17", "rolled 17"),
        ("Кидаю гранату к Вере", "hand the grenade over or set it off"),
        *((line, "has the skill") for line in ("I dodge left", "уворачиваюсь влево 10 10", "answer dodge 17ish")),
        *((f"set Вера {change}", "total or a change") for change in ("items.coins=+500", "coins=+ 5")),
        *((f"set Вера {change}", "total or a change") for change in ("actions_left=+1", "items=coins:+5")),
    ],
)
def test_or_it_is_refused_with_a_remedy(line, remedy):
    with pytest.raises(CommandError, match=remedy):
        parse(line, STATE)


def test_no_verb_or_phrase_after_i_gives_one_of_the_gms_commands():
    openings = {*VERBS, *(" ".join(phrase.words) for phrase in PHRASES)}
    endings = ("", "Ogre", "1", "Ogre light", "Ogre blind", "Ogre lethality 2", "2 rounds", "frag at Ogre")
    verbs = set()
    for line in (f"{i} {opening} {ending}" for i in ("I", "Вера: я") for opening in openings for ending in endings):
        try:
            verbs.add(read(line).split()[0])
        except CommandError:
            continue
    assert {"attack", "cover", "surrender"} < verbs <= ANYONES


def test_in_a_non_players_turn_the_gm_may_speak_so_but_not_of_harm():
    state = Fight("start; next; next", scenario=CAST).state
    assert read("Накладываю слепоту на Веру", state) == "effect Вера blind"
    with pytest.raises(CommandError):
        parse("Падаю", state)
