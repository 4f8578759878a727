"""What is written down, in brief: sheets, gear, abilities, conditions and house rules."""

from functools import partial
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.definitions import Ability, Affliction, Condition, HouseRules, Outcome
from tracker.fight.kinds import STATS, DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Reader
from tracker.fight.sheet import Effect, Sheet
from tracker.text.describe.combatants import (
    alike_wounds,
    counted_wound,
    effect_text,
    hanging_text,
    protection_parts,
    run_text,
    skills_text,
    stat_label,
    weapon_text,
)
from tracker.text.language.i18n import N_, _, language, ngettext
from tracker.text.language.labels import (
    ability_label,
    condition_label,
    item_label,
    item_noun,
    label,
    signed,
    turns_label,
)
from tracker.text.language.translation import key_title, local_word

_BANS = {
    "action": N_("no actions"),
    "attack": N_("no attacks"),
    "move": N_("no moving"),
    "ability": N_("no abilities"),
    "defence": N_("no active defence"),
    "multiple": N_("no multiple attack"),
    "other": N_("no other deeds"),
}
_RULES = {
    "ties": N_("a tie is won by"),
    "attack_needs_target": N_("a defended attack must also reach 11"),
    "defence_costs_action": N_("a defence costs an action"),
    "multiple_rolls": N_("rolls of a multiple attack"),
    "penalties_on_damage": N_("penalties count on the damage roll"),
    "precise_ignores_armour": N_("a precise hit ignores armour"),
    "toughness": N_("the toughness roll"),
    "initiative": N_("initiative is rolled"),
    "rank_bonus": N_("bonuses by rank"),
    "wound_penalty": N_("penalties for wounds"),
    "down_after": N_("wounds that put one down"),
    "natural_extremes": N_("natural 1 and 20 count"),
    "precise_lethality": N_("a precise hit adds lethality"),
    "hold_failure": N_("a failed hold"),
    "skill_levels": N_("skill levels"),
}
_NO_SCENARIO = Scenario("")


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
    if isinstance(reader, Choice):
        if language() == "ru":
            return reader.words.twin(value).replace("-", " ")
        return str(value)
    return str(value)


def rule_title(key: str) -> str:
    """In English a rule goes by its key."""
    if language() == "ru" and key in _RULES:
        return _(_RULES[key])
    return key_title(schema.RULES.words, key)


def house_rules(rules: HouseRules, changed_only: bool = False) -> list[str]:
    usual = asdict(HouseRules())
    sign = ": " if language() == "ru" else " = "
    return [
        f"{rule_title(key)}{sign}{value_text(value, schema.RULES.keys[key][1])}"
        for key, value in asdict(rules).items()
        if value != usual[key] or not changed_only
    ]


def _ability_on(scenario: Scenario, sheet: Sheet, key: str) -> str:
    left = f" [{sheet.uses[key]}/{most}]" if key in sheet.uses and (most := scenario.ability[key].uses) else ""
    return f"{ability_label(scenario, key)}{left} ({ability_summary(scenario, key)})"


def _artifact_on(scenario: Scenario, sheet: Sheet, key: str) -> str:
    most = scenario.artifact[key].charges
    return item_label(scenario, key) + (f" [{sheet.charges[key]}/{most}]" if key in sheet.charges and most else "")


def _weapon_on(scenario: Scenario, sheet: Sheet, key: str) -> str:
    return f"{weapon_text(scenario, key, sheet.ammo.get(key))} ({_('lethality')} {scenario.weapon[key].lethality})"


def sheet_summary(scenario: Scenario, sheet: Sheet) -> list[str]:
    """A heading and its details, with every value that is not the default."""
    flags = ("player", "hidden", "cover", "surprised", "away", "artifact", "frightening", "squad")
    values = ("side", "zone", "owner", "alias", "arrives", "initiative", "actions", "defence", "down_after")
    name_of = partial(key_title, schema.SHEET.words)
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
        "weapons": [_weapon_on(scenario, sheet, key) for key in sheet.weapons],
        "grenades": [
            f"{item_label(scenario, key)} ×{count} ({local_word(keywords.GRENADE_KIND, scenario.grenade[key].kind)})"
            for key, count in sheet.grenades.items()
        ],
        "items": [f"{key} ×{count}" for key, count in sheet.items.items()],
        "abilities": [_ability_on(scenario, sheet, key) for key in sheet.abilities],
        "artifacts": [_artifact_on(scenario, sheet, key) for key in sheet.artifacts],
        "immune": list(map(label, sheet.immune)),
        "wounds": [counted_wound(*each) for each in alike_wounds(sheet.wounds)],
        "effects": [effect_text(scenario, effect) for effect in sheet.effects],
        "marks": list(map(label, sheet.marks)),
    }
    return [
        " · ".join([sheet.name, *about]),
        " · ".join([stats, *protection_parts(sheet)]),
        *(f"{name_of(key)}: {'; '.join(items)}" for key, items in lists.items() if items),
    ]


def weapon_summary(scenario: Scenario, key: str) -> str:
    weapon = scenario.weapon[key]
    name_of = partial(key_title, schema.WEAPON.words)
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
    behind = [key_title(schema.GRENADE.words, "behind_armour")] if grenade.behind_armour else []
    return ", ".join(
        [local_word(keywords.GRENADE_KIND, grenade.kind), f"{_('lethality')} {grenade.lethality}", *behind]
    )


def _aptitude_text(stat: str | None, skill: str | None) -> str:
    return " + ".join(map(label, filter(None, (stat, skill))))


def _resist_text(outcome: Outcome, is_opposed: bool = False) -> str:
    roll = _aptitude_text(outcome.resist, outcome.resist_skill)
    return roll if is_opposed else f"{roll}\u00a0{outcome.needs}+"


def _affliction_text(scenario: Scenario, given: Affliction) -> str:
    details = run_text(scenario.effect_from(given)).strip(", ").replace("(", "").replace(")", "")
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
    actions = ability.actions
    uses = ability.uses
    parts = [
        ability.has_check and _("check: {roll}").format(roll=check),
        ability.range != "ranged" and (_("on oneself") if ability.range == "self" else _("by touch")),
        ability.area and _("on several"),
        ability.ignores_cover and _("through cover"),
        ability.nature != "physical" and label(ability.nature),
        actions == 0 and _("takes no action"),
        actions > 1 and ngettext("{count} action", "{count} actions", actions).format(count=actions),
        uses and ngettext("{count} use", "{count} uses", uses).format(count=uses),
        ability.spends and _("spends {item}").format(item=item_noun(scenario, ability.spends)),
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


def condition_summary(scenario: Scenario, key: str, is_borne: bool = False) -> str:
    """Of the fight's rules for it, or else of the library's. Its notes are left to the caller.

    One that is borne has turns and a modifier of its own, which those that it starts with would contradict.
    """
    rules = scenario.condition.get(key) or scenario.library_condition.get(key) or scenario.rules_for(key)
    unless = ", ".join(condition_label(scenario, name) for name in rules.unless)
    parts = [
        not is_borne and run_text(Effect(key, rules.turns, rules.mod, rules.on)).strip(", "),
        *bans_parts(rules),
        rules.only_at_source and _("can only move or attack its source"),
        rules.each_turn and each_turn_text(scenario, rules.each_turn),
        unless and _("stopped by {effect}").format(effect=unless),
        rules.shake_off and shake_off_text(rules.shake_off),
    ]
    return "; ".join(part for part in parts if part) or ("" if is_borne else _("does nothing by itself"))


def definition_summary(scenario: Scenario, kind: DefinitionKind, key: str) -> str:
    summaries = {
        "weapon": weapon_summary,
        "grenade": grenade_summary,
        "ability": ability_summary,
        "condition": condition_summary,
    }
    return summaries[kind](scenario, key)
