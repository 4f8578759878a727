"""A player's own sheet in words. The GM's notes on it, and its secret effects, are not the player's to read."""

from typing import NamedTuple

from tracker.fight.kinds import STATS
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import down_after_text, protection_parts, stat_label
from tracker.text.describe.definitions import ability_summary
from tracker.text.describe.standings import Standing
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, label, signed
from tracker.text.players.view import PlayersView


class OwnSheet(NamedTuple):
    """The texts that a phone shows on its sheet tab."""

    standing: Standing
    # Each stat's name and value.
    stats: list[tuple[str, str]]
    # Each section's title and items.
    parts: list[tuple[str, list[str]]]
    # Each ability's name and description.
    abilities: list[tuple[str, str]]


def _ability_description(state: State, key: str) -> str:
    """Describe an ability, unless the effect that it gives is secret."""
    scenario = state.scenario
    effect = scenario.ability[key].effect
    if effect is not None and scenario.effect_from(effect).secret:
        return ""
    return ability_summary(scenario, key)


def own_sheet(view: PlayersView, state: State, combatant: Combatant, standing: Standing) -> OwnSheet:
    sheet = combatant.sheet
    masked = view.words
    stats = [(stat_label(stat), signed(getattr(sheet, stat))) for stat in STATS]
    weapons = [f"{name}\u00a0{signed(modifier)}" for name, modifier in view.attacks(combatant.id)]
    skills = [f"{masked(label(skill))}\u00a0{signed(value)}" for skill, value in sheet.skills.items()]
    sections = [
        (_("Weapons"), weapons),
        (_("What is left"), standing.stock),
        (_("Skills"), skills),
        (_("Defence"), protection_parts(sheet)),
    ]
    falling = down_after_text(state, sheet)
    if falling:
        sections.append((_("Falls"), [falling]))
    abilities = [
        (masked(ability_label(state.scenario, key)), masked(_ability_description(state, key)))
        for key in state.abilities(combatant)
    ]
    return OwnSheet(standing, stats, [(title, items) for title, items in sections if items], abilities)
