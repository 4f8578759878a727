"""Name the game's own things in the present language. The GM's names pass through as written.

A `*_label` is plain text. A `*_noun` also carries the case forms that a Russian sentence needs.
"""

from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.messages import Noun, noun
from tracker.text.language.i18n import N_, _, language, ngettext
from tracker.text.language.inflection import is_provisional
from tracker.text.language.library_names import local_key
from tracker.text.language.name_usage import weapon_use_by_name, with_capitals_of

_WORDS = {
    "strength": N_("strength"),
    "dexterity": N_("dexterity"),
    "endurance": N_("endurance"),
    "spirit": N_("spirit"),
    "dodge": N_("dodge"),
    "block": N_("block"),
    "counter": N_("counter"),
    "undefended": N_("no defence"),
    "unarmed": N_("unarmed combat"),
    "fencing": N_("fencing"),
    "graze": N_("graze"),
    "light": N_("light"),
    "medium": N_("medium"),
    "severe": N_("severe"),
    "death": N_("death"),
    "phase": N_("next phase"),
    "unharmed": N_("unharmed"),
    "success": N_("success"),
    "failure": N_("failure"),
    "limb": N_("limb"),
    "organ": N_("organ"),
    "bionic": N_("bionic"),
    "blind": N_("blind"),
    "dazzled": N_("dazzled"),
    "blind-for-life": N_("blind for life"),
    "deaf-for-life": N_("deaf for life"),
    "paralysed": N_("paralysed"),
    "hysteria": N_("hysteria"),
    "fleeing": N_("fleeing"),
    "off-balance": N_("off-balance"),
    "replication": N_("Replication"),
    "depleted": N_("depleted"),
    "poisoned": N_("poisoned"),
    "infected": N_("infected"),
    "intoxicated": N_("intoxicated"),
    "mental": N_("mental effects"),
    "stump": N_("stump"),
    "deformed-organ": N_("deformed organ"),
    "blink": N_("blinking"),
    "breath": N_("breathing"),
    "move": N_("moving"),
    "initiative": N_("initiative"),
    "check": N_("check"),
    "attack": N_("attack"),
    "defence": N_("defence"),
    "toughness": N_("toughness"),
    "damage": N_("damage"),
    "against-the-wound": N_("roll against the wound"),
    "sense": N_("sight or hearing"),
    "fear": N_("fear"),
    "panic": N_("panic"),
    "hold": N_("hold"),
    "resist": N_("resistance"),
    "surrendered": N_("surrendered"),
    "free": N_("roll"),
    "ready": N_("standing"),
    "down": N_("down"),
    "dead": N_("dead"),
    "away": N_("away"),
    "covered": N_("in cover"),
    "exposed": N_("exposed"),
    "familiar": N_("familiar"),
    "device": N_("device"),
    "antimagic": N_("antimagic field"),
    "em": N_("EM field"),
    "physical": N_("physical"),
    "magic": N_("magic"),
    "psionic": N_("psionic"),
    "modification": N_("Modification"),
    "rare": N_("Rare"),
    "each": N_("a roll each"),
    "once": N_("one roll"),
}
_RANKS = {
    "ordinary": N_("ordinary rank"),
    "medium": N_("medium rank"),
    "high": N_("high rank"),
    "highest": N_("highest rank"),
}
# This begins the key of gear that the players know only by its kind.
KIND_ONLY_PREFIX = "\n"
_GEAR = {"unarmed": N_("unarmed"), "agents-a1": N_("Agents A1"), "commander": N_("Commander")}


def label(word: str) -> str:
    """Translate one of the game's words. Any other word comes back as it is."""
    return _(_WORDS[word]) if word in _WORDS else word


def is_game_word(key: str) -> bool:
    return key in _WORDS or key in _GEAR


def team_label(team: str) -> str:
    if team == "players":
        return _("the players")
    if team == "others":
        return _("the others")
    return team


def rank_label(rank: str) -> str:
    return _(_RANKS[rank])


def gear_label(key: str, name: str | None = None) -> str:
    """Return gear's own name if it has one, or else its key, translated if the gear is built in."""
    if name:
        return name
    return _(_GEAR[key]) if key in _GEAR else key


def weapon_label(scenario: Scenario, key: str) -> str:
    return gear_label(local_key("weapon", key), scenario.weapon[key].name)


def item_label(scenario: Scenario, key: str) -> str:
    return gear_label(local_key("item", key), scenario.item_title(key))


def ability_label(scenario: Scenario, key: str) -> str:
    return scenario.ability[key].name or local_key("ability", key)


def effect_label(scenario: Scenario, name: str) -> str:
    title = scenario.effect_title(name)
    if title:
        return title
    text = label(local_key("condition", name))
    # An effect's key is in lower case, and so are any names that the GM wrote in it.
    if " " in name and language() == "ru" and not is_provisional():
        return with_capitals_of(text, (sheet.name for sheet in scenario.combatant))
    return text


def condition_label(scenario: Scenario, name: str) -> str:
    """Name an effect that has yet to be given. It will bring the library's rules, and so the library's name."""
    if name not in scenario.condition:
        in_library = scenario.library_condition.get(name)
        if in_library and in_library.name:
            return in_library.name
    return effect_label(scenario, name)


def weapon_noun(scenario: Scenario, key: str) -> Noun:
    return noun(weapon_label(scenario, key), scenario.weapon[key].forms)


def item_noun(scenario: Scenario, key: str) -> Noun:
    name = item_label(scenario, key)
    # A grenade may be called only by an adjective, as «осколочная» is, and a sentence needs the noun too.
    is_adjective = key in scenario.grenade and " " not in name and name.endswith("ая")
    if is_adjective and language() == "ru":
        name = _("{kind} grenade").format(kind=name)
    return noun(name)


def effect_noun(scenario: Scenario, name: str) -> Noun:
    return noun(effect_label(scenario, name))


def zone_noun(scenario: Scenario, name: str) -> Noun:
    if name in scenario.zone:
        return noun(name, scenario.zone[name].forms)
    return noun(name)


def turns_label(turns: int) -> str:
    return ngettext("{count} turn", "{count} turns", turns).format(count=turns)


def combatants_label(count: int) -> str:
    return ngettext("{count} combatant", "{count} combatants", count).format(count=count)


def rounds_label(rounds: int) -> str:
    return ngettext("{count} round", "{count} rounds", rounds).format(count=rounds)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def decimal_text(number: float, spec: str = "g") -> str:
    """Write a number that may have a fraction: 1.3 in English, and 1,3 in Russian."""
    text = format(number, spec)
    return text.replace(".", ",") if language() == "ru" else text


def with_count(text: str, count: int) -> str:
    """Add “×3” to a text, if there is more than one."""
    return f"{text} ×{count}" if count > 1 else text


def weapon_use(scenario: Scenario, key: str) -> str:
    """Say how a weapon is used (“shot”, “thrown”, “melee”…), for a language that has a verb for each way."""
    weapon = scenario.weapon[key]
    if key.startswith(KIND_ONLY_PREFIX):
        return f"veiled-{key.removeprefix(KIND_ONLY_PREFIX)}"
    if key == UNARMED:
        return "unarmed"
    if weapon.nature != "physical":
        return "power"
    if weapon.range == "melee":
        return "melee"
    by_name = weapon_use_by_name(weapon_noun(scenario, key))
    if by_name:
        return by_name
    return "shot" if weapon.fires_bullets or weapon.ammo else "power"
