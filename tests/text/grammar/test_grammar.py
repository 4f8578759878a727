from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support import Fight
from tracker.dice import Called, GivenDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight import session_commands as s
from tracker.fight.groups import with_groups_resolved
from tracker.fight.sheet import Effect
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.text.grammar import VERB_WORDS, VERBS, completions, parse, quoted, write
from tracker.text.grammar.vocabulary.command_keywords import KEYWORDS

FIGHT = Fight('start; add Guard x12; add Алёна; add Old Tom; add "with"; add All Father; add "Smith, \\"J\\""')


def command(line):
    return parse(line, FIGHT.state, FIGHT.session.history).command


def id_of(name, fight=FIGHT):
    return next(one.id for one in fight.state.roster if one.name == name)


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
        ("attack Rolf rol", 12, "rolled"),
        ("attack Rolf dodge rolled Ida 3 rolled Ro", 38, "Rolf"),
        ("correct 2 rol", 10, "rolled"),
        ("correct 2 rolled Ne", 17, "Nell"),
        ("insert 2 attack Rolf with fo", 26, "foil"),
        ("plan Rolf mo", 10, "move"),
        ("answer do", 7, "dodge"),
        ("answer for Ida dodge fe", 21, "fencing"),
        ("answer 14 re", 10, "rest"),
        ("cancel pl", 7, "plan"),
        ("set Ida arm", 8, "armour="),
    ],
)
def test_completion(typed, start, offered):
    found = completions(typed, FIGHT.state)
    assert (found[0], offered in found[1]) == (start, True)


def test_a_group_is_kept_as_it_was_said():
    bar = c.Group("zone", "bar")
    kill = command("kill Ida, zone: BAR")
    assert kill.groups == {"who": (id_of("Ida"), bar)}
    assert kill.who == command("kill Ida, Rolf, Nell, Troll").who
    assert command("blast lemon at all").groups == {"targets": (c.Group("all"),)}
    assert command("contest Ida vs zone:bar").groups == {"parties.1": (bar,)}
    assert command("kill Ida, Rolf").groups == {}


@pytest.mark.parametrize("line", ["contest Ida vs zone:bar", "check zone:bar strength vs Ida strength"])
def test_a_group_that_has_changed_cannot_put_someone_on_both_sides(line):
    with pytest.raises(CommandError, match="both sides"):
        with_groups_resolved(Fight("start; set Ida zone=bar").state, command(line))


@pytest.mark.parametrize(
    ("clause", "dice"),
    [
        ("rolled Ida 3 15 =18 ?", {"Ida": (Called(3), Called(15), Called(18, True), None)}),
        ("rolled Guard 1 2", {"Guard 1": (Called(2),)}),
        ("rolled Guard 1 2 3", {"Guard 1": (Called(2), Called(3))}),
        ("rolled Guard 2 12", {"Guard 2": (Called(12),)}),
        ("rolled guard12 1", {"Guard 12": (Called(1),)}),
        ("rolled tom =4", {"Old Tom": (Called(4, True),)}),
        ("выпало Ida 1 выпало Rolf 2 rolled Ida 3", {"Ida": (Called(1), Called(3)), "Rolf": (Called(2),)}),
    ],
)
@pytest.mark.parametrize(
    "start", ["attack Rolf dodge", "attack Rolf aim left ear", "fear Rolf of the dark", "attack ro"]
)
def test_dice_by_their_roller(start, clause, dice):
    parsed = parse(f"{start} {clause}", FIGHT.state)
    given = GivenDice(by_roller={id_of(name): each for name, each in dice.items()})
    assert (parsed.command, parsed.text) == (replace(command(start), given=given), start)


def test_the_last_guard_left_does_not_take_the_dice_of_one_who_is_gone():
    state = Fight("start; add Guard x2; remove Guard 2").state
    with pytest.raises(CommandError, match="“Guard 2” is not"):
        parse("attack Rolf rolled Guard 2 12", state)


def test_rolled_is_still_a_word_like_any_other_in_free_text():
    assert command("effect Ida steam rolled").effect.name == "steam rolled"
    assert command("effect Ida steam rolled turns 2").effect == Effect("steam rolled", 2)
    assert command("attack Rolf aim rolled sleeve dice 4").aim == "rolled sleeve"
    assert command("attack Rolf aim steam rolled dice 4").aim == "steam rolled"
    assert command("set Ida notes=steam rolled armour=3").changes == {"notes": "steam rolled", "armour": 3}
    assert command("add Tightly rolled scroll 2").sheet.name == "Tightly rolled scroll 2"
    assert {command(f"{verb} he rolled Ida 5").text for verb in ("say", "note", "act")} == {"he rolled Ida 5"}


def test_the_line_in_a_correction_is_read_at_its_place_in_the_fight():
    fight = Fight("start; attack Rolf undefended; add Guard x2; set Rolf name=Ralph; remove Nell")
    state, history = fight.state, fight.session.history
    attack = c.Attack((id_of("Rolf"),), mod=2, force=True, given=GivenDice((Called(4),)))
    assert parse("correct 2 attack Rolf mod 2 force dice 4", state, history).command == s.Correct(2, attack)
    assert parse("insert 5 treat Nell", state, history).command == s.Insert(5, c.Treat(id_of("Nell")))
    given = GivenDice(by_roller={id_of("Guard 2", fight): (Called(7),)})
    assert parse("correct 3 rolled Guard 2 7", state, history).command == s.Correct(3, given=given)
    assert parse("correct 2 dice ? 3", state, history).command == s.Correct(2, given=GivenDice((None, Called(3))))
    assert parse("drop 5000", state).command == s.Drop(5000)
    assert completions("correct 2 attack R", state, history) == (17, ["Rolf"])


def test_a_plan_is_read_as_in_its_owners_turn():
    assert command("plan Rolf cover") == s.Plan(id_of("Rolf"), c.Cover((id_of("Rolf"),), True))
    assert command("plan Seer reload g").command.weapon == "glass"
    assert command("plan Rolf blast lemon at zone:yard").command.groups == {"targets": (c.Group("zone", "yard"),)}


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("dodge 14", s.Answer(c.Defence("dodge"), (Called(14),))),
        ("dodge =14", s.Answer(c.Defence("dodge"), (Called(14, True),))),
        ("dodge night sight =14", s.Answer(c.Defence("dodge", "night sight"), (Called(14, True),))),
        ("14 =17", s.Answer(dice=(Called(14), Called(17, True)))),
        ("dice 14", s.Answer(dice=(Called(14),))),
        ("?", s.Answer(dice=(None,))),
        ("counter foil 9", s.Answer(c.Defence("counter", "foil"), (Called(9),))),
        ("counter 9", s.Answer(c.Defence("counter"), (Called(9),))),
        ("block force", s.Answer(c.Defence("block"), force=True)),
        ("без защиты остальное", s.Answer(c.Defence("undefended"), rest=True)),
        ("for Guard 1 2", s.Answer(dice=(Called(2),), who=id_of("Guard 1"))),
        ("Guard 1 2 3", s.Answer(dice=(Called(2), Called(3)), who=id_of("Guard 1"))),
        ("Ida dodge 14", s.Answer(c.Defence("dodge"), (Called(14),), id_of("Ida"))),
        ("dodge for Guard 1 2", s.Answer(c.Defence("dodge"), (Called(2),), id_of("Guard 1"))),
        ("counter g 9 for Seer", s.Answer(c.Defence("counter", "glass"), (Called(9),), id_of("Seer"))),
    ],
)
def test_an_answer(line, answer):
    assert command(f"answer {line}") == answer


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("attack Rolf rolled Guard 2", "No dice follow “Guard 2”"),
        ("attack Rolf dodge rolled Ida", "No dice follow “Ida”"),
        ("attack Rolf aim ear rolled Ida", "No dice follow “Ida”"),
        ("attack Rolf aim ear rolled Rlof 5", "Did you mean “Rolf”"),
        ("attack Rolf aim ear rolled 15", "Expected a combatant, not “15”"),
        ("attack Rolf dodge rolled Nobody 5", "“Nobody” is not a combatant"),
        ("attack Rolf rolled Guard 15 3", "“Guard 15” is not"),
        ("attack Rolf rolled Ida 3 dice 4", "not both"),
        ("attack Rolf dice 4 rolled Ida 3", "not both"),
        ("attack Rolf aim ear rolled Ida 3 force", "dice come last"),
        ("correct 0 next", "from 1 to 7"),
        ("insert 8 next", "from 1 to 7"),
        ("drop 8", "from 1 to 7"),
        ("correct 2", "missing at the end: a command. Write: correct N"),
        ("correct 2 dice", "missing at the end"),
        ("correct 2 attack", "Write: attack WHO"),
        ("correct 2 attack Old Tom", "“Old” is not a combatant"),
        ("insert 2 undo", "cannot stand inside"),
        ("plan Rolf plan Ida next", "cannot stand inside"),
        ("plan Rolf blast lemon at zone:barr", "Did you mean “bar”"),
        ("plan Rolf attack zone:yard dodge", "leave the defence out"),
        ("answer", "a defence, a die or"),
        ("answer for Ida", "a defence, a die or"),
        ("answer ddoge 14", "Did you mean “dodge”"),
        ("answer dodge Ida 14", "Put “for” before it"),
        ("answer 14 dodge", "“dodge” makes no sense"),
        ("answer dodge rolled Ida 4", "“rolled” makes no sense"),
        ("cancel 0", "from 1"),
        ("cancel plan", "a combatant"),
        ("add Bob wounds.1.spot=knee", "List them first"),
    ],
)
def test_a_line_that_could_be_misread_is_refused(line, words):
    with pytest.raises(CommandError, match=words):
        command(line)


def test_an_answer_is_about_the_gear_and_skills_of_the_one_who_is_asked():
    script = "start; set Ida weapons=glass skills.gliding=1; next; next; attack Ida with unarmed"
    session = Fight(script, ask="defences").session
    state, history = session.state, session.history
    assert parse("answer counter g", state, history).command.defence == c.Defence("counter", "glass")
    assert completions("answer dodge gl", state, history) == (13, ["gliding"])


def test_a_total_after_assignments_is_no_key():
    assert command("add Bob armour=1 dice =17").given == GivenDice((Called(17, True),))


def test_a_line_can_be_added_to_notes():
    assert parse("set Ida notes+=two", Fight("set Ida notes=one").state).command.changes == {"notes": "one\ntwo"}


SCRAPS = """
Ida Rolf Gnat Cat gun lemon thug dodge counter strength severe blink em replication minutes x2 0 3 -4 1.5 = , : ? " ""
name= skills. owner= grenades= ammo.gun= down_after= none 2d6 d0 ² side:gang count= kind= template=
notes+= wounds=light wounds.1.spot= effects.1. attack plan 1
"""
WORDS = st.sampled_from([*KEYWORDS, *SCRAPS.split(), "9" * 30, "\ud800"])


@settings(max_examples=1500)
@given(st.sampled_from(list(VERBS)), st.lists(WORDS | st.text(max_size=3), max_size=7), st.sampled_from(["", "Ida "]))
def test_any_line_is_a_result_or_a_message(verb, words, subject):
    line, steps = f"{verb} {subject}{' '.join(words)}", len(FIGHT.session.history.steps)
    completions(line, FIGHT.state, FIGHT.session.history)
    with suppress(CommandError):
        assert command(write(command(line), FIGHT.state, history=FIGHT.session.history))
    if VERBS[verb].is_play:
        with suppress(CommandError):
            assert FIGHT.play("").session.execute(line).command and FIGHT.log
            FIGHT.session.execute("undo")
    assert len(FIGHT.session.history.steps) == steps
