from dataclasses import replace

import pytest

from tests.support import CAST
from tests.ui.driving import Hands, encounter
from tracker.fight import commands as c
from tracker.text.language.i18n import set_language
from tracker.ui.fields import PickField, TextField
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.by_command import FORMS
from tracker.ui.table.forms.people import PeopleField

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
add "Gun drone" owner=Nell
add Thug 2d4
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
BOSS_LINES = ["reveal Warden spot core", "reveal Warden spot core;hide Warden spot core"]
LINES += ENCOUNTER_LINES + BOSS_LINES


def played(lines):
    source = encounter() if lines in ENCOUNTER_LINES else CAST
    hands = Hands("warden" if lines in BOSS_LINES else source).press("n")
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


ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


def hinted_arrow(hands, *meanings):
    """The arrow that the footer gives for one of these, if it gives one."""
    hints = hands.page.mode.hints()
    return next((ARROWS.get(key) for key, text in hints if text.startswith(meanings)), None)


def can_change(field):
    if isinstance(field, PickField):
        return len(field.options()) > 1
    if isinstance(field, PeopleField):
        return len(field._offered()) > 1
    return not isinstance(field, TextField) or bool(field.suggestions)


def held_by(field):
    return (field.entered, field.cursor) if isinstance(field, PeopleField) else field.entered


@pytest.mark.parametrize("lines", LINES)
def test_the_arrows_in_the_footer_reach_and_change_every_field(lines):
    hands = played(lines)
    page = hands.page
    old = page.steps[-1]
    context = replace(page.context(), state=old.before)
    for place, field in enumerate(FORMS[type(old.entry.intent)](context, old.entry.intent).fields):
        if not can_change(field):
            continue
        form = FORMS[type(old.entry.intent)](context, old.entry.intent)
        form.is_from_menu = True
        page.open(form)
        field = form.fields[place]
        for _step in form.fields:
            if form.focus is not field:
                hands.press(hinted_arrow(hands, "next field", "next thing") or "")
        before = held_by(field)
        if isinstance(field, TextField) and not form.change_hints():
            # A text that was typed offers its suggestions to one who comes back to it.
            hands.press("→←")
        if form.focus is field:
            hands.press(hinted_arrow(hands, "another choice", "one more", "who gets it", "or 1–9"))
        else:
            hands.press(hinted_arrow(hands, "or 1–9: who") or "")
        assert held_by(field) != before, field.label


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("3⏎1→↓↑→↓→→↑⏎", "attack Rolf with gun x3 undefended"),
        ("3⏎81→↓→↓⏎", "wound Rolf medium limb"),
        ("3⏎76→↑↑⏎", "hurt Rolf lethality 5"),
        ("3⏎82→↓→4⏎", "effect Rolf blind turns 4"),
        ("Ⓚleaps→↓⏎", 'stunt "leaps" dexterity vs 11'),
        # In a form that its own key has opened, ←→ choose as ↑↓ do.
        ("a→→⏎", "attack Troll with gun"),
        # After Tab the arrows do as they always have: ←→ change the field, and ↑↓ choose who.
        ("a3⇥⇥→↓↓⏎", "attack Troll with gun x3"),
    ],
)
def test_a_form_is_filled_in_with_arrows_and_digits(keys, command):
    assert Hands().press("n" + keys).commands[-1] == command


def test_the_arrows_move_the_cursor_in_a_text_until_its_end():
    assert Hands().press("n3⏎1→→→→arm←←x→→→").page.mode.command().aim == "axrm"


def test_the_arrows_go_on_to_the_fields_that_more_brings():
    hands = Hands().press("n3⏎1←↓")
    assert hands.page.mode.focus.label == "defence mod"


def test_down_alone_does_not_lead_into_a_dead_end_in_a_stunt():
    hands = Hands().press("nⓀ")
    hands.page.mode.is_from_menu = True
    hands.press("trips↑→↓→↑⏎")
    assert hands.commands[-1].endswith("lethality 4")


@pytest.mark.parametrize(("keys", "strikes", "aim"), [("xp", 1, "head"), ("px", 3, None), ("x⇥⇥⇥⇥⇥ear", 1, "ear")])
def test_the_later_of_an_aim_and_a_burst_takes_the_place_of_the_other(keys, strikes, aim):
    attack = Hands().press(f"na3{keys}⏎").page.steps[-1].entry.intent
    assert (attack.strikes, attack.aim) == (strikes, aim)


@pytest.mark.parametrize(
    ("targets", "keys", "names"),
    [
        ("Rolf, Troll, Seer", "5", "Rolf, Seer"),
        ("Rolf, Troll, Seer", "#d", "Troll, Seer"),
        ("Rolf, Troll, Seer", "↓", "Rolf, Troll, Seer"),
        ("Rolf, Troll, Seer", "↓↓ ", "Rolf, Seer"),
        ("Rolf, Troll", "6", "Rolf, Troll, Seer"),
        ("Rolf", "5", "Troll"),
    ],
)
def test_a_correction_changes_a_list_of_targets_one_at_a_time(targets, keys, names):
    hands = played(f"throw star at {targets}")
    assert hands.press("←⏎" + keys).page.mode.people.summary() == names


@pytest.mark.parametrize(
    ("keys", "owner", "team"),
    [
        ("+gun drone⏎", "Ida", "law"),
        ("3+gun drone⏎", "Rolf", "gang"),
        ("+gun drone↑→⏎", "Rolf", "gang"),
        ("+gun drone↑←⏎", None, "others"),
    ],
)
def test_a_new_drone_belongs_to_the_selected_one_unless_another_is_chosen(keys, owner, team):
    state = Hands().press("n" + keys).page.state
    drone = state.roster[-1]
    assert (None if drone.owner is None else state[drone.owner].name, state.team(drone)) == (owner, team)


def test_only_a_companion_is_asked_for_its_owner():
    assert "owner" in Hands().press("n+gun drone").shows(width=60)
    assert "owner" not in Hands().press("n+thug").shows(width=60)


def test_the_form_of_a_weak_spot_offers_what_would_change():
    hands = Hands("warden").press("n")
    for _time in range(2):
        hands.page.open(FORMS[c.HideSpot](hands.page.context()))
        hands.press("⏎")
    assert hands.commands[-2:] == ["reveal Warden spot core", "hide Warden spot core"]


def abilities(lines, keys):
    hands = Hands(encounter()).press("n")
    hands.page.session.played_on(filter(None, lines.split(";")))
    return hands.press(keys)


@pytest.mark.parametrize(
    ("lines", "keys", "command"),
    [
        ("", "3'⏎", "cast daze at Ogre"),
        ("", "2'⏎", "cast aegis at Bram"),
        ("", "3'b1⏎!", "cast bellow at Vesta, Bram by Ogre force"),
        ("next", "1'⏎!", "cast aegis at Bram by Vesta force"),
        ("ready;next", "1'2⏎", "cast daze at Ogre by Vesta"),
    ],
)
def test_the_selected_one_is_the_target_of_an_ability_or_else_can_use_its_own(lines, keys, command):
    assert abilities(lines, keys).commands[-1] == command


def test_the_ability_form_says_whose_abilities_it_lists():
    hands = abilities("", "3'")
    assert hands.page.mode.title == "Abilities of Vesta"
    assert "Vesta's turn. b: Ogre's abilities" in hands.shows()
    assert (hands.press("b").page.mode.title, "b: Ogre" in hands.shows()) == ("Abilities of Ogre", False)


def test_abilities_that_cannot_be_used_share_a_row_and_keep_their_numbers():
    hands = abilities("cast aegis;cast daze at Ogre", "'")
    hands.page.session.played_on(["lose Vesta salve"])
    rows = hands.press("⎋'").shows(width=60, height=14).split("\n")
    assert any("2 daze" in row and "4 salve" in row and "5 storm" in row for row in rows)
    assert hands.press("5!").commands[-1].startswith("cast storm")


def test_forbidden_choices_are_counted_until_their_field_is_used():
    hands = abilities("next", "a3")
    assert "brand" not in hands.shows(width=60, height=20) and "(3 ruled out)" in hands.shows(width=60, height=20)
    assert "scythe" in hands.press("w").shows(width=60, height=20)
    assert hands.press("!").commands[-1] == "attack Ogre with brand force"


@pytest.mark.parametrize(("keys", "has_mod"), [("'1", False), ("'2", True), ("g", False), ("gg", True)])
def test_there_is_no_modifier_where_nothing_is_rolled(keys, has_mod):
    assert ("± mod" in abilities("", keys).shows(width=60, height=20)) == has_mod


def test_a_reward_after_the_fight_is_for_the_party_though_an_enemy_is_still_selected():
    assert Hands().press("n3Q$xp⏎").commands[-1] == "gain Ida xp"
