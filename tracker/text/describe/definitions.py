"""Sum up what a scenario defines: sheets, gear, abilities, conditions and house rules."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.bosses import Aura, Phase, Spot
from tracker.fight.definitions import Ability, Condition, EffectToGive, HouseRules, Outcome
from tracker.fight.kinds import STATS, DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Reader
from tracker.fight.sheet import Effect, Sheet
from tracker.messages import noun
from tracker.rules.summons import summoned_name, summoned_template
from tracker.text.describe.bosses import aura_text, spot_text, turns_text
from tracker.text.describe.combatants import (
    air_condition_text,
    alike_wounds,
    counted_wound,
    effect_text,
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
    weapon_label,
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
_WHEN = {
    "hit": N_("when hit"),
    "wounded": N_("when wounded"),
    "falls": N_("on falling"),
    "friend-falls": N_("when a friend falls"),
    "enemy-enters": N_("when an enemy comes in"),
    "enemy-leaves": N_("when an enemy leaves"),
}
_RULE_TITLES = {
    "ties": N_("a tie is won by"),
    "attack_needs_target": N_("a defended attack must also reach 11"),
    "defence_costs_action": N_("a defence costs an action"),
    "multiple_rolls": N_("rolls of a multiple attack"),
    "penalties_on_damage": N_("penalties count on the damage roll"),
    "precise_ignores_armour": N_("a precise hit ignores armour"),
    "toughness": N_("the toughness roll"),
    "initiative": N_("initiative is rolled"),
    "rank_bonus": N_("bonuses by rank"),
    "healing_days": N_("days to heal a step, if not 1, 3, 10 and 30"),
    "wound_penalty": N_("penalties for wounds"),
    "down_after": N_("wounds that put one down"),
    "natural_extremes": N_("natural 1 and 20 count"),
    "precise_lethality": N_("a precise hit adds lethality"),
    "hold_failure": N_("a failed hold"),
    "skill_levels": N_("skill levels"),
    "secret_wounds": N_("enemies' wounds are secret"),
    "show_map": N_("players see the map"),
}
_NO_SCENARIO = Scenario("")


def value_text(value: Any, reader: Reader | None = None, scenario: Scenario = _NO_SCENARIO) -> str:
    """Write a value much as it would be typed, in the present language."""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, Outcome):
        return f"({outcome_text(scenario, value)})"
    if isinstance(value, Aura):
        return aura_text(scenario, value)
    if isinstance(value, dict) and any(isinstance(each, Spot) for each in value.values()):
        return ", ".join(spot_text(name, spot) for name, spot in value.items())
    if isinstance(value, dict):
        return ", ".join(f"{label(key)} {value_text(each, None, scenario)}" for key, each in value.items()) or "—"
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "—"
    if value is None:
        return "—"
    if reader is None:
        return str(value)
    return reader.sentence_text(value, in_russian=language() == "ru")


def rule_title(key: str) -> str:
    return _(_RULE_TITLES[key])


def house_rules(rules: HouseRules, changed_only: bool = False) -> list[str]:
    """List the house rules with their values, or only those that differ from the defaults."""
    defaults = asdict(HouseRules())
    lines = []
    for key, value in asdict(rules).items():
        if changed_only and value == defaults[key]:
            continue
        lines.append(f"{rule_title(key)}: {value_text(value, schema.RULES.inner(key))}")
    return lines


def _sheet_ability_text(scenario: Scenario, sheet: Sheet, key: str) -> str:
    text = ability_label(scenario, key)
    uses = scenario.ability[key].uses
    if key in sheet.uses and uses:
        text += f" [{sheet.uses[key]}/{uses}]"
    return f"{text} ({ability_summary(scenario, key)})"


def _sheet_artifact_text(scenario: Scenario, sheet: Sheet, key: str) -> str:
    charges = scenario.artifact[key].charges
    text = item_label(scenario, key)
    if key in sheet.charges and charges:
        text += f" [{sheet.charges[key]}/{charges}]"
    return text


def _sheet_weapon_text(scenario: Scenario, sheet: Sheet, key: str) -> str:
    weapon = weapon_text(scenario, key, sheet.ammo.get(key))
    return f"{weapon} ({_('lethality')} {scenario.weapon[key].lethality})"


def _sheet_grenade_text(scenario: Scenario, sheet: Sheet, key: str) -> str:
    kind = local_word(keywords.GRENADE_KIND, scenario.grenade[key].kind)
    return f"{item_label(scenario, key)} ×{sheet.grenades[key]} ({kind})"


def nicknames_text(nicknames: tuple[str, ...]) -> str:
    if not nicknames:
        return ""
    return _("also called {names}").format(names=" / ".join(nicknames))


def _sheet_heading(sheet: Sheet) -> str:
    parts = [sheet.name, nicknames_text(sheet.nicknames), sheet.handle or ""]
    if sheet.is_companion:
        parts.append(label(sheet.kind))
    for key in ("player", "hidden", "cover", "surprised", "away", "artifact", "frightening", "squad"):
        if getattr(sheet, key):
            parts.append(key_title(schema.SHEET.words, key))
    for key in ("side", "zone", "owner", "alias", "arrives", "initiative", "actions", "defence", "down_after"):
        value = getattr(sheet, key)
        if value is not None:
            parts.append(f"{key_title(schema.SHEET.words, key)}: {value_text(value, schema.SHEET.inner(key))}")
    parts.append(turns_text(sheet))
    return " · ".join(filter(None, parts))


def phase_text(scenario: Scenario, phase: Phase) -> str:
    """Say what a phase changes, and then give its note."""
    changes = []
    for key, value in phase.changes.items():
        if key == "abilities":
            value = tuple(ability_label(scenario, name) for name in value)
        elif key == "weapons":
            value = tuple(weapon_label(scenario, name) for name in value)
        changes.append(f"{key_title(schema.PHASE.words, key)} {value_text(value, schema.PHASE.inner(key), scenario)}")
    note = " ".join((phase.note or "").split())
    return " · ".join(filter(None, ("; ".join(changes), note))) or _("the same again")


def phase_lines(scenario: Scenario, sheet: Sheet, present: int = 1) -> list[tuple[str, str]]:
    """Give the title and the text of each phase that is to come after the present one."""
    return [
        (_("phase {number}").format(number=number), phase_text(scenario, phase))
        for number, phase in enumerate(sheet.phase, present + 1)
    ]


def sheet_summary(scenario: Scenario, sheet: Sheet) -> list[str]:
    """Describe a sheet as a heading and lines of details, with every value that is not the default."""
    stats = " ".join(f"{stat_label(stat)} {signed(getattr(sheet, stat))}" for stat in STATS)
    lines = [_sheet_heading(sheet), " · ".join([stats, *protection_parts(sheet)])]
    items_by_key = {
        "skills": [skills_text(sheet)] if sheet.skills else [],
        "weapons": [_sheet_weapon_text(scenario, sheet, key) for key in sheet.weapons],
        "grenades": [_sheet_grenade_text(scenario, sheet, key) for key in sheet.grenades],
        "items": [f"{key} ×{count}" for key, count in sheet.items.items()],
        "abilities": [_sheet_ability_text(scenario, sheet, key) for key in sheet.abilities],
        "artifacts": [_sheet_artifact_text(scenario, sheet, key) for key in sheet.artifacts],
        "immune": list(map(label, sheet.immune)),
        "wounds": [counted_wound(wound, count) for wound, count in alike_wounds(sheet.wounds)],
        "effects": [effect_text(scenario, effect) for effect in sheet.effects],
        "marks": list(map(label, sheet.marks)),
        "spots": [spot_text(name, spot) for name, spot in sheet.spots.items()],
        "aura": [aura_text(scenario, sheet.aura)] if sheet.aura else [],
    }
    for key, items in items_by_key.items():
        if items:
            lines.append(f"{key_title(schema.SHEET.words, key)}: {'; '.join(items)}")
    lines += [f"{title}: {text}" for title, text in phase_lines(scenario, sheet)]
    return lines


def weapon_summary(scenario: Scenario, key: str) -> str:
    weapon = scenario.weapon[key]
    parts = [local_word(schema.RANGES, weapon.range), f"{_('lethality')} {weapon.lethality}"]
    if weapon.skill:
        parts.append(label(weapon.skill))
    if weapon.burst > 1:
        parts.append(f"×{weapon.burst}")
    if weapon.ammo:
        parts.append(f"{key_title(schema.WEAPON.words, 'ammo')} {weapon.ammo}")
    if weapon.nature != "physical":
        parts.append(label(weapon.nature))
    for flag in ("area", "behind_armour", "ignores_cover", "reflects"):
        if getattr(weapon, flag):
            parts.append(key_title(schema.WEAPON.words, flag))
    if weapon.on_wound:
        parts.append(_("on a wound: {outcome}").format(outcome=outcome_text(scenario, weapon.on_wound)))
    if weapon.nicknames:
        parts.append(nicknames_text(weapon.nicknames))
    return ", ".join(parts)


def grenade_summary(scenario: Scenario, key: str) -> str:
    grenade = scenario.grenade[key]
    kind = local_word(keywords.GRENADE_KIND, grenade.kind)
    if grenade.kind == "cloud":
        return f"{kind}: {air_condition_text(scenario, grenade.effect or key, grenade.rounds)}"
    parts = [kind, f"{_('lethality')} {grenade.lethality}"]
    if grenade.behind_armour:
        parts.append(key_title(schema.GRENADE.words, "behind_armour"))
    return ", ".join(parts)


def _stat_and_skill_text(stat: str | None, skill: str | None) -> str:
    return " + ".join(label(word) for word in (stat, skill) if word)


def _resist_text(outcome: Outcome, is_opposed: bool = False) -> str:
    roll = _stat_and_skill_text(outcome.resist, outcome.resist_skill)
    return roll if is_opposed else f"{roll}\u00a0{outcome.needs}+"


def _affliction_text(scenario: Scenario, affliction: EffectToGive) -> str:
    details = run_text(scenario.effect_from(affliction)).strip(", ").replace("(", "").replace(")", "")
    name = condition_label(scenario, affliction.name)
    return f"{name} ({details})" if details else name


def outcome_text(scenario: Scenario, outcome: Outcome, is_opposed: bool = False) -> str:
    """Describe an outcome: “resisted by endurance 11+, lethality 2, poisoned (2 turns)”.

    An opposed roll has no number to reach.
    """
    parts = []
    if outcome.is_resisted:
        parts.append(_("resisted by {roll}").format(roll=_resist_text(outcome, is_opposed)))
    if outcome.mental:
        parts.append(_("mental"))
    cleared = ", ".join(condition_label(scenario, name) for name in outcome.clear)
    if cleared:
        parts.append(_("ends {effects}").format(effects=cleared))
    if outcome.treat:
        parts.append(_("medical care"))
    if outcome.heal > 0:
        parts.append(ngettext("heals {count} step", "heals {count} steps", outcome.heal).format(count=outcome.heal))
    if outcome.lethality is not None:
        parts.append(f"{_('lethality')}\u00a0{outcome.lethality}")
    if outcome.behind_armour:
        parts.append(_("behind armour"))
    if outcome.effect:
        parts.append(_affliction_text(scenario, outcome.effect))
    if outcome.fear:
        parts.append(label("fear"))
    return ", ".join(part for part in parts if part)


def _ability_terms(scenario: Scenario, ability: Ability) -> Iterator[str]:
    """Yield what an ability costs and whom it reaches, where that is not one action and one target at any range."""
    if ability.has_check:
        roll = _stat_and_skill_text(ability.stat, ability.skill)
        if not ability.is_resisted:
            roll += f"\u00a0{ability.needs}+"
        yield _("check: {roll}").format(roll=roll)
    if ability.range == "self":
        yield _("on oneself")
    elif ability.range != "ranged":
        yield _("by touch")
    if ability.area:
        yield _("on all others in the zone") if ability.when else _("on several")
    if ability.ignores_cover:
        yield _("through cover")
    if ability.nature != "physical":
        yield label(ability.nature)
    if ability.actions == 0 or ability.when == "falls":
        yield _("takes no action")
    elif ability.actions > 1:
        yield ngettext("{count} action", "{count} actions", ability.actions).format(count=ability.actions)
    if ability.uses:
        yield ngettext("{count} use", "{count} uses", ability.uses).format(count=ability.uses)
    if ability.spends:
        yield _("spends {item}").format(item=item_noun(scenario, ability.spends))
    if ability.cooldown == 0:
        yield _("once a turn")
    elif ability.cooldown:
        yield _("cooldown {turns}").format(turns=turns_label(ability.cooldown))


def when_text(ability: Ability) -> str:
    """Say what a reaction answers."""
    return _(_WHEN[ability.when]) if ability.when else ""


def _summons_text(scenario: Scenario, ability: Ability) -> str:
    if ability.summon is None:
        return ""
    copies = f" ×{ability.count}" if (ability.count or 1) > 1 else ""
    sheet = summoned_template(scenario, ability) or Sheet()
    name = noun(summoned_name(scenario, ability), sheet.forms, sheet.kind, sheet.gender)
    text = _("summons {name}{copies}").format(name=name, copies=copies)
    if ability.lasts:
        text += f" ({turns_label(ability.lasts)})"
    return text


def ability_summary(scenario: Scenario, key: str) -> str:
    """Say what an ability does, and then on what terms. Its notes are left to the caller."""
    ability = scenario.ability[key]
    outcome = outcome_text(scenario, ability, is_opposed=ability.has_check)
    outcome = ", ".join(filter(None, (outcome, _summons_text(scenario, ability)))) or _("does nothing by itself")
    if ability.strike is not None:
        outcome = _("an attack ({weapon})").format(weapon=weapon_label(scenario, ability.strike))
    if ability.when is not None:
        outcome = _("a reaction {when}: {outcome}").format(when=when_text(ability), outcome=outcome)
    terms = ", ".join(filter(None, (*_ability_terms(scenario, ability), nicknames_text(ability.nicknames))))
    return f"{outcome}; {terms}" if terms else outcome


def bans_parts(rules: Condition) -> list[str]:
    """Say what a condition forbids, as a list of one text. The list is empty if it forbids nothing."""
    bans = [_(_BANS[ban]) for ban in rules.forbids]
    if rules.actions is not None:
        bans.append(_("actions: at most {count}").format(count=rules.actions))
    return [", ".join(bans)] if bans else []


def each_turn_text(scenario: Scenario, outcome: Outcome) -> str:
    return _("at turn's end: {outcome}").format(outcome=outcome_text(scenario, outcome) or "—")


def shake_off_text(roll: Outcome) -> str:
    if roll.is_resisted:
        roll_text = _resist_text(roll)
    else:
        roll_text = f"d20\u00a0{roll.needs}+"
    return _("shaken off by {roll}").format(roll=roll_text)


def condition_summary(scenario: Scenario, key: str, is_borne: bool = False) -> str:
    """Sum up the fight's rules for a condition, or else the library's. Its notes are left to the caller.

    `is_borne` says that someone has it now. It then has turns and a modifier of its own, so the defaults are left out.
    """
    rules = scenario.condition.get(key) or scenario.library_condition.get(key) or scenario.rules_for(key)
    parts = []
    if not is_borne:
        defaults = run_text(Effect(key, rules.turns, rules.mod, rules.on)).strip(", ")
        if defaults:
            parts.append(defaults)
    parts += bans_parts(rules)
    if rules.only_at_source:
        parts.append(_("can only move or attack its source"))
    if rules.each_turn:
        parts.append(each_turn_text(scenario, rules.each_turn))
    stopped_by = ", ".join(condition_label(scenario, name) for name in rules.unless)
    if stopped_by:
        parts.append(_("stopped by {effect}").format(effect=stopped_by))
    if rules.shake_off:
        parts.append(shake_off_text(rules.shake_off))
    if rules.bound == "source":
        parts.append(_("ends when its giver falls or leaves"))
    elif rules.bound == "reach":
        parts.append(_("ends when its giver falls or the two part"))
    if rules.clock == "source":
        parts.append(_("counts its giver's turns"))
    if not parts and not is_borne:
        return _("does nothing by itself")
    return "; ".join(parts)


def definition_summary(scenario: Scenario, kind: DefinitionKind, key: str) -> str:
    summaries = {
        "weapon": weapon_summary,
        "grenade": grenade_summary,
        "ability": ability_summary,
        "condition": condition_summary,
    }
    return summaries[kind](scenario, key)
