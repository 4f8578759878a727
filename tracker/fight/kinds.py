"""The game's fixed sets of values and its limits. Each value is spelt as it is in saves and JSON."""

import re
from typing import Final, Literal

from msgspec import Struct

Stat = Literal["strength", "dexterity", "endurance", "spirit"]
Gender = Literal["masculine", "feminine", "neuter", "plural"]
# A level of raw strength or toughness (rule 11.2).
Rank = Literal["ordinary", "medium", "high", "highest"]
Severity = Literal["graze", "light", "medium", "severe"]
# A wounded body part that matters when the wound heals (rule 13.4).
Part = Literal["limb", "organ", "bionic"]
Nature = Literal["physical", "magic", "psionic"]
GrenadeKind = Literal["frag", "shaped", "flashbang", "cloud"]
# Whether a combatant can still fight. It is `Combatant.condition`, which has nothing to do with a `Condition`.
Stance = Literal["ready", "down", "dead", "surrendered"]
Status = Literal[Stance, "away"]
# What an action is spent on, as far as conditions and the auxiliary action tell them apart. "direct" is `act`,
# which is all that hysteria allows against a source that is no combatant. "other" is a reload, a summons and the like.
ActionKind = Literal["attack", "move", "direct", "ability", "attack-ability", "other"]
# What a condition may forbid. "multiple" is a multiple attack, and "other" whatever is no move and no attack.
Ban = Literal["action", "attack", "move", "ability", "defence", "multiple", "other"]
DefinitionKind = Literal["weapon", "grenade", "ability", "condition"]
# What a reaction answers (section 22).
When = Literal["hit", "wounded", "falls", "friend-falls", "enemy-enters", "enemy-leaves"]
Reflex = Literal["blink", "breath", "move"]
DefenceKind = Literal["dodge", "block", "counter", "undefended"]
# Whether a multiple attack has a roll for each strike, or one for all.
Rolls = Literal["each", "once"]
# "em" is an electromagnetic field, which hinders psionics.
FieldKind = Literal["antimagic", "em"]
# The kind of roll that an effect's modifier may be limited to.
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
    "resist",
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
    "not-fallen",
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
    "surrendered",
    "condition",
    "no-ability",
    "reaction",
    "no-uses",
    "cooldown",
    "no-item",
    "self-only",
    "single-target",
    "suppressed",
    "out-of-reach",
    "no-way",
    "no-room",
    "few-actions",
]

STATS: tuple[Stat, ...] = ("strength", "dexterity", "endurance", "spirit")
RANKS: tuple[Rank, ...] = ("ordinary", "medium", "high", "highest")
SEVERITIES: tuple[Severity, ...] = ("graze", "light", "medium", "severe")
REFLEXES: tuple[Reflex, ...] = ("blink", "breath", "move")

OFF_BALANCE: Final = "off-balance"
UNARMED = "unarmed"
# The `how` of a roll that cannot matter, since its roller is immune to all that could follow.
IMMUNE = "immune"

# The total that a roll needs when nothing opposes it (rule 1.1).
TARGET_NUMBER = 11
MAX_NUMBER = 1000
# The most of one plain item, such as money, that a combatant can have.
MAX_ITEMS = 1_000_000_000
MAX_NAME = 80
MAX_COMBATANTS = 1000

# The named parts of a roll: "dexterity", "skill:firearms", "effect:blind", "weapon:rifle".
Terms = dict[str, int]


class Data(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of everything that is saved.

    Saves leave defaults out, so changing a default or a field's name needs a new save format. What is frozen can be in
    no cycle, so the garbage collector need not track it.
    """


def saved_name(class_name: str) -> str:
    """Return the tag by which saves know a class: `SetWound` becomes `set-wound`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "-", class_name).lower()
