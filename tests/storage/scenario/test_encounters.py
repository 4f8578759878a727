"""Abilities, conditions, zones and events as a file says them."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import tomli

from tests.storage.scenario.test_reading import faults, read
from tests.support import Fight, scenario_of, tracker
from tools.reference import DOCS
from tracker.fight import schema
from tracker.fight.commands import Group
from tracker.fight.definitions import EffectToGive, Outcome, Zone
from tracker.fight.schema.readers import Choice, Table
from tracker.fight.sheet import Effect
from tracker.fight.spelling import is_cyrillic
from tracker.storage.scenario.json_schema import scenario_schema

PAIR = """
[[combatant]]
name = "Anna"
side = "crew"
initiative = 20
[[combatant]]
name = "Boris"
side = "foes"
initiative = 10
"""
EXAMPLES = re.findall(r"```toml\n(.*?)```", (DOCS / "encounters.md").read_text("utf-8"), re.DOTALL)


def with_event(*lines, keys="round = 1"):
    return f"[[event]]\n{keys}\ndo = [\n" + "".join(f"'{line}',\n" for line in lines) + "]" + PAIR


def test_every_key_and_word_has_a_russian_twin_that_means_it():
    for table in (each for each in vars(schema).values() if isinstance(each, Table)):
        readers = (getattr(reader, "item", reader) for _spellings, reader in table.keys.values())
        for words in (table.words, *(reader.words for reader in readers if isinstance(reader, Choice))):
            assert [
                word for word in words if not is_cyrillic(twin := words.twin(word)) or words.get(twin) != word
            ] == []


def test_a_russian_file_reads_as_its_english_twin():
    english = """rules.hold_failure.breath = { lethality = 4 }
ability.x = { range = "self", cooldown = 1, resist = "spirit", effect = { name = "y", turns = 2 }, clear = "blind" }
condition.y = { forbids = ["move", "defence"], each_turn = { heal = 1 }, shake_off = "strength", unless = "blind" }
grenade.z = { kind = "cloud", effect = "y", rounds = 2 }
zone = { a = { next_to = "b" }, b = { effect = "y" } }
combatant = { name = "A", abilities = "x", items = { kit = 1 }, arrives = 2, skills = { dodge = "Master" } }"""
    russian = """правила.провал_сдерживания.дыхание = { убойность = 4 }
способность.x = { дальность = "на себя", откат = 1, сопротивление = "дух", эффект = { имя = "Y", ходов = 2 }, \
снимает = "слепота" }
состояние.y = { запрещает = ["движение", "защиту"], каждый ход = { исцеляет = 1 }, стряхнуть = "сила", \
если_нет = "слепота" }
граната.z = { вид = "облако", эффект = "y", раундов = 2 }
зона = { a = { рядом = "B" }, b = { эффект = "y" } }
участник = { имя = "A", способности = "X", предметы = "kit", прибывает = 2, навыки = { уворот = "мастер" } }"""
    scenario = scenario_of(english)
    assert scenario == scenario_of(russian)
    assert scenario.ability["x"].effect == EffectToGive("y", 2)
    assert scenario.condition["y"].shake_off == Outcome("strength")
    assert scenario.zone == {"a": Zone(("b",)), "b": Zone(("a",), "y")}


def test_skill_levels_hold_in_templates_and_includes_wherever_the_rules_stand():
    Path("base.toml").write_text("template.t.skills = { a = 'Опытная', b = 'grandmaster', c = '+3' }", "utf-8")
    text = "include = 'base.toml'\ncombatant = { name = 'A', template = 't', skills = { d = 'Novice' } }\n"
    assert read(text).scenario.combatant[0].skills == {"a": 2, "b": 4, "c": 3, "d": 1}
    rated = read(text + "[rules]\nskill_levels = [0, 3, 6, 9]").scenario
    assert rated.combatant[0].skills == {"a": 3, "b": 9, "c": 3, "d": 0}


def test_a_sheets_effects_take_their_conditions_defaults():
    scenario = scenario_of("""condition.ill-luck = { name = "Jinx", turns = 3, mod = -2, on = "attack" }
combatant = [
  { name = "A", effects = "Ill luck", immune = "jinx" },
  { name = "B", effects = { name = "jinx", mod = 0 } },
  { name = "C", effects = { ill-luck = 1 } },
  { name = "D", effects = ["other", { name = "jinx", мод = 0, on = "fear" }] },
]""")
    assert scenario.combatant[0].immune == ("ill-luck",)
    assert [sheet.effects[-1] for sheet in scenario.combatant] == [
        Effect("ill-luck", *rest) for rest in ((3, -2, "attack"), (3, 0, "attack"), (1, -2, "attack"), (3, 0, "fear"))
    ]


def test_one_of_the_games_conditions_keeps_what_the_file_leaves_alone():
    blind = scenario_of("condition.слепота.mod = -7").condition["blind"]
    assert (blind.mod, blind.family, blind.blinds) == (-7, "sight", True)


def test_zones_are_spelled_as_their_keys_and_templates_are_remembered():
    scenario = scenario_of("""zone.Great-Hall = {}
template.elite = { template = "guard", zone = "great hall" }
combatant = { name = "A", template = "elite" }""")
    assert (scenario.combatant[0].zone, scenario.combatant[0].templates) == ("Great-Hall", ("elite", "guard"))


def test_a_companion_arrives_with_its_owner_unless_it_says_otherwise():
    scenario = scenario_of("""combatant = [
  { name = "Flea", owner = "Dog" }, { name = "Dog", owner = "A" }, { name = "A", arrives = 3 },
  { name = "Late", owner = "A", arrives = 4 }, { name = "Called", owner = "A", away = true },
  { name = "Scout", owner = "A", away = false },
]""")
    assert [sheet.arrives for sheet in scenario.combatant] == [3, 3, 3, 4, None, None]


def test_events_get_names_and_rounds_and_come_from_includes_first():
    Path("base.toml").write_text("[[event]]\nevery = 3\nnote = 'x'", "utf-8")
    text = "include = 'base.toml'\n[[event]]\nname = 'Event 1'\nfallen = ['Anna, side:foes']\nnote = 'y'"
    first, second = read(text + PAIR).scenario.event
    assert (first.name, first.round, first.every) == ("event 2", 3, 3)
    assert (second.round, second.fallen) == (None, (0, Group("side", "foes")))
    (named,) = scenario_of('[event.alarm]\ndo = """\ncover Anna\ncover Boris\n"""' + PAIR).event
    assert (named.name, [line.text for line in named.do]) == ("alarm", ["cover Anna", "cover Boris"])


def test_a_line_names_one_whom_an_earlier_line_adds_whoever_has_joined_since():
    scenario = scenario_of(with_event("add Sniper side=foes", "wound Sniper light", keys="round = 2"))
    fight = Fight("start; add Stranger initiative=1; next; next; next", scenario=scenario)
    assert (fight.wounds("Sniper"), fight.wounds("Stranger")) == (["light"], [])


def test_a_group_does_not_wait_for_newcomers_who_never_came():
    text = "[[event]]\nname = 'backup'\ndo = 'add Thug side=foes'\n" + with_event("cover side:foes")
    assert Fight(scenario=scenario_of(text))["Boris"]["cover"] == "covered"


def test_what_events_hand_out_or_define_can_be_named():
    ability = "ability.x = { spends = 'key', clear = 'cursed' }\n"
    lines = ("set Anna items.key=1", "effect Anna cursed", "define weapon bar lethality=3", "set Anna weapons=bar")
    fight = Fight(scenario=scenario_of(ability + with_event(*lines)))
    assert (fight["Anna"]["items"], fight.state[0].sheet.weapons) == ({"key": 1}, ("bar",))


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("[ability.x]\neffect = 'stuned'", 2, "“stunned”?"),
        ("[ability.x]\nclear = [\n'blind',\n'burnin']", 4, "“burning”?"),
        ("[ability.x]\n\nspends = 'medkt'", 3, "“medkit”?"),
        ("[ability.x]\nrange = 'slef'", 2, "“self”?"),
        ("[weapon.x]\neffect = 'poisond'", 2, "“poisoned”?"),
        ("[состояние.x]\n[состояние.x.каждый_ход]\nубойность = 1\nэффект = 'горене'", 4, "“горение”?"),
        ("[condition.x]\nunless = 'burnng'", 2, "“burning”?"),
        ("[condition.x]\nforbids = 'moove'", 2, "“move”?"),
        ("[condition.a]\neach_turn.effect = 'b'\n[condition.b]\neach_turn.effect = 'a'", 2, "a → b → a"),
        ("[condition.burning]\neach_turn.effect = 'fire'", 2, "burning → fire → burning"),
        ("[rules.hold_failure]\nblink = { fear = true }\nbreath = { effect = 'stuned' }", 3, "“stunned”?"),
        ("[grenade.x]\nkind = 'cloud'", 1, "A cloud needs an effect"),
        ("[grenade.x]\nkind = 'frag'\neffect = 'smoke'", 3, "Only a cloud"),
        ("[zone.hall]\n[zone.door]\nnext_to = 'hal'", 3, "“hall”?"),
        ("[zone.hall]\nnext_to = 'hall'", 2, "next to itself"),
        ("[zone.hall]\neffect = 'gass'", 2, "“gas”?"),
        ("[zone.hall]\n[template.t]\nzone = 'hal'", 3, "“hall”?"),
        ("[artifact.x]\nabilities = 'sheild'", 2, "“shield”?"),
        ("[template.t]\nabilities = 'sheild'", 2, "“shield”?"),
        ("[template.t]\nitems = { frag = 1 }", 2, "is a grenade"),
        ("[template.t]\nskills = { dodge = 'mastr' }", 2, "“master”?"),
        ("[template.t]\ntemplates = 'guard'", 2, "Unknown key"),
        ("[[event]]\nname = 'a'\n[[event]]\nname = 'A'", 4, "share the name"),
        ("[[event]]\ncount = 2", 2, "means nothing alone"),
        ("[[event]]\nfallen = 'Borsi'" + PAIR, 2, "Boris"),
        ("[[event]]\ndo = 'add Thug'\nfallen = 'Thug'" + PAIR, 3, "by group"),
        (with_event("cover Anna", "covr Anna"), 5, "“cover”?"),
        (with_event("kill Thug", "add Thug"), 4, "Thug"),
        (with_event("trigger alram", keys="name = 'alarm'"), 4, "alarm"),
        (with_event("clear Anna stuned"), 4, "“stunned”?"),
        ("zone.hall = {}\n" + with_event("set Anna zone=hal"), 5, "“hall”?"),
        ("zone.hall = {}\n" + with_event("fill hall with smok3"), 5, "“smoke”?"),
        (with_event("hurt Anna lethality 1 dice 4"), 4, "rolled when it fires"),
        (with_event("attack Anna"), 4, "by NAME"),
        *((with_event(line), 4, "cannot pass turns") for line in ("start", "next", "wait 1 round", "undo", "cancel")),
    ],
)
def test_a_bad_definition_is_refused_at_its_line(text, line, told):
    ((found, message),) = faults(text)
    assert found == line and told in message, message


def test_faults_in_definitions_sheets_and_events_come_in_one_go():
    text = "ability.x.effect = 'stuned'\n" + with_event("covr Anna") + "owner = 'Boris'\nabilities = 'y'"
    assert [line for line, _message in faults(text)] == [1, 5, 15, 16]


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("[ability.x]\nuses = 2", 1, "does nothing"),
        ("[ability.x]\nheal = 1\nneeds = 15", 3, "Nothing is rolled"),
        ("[ability.x]\nfear = true\nstat = 'spirit'\nresist = 'spirit'\nneeds = 15", 5, "the user's check"),
        ("[ability.x]\nheal = 1\nrange = 'self'\narea = true", 4, "no area"),
        ("[ability.x]\neffect = { name = 'stuned', turns = 1 }", 2, "one letter"),
        ("[weapon.x]\nresist = 'endurance'", 2, "has neither"),
        ("[grenade.x]\nkind = 'cloud'\neffect = 'gas'\nlethality = 3", 4, "only through its condition"),
        ("[condition.x]\nunless = 'blind'", 2, "does nothing then"),
        ("[condition.x]\neach_turn = { resist = 'spirit' }", 2, "does nothing"),
        ("[condition.x]\neach_turn = { heal = 1, needs = 5 }", 2, "Nothing is rolled"),
        ("[zone.a]\nnext_to = 'b'\n[zone.b]\n[zone.c]", 4, "no way into"),
        ("[[combatant]]\nname = 'A'\nabilities = 'first-aid'", 3, "no “medkit”"),
        ("[[combatant]]\nname = 'A'\neffects = 'regenerating'", 3, "[condition.regenerating]"),
        ("[[event]]\nround = 2", 1, "does nothing"),
        (with_event("effect Anna stunned"), 4, "only a label"),
        (with_event("attack Anna by Boris"), 4, "force"),
        (with_event("cover side:pirates"), 4, "“pirates”"),
        (with_event("cover Anna", keys="fallen = 'side:foes'\ncount = 2"), 3, "Lower the count"),
        (with_event("trigger a", keys="name = 'a'"), 3, "for ever"),
    ],
)
def test_a_likely_slip_gets_a_warning(text, line, told):
    (warning,) = read(text).warnings
    assert warning.line == line and told in warning.message, warning


def test_a_table_makes_a_label_that_others_may_then_name():
    text = "ability.x.effect = { name = 'Marked' }\nability.y.clear = 'marked'\nability.z.notes = 'The GM decides.'"
    reading = read(text)
    assert (reading.scenario.ability["y"].clear, reading.warnings) == (("marked",), [])


@pytest.mark.parametrize("example", EXAMPLES, ids=["mage", "boss", "gas", "reinforcements", "trap"])
def test_the_schema_accepts_the_manuals_examples(example):
    jsonschema.validate(tomli.loads(example), scenario_schema())


def test_the_manuals_reinforcements_come_and_its_mooks_give_up():
    fight = Fight("start; skip rubble; skip rubble; down Mook 1, Mook 2, Mook 3", scenario=scenario_of(EXAMPLES[3]))
    assert (fight["Mook 4"]["status"], fight["Boss"]["status"]) == ("surrendered", "away")
    assert fight.play("up Mook 4").until("Boss").json["round"] == 3
    fight.until("Rifleman 1")
    assert (fight.json["round"], fight["Boss"]["status"], fight["Rifleman 1"]["cover"]) == (4, "ready", "covered")


def test_check_tells_the_map_the_conditions_and_the_events():
    Path("gas.toml").write_text(EXAMPLES[2], "utf-8")
    told = tracker("check", "gas.toml").stdout
    wanted = ("lab · next_to: door, vault", "  fumes: ", "  canister: ", "the vents open · round: 2", "fill lab with")
    assert [line for line in wanted if line not in told] == [] and "stun" not in told
    (report,) = json.loads(tracker("check", "gas.toml", "--json").stdout)["files"]
    assert report["scenario"]["event"][0]["do"][0]["text"] == "fill lab with fumes rounds 3"
