"""The sheet panel, which shows one combatant in full."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from tracker.analysis.odds.exact import hold_chance
from tracker.fight.conditions import PANICS, SIGHT_EFFECTS
from tracker.fight.kinds import STATS
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import resource_objections
from tracker.rules.defence import BLOCK, DODGE, attack_terms, defence_terms
from tracker.rules.fields import is_suppressed
from tracker.rules.rolls import standing_modifier
from tracker.rules.spots import spots_found
from tracker.text.describe.bosses import aura_text, phase_number_text, spot_text, turns_text
from tracker.text.describe.chances import percent
from tracker.text.describe.combatants import (
    alike_wounds,
    counted_wound,
    down_after_text,
    effect_text,
    protection_parts,
    skills_text,
    source_text,
    stat_label,
    weapon_text,
)
from tracker.text.describe.definitions import ability_summary, condition_summary, nicknames_text, phase_lines
from tracker.text.describe.standings import old_wounds_span
from tracker.text.describe.statuses import WOUND_TONES, effect_tone
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, effect_label, item_label, label, signed, turns_label
from tracker.text.render.spans import Span, Tone, joined
from tracker.ui.panels.row_extras import initiative_label, known_initiatives
from tracker.ui.router.rows import Row, labelled, unbreakable, width_of, wrap

# More charges than this are shown as a number, and not as a bar each.
_MOST_CHARGE_BARS = 5


def sheet_title(combatant: Combatant) -> str:
    parts: list[str | None] = [combatant.name]
    if not combatant.standing:
        parts.append(label(combatant.status))
    parts += [combatant.sheet.side, combatant.sheet.zone]
    if combatant.in_cover:
        parts.append(label(combatant.cover))
    return " · ".join(filter(None, parts))


def sheet_rows(state: State, combatant: Combatant, width: int) -> list[Row]:
    """Lay out the stats, the labelled sections, and what the combatant's conditions and abilities do."""
    rows = wrap(_stats(state, combatant, width), width)
    sections = [(heading, spans) for heading, spans in _sections(state, combatant) if spans]
    heading_width = 1 + max(cell_len(heading) for heading, _spans in sections)
    for heading, spans in sections:
        rows += labelled(heading, spans, heading_width, width)
    for name, text in _explanations(state, combatant):
        if text:
            rows += wrap([Span(name), Span(f": {text}", "dim")], width, hang=2)
    return rows


def _sections(state: State, combatant: Combatant) -> Iterator[tuple[str, list[Span]]]:
    """Give each section's heading and content, from top to bottom. One with no content is not shown."""
    sheet = combatant.sheet
    yield _("Wounds"), _wounds(combatant)
    # When it falls is worth a row near the top only once there are wounds to count.
    falls = _optional_text(down_after_text(state, sheet))
    if combatant.wounds:
        yield _("Falls"), falls
    yield _("Boss"), _boss(combatant)
    yield _("Spots"), _spots(combatant)
    if sheet.aura:
        yield _("Aura"), [Span(aura_text(state.scenario, sheet.aura))]
    sight = [effect for effect in combatant.effects if effect.name in SIGHT_EFFECTS]
    panics = [effect for effect in combatant.effects if effect.name in PANICS]
    others = [effect for effect in combatant.effects if effect.name not in SIGHT_EFFECTS and effect.name not in PANICS]
    yield _("Sight"), _effects(state, combatant, sight)
    yield _("Nerve"), _effects(state, combatant, panics)
    yield _("Effects"), _effects(state, combatant, others)
    yield _("Holds"), _holds(state, combatant)
    yield _("Marks"), joined((Span(label(mark), "warn") for mark in combatant.marks), ", ")
    yield _("Weapons"), _weapons(state, combatant)
    yield _("Powers"), _abilities(state, combatant)
    yield _("Gear"), _gear(state, combatant)
    yield _("Defence"), _defences(state, combatant)
    if not combatant.wounds:
        yield _("Falls"), falls
    if sheet.skills:
        yield _("Skills"), [Span(skills_text(sheet))]
    yield _("Notes"), _optional_text(" · ".join(filter(None, (sheet.notes or "").splitlines())))
    yield _("About"), _about(state, combatant)
    yield _("Artifacts"), _artifacts(state, combatant)


def _optional_text(text: str | None) -> list[Span]:
    return [Span(text)] if text else []


def _stats(state: State, combatant: Combatant, width: int) -> list[Span]:
    stats = []
    for stat in STATS:
        value = signed(getattr(combatant.sheet, stat))
        stats.append([Span(f"{stat_label(stat)}\u00a0", "dim"), Span(value, "strong")])
    initiatives = ", ".join(map(str, known_initiatives(combatant)))
    if initiatives:
        stats.append([Span(f"{initiative_label()}\u00a0", "dim"), Span(unbreakable(initiatives), "strong")])
    gap = "  " if width_of(joined(stats, "  ")) <= width else " "
    modifier = standing_modifier(state.rules, combatant)
    if modifier:
        text = _("all rolls {modifier}").format(modifier=signed(modifier))
        tone: Tone = "bad" if modifier < 0 else "good"
        stats.append([Span(unbreakable(text), tone)])
    return joined(stats, gap)


def _wounds(combatant: Combatant) -> list[Span]:
    spans = []
    for wound, count in alike_wounds(combatant.counted_wounds):
        spans.append(Span(counted_wound(wound, count), WOUND_TONES[wound.severity]))
    if combatant.old_wounds:
        spans.append(old_wounds_span(combatant))
    return joined(spans, "; ")


def _boss(combatant: Combatant) -> list[Span]:
    texts = [phase_number_text(combatant), turns_text(combatant.sheet)]
    return joined(Span(text) for text in texts if text)


def _spots(combatant: Combatant) -> list[Span]:
    spans = []
    found = spots_found(combatant)
    for name, spot in combatant.sheet.spots.items():
        known = _("the players know of it") if name in found else _("not found yet")
        spans.append(Span(f"{spot_text(name, spot)}, {known}"))
    return joined(spans, "; ")


def _effects(state: State, combatant: Combatant, effects: list[Effect]) -> list[Span]:
    spans = []
    for effect in effects:
        text = effect_text(state.scenario, effect)
        source = source_text(state, effect.source)
        if source:
            text += f" ← {source}"
        spans.append(Span(text, effect_tone(effect, state.rules_of(combatant, effect))))
    return joined(spans, "; ")


def _holds(state: State, combatant: Combatant) -> list[Span]:
    """Describe each reflex that the combatant holds back, such as breathing, with its chance to keep holding."""
    template = _("{reflex}, {turns}: the next roll holds {chance}")
    spans = []
    for reflex, turns in combatant.holds.items():
        chance = percent(hold_chance(state, combatant, reflex))
        spans.append(Span(template.format(reflex=label(reflex), turns=turns_label(turns), chance=chance)))
    return joined(spans, "; ")


def _weapons(state: State, combatant: Combatant) -> list[Span]:
    spans = []
    for key in combatant.sheet.weapons or combatant.sheet.arsenal:
        weapon = state.scenario.weapon[key]
        ammo = state.ammo(combatant, key)
        bonus = signed(sum(attack_terms(state, combatant, weapon).values()))
        text = f"{weapon_text(state.scenario, key, ammo)} {bonus}"
        is_useless = is_suppressed(state, weapon.nature) or ammo == 0
        tone: Tone = "barred" if is_useless else "plain"
        spans.append(Span(unbreakable(text), tone))
    return joined(spans)


def ability_status_text(state: State, combatant: Combatant, key: str) -> str:
    """Name an ability with its uses left, the items left that it spends, and the turns until it is ready again."""
    ability = state.scenario.ability[key]
    text = ability_label(state.scenario, key)
    uses_left = state.uses_left(combatant, key)
    if uses_left is not None:
        text += f" {uses_left}/{ability.uses}"
    if ability.spends is not None:
        text += f" ×{combatant.items.get(ability.spends, 0)}"
    if combatant.cooldowns.get(key):
        turns = state.cooldown(combatant, key)
        if turns:
            text += " " + _("(wait {count})").format(count=turns)
        else:
            text += " " + _("(used)")
    return text


def _abilities(state: State, combatant: Combatant) -> list[Span]:
    spans = []
    for key in state.abilities(combatant):
        is_barred = any(resource_objections(state, combatant, key))
        tone: Tone = "barred" if is_barred else "plain"
        spans.append(Span(unbreakable(ability_status_text(state, combatant, key)), tone))
    return joined(spans)


def _gear(state: State, combatant: Combatant) -> list[Span]:
    scenario = state.scenario
    spans = []
    for key in (*combatant.sheet.grenades, *combatant.sheet.items):
        count = combatant.items.get(key, 0)
        tone: Tone = "plain" if count else "dim"
        spans.append(Span(f"{item_label(scenario, key)}\u00a0{count}", tone))
    for key in combatant.sheet.artifacts:
        text = item_label(scenario, key)
        capacity = scenario.artifact[key].charges
        if capacity is not None:
            text += "\u00a0" + _charges_text(combatant.items.get(key, 0), capacity)
        spans.append(Span(text))
    return joined(spans)


def _charges_text(left: int, capacity: int) -> str:
    if max(capacity, left) > _MOST_CHARGE_BARS:
        return f"{left}/{capacity}"
    return "▮" * left + "▯" * (capacity - left)


def _defences(state: State, combatant: Combatant) -> list[Span]:
    texts = []
    for defence in (DODGE, BLOCK):
        bonus = signed(sum(defence_terms(state, combatant, defence).values()))
        texts.append(f"{label(defence.kind)}\u00a0{bonus}")
    texts += protection_parts(combatant.sheet)
    return joined(map(Span, texts))


def _immunity_text(effects: Iterable[str]) -> str:
    return _("immune ({effect})").format(effect=", ".join(map(label, effects)))


def _about(state: State, combatant: Combatant) -> list[Span]:
    sheet = combatant.sheet
    texts = []
    if sheet.player:
        texts.append(_("player"))
    if sheet.is_companion:
        texts.append(label(sheet.kind))
    if combatant.owner is not None:
        texts.append(_("owner: {name}").format(name=state[combatant.owner].name))
    if sheet.hidden:
        texts.append(_("hidden"))
    if sheet.alias:
        texts.append(_("players see: {alias}").format(alias=sheet.alias))
    if sheet.nicknames:
        texts.append(nicknames_text(sheet.nicknames))
    if sheet.handle:
        texts.append(sheet.handle)
    if sheet.immune:
        texts.append(_immunity_text(sheet.immune))
    return joined(map(Span, texts))


def _artifacts(state: State, combatant: Combatant) -> list[Span]:
    spans = []
    for key in combatant.sheet.artifacts:
        artifact = state.scenario.artifact[key]
        details = [label(word) for word in (artifact.type, artifact.rarity) if word]
        details += [effect_label(state.scenario, name) for name in artifact.protocol]
        if artifact.immune:
            details.append(_immunity_text(artifact.immune))
        if details:
            spans.append(Span(f"{item_label(state.scenario, key)}: {', '.join(details)}"))
    return joined(spans, "; ")


def _explanations(state: State, combatant: Combatant) -> Iterator[tuple[str, str]]:
    """Give the name of each of the combatant's conditions and abilities, with what it does."""
    scenario = state.scenario
    for effect in combatant.effects:
        if effect.name in scenario.condition:
            summary = condition_summary(scenario, effect.name, is_borne=True)
            yield effect_label(scenario, effect.name), _with_notes(summary, scenario.condition[effect.name].notes)
    for key in state.abilities(combatant):
        summary = ability_summary(scenario, key)
        yield ability_label(scenario, key), _with_notes(summary, scenario.ability[key].notes)
    yield from phase_lines(scenario, combatant.sheet, combatant.phase)


def _with_notes(summary: str, notes: str | None) -> str:
    notes_on_one_line = " ".join((notes or "").split())
    return " · ".join(filter(None, (summary, notes_on_one_line)))
