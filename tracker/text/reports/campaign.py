"""Describe a campaign's party and the progress of its fights."""

from tracker.fight.dead_marks import has_dead_mark
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import alike_wounds, counted_wound, effect_text, protection_parts, weapon_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import item_label, label, team_label


def fights_label(count: int) -> str:
    return ngettext("{count} fight", "{count} fights", count).format(count=count)


def progress_text(round: int, is_waiting: bool, is_over: bool, winner: str, goal: str) -> str:
    """Say how far a saved fight has got."""
    if round:
        phase = _("round {round}").format(round=round)
    else:
        phase = _("not started")
    if is_waiting:
        return f"{phase}, {_('waiting for an answer')}"
    if not is_over:
        return phase
    if winner:
        outcome = _("won: {side}").format(side=team_label(winner))
        if goal:
            outcome += f" ({goal})"
    else:
        outcome = _("over")
    return f"{phase}, {outcome}"


def health_text(state: State, member: Combatant) -> str:
    """List a member's wounds, effects and marks."""
    if member.away and has_dead_mark(member.marks):
        return label("dead")
    parts = [label("away")] if member.away else []
    parts += [counted_wound(wound, count) for wound, count in alike_wounds(member.wounds)]
    parts += [effect_text(state.scenario, effect) for effect in member.effects]
    parts += map(label, member.marks)
    return ", ".join(parts) or _("unhurt")


def things_text(state: State, member: Combatant) -> str:
    """List a member's counted things, with money and the like before grenades."""
    keys = [key for key in (*member.sheet.items, *member.sheet.grenades) if member.items.get(key)]
    return ", ".join(f"{item_label(state.scenario, key)}\u00a0{member.items[key]}" for key in keys)


def gear_text(state: State, member: Combatant) -> str:
    """List a member's weapons, protection and artifacts."""
    scenario = state.scenario
    parts = [weapon_text(scenario, key, state.ammo(member, key)) for key in member.sheet.weapons]
    parts += protection_parts(member.sheet)
    parts += [item_label(scenario, key) for key in member.sheet.artifacts]
    return ", ".join(parts)
