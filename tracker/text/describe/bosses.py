"""Describe what a boss has: its turns, phases, weak spots and aura."""

from tracker.fight import schema
from tracker.fight.bosses import Aura, Spot
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import condition_label, signed
from tracker.text.language.translation import key_title

_AURAS = {
    "enemies": N_("{effect} on enemies in its zone"),
    "friends": N_("{effect} on friends in its zone"),
    "all": N_("{effect} on all others in its zone"),
    "nobody": N_("{effect} on nobody"),
}


def turns_text(sheet: Sheet) -> str:
    """Say how many turns a round a sheet has. The text is empty for one."""
    if not sheet.turn_gaps:
        return ""
    return ngettext("{count} turn a round", "{count} turns a round", sheet.turn_count).format(count=sheet.turn_count)


def turn_number_text(turn: int, count: int) -> str:
    """Say which of several turns this is. `turn` counts from 0."""
    return _("turn {number}/{count}").format(number=turn + 1, count=count)


def phase_number_text(combatant: Combatant) -> str:
    """Say which phase a combatant is in. The text is empty if it has only one."""
    count = combatant.phase + len(combatant.sheet.phase)
    if count == 1:
        return ""
    if not combatant.sheet.phase:
        # This is also all that the players read, so it must not say that no phase is left.
        return _("phase {number}").format(number=combatant.phase)
    return _("phase {number}/{count}").format(number=combatant.phase, count=count)


def spot_text(name: str, spot: Spot) -> str:
    """Describe a weak spot: “core (armour 0, lethality +2)”."""
    parts = []
    if spot.armour is not None:
        parts.append(f"{key_title(schema.SPOT.words, 'armour')}\u00a0{spot.armour}")
    if spot.lethality:
        parts.append(f"{_('lethality')}\u00a0{signed(spot.lethality)}")
    if not parts:
        return name
    return f"{name} ({', '.join(parts)})"


def aura_text(scenario: Scenario, aura: Aura) -> str:
    return _(_AURAS[aura.whom]).format(effect=condition_label(scenario, aura.effect))
