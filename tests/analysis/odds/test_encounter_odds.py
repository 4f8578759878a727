"""The odds of abilities, of what follows a wound, of clouds and of a turn's end."""

from fractions import Fraction
from random import Random

import pytest
from msgspec.structs import replace

from tests.analysis.odds.oracle import assert_exact
from tests.generators import random_rules
from tests.support import Fight, cast
from tracker.analysis.odds.exact import odds_of, resist_chance, shake_off_chance
from tracker.analysis.odds.paths import D20
from tracker.analysis.summary import Summary
from tracker.dice import Called, GivenDice
from tracker.fight import commands as c
from tracker.fight.definitions import Ability, Condition, EffectToGive, Grenade, Outcome, Weapon, Zone
from tracker.fight.kinds import REFLEXES, SEVERITIES
from tracker.fight.sheet import Effect
from tracker.text.describe.chances import chance_bar, chance_figures
from tracker.text.narration.steps import command_of
from tracker.text.reports.summary import summary_of

IDA, GNAT, ROLF, NELL, TROLL, SEER = 0, 1, 3, 5, 6, 7
EVERYONE = (IDA, GNAT, ROLF, NELL, TROLL, SEER)
GIVEN = ("burning", "chilled", "blessed", "gas")
# The game's own, one named like a wound, and a bare label.
NAMES = (*GIVEN, "dazzled", "blind", "fleeing", "off-balance", "light", "marked")


def encounter(script="start", rules="", house=None, weapon=None, **definitions):
    """The test cast with these definitions. Ida has every ability, and everyone the weapon `fang`."""
    scenario = cast(f"[rules]\n{rules}")
    weapons = {**scenario.weapon, "fang": weapon or Weapon()}
    sheets = [replace(sheet, weapons=(*sheet.weapons, "fang")) for sheet in scenario.combatant]
    sheets[IDA] = replace(sheets[IDA], abilities=tuple(definitions.get("ability", ())))
    rules = replace(scenario.rules, **(house or {}))
    return Fight(
        script, scenario=replace(scenario, rules=rules, weapon=weapons, combatant=tuple(sheets), **definitions)
    )


def do(fight, command, *dice):
    fight.session.submit(replace(command, given=GivenDice(tuple(map(Called, dice)))))
    return fight


class Inventor(Random):
    def maybe(self, *choices, chance=0.5, otherwise=None):
        return self.choice(choices) if self.random() < chance else otherwise

    def affliction(self, names=NAMES):
        on = self.maybe("damage", "defence", "fear", chance=0.4)
        return EffectToGive(self.choice(names), self.maybe(1, 3), self.maybe(-9, -5, 6, chance=0.8), on)

    def resistance(self, chance=0.5):
        return {
            "resist": self.maybe("spirit", "endurance", chance=chance),
            "needs": self.randint(6, 16),
            "mental": self.random() < 0.25,
        }

    def outcome(self, kind=Outcome, names=NAMES, chance=0.5, **more):
        return kind(
            **self.resistance(chance),
            clear=tuple(self.sample([*NAMES, "replication"], self.choice([0, 0, 6]))),
            treat=self.random() < 0.2,
            heal=self.choice([0, 0, 1, 3]),
            lethality=self.maybe(-2, 2, 5, chance=chance),
            behind_armour=self.random() < 0.5,
            effect=self.maybe(self.affliction(names), chance=0.6),
            fear=self.random() < chance * 0.7,
            **more,
        )

    def condition(self, name):
        return Condition(
            turns=self.maybe(1, 2),
            mod=self.choice([0, -6, 5]),
            each_turn=self.maybe(self.outcome(names=NAMES[NAMES.index(name) + 1 :], chance=0.4), chance=0.8),
            shake_off=self.maybe(Outcome(**self.resistance(1))),
            unless=tuple(self.sample(NAMES, self.choice([0, 2]))),
        )

    def fight(self, **definitions):
        house = {
            "natural_extremes": self.random() < 0.5,
            "precise_lethality": self.choice([0, 5]),
            "hold_failure": {reflex: self.outcome(chance=0.4) for reflex in self.sample(REFLEXES, 2)},
        }
        if self.random() < 0.5:
            house["wound_penalty"] = {"light": -4, "medium": -7, "severe": -10}
        on_wound = {"effect": self.maybe(self.affliction(), chance=0.85), "fear": self.random() < 0.4}
        weapon = Weapon(skill="fencing", lethality=2, burst=3, **self.resistance(), **on_wound)
        conditions = {name: self.condition(name) for name in GIVEN}
        library = {"chilled": conditions.pop("chilled")}
        fight = encounter(
            "start", random_rules(self), house, weapon, condition=conditions, library_condition=library, **definitions
        )
        for one in (fight.state[who] for who in EVERYONE):
            for _effect in range(self.choice([0, 1, 2])):
                do(fight, c.SetEffect((one.id,), fight.state.scenario.effect_from(self.affliction())))
            lines = (f"wound {one.name} {self.choice(SEVERITIES)}; up {one.name}", f"cover {one.name}")
            lines += (f"set {one.name} armour=0 ward=0", f"set {one.name} immune=blind,hysteria")
            fight.play(";".join(line for line in lines if self.random() < 0.35))
        return fight

    def faces(self, count):
        """Spread out, so that rolls both fail and succeed, and often with a natural 1 or 20."""
        spans = [D20[20 * part // count : 20 * (part + 1) // count] for part in range(count)]
        return [self.choice([*span, *[face for face in span if face in (1, 20)] * 2]) for span in spans]


@pytest.mark.parametrize("seed", range(80))
def test_a_random_ability_has_the_odds_of_its_every_path(seed):
    random = Inventor(seed)
    is_area = seed % 4 == 0
    more = {"stat": random.maybe("spirit"), "area": is_area, "nature": "psionic"}
    fight = random.fight(ability={"spell": random.outcome(Ability, **more)}).play(random.choice(["", "field em 3"]))
    command = c.Cast("spell", tuple(random.sample(EVERYONE, 1 + is_area)), mod=random.choice([0, -5, 4]), force=True)
    assert_exact(fight.state, command, random.faces(2 if is_area else 4))


MANNERS = (
    ({}, "dodge", 3),
    ({"strikes": 2, "rolls": "each"}, "dodge", 2),
    ({"strikes": 2, "rolls": "once"}, "block", 2),
    ({"strikes": 3, "rolls": "once"}, "undefended", 2),
    ({"strikes": 2}, "counter", 2),
    ({"aim": "eye"}, "counter", 3),
)


@pytest.mark.parametrize("seed", range(10 * len(MANNERS)))
def test_a_random_weapons_poison_and_terror_have_the_odds_of_their_every_path(seed):
    random = Inventor(seed)
    fight, who = random.fight(), random.choice(EVERYONE[1:])
    manner, kind, sides = MANNERS[seed % len(MANNERS)]
    defences = {who: c.Defence(kind, "fang" if kind == "counter" else None)}
    assert_exact(fight.state, c.Attack((who,), "fang", defences=defences, force=True, **manner), random.faces(sides))


@pytest.mark.parametrize("seed", range(100))
def test_a_random_turns_end_has_the_odds_of_its_every_path(seed):
    random = Inventor(seed)
    fight = random.fight()
    for name in random.sample(GIVEN, 1 + seed % 2):
        do(fight, c.SetEffect((IDA,), Effect(name, mod=random.choice([0, -6])), with_rules=True))
    if seed % 2 == 0:
        do(fight, c.Hold((IDA,), tuple(random.sample(REFLEXES, 2))))
    if seed % 3 == 0:
        do(fight, c.Fill("door", "gas"))
    if seed % 5 == 0:
        fight.play("wound Ida graze; use Ida replication force")
    assert_exact(fight.state, c.Next(), random.faces(2))


def test_going_down_to_two_failed_holds_spares_the_third():
    failures = {"blink": Outcome(lethality=0), "breath": Outcome(lethality=0), "move": Outcome(lethality=30)}
    fight = encounter("start; hold Ida all", "down_after = { light = 2 }", {"hold_failure": failures})
    # A 5 fails a hold or leaves a medium wound; a 16 holds or leaves a graze.
    assert assert_exact(fight.state, c.Next(), (5, 16)).outcomes[IDA]["death"] == Fraction(15, 16) / 2


def test_healing_between_two_conditions_eases_the_penalty_on_the_second():
    works = {"cut": Outcome(lethality=4), "balm": Outcome(heal=1), "rot": Outcome(lethality=4)}
    conditions = {name: Condition(each_turn=work) for name, work in works.items()}
    script = "start; wound Ida medium; effect Ida cut; effect Ida balm; effect Ida rot"
    assert_exact(encounter(script, "wound_penalty = { medium = -5 }", condition=conditions).state, c.Next())


@pytest.mark.parametrize(("lethality", "outcome"), [(30, "unharmed"), (-30, "death")])
def test_natural_extremes_hold_for_abilities_and_conditions(lethality, outcome):
    fight = encounter(
        "start; effect Ida doom",
        house={"natural_extremes": True},
        ability={"doom": Ability(lethality=lethality)},
        condition={"doom": Condition(each_turn=Outcome(lethality=lethality))},
    )
    for command in (c.Cast("doom"), c.Next()):
        assert assert_exact(fight.state, command).outcomes[IDA][outcome] == Fraction(1, 20)


def test_one_who_survives_a_failed_hold_still_meets_its_conditions():
    conditions = {"gas": Condition(each_turn=Outcome(effect=EffectToGive("sick")))}
    house = {"hold_failure": {"breath": Outcome(lethality=3)}}
    fight = encounter("start; hold Ida breath; effect Ida gas", house=house, condition=conditions)
    assert assert_exact(fight.state, c.Next()).outcomes[IDA]["sick"] == Fraction(1, 2) + Fraction(1, 2) / 20


STUN = Ability(stat="dexterity", resist="spirit", mental=True, area=True, effect=EffectToGive("stunned"))
ABILITIES = {
    "stun": STUN,
    "mend": Ability(stat="endurance", heal=1),
    "shield": Ability(stat="endurance", effect=EffectToGive("shielded", mod=4, on="damage")),
    "lamp": Ability(effect=EffectToGive("light")),
    "bolt": Ability(resist="dexterity", lethality=4),
}
LIBRARY = {"stunned": Condition("Seeing stars", forbids=("action",), shake_off=Outcome("endurance", needs=15))}
BURNING = {"burning": Condition(each_turn=Outcome(lethality=3), unless=("wet",))}


def mage(script="start"):
    ignite = Ability(effect=EffectToGive("burning"))
    return encounter(script, ability={**ABILITIES, "ignite": ignite}, library_condition=LIBRARY, condition=BURNING)


def test_an_opposed_ability_by_hand():
    # d20 + 2 must beat d20 + 0, in 229 of 400 pairs. A device has no mind.
    odds = assert_exact(mage().state, c.Cast("stun", (NELL, GNAT)))
    assert odds.hit == {NELL: Fraction(229, 400), GNAT: 0}
    assert odds.outcomes == {
        NELL: {"stunned": Fraction(229, 400), "unharmed": Fraction(171, 400)},
        GNAT: {"unharmed": 1},
    }


def test_copies_share_their_odds_only_while_they_are_alike():
    fight = mage("start; add thug x4")
    thugs = tuple(one.id for one in fight.state.roster[-4:])
    do(fight, c.SetEffect((thugs[2],), Effect("shaken", mod=-9)))
    hit = assert_exact(fight.state, c.Cast("stun", thugs), (4, 11, 17)).hit
    assert hit[thugs[0]] == hit[thugs[1]] == hit[thugs[3]] < hit[thugs[2]]


@pytest.mark.parametrize(
    ("key", "expected", "helpful"),
    [
        ("mend", {"success": Fraction(11, 20), "failure": Fraction(9, 20)}, set()),
        ("shield", {"shielded": Fraction(11, 20), "failure": Fraction(9, 20)}, {"shielded"}),
        ("lamp", {"effect:light": 1}, {"effect:light"}),
        ("ignite", {"burning": 1}, set()),
    ],
)
def test_what_only_helps_succeeds_or_fails(key, expected, helpful):
    odds = assert_exact(mage().state, c.Cast(key))
    assert (list(odds.outcomes[IDA].items()), odds.helpful) == (list(expected.items()), helpful)


def test_figures_name_an_effect_as_the_fight_will_and_help_is_not_in_the_colour_of_harm():
    state = mage().state

    def shown(command):
        odds = odds_of(state, command)
        (chances,) = odds.outcomes.values()
        (figure,) = chance_figures(chances, scenario=state.scenario, helpful=odds.helpful)
        assert chance_bar(chances, 10, odds.helpful)[0].tone == figure.tone
        return figure.text.replace("\u00a0", " "), figure.tone

    assert shown(c.Cast("stun", (NELL,))) == ("Seeing stars 57%", "warn")
    assert shown(c.Cast("shield")) == ("shielded 55%", "good")
    assert shown(c.Cast("lamp")) == ("light 100%", "good")


def test_harm_outranks_help_whatever_their_names():
    gives = {"aura": EffectToGive("blessed", mod=2), "miasma": EffectToGive("sick")}
    conditions = {name: Condition(each_turn=Outcome(effect=given)) for name, given in gives.items()}
    fight = encounter("start; effect Ida aura; effect Ida miasma", condition=conditions)
    assert assert_exact(fight.state, c.Next()).outcomes == {IDA: {"sick": 1}}


def test_a_cloud_is_certain_for_all_in_the_zone_but_the_immune():
    zones = {"door": Zone(), "bar": Zone()}
    grenades = {**cast().grenade, "smoke": Grenade("cloud", effect="gas")}
    fight = encounter("start; cover Nell; set Troll immune=gas", grenade=grenades, zone=zones)
    odds = assert_exact(fight.state, c.Blast("smoke", (), "bar"))
    assert odds.outcomes == {ROLF: {"gas": 1}, NELL: {"gas": 1}, TROLL: {"unharmed": 1}}


def test_the_turn_panels_chances():
    fight = do(mage(), c.SetEffect((IDA,), Effect("stunned", mod=-2), with_rules=True))
    state, ida = fight.state, fight.state[IDA]
    assert shake_off_chance(state, ida, ida.effects[0]) == Fraction(5, 20)
    assert assert_exact(state, c.Next()).outcomes[IDA]["success"] == Fraction(5, 20)
    assert shake_off_chance(state, ida, Effect("burning")) is None
    assert shake_off_chance(state, ida, Effect("stunned", in_air=True)) is None
    assert [resist_chance(state, state[who], STUN) for who in (NELL, SEER, GNAT)] == [0.5, 0.75, 1]
    assert resist_chance(state, ida, ABILITIES["mend"]) == 0


def test_a_condition_held_in_check_leaves_nothing_to_chance():
    fight = mage("start; effect Ida burning")
    assert assert_exact(fight.state, c.Next()).outcomes[IDA]["unharmed"] == Fraction(1, 20)
    assert odds_of(fight.play("effect Ida wet").state, c.Next()).outcomes == {}


def test_a_burst_of_a_thousand_poisoned_strikes():
    weapon = Weapon(burst=1000, lethality=-3, resist="endurance", effect=EffectToGive("sick", mod=-1), fear=True)
    state = encounter(weapon=weapon).state
    odds = odds_of(state, c.Attack((NELL,), "fang", 1000, defences={NELL: c.Defence("undefended")}))
    assert odds.hit[NELL] == 1 - Fraction(9, 20) ** 1000
    assert "death" not in odds.outcomes[NELL]


def test_the_summary_counts_what_abilities_and_conditions_did():
    fight = mage("start; set Ida actions=9; effect Nell cursed mod -1 on fear; next; next; next; next; next; next")
    do(fight, c.Cast("stun", (NELL, SEER)), 10, 3, 19)
    do(fight, c.Cast("shield"), 15)
    do(fight, c.Cast("mend"), 2)
    do(fight, c.Cast("bolt", (NELL,)), 4, 12)
    do(fight, c.Cast("ignite", (GNAT,)))
    do(fight.play("next"), c.Next(), 15)
    records = Summary(fight.session.history, command_of).records
    assert records[IDA].dealt == {"stunned": 1, "medium": 1, "burning": 1, "light": 1}
    assert (records[IDA].hits, records[IDA].taken) == ({NELL: 2}, {})
    assert (records[NELL].taken, records[GNAT].taken) == ({"stunned": 1, "medium": 1}, {"burning": 1, "light": 1})
    assert records[IDA].stakes == [
        (Fraction(229, 400), True),
        (Fraction(136, 400), False),
        (Fraction(11, 20), True),
        (Fraction(11, 20), False),
        (Fraction(1, 2), True),
    ]
    assert records[SEER].stakes == [(Fraction(264, 400), True)]
    assert "taken: medium 1, Seeing stars 1" in [line.text.strip() for line in summary_of(fight.session.history)]
