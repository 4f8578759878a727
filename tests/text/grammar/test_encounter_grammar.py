"""The verbs for abilities, the air, events and definitions."""

import pytest

from tests.support import Fight
from tests.text.crypt import crypt
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive, Outcome
from tracker.fight.sheet import Effect
from tracker.text.grammar import completions, parse, parse_who

STATE = crypt().state
GHOULS = {"who": (c.Group("template", "ghoul"),)}


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("cast ward", c.Cast("ward")),
        # “dart” and the library's “dispel” begin so too, but each of these two has only one.
        ("cast da at Wight", c.Cast("daze", (2,))),
        ("cast d Wight mod 2", c.Cast("daze", (2,), mod=2)),
        ("способность ward на Gleb", c.Cast("ward", (1,))),
        ("throw haze at zone:bell", c.Throw("haze", (), "bell tower")),
        ("blast haze at Wight, zone:nave", c.Blast("haze", (2,), "nave")),
        ("throw haze at Wight", c.Throw("haze", (2,))),
        ("fill bell tower with thick haze rounds 2", c.Fill("bell tower", "haze", 2)),
        ('fill nave with "stench"', c.Fill("nave", "stench")),
        ("vent bell tower haze", c.Vent("bell tower", "haze")),
        ("trigger bell", c.Trigger("the bell")),
        ("пропустить rout", c.Skip("rout")),
        ("surrender template:ghoul", c.SetCondition((3, 4), "surrendered", groups=GHOULS)),
        ("сдаться шаблон:Ghoul", c.SetCondition((3, 4), "surrendered", groups=GHOULS)),
        ("effect Gleb thick haze", c.SetEffect((1,), Effect("haze", mod=-3))),
        ("effect Gleb inspired", c.SetEffect((1,), Effect("inspired"))),
        ("effect Gleb inspired with-rules", c.SetEffect((1,), Effect("inspired", mod=2), with_rules=True)),
        ("effect Gleb plays with rules", c.SetEffect((1,), Effect("plays with rules"))),
        # The library's smoke begins so too.
        ("blast s at Gleb", c.Blast("shaped", (1,))),
    ],
)
def test_what_a_line_means(line, command):
    assert parse(line, STATE).command == command


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("cast wrad", "Did you mean “Ward”?"),
        ("cast da by Wight", "That could be any of"),
        ("cast ward at zone:bell tower", "Nobody in that group"),
        ("move to crpyt", "Did you mean “crypt”?"),
        ('move to text "attic"', "is not a zone here"),
        ("kill zone:nvae", "Did you mean “nave”?"),
        ("plan Vera kill zone:attic", "is not a zone here"),
        ("kill template:goul", "Did you mean “ghoul”?"),
        ("throw haze at zone:nave, zone:crypt", "one zone"),
        ("fill nave with alihgt", "Did you mean “alight”?"),
        ("fill nave", "missing at the end: with"),
        ("trigger ruot", "Did you mean “rout”?"),
        ("effect Gleb stuned with-rules", "Did you mean “stunned”?"),
        ("define weapon bar lethality 3", "missing at the end: KEY=VALUE"),
        ("define weapon lethality=3", "its key"),
        ("define weapon bar letality=3", "Did you mean “lethality”?"),
        ("define weapon bar lethality.x=3", "“lethality” has no parts"),
        ("define weapon bar effect=dazzed", "effect: There is no condition or effect “dazzed”. Did you mean"),
        ("define weapon bar effect.turns=2", "Name the effect too"),
        ("define grenade egg lethality=2", "needs a kind"),
        ("define condition wet each_turn=3", "as in each_turn.resist="),
        ("define condition wet shake_off.ressist=str", "Did you mean “resist”?"),
        ("rule hold_failure.breth.lethality=1", "Did you mean “breath”?"),
        ("rule", "KEY=VALUE"),
        ("set Gleb abilities=wrad", "Did you mean “ward”?"),
    ],
)
def test_a_slip_is_named(line, reason):
    with pytest.raises(CommandError) as error:
        parse(line, STATE)
    assert reason in str(error.value)


def test_with_no_map_a_new_zone_is_filled_unless_it_looks_like_a_slip():
    fight = Fight('start; fill attic with smoke; fill "yart" with smoke; blast smoke at zone:roof')
    assert list(fight.state.air) == ["attic", "yart", "roof"]
    assert fight.refusal("fill atic with smoke") == "unknown-name"


def test_a_name_that_looks_like_a_template_group_is_still_a_name():
    assert Fight('add "template:x"; kill template:x')["template:x"]["status"] == "dead"


def test_a_line_for_later_may_name_an_empty_group():
    tower = c.Group("zone", "bell tower")
    assert parse("kill zone:bell", STATE, may_be_empty=True).command.groups == {"who": (tower,)}
    assert parse_who("Wight, zone:bell tower, template:ghoul", STATE) == (2, tower, *GHOULS["who"])
    with pytest.raises(CommandError, match="makes no sense"):
        parse_who("Wight Gleb", STATE)


def test_a_dotted_key_changes_one_part_and_none_restores_a_default():
    fight = crypt("define condition alight each_turn.effect.turns=3 each_turn.effect=dazed turns=none")
    alight = fight.state.scenario.condition["alight"]
    assert (alight.turns, alight.each_turn) == (None, Outcome(lethality=1, effect=EffectToGive("dazed", 3)))
    fight.play("define condition alight each_turn.lethality=none; define ability Ward notes+=Or not. effect.mod=1")
    assert fight.state.scenario.condition["alight"].each_turn == Outcome(effect=EffectToGive("dazed", 3))
    ward = fight.state.scenario.ability["ward"]
    assert (ward.notes, ward.effect, ward.uses) == ("It glows.\nAll see it.\nOr not.", EffectToGive("warded", 2, 1), 1)


def test_a_definition_is_found_by_its_name_but_never_by_a_beginning():
    conditions = crypt("define condition thick haze mod=-1; define condition pin mod=-2").state.scenario.condition
    assert [conditions[key].mod for key in ("haze", "pin", "pinned")] == [-1, -2, 0]


def test_house_rules_merge_and_a_russian_no_is_not_the_default():
    fight = crypt("rule wound_penalty=light:-1,severe:-5; rule wound_penalty.medium=-2 wound_penalty.light=none")
    assert fight.state.rules.wound_penalty == {"medium": -2, "severe": -5}
    assert not fight.play("правило защита_стоит_действия=нет").state.rules.defence_costs_action
    assert fight.play("rule defence_costs_action=none").state.rules.defence_costs_action


def test_a_sheet_takes_abilities_items_uses_and_skill_levels():
    fight = crypt(
        "rule skill_levels=1,3,5,7; set Vera salve=4 items.rope=1 uses.ward=0 skills=lore:master dodge=novice"
    )
    assert (fight.state[0].items, fight.state[0].sheet.skills) == (
        {"haze": 3, "salve": 4, "rope": 1},
        {"lore": 5, "dodge": 1},
    )
    assert fight.state.uses_left(fight.state[0], "ward") == 0
    late = fight.play("add ghoul abilities=dart arrives=4").state[6]
    assert (late.away, late.sheet.abilities, late.sheet.templates) == (True, ("dart",), ("ghoul",))


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("cast ", "Ward"),
        ("cast ward at temp", "template:"),
        ("kill template:gh", "ghoul"),
        ("fill be", "bell tower"),
        ("fill nave with th", "Thick haze"),
        ("throw haze at zone:cr", "crypt"),
        ("skip ", "the bell"),
        ("define condition wet shake_off.n", "shake_off.needs="),
        ("rule hold_failure.breath.le", "hold_failure.breath.lethality="),
    ],
)
def test_completion(typed, first):
    assert completions(typed, STATE)[1][0] == first
