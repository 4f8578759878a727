"""A player's own sheet in words. It has none of the GM's notes, no secret effect, and no rules of a condition."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.definitions import EffectToGive, Protocol
from tracker.fight.kinds import STATS
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.text.describe.bosses import aura_text, turns_text
from tracker.text.describe.combatants import down_after_text, protection_parts, run_text, stat_label
from tracker.text.describe.definitions import ability_summary, grenade_summary, weapon_summary
from tracker.text.describe.standings import Standing
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import (
    ability_label,
    effect_label,
    item_label,
    label,
    signed,
    turns_label,
    weapon_label,
)
from tracker.text.players.view import PlayersView

# A thing's name, and what it does.
Explained = tuple[str, str]


class OwnSheet(NamedTuple):
    """The texts that a phone shows on its sheet tab."""

    standing: Standing
    # Each stat's name and value.
    stats: list[tuple[str, str]]
    # Each section's title and items: first those whose items are explained, and then the plain lists.
    explained: list[tuple[str, list[Explained]]]
    parts: list[tuple[str, list[str]]]


def _is_secret(scenario: Scenario, effect: EffectToGive | None) -> bool:
    return effect is not None and scenario.effect_from(effect).secret


def _protocol_text(scenario: Scenario, protocol: Protocol) -> str:
    run = run_text(Effect("", protocol.turns, protocol.mod, protocol.on)).strip(", ")
    parts = [ngettext("{count} charge", "{count} charges", protocol.cost).format(count=protocol.cost), run]
    if protocol.heals_every:
        parts.append(_("heals a step in {turns}").format(turns=turns_label(protocol.heals_every)))
    if protocol.stops_bleeding:
        parts.append(_("stops bleeding"))
    if protocol.purges:
        parts.append(
            _("ends {effects}").format(effects=", ".join(effect_label(scenario, name) for name in protocol.purges))
        )
    aftermath = protocol.aftermath
    if aftermath is not None and not aftermath.secret:
        parts.append(
            _("afterwards: {effect}").format(effect=effect_label(scenario, aftermath.name) + run_text(aftermath))
        )
    return ", ".join(filter(None, parts))


def what_it_does(state: State, combatant: Combatant, deed: str, key: str) -> str:
    """Describe the means of a deed, unmasked, and without any secret effect that it gives."""
    scenario = state.scenario
    if deed == "attack":
        weapon = scenario.weapon[key]
        if _is_secret(scenario, weapon.effect):
            scenario = replace(scenario, weapon={key: replace(weapon, effect=None, resist=None)})
        return weapon_summary(scenario, key)
    if deed == "cast":
        return "" if _is_secret(scenario, scenario.ability[key].effect) else ability_summary(scenario, key)
    if deed == "throw":
        grenade = scenario.grenade[key]
        if grenade.kind == "flashbang" and not grenade.lethality:
            return _("can blind or deafen those who are out of cover")
        return grenade_summary(scenario, key)
    _artifact, protocol = state.protocols(combatant)[key]
    return _protocol_text(scenario, protocol)


def _artifacts(view: PlayersView, state: State, combatant: Combatant) -> Iterator[Explained]:
    scenario = state.scenario
    party = [state[public.id] for public in view.state.lineup() if public.sheet.player]
    partys_artifacts = dict.fromkeys(key for member in party for key in member.sheet.artifacts)
    for key in combatant.sheet.artifacts:
        artifact = scenario.artifact[key]
        details = [label(word) for word in (artifact.type, artifact.rarity) if word]
        if artifact.ward:
            details.append(f"{label('ward')} {artifact.ward}")
        if artifact.immune:
            details.append(_("immune ({effect})").format(effect=", ".join(map(label, artifact.immune))))
        if artifact.needs:
            details.append(
                _("works while your side has {artifact}").format(artifact=item_label(scenario, artifact.needs))
            )
        for other in partys_artifacts:
            if scenario.artifact[other].needs == key:
                details.append(_("lets your side use {artifact}").format(artifact=item_label(scenario, other)))
        yield item_label(scenario, key), ", ".join(details)
        for name, protocol in artifact.protocol.items():
            yield effect_label(scenario, name), _protocol_text(scenario, protocol)


def _explained_sections(view: PlayersView, state: State, combatant: Combatant) -> list[tuple[str, list[Explained]]]:
    scenario = state.scenario
    sheet = combatant.sheet
    masked = view.words
    modifiers = dict(view.attacks(combatant.id))
    weapons = []
    for key in sheet.weapons or sheet.arsenal:
        name = masked(weapon_label(scenario, key))
        if name in modifiers:
            name += f"\u00a0{signed(modifiers[name])}"
        weapons.append((name, masked(what_it_does(state, combatant, "attack", key))))
    grenades = [(item_label(scenario, key), what_it_does(state, combatant, "throw", key)) for key in sheet.grenades]
    abilities = [
        (ability_label(scenario, key), what_it_does(state, combatant, "cast", key))
        for key in state.abilities(combatant)
    ]
    unmasked = {
        _("Grenades"): grenades,
        _("Powers"): abilities,
        _("Artifacts carried"): list(_artifacts(view, state, combatant)),
    }
    sections = [(_("Weapons"), weapons)]
    for title, items in unmasked.items():
        sections.append((title, [(masked(name), masked(text)) for name, text in items]))
    return [(title, items) for title, items in sections if items]


def own_sheet(view: PlayersView, state: State, combatant: Combatant, standing: Standing) -> OwnSheet:
    sheet = combatant.sheet
    masked = view.words
    stats = [(stat_label(stat), signed(getattr(sheet, stat))) for stat in STATS]
    skills = [f"{masked(label(skill))}\u00a0{signed(value)}" for skill, value in sheet.skills.items()]
    defence = protection_parts(sheet)
    if sheet.immune:
        defence.append(masked(_("immune ({effect})").format(effect=", ".join(map(label, sheet.immune)))))
    counts = {key: combatant.items.get(key, 0) for key in sheet.items}
    things = [f"{masked(item_label(state.scenario, key))} ×{count}" for key, count in counts.items() if count]
    supplies = [supply for supply in standing.stock if supply not in things]
    sections = [
        (_("Things and money"), things),
        (_("What is left"), supplies),
        (_("Skills"), skills),
        (_("Defence"), defence),
    ]
    falling = down_after_text(state, sheet)
    if falling:
        sections.append((_("Falls"), [falling]))
    sections.append((_("Turns"), list(filter(None, [turns_text(sheet)]))))
    if sheet.aura:
        sections.append((_("Aura"), [masked(aura_text(state.scenario, sheet.aura))]))
    parts = [(title, items) for title, items in sections if items]
    return OwnSheet(standing, stats, _explained_sections(view, state, combatant), parts)
