"""A few words for what a combatant has just now: terms, wounds, effects and gear."""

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


def several_wounds(wound: Wound, count: int, figure: str) -> str:
    """`figure` is the count as it is to be written."""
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
    return text.format(count=figure)


def wound_details(wound: Wound) -> list[str]:
    return [each for each in (wound.spot, wound.part and label(wound.part), wound.bleeding and _("bleeding")) if each]


def wound_text(wound: Wound) -> str:
    name = wound_name(wound) if wound.burn else label(wound.severity)
    return ", ".join([name, *wound_details(wound)])


def alike_wounds(wounds: Iterable[Wound]) -> list[tuple[Wound, int]]:
    """Each different wound with how many there are of it, the worst first."""
    return sorted(Counter(wounds).items(), key=lambda each: -each[0].rank)


def counted_wound(wound: Wound, count: int) -> str:
    """As `wound_text`, with the count beside the name."""
    name, comma, details = wound_text(wound).partition(", ")
    return name + f" ×{count}" * (count > 1) + comma + details


def falling_text(state: State, sheet: Sheet) -> str:
    """What puts its owner down. Nothing, where wounds stop nobody."""
    limits = state.rules.down_after if sheet.down_after is None else sheet.down_after
    if not limits:
        return _("not from wounds") if state.rules.down_after else ""
    parts = []
    for severity in reversed(SEVERITIES):
        count = limits.get(severity)
        if count:
            text = {
                "graze": ngettext("{count} of any kind", "{count} of any kind", count),
                "light": ngettext("{count} light", "{count} light", count),
                "medium": ngettext("{count} medium", "{count} medium", count),
                "severe": ngettext("{count} severe", "{count} severe", count),
            }[severity]
            parts.append(text.format(count=count).replace(" ", "\u00a0"))
    return _("at {wounds}").format(wounds=_(" or ").join(parts))


def source_text(state: State, source: Source | None) -> str | None:
    if source is None:
        return None
    if source.who is None:
        return source.text
    return state[source.who].name


def source_noun(state: State, source: Source | None) -> str | None:
    if source is None:
        return None
    if source.who is None:
        return noun(source.text or "")
    return state[source.who].noun


def effect_text(scenario: Scenario, effect: Effect) -> str:
    return effect_label(scenario, effect.name) + " /".join(map(run_text, effect.each_run)).replace("/,", "/")


def _scope_text(scope: str) -> str:
    return _("{roll}").format(roll=label(scope), scope=scope)


def run_text(effect: Effect) -> str:
    text = ""
    if effect.mod:
        # The victim rolls damage, so a plus there protects.
        rolls = _("against damage") if effect.on == "damage" else effect.on and _scope_text(effect.on)
        text += f" {signed(effect.mod)}" + (f" ({rolls})" if rolls else "")
    if effect.turns is not None:
        text += f", {turns_label(effect.turns)}"
    if effect.every not in (None, 1):
        text += ", " + _("a step in {turns}").format(turns=turns_label(effect.every or 1))
    if effect.in_air:
        text += ", " + _("from the zone")
    return f"{text}, {_('secret')}" if effect.secret else text


def hanging_text(scenario: Scenario, name: str, rounds: int | None) -> str:
    return condition_label(scenario, name) + ("" if rounds is None else f" ({rounds_label(rounds)})")


def field_text(kind: str, field: SuppressionField) -> str:
    text = label(kind) + (f" {field.strength}" if kind == "em" else "")
    if field.rounds is None:
        return text
    return f"{text} ({rounds_label(field.rounds)})"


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
    if weapon.nature == "physical":
        return text
    return f"{text} ({label(weapon.nature)})"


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
