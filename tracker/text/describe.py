"""Short descriptions of wounds, effects, gear and sheets, shared by the log, the panels and `tracker check`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import asdict

from tracker.fight import keywords, schema
from tracker.fight.definitions import Ability, Affliction, Condition, HouseRules, Outcome
from tracker.fight.kinds import STATS, DefinitionKind
from tracker.fight.readers import Choice, Reader
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet, Source, Wound
from tracker.fight.state import Field, State
from tracker.text.i18n import N_, _, ngettext
from tracker.text.labels import (
    ability_label,
    condition_label,
    effect_label,
    item_label,
    label,
    rank_label,
    rounds_label,
    signed,
    turns_label,
    weapon_label,
)
from tracker.text.translation import local_word

_TERMS = {
    "strength": N_("str"),
    "dexterity": N_("dex"),
    "endurance": N_("endu"),
    "spirit": N_("spi"),
    "armour": N_("armour"),
    "ward": N_("ward"),
    "mental_defence": N_("mental defence"),
    "lethality": N_("lethality"),
    "mod": N_("mod"),
    "turns": N_("turns held"),
}
_STATS = {"strength": N_("STR"), "dexterity": N_("DEX"), "endurance": N_("END"), "spirit": N_("SPI")}
_WOUNDS = {
    "graze": N_("a graze"),
    "light": N_("light wound"),
    "medium": N_("medium wound"),
    "severe": N_("severe wound"),
}
_BURNS = {"light": N_("light burn"), "severe": N_("severe burn")}
_BANS = {
    "action": N_("no actions"),
    "attack": N_("no attacks"),
    "move": N_("no moving"),
    "ability": N_("no abilities"),
    "defence": N_("no active defence"),
    "multiple": N_("no multiple attack"),
    "other": N_("no other deeds"),
}
_NO_SCENARIO = Scenario("")


def term_label(scenario: Scenario, term: str) -> str:
    kind, _colon, key = term.partition(":")
    match kind:
        case "weapon":
            return weapon_label(scenario, key)
        case "item":
            return item_label(scenario, key)
        case "ability":
            return ability_label(scenario, key)
        case "effect" | "condition":
            return effect_label(scenario, key)
        case "wound":
            return _(_WOUNDS[key])
        case "rank":
            return rank_label(key)
    return label(key) if key else _(_TERMS[kind])


def terms_text(scenario: Scenario, terms: Mapping[str, int]) -> str:
    # The no-break space keeps a number beside its name when the line wraps.
    return " ".join(f"{signed(value)}\u00a0{term_label(scenario, term)}" for term, value in terms.items())


def stat_label(stat: str) -> str:
    return _(_STATS[stat])


def wound_name(wound: Wound) -> str:
    return _(_BURNS[wound.severity] if wound.burn and wound.severity in _BURNS else _WOUNDS[wound.severity])


def wound_details(wound: Wound) -> list[str]:
    return [each for each in (wound.spot, wound.part and label(wound.part), wound.bleeding and _("bleeding")) if each]


def wound_text(wound: Wound) -> str:
    name = wound_name(wound) if wound.burn else label(wound.severity)
    return ", ".join([name, *wound_details(wound)])


def source_text(state: State, source: Source | None) -> str | None:
    if source is None:
        return None
    return source.text if source.who is None else state[source.who].name


def effect_text(scenario: Scenario, effect: Effect) -> str:
    return effect_label(scenario, effect.name) + " /".join(map(_run_text, effect.each_run)).replace("/,", "/")


def _run_text(effect: Effect) -> str:
    text = ""
    if effect.mod:
        text += f" {signed(effect.mod)}" + (f" ({label(effect.on)})" if effect.on else "")
    if effect.turns is not None:
        text += f", {turns_label(effect.turns)}"
    if effect.every not in (None, 1):
        text += ", " + _("a step in {turns}").format(turns=turns_label(effect.every or 1))
    if effect.in_air:
        text += ", " + _("from the zone")
    return f"{text}, {_('secret')}" if effect.secret else text


def hanging_text(scenario: Scenario, name: str, rounds: int | None) -> str:
    return condition_label(scenario, name) + ("" if rounds is None else f" ({rounds_label(rounds)})")


def field_text(kind: str, field: Field) -> str:
    text = label(kind) + (f" {field.strength}" if kind == "em" else "")
    return text if field.rounds is None else f"{text} ({rounds_label(field.rounds)})"


def clock_text(rounds: int) -> str:
    """How long that many rounds take, at 3–5 seconds each."""
    if rounds < 40:
        return _("{low}–{high} s").format(low=3 * rounds, high=5 * rounds)
    return _("{low}–{high} min").format(low=round(rounds / 20), high=round(rounds / 12))


def weapon_text(scenario: Scenario, key: str, ammo: int | None = None) -> str:
    weapon = scenario.weapon[key]
    text = weapon_label(scenario, key) + (f" ×{weapon.burst}" if weapon.burst > 1 else "")
    if weapon.ammo is not None:
        text += f" [{weapon.ammo if ammo is None else ammo}/{weapon.ammo}]"
    return text if weapon.nature == "physical" else f"{text} ({label(weapon.nature)})"


def skills_text(sheet: Sheet) -> str:
    return ", ".join(f"{label(skill)}\u00a0{signed(value)}" for skill, value in sheet.skills.items())


def protection_parts(sheet: Sheet) -> list[str]:
    parts = [
        f"{_(_TERMS[key])}\u00a0{value}"
        for key in ("armour", "ward", "mental_defence")
        if (value := getattr(sheet, key))
    ]
    for name, rank in (("toughness", sheet.toughness_rank), ("strength", sheet.strength_rank)):
        if rank is not None:
            parts.append(f"{label(name)}: {rank_label(rank)}")
    return parts


def value_text(value: Any, reader: Reader | None = None, scenario: Scenario = _NO_SCENARIO) -> str:
    """A value much as it would be typed, in the present language."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, Outcome):
        return f"({outcome_text(scenario, value)})"
    if isinstance(value, dict):
        return ", ".join(f"{label(key)} {value_text(each, None, scenario)}" for key, each in value.items()) or "—"
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "—"
    if value is None:
        return "—"
    return str(local_word(reader.words, value)) if isinstance(reader, Choice) else str(value)


def house_rules(rules: HouseRules, changed_only: bool = False) -> list[str]:
    usual = asdict(HouseRules())
    return [
        f"{local_word(schema.RULES.words, key)} = {value_text(value, schema.RULES.keys[key][1])}"
        for key, value in asdict(rules).items()
        if value != usual[key] or not changed_only
    ]


def _ability_on(scenario: Scenario, sheet: Sheet, key: str) -> str:
    left = f" [{sheet.uses[key]}/{most}]" if key in sheet.uses and (most := scenario.ability[key].uses) else ""
    return f"{ability_label(scenario, key)}{left} ({ability_summary(scenario, key)})"


def sheet_summary(scenario: Scenario, sheet: Sheet) -> list[str]:
    """A heading and its details, with every value that is not the default."""
    flags = ("player", "hidden", "cover", "surprised", "away", "artifact", "frightening", "squad")
    values = ("side", "zone", "owner", "alias", "arrives", "initiative", "actions", "defence", "down_after")
    name_of = partial(local_word, schema.SHEET.words)
    about = [
        *([label(sheet.kind)] if sheet.is_companion else []),
        *(name_of(key) for key in flags if getattr(sheet, key)),
        *(
            f"{name_of(key)}: {value_text(value, schema.SHEET.keys[key][1])}"
            for key in values
            if (value := getattr(sheet, key)) is not None
        ),
    ]
    stats = " ".join(f"{stat_label(stat)} {signed(getattr(sheet, stat))}" for stat in STATS)
    lists = {
        "skills": [skills_text(sheet)] if sheet.skills else [],
        "weapons": [
            f"{weapon_text(scenario, key)} ({_('lethality')} {scenario.weapon[key].lethality})" for key in sheet.weapons
        ],
        "grenades": [
            f"{item_label(scenario, key)} ×{count} ({local_word(keywords.GRENADE_KIND, scenario.grenade[key].kind)})"
            for key, count in sheet.grenades.items()
        ],
        "items": [f"{key} ×{count}" for key, count in sheet.items.items()],
        "abilities": [_ability_on(scenario, sheet, key) for key in sheet.abilities],
        "artifacts": [item_label(scenario, key) for key in sheet.artifacts],
        "immune": list(map(label, sheet.immune)),
        "wounds": list(map(wound_text, sheet.wounds)),
        "effects": [effect_text(scenario, effect) for effect in sheet.effects],
        "marks": list(map(label, sheet.marks)),
    }
    return [
        " · ".join([sheet.name, *about]),
        " · ".join([stats, *protection_parts(sheet)]),
        *(f"{name_of(key)}: {'; '.join(items)}" for key, items in lists.items() if items),
    ]


def weapon_summary(scenario: Scenario, key: str) -> str:
    weapon, name_of = scenario.weapon[key], partial(local_word, schema.WEAPON.words)
    parts = [
        local_word(schema.RANGES, weapon.range),
        f"{_('lethality')} {weapon.lethality}",
        weapon.skill and label(weapon.skill),
        weapon.burst > 1 and f"×{weapon.burst}",
        weapon.ammo and f"{name_of('ammo')} {weapon.ammo}",
        weapon.nature != "physical" and label(weapon.nature),
        *(name_of(flag) for flag in ("area", "behind_armour", "ignores_cover", "reflects") if getattr(weapon, flag)),
        weapon.on_wound and _("on a wound: {outcome}").format(outcome=outcome_text(scenario, weapon.on_wound)),
    ]
    return ", ".join(part for part in parts if part)


def grenade_summary(scenario: Scenario, key: str) -> str:
    grenade = scenario.grenade[key]
    if grenade.kind == "cloud":
        hanging = hanging_text(scenario, grenade.effect or key, grenade.rounds)
        return f"{local_word(keywords.GRENADE_KIND, grenade.kind)}: {hanging}"
    behind = [local_word(schema.GRENADE.words, "behind_armour")] if grenade.behind_armour else []
    return ", ".join(
        [local_word(keywords.GRENADE_KIND, grenade.kind), f"{_('lethality')} {grenade.lethality}", *behind]
    )


def _aptitude_text(stat: str | None, skill: str | None) -> str:
    return " + ".join(map(label, filter(None, (stat, skill))))


def _resist_text(outcome: Outcome, is_opposed: bool = False) -> str:
    roll = _aptitude_text(outcome.resist, outcome.resist_skill)
    return roll if is_opposed else f"{roll}\u00a0{outcome.needs}+"


def _affliction_text(scenario: Scenario, given: Affliction) -> str:
    details = _run_text(scenario.effect_from(given)).strip(", ").replace("(", "").replace(")", "")
    return condition_label(scenario, given.name) + (f" ({details})" if details else "")


def outcome_text(scenario: Scenario, outcome: Outcome, is_opposed: bool = False) -> str:
    """“resisted by endurance 11+, lethality 2, poisoned (2 turns)”. An opposed roll has no number to reach."""
    cleared = ", ".join(condition_label(scenario, name) for name in outcome.clear)
    parts = [
        outcome.is_resisted and _("resisted by {roll}").format(roll=_resist_text(outcome, is_opposed)),
        outcome.mental and _("mental"),
        cleared and _("ends {effects}").format(effects=cleared),
        outcome.treat and _("medical care"),
        outcome.heal > 0
        and ngettext("heals {count} step", "heals {count} steps", outcome.heal).format(count=outcome.heal),
        outcome.lethality is not None and f"{_('lethality')}\u00a0{outcome.lethality}",
        outcome.behind_armour and _("behind armour"),
        outcome.effect and _affliction_text(scenario, outcome.effect),
        outcome.fear and label("fear"),
    ]
    return ", ".join(part for part in parts if part)


def _ability_terms(scenario: Scenario, ability: Ability) -> list[str]:
    """What it costs and whom it reaches, where that is not one action and one target at any range."""
    check = _aptitude_text(ability.stat, ability.skill) + ("" if ability.is_resisted else f"\u00a0{ability.needs}+")
    actions, uses = ability.actions, ability.uses
    parts = [
        ability.has_check and _("check: {roll}").format(roll=check),
        ability.range != "ranged" and (_("on oneself") if ability.range == "self" else _("by touch")),
        ability.area and _("on several"),
        ability.ignores_cover and _("through cover"),
        ability.nature != "physical" and label(ability.nature),
        actions == 0 and _("takes no action"),
        actions > 1 and ngettext("{count} action", "{count} actions", actions).format(count=actions),
        uses and ngettext("{count} use", "{count} uses", uses).format(count=uses),
        ability.spends and _("spends {item}").format(item=item_label(scenario, ability.spends)),
        ability.cooldown == 0 and _("once a turn"),
        ability.cooldown and _("cooldown {turns}").format(turns=turns_label(ability.cooldown)),
    ]
    return [part for part in parts if part]


def ability_summary(scenario: Scenario, key: str) -> str:
    """What it does, and then on what terms. Its notes are left to the caller."""
    ability = scenario.ability[key]
    does = outcome_text(scenario, ability, ability.has_check) or _("does nothing by itself")
    return "; ".join(filter(None, [does, ", ".join(_ability_terms(scenario, ability))]))


def bans_parts(rules: Condition) -> list[str]:
    bans = [_(_BANS[ban]) for ban in rules.forbids]
    if rules.actions is not None:
        bans.append(_("actions: at most {count}").format(count=rules.actions))
    return [", ".join(bans)] if bans else []


def each_turn_text(scenario: Scenario, outcome: Outcome) -> str:
    return _("at turn's end: {outcome}").format(outcome=outcome_text(scenario, outcome) or "—")


def shake_off_text(roll: Outcome) -> str:
    return _("shaken off by {roll}").format(roll=_resist_text(roll) if roll.is_resisted else f"d20\u00a0{roll.needs}+")


def condition_summary(scenario: Scenario, key: str) -> str:
    """Of the fight's rules for it, or else of the library's. Its notes are left to the caller."""
    rules = scenario.condition.get(key) or scenario.library_condition.get(key) or scenario.rules_for(key)
    unless = ", ".join(condition_label(scenario, name) for name in rules.unless)
    parts = [
        _run_text(Effect(key, rules.turns, rules.mod, rules.on)).strip(", "),
        *bans_parts(rules),
        rules.only_at_source and _("can only move or attack its source"),
        rules.each_turn and each_turn_text(scenario, rules.each_turn),
        unless and _("stopped by {effect}").format(effect=unless),
        rules.shake_off and shake_off_text(rules.shake_off),
    ]
    return "; ".join(part for part in parts if part) or _("does nothing by itself")


def definition_summary(scenario: Scenario, kind: DefinitionKind, key: str) -> str:
    summaries = {
        "weapon": weapon_summary,
        "grenade": grenade_summary,
        "ability": ability_summary,
        "condition": condition_summary,
    }
    return summaries[kind](scenario, key)
