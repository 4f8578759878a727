from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import Fight
from tracker.errors import CommandError
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.text.grammar import VERB_WORDS, VERBS, completions, forced, parse, quoted
from tracker.text.grammar.cursor import KEYWORDS

FIGHT = Fight('start; add Guard x12; add Алёна; add Old Tom; add "with"; add All Father; add "Smith, \\"J\\""')


def command(line):
    return parse(line, FIGHT.state).command


@pytest.mark.parametrize(
    ("line", "same"),
    [
        ("attack Guard 2", "ATTACK guard2"),
        ("attack Guard 2", 'attack "Guard 2"'),
        ("attack Алёна", "attack АЛЕНА"),
        ("attack Rolf with foil", "attack ro with fo"),
        ("attack Old Tom", "attack tom"),
        ("attack Rolf x3 mod -2", "attack Rolf mod −2 х3"),
        ("kill All Father", 'kill "All Father"'),
        (
            "attack Rolf with gun x2 once flank dodge by Nell force",
            "атака Rolf с gun х2 единый фланг уворот за Nell всё-равно",
        ),
        ("attack Rolf aim ear undefended", "атаковать Rolf прицел ear без защиты"),
        ("throw lemon at zone:bar", "бросить lemon в зона:bar"),
        ("kill Rolf, Nell, Rolf", "kill Rolf, Nell"),
        ("kill zone:bar", "kill zone: BAR"),
        ("check Ida dexterity dodge vs 12", "проверка Ida ловкость уворот против 12"),
        ("effect Ida blind turns 2 on attack secret", "эффект Ida слепота ходов 2 на атаку тайно"),
        ("wound Ida severe limb at arm", "ранение Ida тяжелое конечность в arm"),
        ("hold Ida all", "задержать Ida все"),
        ("use Ida replication every 2", "применить Ida репликация каждые 2"),
        ("wait 3 minutes", "ждать 3 минуты"),
        ("field antimagic on rounds 2", "поле антимагия вкл раундов 2"),
        ("move 5 to bar", "идти 5м в BAR"),
        ("set Ida armour=3 skills.dodge=2", "задать Ida броня = 3 уворот=+2"),
        ("init Guard 1 2", 'init "Guard 1" 2'),
        ("set Ida skills.night_sight=1 skills.guns=none", 'set Ida skills."night sight"=1 skills."guns"=""'),
        ("set Nell skills.guns=2", "set Nell guns=2"),
        ("set Ida name=Old Ida weapons=gun,foil", 'set Ida weapons="GUN", "foil" name="Old Ida"'),
    ],
)
def test_spellings_of_one_command(line, same):
    assert command(line) == command(same)


@pytest.mark.parametrize("name", ["with", 'Smith, "J"', "Guard 1", "All Father"])
def test_any_name_can_be_said(name):
    assert [FIGHT.state[who].name for who in command(f"attack {quoted(name)} with gun").targets] == [name]


def test_free_text_is_taken_as_it_is():
    assert command('say "run" by the  dice 4 # now').text == '"run" by the  dice 4 # now'
    assert command("act jumps by the door force").text == "jumps by the door force"
    assert (command('act "jumps" by Nell force').text, command('act "jumps" by Nell force').force) == ("jumps", True)
    assert command("fear Nell of the dark dice 3").source.text == "the dark"


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("atack Rolf", "malformed", "“attack”"),
        ("attack Rlof force", "unknown-name", "“Rolf”"),
        ("attack Guard force", "ambiguous", "Guard 1, Guard 2"),
        ("attack Guard 40", "unknown-name", "Guard 40"),
        ("attack", "malformed", "attack WHO"),
        ("attack Rolf sideways", "malformed", "“sideways”"),
        ("attack Rolf dice 4 force", "malformed", "dice come last"),
        ("attack Rolf x0", "malformed", "from 1"),
        ("hurt Ida lethality 1001", "malformed", "1000"),
        ("set Ida armuor=1", "malformed", "“armour”"),
        ("set Ida weapons=gnu", "malformed", "“gun”"),
        ("move -3", "malformed", "“-3”"),
        ("next mod 2", "malformed", "“mod”"),
        ("roll 999d6", "malformed", "at most 100"),
        ("add X x1000", "too-many", "1000"),
        (f"add {'x' * 81}", "malformed", "80"),
    ],
)
def test_a_bad_line_says_what_is_wrong(line, code, words):
    with pytest.raises(CommandError, match=words) as error:
        FIGHT.session.execute(line)
    assert error.value.code == code


def test_every_keyword_has_a_russian_twin_and_no_verb_has_two_meanings():
    assert all(is_cyrillic(VERB_WORDS.twin(verb)) for verb in VERBS)
    assert all(map(is_cyrillic, KEYWORDS.values()))
    assert len(set(map(normalise, VERB_WORDS.forms()))) == len(VERB_WORDS.forms())


@pytest.mark.parametrize(
    ("typed", "start", "offered"),
    [
        ("att", 0, "attack"),
        ("attack Old ", 7, "Old Tom"),
        ("attack Rolf w", 12, "with"),
        ("throw lemon at zone:", 20, "bar"),
        ("check Ida dexterity g", 20, "guns"),
        ("set Ida arm", 8, "armour="),
    ],
)
def test_completion(typed, start, offered):
    found = completions(typed, FIGHT.state)
    assert (found[0], offered in found[1]) == (start, True)


def test_force_goes_where_the_grammar_wants_it():
    assert forced("attack Rolf dice 3", FIGHT.state) == "attack Rolf force dice 3"
    assert forced('act says "no"', FIGHT.state) == 'act "says \\"no\\"" force'


SCRAPS = """
Ida Rolf Gnat Cat gun lemon thug dodge counter strength severe blink em replication minutes x2 0 3 -4 1.5 = , : ? " ""
name= skills. owner= grenades= ammo.gun= down_after= none 2d6 d0 ² side:gang count= kind= template=
"""
WORDS = st.sampled_from([*KEYWORDS, *SCRAPS.split(), "9" * 30, "\ud800"])


@settings(max_examples=1500)
@given(st.sampled_from(list(VERBS)), st.lists(WORDS | st.text(max_size=3), max_size=7), st.sampled_from(["", "Ida "]))
def test_any_line_is_a_result_or_a_message(verb, words, subject):
    line, steps = f"{verb} {subject}{' '.join(words)}", len(FIGHT.session.history.steps)
    completions(line, FIGHT.state)
    if VERBS[verb].is_play:
        with suppress(CommandError):
            assert FIGHT.play("").session.execute(line).command and FIGHT.log
            FIGHT.session.execute("undo")
    assert len(FIGHT.session.history.steps) == steps
