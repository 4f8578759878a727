"""The closed sets of the game, by the names they have in saves and JSON."""

import re
from typing import Annotated, Final, Literal

from msgspec import Struct

# A combatant's place in the roster. The mark lets a correction find every one in a command.
Id = Annotated[int, "combatant"]
Stat = Literal["strength", "dexterity", "endurance", "spirit"]
Rank = Literal["ordinary", "medium", "high", "highest"]
Severity = Literal["graze", "light", "medium", "severe"]
Part = Literal["limb", "organ", "bionic"]
Nature = Literal["physical", "magic", "psionic"]
GrenadeKind = Literal["frag", "shaped", "flashbang"]
Condition = Literal["ready", "down", "dead"]
Status = Literal["ready", "down", "dead", "away"]
# What an action is spent on, as far as panic and the auxiliary action tell them apart.
Deed = Literal["attack", "move", "direct", "other"]
Reflex = Literal["blink", "breath", "move"]
DefenceKind = Literal["dodge", "block", "counter", "undefended"]
Rolls = Literal["each", "once"]
FieldKind = Literal["antimagic", "em"]
Scope = Literal["attack", "defence", "damage", "fear", "strength", "check"]
RollKind = Literal[
    "initiative",
    "check",
    "attack",
    "defence",
    "counter",
    "toughness",
    "damage",
    "sense",
    "fear",
    "panic",
    "hold",
    "strength",
    "free",
]
Panic = Literal["paralysed", "hysteria", "fleeing"]
# The effects that the rules know by name. A GM's own effect is any other string.
BuiltInEffect = Literal[Panic, "off-balance", "dazzled", "blind", "blind-for-life", "deaf-for-life", "depleted"]
# Why the rules say no, where the GM may overrule them. `objections.py` has the words and the rule for each.
ObjectionCode = Literal[
    "not-started",
    "ended",
    "not-your-turn",
    "no-actions",
    "auxiliary-only",
    "down",
    "dead",
    "away",
    "paralysed",
    "hysteria",
    "fleeing",
    "off-balance",
    "already-acted",
    "self-attack",
    "not-carried",
    "one-target",
    "burst",
    "area-is-simple",
    "aim-is-single",
    "no-ammo",
    "bullets",
    "area-defence",
    "cannot-counter",
    "counter-melee-only",
    "antimagic",
    "no-grenade",
    "not-owner",
    "no-charges",
    "no-commander",
    "already-running",
    "immune",
]

STATS: tuple[Stat, ...] = ("strength", "dexterity", "endurance", "spirit")
RANKS: tuple[Rank, ...] = ("ordinary", "medium", "high", "highest")
SEVERITIES: tuple[Severity, ...] = ("graze", "light", "medium", "severe")
REFLEXES: tuple[Reflex, ...] = ("blink", "breath", "move")

PANICS: tuple[Panic, ...] = ("paralysed", "hysteria", "fleeing")
BLINDNESS: tuple[BuiltInEffect, ...] = ("blind", "blind-for-life")
SIGHT_EFFECTS: tuple[BuiltInEffect, ...] = ("dazzled", *BLINDNESS)
OFF_BALANCE: Final = "off-balance"
UNARMED = "unarmed"
_MODIFIERS: dict[BuiltInEffect, int] = {"blind": -10, "blind-for-life": -10, "dazzled": -5, "depleted": -5}
# What a built-in effect does to rolls unless the GM gives it another modifier. It is asked about any name.
EFFECT_MODIFIERS: dict[str, int] = {str(name): modifier for name, modifier in _MODIFIERS.items()}

MAX_NUMBER = 1000
MAX_NAME = 80
MAX_COMBATANTS = 1000

# The named parts of a roll: "dexterity", "skill:firearms", "effect:blind", "weapon:rifle".
Terms = dict[str, int]


class Data(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Saves leave defaults out, so changing a default or a field's name needs a new save format."""


def saved_name(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", class_name).lower()
