"""A fight whose names are keywords, numbers and each other's beginnings."""

from contextlib import suppress

from msgspec.structs import replace

from tests.support import Fight
from tracker.errors import CommandError
from tracker.fight.definitions import Condition
from tracker.fight.scenario import Event
from tracker.text.grammar import quoted

NASTY = (
    r"""
with|all|All Father|force|dice|rolled|steam rolled|rolled Ida 5|for|rest|text|dodge|none|нет|x2|5|1 2|?|-|side:gang|a=b
Smith, "J"|"|back\slash|«Ёж»|Guard|Guar|Old|Old Tom|OldTom|Old Tom strength|Ida light|Ida 1|Ida all|Алёна|всё|равно|без
за|в|выпало|mod 2|vs|of|Rolf move|plan|a.b|end.|#1|R2-D2|offbalance
""".strip()
    .replace("\n", "|")
    .split("|")
)
GEAR = """
[weapon.kalashnikov]
name = "AK 47"
[weapon.with]
name = "Dodge"
[weapon.twin]
name = "Blade"
[weapon.other]
name = "Blade"
[weapon."нож"]
[grenade."at dice"]
kind = "frag"
[template.pet]
kind = "familiar"
owner = "Ida"
[template.boss]
name = "The Boss"
notes = "one\\n\\n  two"
wounds = [{ severity = "severe", spot = "eye" }]
"""


DEFINITIONS = """
define condition misted name="In the mist" mod=-2 each_turn.lethality=1 each_turn.effect=blind each_turn.effect.turns=2;
define grenade fog kind=cloud effect=misted; define ability at name="Force" uses=2; define ability "heal all"
"""


def stocked():
    return Fight(DEFINITIONS, "wound_penalty = { light = -1 }", GEAR).state.scenario


def nasty_fight(random):
    events = tuple(Event(name) for name in ("alarm", "alarm 2", "force", "dice 5", "Smith, J"))
    scenario = replace(stocked(), event=events, library_condition={"stunned": Condition("Dazed", mod=-1)})
    fight = Fight("start; add Guard x12; remove Guard 3; set Seer name=Сивилла", scenario=scenario)
    for name in random.sample(NASTY, 25):
        place = quoted(random.choice(["bar", "all", "with", "back room", "a, b", "двор"]))
        with suppress(CommandError):
            fight.session.execute(f"add thug name={quoted(name)} zone={place} skills.{quoted(random.choice(NASTY))}=1")
    return fight


FIGHT = Fight('start; add Guard x12; add "all"; add Ida light; add "Smith, J"', scenario=stocked())
