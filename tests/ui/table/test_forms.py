import pytest

from tests.support import CAST
from tests.ui.driving import Hands, encounter
from tracker.fight import commands as c
from tracker.text.language.i18n import set_language
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.by_command import FORMS

LINES = """
attack Rolf x3 once dodge guns mod +2 defence-mod -1 damage-mod +3
attack zone:bar with torch undefended
attack Rolf aim head
attack Troll with foil counter force
attack Rolf block force
attack Nell by Troll force
throw cone at side:gang, Nell mod -1
blast lemon at all
move 7 to roof
act looks around
stunt "leaps" dexterity guns vs 14 mod +1
stunt "topples it" strength vs 2 then hurt side:gang lethality 5
stunt "topples it" strength vs 2 then hurt Rolf lethality 5 mod +2
stunt "spits" spirit vs 2 by Troll force then effect Nell blind turns 2 secret
stunt "trips" strength vs 2 then kill Rolf
stunt "swings" dexterity vs 2 then attack Rolf x2 dodge
reload gun
delay after Nell
say hello force
note a note
complicate a fire
summon Cat
use Ida replication every 2
hurt Rolf, Nell lethality 5 mod +1
check side:law spirit lore vs 14
check Ida strength vs Troll endurance
fear side:law, Rolf of Troll mod -2
fear Rolf of the dark
hold Ida all
contest Ida, Nell vs side:gang
field em 3 rounds 2
roll 2d6+1
wait 90 seconds
wound Rolf medium limb at knee
wound Rolf light;wound Rolf medium;amend Rolf 1 severe
wound Rolf light;heal Rolf all
effect Rolf, Nell blind turns 2 secret
effect Rolf glow mod +2 on attack
effect Rolf glow;clear Rolf glow
add Thug x2 armour=5 side=law
enter Mule
init Rolf 3
cover side:gang
kill Rolf
wound Rolf light;treat Rolf
leave Nell
remove Seer
hold Ida blink;release Ida
recall Gnat
give gun from Ida to Nell force
give lemon from Ida to Gnat
rest side:law
give armour from Rolf to Ida force
gain side:law credits x1500
lose Ida star x2
kill Rolf;down Seer;end;loot side:gang to Ida, Nell: hex to nobody: gun to Nell
wound Ida medium;recover Ida 10 days
move to roof with Gnat
""".strip().split("\n")
ENCOUNTER_LINES = """
cast aegis
cast daze at Rat 2 mod +2
cast storm at template:rat, Bram
cast seize at Bram by Ogre force
throw fog at zone:roof
blast fog at zone:court
move 3 to court
move to gate
fill roof with fumes rounds 3
vent crypt fumes
hide roof on map
trigger alarm
skip rout
stop rout
end won pests
surrender template:rat
effect Bram stunned with-rules
effect Bram stunned
effect Bram fog turns 2
""".strip().split("\n")
LINES += ENCOUNTER_LINES


def played(lines):
    hands = Hands(encounter() if lines in ENCOUNTER_LINES else CAST).press("n")
    hands.page.session.played_on(lines.split(";"))
    return hands


@pytest.mark.parametrize("lines", LINES)
def test_a_form_opened_filled_in_gives_back_the_same_fight(lines):
    hands = played(lines)
    old = hands.page.steps[-1]
    assert isinstance(hands.press("←⏎").page.mode, CommandForm)
    new = hands.press("⏎⏎").page.steps[-1]
    assert (new.marks, new.after, new.entry.intent.groups) == (("corrected",), old.after, old.entry.intent.groups)


def test_every_form_is_among_those():
    assert {type(played(lines).page.steps[-1].entry.intent) for lines in LINES} == set(FORMS)


@pytest.mark.parametrize(
    ("keys", "groups"),
    [
        ("gz⏎", {"targets": (c.Group("zone", "bar"),)}),
        ("f*⏎", {"who": (c.Group("all"),)}),
        ("fs21⏎", {"who": (c.Group("side", "gang"),)}),
        ("fs ⏎", {}),
    ],
)
def test_a_group_stays_a_group_in_the_command(keys, groups):
    assert Hands().press("n" + keys).page.steps[1].entry.intent.groups == groups


@pytest.mark.parametrize("language", ["en", "ru"])
def test_text_that_looks_like_grammar_stays_text(language):
    set_language(language)
    hands = Hands().press('nt"x" by Rolf force dice 3⏎w⇥⇥⇥dice 3⏎')
    assert [played.entry.intent for played in hands.page.steps[1:]] == [
        c.Act('"x" by Rolf force dice 3'),
        c.SetWound(hands.page.state.active, "light", spot="dice 3"),
    ]


@pytest.mark.logs_errors
def test_an_error_in_a_preview_closes_the_form_and_play_goes_on(monkeypatch):
    monkeypatch.setattr("tracker.ui.table.preview.odds_of", lambda *_arguments: 1 / 0)
    hands = Hands().press("na")
    assert "ZeroDivisionError" in hands.shows(width=200)
    assert hands.press("n").commands == ["start", "next"]
