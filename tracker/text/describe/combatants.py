"""Describe in a few words what a combatant has just now: the terms of its rolls, its wounds, effects and gear."""

from collections import Counter
from collections.abc import Iterable, Mapping

from tracker.fight.kinds import SEVERITIES
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet, Source, Wound
from tracker.fight.state import State, SuppressionField
from tracker.messages import noun
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import (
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
    with_count,
)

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


def term_label(scenario: Scenario, term: str) -> str:
    """Name one term of a roll, such as “dexterity” or “weapon:knife”."""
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
    """Write the terms of a roll: “+2 dex +2 guns”."""
    # The no-break space keeps a number beside its name when the line wraps.
    return " ".join(f"{signed(value)}\u00a0{term_label(scenario, term)}" for term, value in terms.items())


def stat_label(stat: str) -> str:
    return _(_STATS[stat])


def wound_name(wound: Wound) -> str:
    if wound.burn and wound.severity in _BURNS:
        return _(_BURNS[wound.severity])
    return _(_WOUNDS[wound.severity])


def several_wounds(wound: Wound, count: int, count_text: str) -> str:
    """Name several like wounds: “2 light wounds”. `count_text` is the count as it is to be written."""
    match wound.severity, wound.burn:
        case "light", True:
            text = ngettext("{count} light burn", "{count} light burns", count)
        case "severe", True:
            text = ngettext("{count} severe burn", "{count} severe burns", count)
        case "graze", _:
            text = ngettext("{count} graze", "{count} grazes", count)
        case "light", _:
            text = ngettext("{count} light wound", "{count} light wounds", count)
        case "medium", _:
            text = ngettext("{count} medium wound", "{count} medium wounds", count)
        case _:
            text = ngettext("{count} severe wound", "{count} severe wounds", count)
    return text.format(count=count_text)


def wound_details(wound: Wound) -> list[str]:
    details = []
    if wound.spot:
        details.append(wound.spot)
    if wound.part:
        details.append(label(wound.part))
    if wound.bleeding:
        details.append(_("bleeding"))
    return details


def wound_text(wound: Wound) -> str:
    """Describe a wound by its severity and details: “medium, limb, bleeding”."""
    name = wound_name(wound) if wound.burn else label(wound.severity)
    return ", ".join([name, *wound_details(wound)])


def alike_wounds(wounds: Iterable[Wound]) -> list[tuple[Wound, int]]:
    """List each different wound with how many there are of it, the worst first."""
    counts = Counter(wounds)
    return [(wound, counts[wound]) for wound in sorted(counts, key=lambda wound: -wound.rank)]


def counted_wound(wound: Wound, count: int) -> str:
    """Describe a wound as `wound_text` does, with the count beside its name."""
    name, comma, details = wound_text(wound).partition(", ")
    return with_count(name, count) + comma + details


def down_after_text(state: State, sheet: Sheet) -> str:
    """Say how many wounds put a sheet's owner down. Where wounds stop nobody, the text is empty."""
    limits = sheet.down_after
    if limits is None:
        limits = state.rules.down_after
    if not limits:
        return _("not from wounds") if state.rules.down_after else ""
    parts = []
    for severity in reversed(SEVERITIES):
        count = limits.get(severity)
        if count:
            templates = {
                "graze": ngettext("{count} of any kind", "{count} of any kind", count),
                "light": ngettext("{count} light", "{count} light", count),
                "medium": ngettext("{count} medium", "{count} medium", count),
                "severe": ngettext("{count} severe", "{count} severe", count),
            }
            parts.append(templates[severity].format(count=count).replace(" ", "\u00a0"))
    return _("at {wounds}").format(wounds=_(" or ").join(parts))


def source_text(state: State, source: Source | None) -> str | None:
    """Name the source of a fear or an effect, which is a combatant or the GM's own words."""
    if source is None:
        return None
    if source.who is None:
        return source.text
    return state[source.who].name


def source_noun(state: State, source: Source | None) -> str | None:
    """Name a source as `source_text` does, in a form that a translation can decline."""
    if source is None:
        return None
    if source.who is None:
        return noun(source.text or "")
    return state[source.who].noun


def effect_text(scenario: Scenario, effect: Effect) -> str:
    """Describe an effect. If it was gained several times, a slash stands between the runs."""
    runs = " /".join(map(run_text, effect.each_run)).replace("/,", "/")
    return effect_label(scenario, effect.name) + runs


def _scope_text(scope: str) -> str:
    """Name the rolls to which a modifier applies."""
    if scope == "damage":
        # The victim rolls damage, so a plus there protects.
        return _("against damage")
    return _("{roll}").format(roll=label(scope), scope=scope)


def run_text(effect: Effect) -> str:
    """Describe one run of an effect, to follow its name: “ −2 (attack), 3 turns”."""
    text = ""
    if effect.mod:
        text += f" {signed(effect.mod)}"
        if effect.on:
            text += f" ({_scope_text(effect.on)})"
    if effect.turns is not None:
        text += f", {turns_label(effect.turns)}"
    if effect.every not in (None, 1):
        text += ", " + _("a step in {turns}").format(turns=turns_label(effect.every or 1))
    if effect.in_air:
        text += ", " + (_("from the zone") if effect.giver is None else _("from an aura"))
    if effect.secret:
        text += ", " + _("secret")
    return text


def air_condition_text(scenario: Scenario, name: str, rounds: int | None) -> str:
    """Describe a condition that fills a zone: “smoke (2 rounds)”."""
    text = condition_label(scenario, name)
    if rounds is None:
        return text
    return f"{text} ({rounds_label(rounds)})"


def field_text(kind: str, field: SuppressionField) -> str:
    text = label(kind)
    if kind == "em":
        text += f" {field.strength}"
    if field.rounds is not None:
        text += f" ({rounds_label(field.rounds)})"
    return text


def clock_text(rounds: int) -> str:
    """Say how long that many rounds take, at 3–5 seconds each."""
    if rounds < 40:
        return _("{low}–{high} s").format(low=3 * rounds, high=5 * rounds)
    return _("{low}–{high} min").format(low=round(rounds / 20), high=round(rounds / 12))


def weapon_text(scenario: Scenario, key: str, ammo: int | None = None) -> str:
    """Describe a weapon: “rifle ×3 [12/30]”. With no `ammo` given, it is full."""
    weapon = scenario.weapon[key]
    text = with_count(weapon_label(scenario, key), weapon.burst)
    if weapon.ammo is not None:
        left = weapon.ammo if ammo is None else ammo
        text += f" [{left}/{weapon.ammo}]"
    if weapon.nature != "physical":
        text += f" ({label(weapon.nature)})"
    return text


def skills_text(sheet: Sheet) -> str:
    return ", ".join(f"{label(skill)}\u00a0{signed(value)}" for skill, value in sheet.skills.items())


def protection_parts(sheet: Sheet) -> list[str]:
    """List a sheet's armour, ward, mental defence and ranks, where it has them."""
    parts = []
    for key in ("armour", "ward", "mental_defence"):
        value = getattr(sheet, key)
        if value:
            parts.append(f"{_(_TERMS[key])}\u00a0{value}")
    for name, rank in (("toughness", sheet.toughness_rank), ("strength", sheet.strength_rank)):
        if rank is not None:
            parts.append(f"{label(name)}: {rank_label(rank)}")
    return parts
