"""The sheet panel: one combatant in full."""

from collections.abc import Iterator

from rich.cells import cell_len

from tracker.analysis.odds.exact import hold_chance
from tracker.fight.conditions import PANICS, SIGHT_EFFECTS
from tracker.fight.kinds import STATS
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import means_objections
from tracker.rules.defence import BLOCK, DODGE, attack_terms, defence_terms
from tracker.rules.fields import is_suppressed
from tracker.rules.rolls import standing_modifier
from tracker.text.describe.chances import percent
from tracker.text.describe.combatants import (
    alike_wounds,
    counted_wound,
    effect_text,
    falling_text,
    protection_parts,
    skills_text,
    source_text,
    stat_label,
    weapon_text,
)
from tracker.text.describe.definitions import ability_summary, condition_summary
from tracker.text.describe.statuses import WOUND_TONES, effect_tone
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, effect_label, item_label, label, signed, turns_label
from tracker.text.render.spans import Span, joined
from tracker.ui.router.rows import Row, labelled, wrap


def sheet_title(one: Combatant) -> str:
    status = None if one.standing else label(one.status)
    parts = (one.name, status, one.sheet.side, one.sheet.zone, label(one.cover) if one.in_cover else None)
    return " · ".join(filter(None, parts))


def _effects(state: State, one: Combatant, names: tuple[str, ...], wanted: bool = True) -> list[Span]:
    spans = []
    for effect in one.effects:
        if (effect.name in names) == wanted:
            source = source_text(state, effect.source)
            spans.append(
                Span(
                    effect_text(state.scenario, effect) + (f" ← {source}" if source else ""),
                    effect_tone(effect, state.rules_of(one, effect)),
                )
            )
    return joined(spans, "; ")


def _holds(state: State, one: Combatant) -> list[Span]:
    text = _("{reflex}, {turns}: the next roll holds {chance}")
    return joined(
        (
            Span(
                text.format(
                    reflex=label(reflex), turns=turns_label(turns), chance=percent(hold_chance(state, one, reflex))
                )
            )
            for reflex, turns in one.holds.items()
        ),
        "; ",
    )


def _weapons(state: State, one: Combatant) -> list[Span]:
    spans = []
    for key in one.sheet.weapons or one.sheet.arsenal:
        weapon = state.scenario.weapon[key]
        bonus = signed(sum(attack_terms(state, one, weapon).values()))
        is_useless = is_suppressed(state, weapon.nature) or state.ammo(one, key) == 0
        text = f"{weapon_text(state.scenario, key, state.ammo(one, key))} {bonus}"
        spans.append(Span(text.replace(" ", "\u00a0"), "barred" if is_useless else "plain"))
    return joined(spans)


def ability_stock(state: State, one: Combatant, key: str) -> str:
    """Its name with the uses left, what it spends, and the turns until it is ready again."""
    ability = state.scenario.ability[key]
    left = state.uses_left(one, key)
    text = ability_label(state.scenario, key) + ("" if left is None else f" {left}/{ability.uses}")
    if ability.spends is not None:
        text += f" ×{one.items.get(ability.spends, 0)}"
    if one.cooldowns.get(key):
        turns = state.cooldown(one, key)
        text += " " + (_("(wait {count})").format(count=turns) if turns else _("(used)"))
    return text


def _abilities(state: State, one: Combatant) -> list[Span]:
    return joined(
        Span(
            ability_stock(state, one, key).replace(" ", "\u00a0"),
            "barred" if any(means_objections(state, one, key)) else "plain",
        )
        for key in state.abilities(one)
    )


def _rules(state: State, one: Combatant) -> Iterator[tuple[str, str]]:
    """What each of its conditions and abilities does."""
    scenario = state.scenario
    for name in (effect.name for effect in one.effects if effect.name in scenario.condition):
        yield (
            effect_label(scenario, name),
            _with_notes(condition_summary(scenario, name, is_borne=True), scenario.condition[name].notes),
        )
    for key in state.abilities(one):
        yield ability_label(scenario, key), _with_notes(ability_summary(scenario, key), scenario.ability[key].notes)


def _with_notes(summary: str, notes: str | None) -> str:
    return " · ".join(filter(None, (summary, " ".join((notes or "").split()))))


def _gear(state: State, one: Combatant) -> list[Span]:
    scenario = state.scenario
    spans = [
        Span(f"{item_label(scenario, key)}\u00a0{one.items.get(key, 0)}", "plain" if one.items.get(key) else "dim")
        for key in (*one.sheet.grenades, *one.sheet.items)
    ]
    for key in one.sheet.artifacts:
        full = scenario.artifact[key].charges
        left = one.items.get(key, 0)
        charges = (
            "" if full is None else f" {left}/{full}" if max(full, left) > 5 else " " + "▮" * left + "▯" * (full - left)
        )
        spans.append(Span(item_label(scenario, key) + charges.replace(" ", "\u00a0")))
    return joined(spans)


def _about(state: State, one: Combatant) -> list[Span]:
    sheet = one.sheet
    parts = (
        sheet.player and _("player"),
        sheet.is_companion and label(sheet.kind),
        one.owner is not None and _("owner: {name}").format(name=state[one.owner].name),
        sheet.hidden and _("hidden"),
        sheet.alias and _("players see: {alias}").format(alias=sheet.alias),
        sheet.immune and _("immune ({effect})").format(effect=", ".join(map(label, sheet.immune))),
    )
    return joined(Span(part) for part in parts if part)


def _artifacts(state: State, one: Combatant) -> list[Span]:
    spans = []
    for key in one.sheet.artifacts:
        artifact = state.scenario.artifact[key]
        details = [
            *map(label, filter(None, (artifact.type, artifact.rarity))),
            *(effect_label(state.scenario, name) for name in artifact.protocol),
            *(
                [_("immune ({effect})").format(effect=", ".join(map(label, artifact.immune)))]
                if artifact.immune
                else []
            ),
        ]
        if details:
            spans.append(Span(f"{item_label(state.scenario, key)}: {', '.join(details)}"))
    return joined(spans, "; ")


def _parts(state: State, one: Combatant) -> Iterator[tuple[str, list[Span]]]:
    wounds = (Span(counted_wound(each, count), WOUND_TONES[each.severity]) for each, count in alike_wounds(one.wounds))
    yield _("Wounds"), joined(wounds, "; ") or [Span(_("none"), "dim")]
    # It is worth a row near the top only once there are wounds to count.
    falls = [Span(text)] if (text := falling_text(state, one.sheet)) else []
    yield _("Falls"), falls if one.wounds else []
    yield _("Sight"), _effects(state, one, SIGHT_EFFECTS) or [Span(_("clear"), "dim")]
    yield _("Nerve"), _effects(state, one, PANICS) or [Span(_("steady"), "dim")]
    yield _("Effects"), _effects(state, one, (*SIGHT_EFFECTS, *PANICS), wanted=False)
    yield _("Holds"), _holds(state, one)
    yield _("Marks"), joined((Span(label(mark), "warn") for mark in one.marks), ", ")
    yield _("Weapons"), _weapons(state, one)
    yield _("Powers"), _abilities(state, one)
    yield _("Gear"), _gear(state, one)
    defences = (
        f"{label(each.kind)}\u00a0{signed(sum(defence_terms(state, one, each).values()))}" for each in (DODGE, BLOCK)
    )
    yield _("Defence"), joined(map(Span, (*defences, *protection_parts(one.sheet))))
    yield _("Falls"), [] if one.wounds else falls
    yield _("Skills"), [Span(skills_text(one.sheet))] if one.sheet.skills else []
    yield _("Notes"), [Span(one.sheet.notes)] if one.sheet.notes else []
    yield _("About"), _about(state, one)
    yield _("Artifacts"), _artifacts(state, one)


def sheet_rows(state: State, one: Combatant, width: int) -> list[Row]:
    stats = [
        [Span(f"{stat_label(stat)}\u00a0", "dim"), Span(signed(getattr(one.sheet, stat)), "strong")] for stat in STATS
    ]
    modifier = standing_modifier(state.rules, one)
    if modifier:
        text = _("all rolls {modifier}").format(modifier=signed(modifier)).replace(" ", "\u00a0")
        stats.append([Span(text, "bad" if modifier < 0 else "good")])
    rows = wrap(joined(stats, "  "), width)
    parts = [(name, spans) for name, spans in _parts(state, one) if spans]
    name_width = 1 + max(cell_len(name) for name, _spans in parts)
    rows += [row for name, spans in parts for row in labelled(name, spans, name_width, width)]
    for name, text in _rules(state, one):
        rows += wrap([Span(name), Span(f": {text}", "dim")], width, hang=2) if text else []
    return rows
