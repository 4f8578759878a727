"""A player's own sheet in words. The GM's notes on it, and its secret effects, are not the player's to read."""

from typing import NamedTuple

from tracker.fight.kinds import STATS
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import falling_text, protection_parts, stat_label
from tracker.text.describe.definitions import ability_summary
from tracker.text.describe.standings import Standing
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, label, signed
from tracker.text.players.view import PlayersView


class OwnSheet(NamedTuple):
    standing: Standing
    stats: list[tuple[str, str]]
    # Under each title, a list.
    parts: list[tuple[str, list[str]]]
    # Each name, with what it does.
    abilities: list[tuple[str, str]]


def _what_it_does(state: State, key: str) -> str:
    scenario = state.scenario
    given = scenario.ability[key].effect
    if given is not None and scenario.effect_from(given).secret:
        return ""
    return ability_summary(scenario, key)


def own_sheet(view: PlayersView, state: State, one: Combatant, standing: Standing) -> OwnSheet:
    sheet = one.sheet
    words = view.words
    parts = [
        (_("Weapons"), [f"{name}\u00a0{signed(modifier)}" for name, modifier in view.attacks(one.id)]),
        (_("What is left"), standing.stock),
        (_("Skills"), [f"{words(label(skill))}\u00a0{signed(value)}" for skill, value in sheet.skills.items()]),
        (_("Defence"), protection_parts(sheet)),
        (_("Falls"), list(filter(None, [falling_text(state, sheet)]))),
    ]
    return OwnSheet(
        standing,
        [(stat_label(stat), signed(getattr(sheet, stat))) for stat in STATS],
        [(title, items) for title, items in parts if items],
        [(words(ability_label(state.scenario, key)), words(_what_it_does(state, key))) for key in state.abilities(one)],
    )
