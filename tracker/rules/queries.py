"""What the rules would say: who is an enemy, how a target may answer, and who is next. Deeds are in `offers`."""

from tracker.fight.commands import Attack
from tracker.fight.definitions import Weapon
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.rules.attack import is_sheltered
from tracker.rules.bans import hysteria_target
from tracker.rules.decide import refusal_of
from tracker.rules.defence import can_defend, defence_choices, defence_objection, weapon_objection
from tracker.rules.turns import coming_next, next_turn_among

__all__ = [
    "coming_next",
    "companions",
    "defence_choices",
    "defence_objection",
    "defenders_to_ask",
    "enemies",
    "hysteria_target",
    "incoming_weapon",
    "is_sheltered",
    "likeliest_enemy",
    "next_turn_among",
    "usable_weapons",
]


def usable_weapons(state: State, combatant: Combatant) -> list[str]:
    """List the weapons that a combatant can use now, the default first."""
    return [key for key in combatant.sheet.arsenal if weapon_objection(state, combatant, key) is None]


def companions(state: State, owner: Combatant, away: bool) -> list[Combatant]:
    """List an owner's companions who are away, and could be summoned; or those present, who could be recalled."""
    return [other for other in state.roster if other.owner == owner.id and other.away == away and not other.removed]


def enemies(state: State, combatant: Combatant) -> list[Combatant]:
    """List those of other teams who are standing."""
    team = state.team(combatant)
    return [other for other in state.roster if other.standing and state.team(other) != team]


def likeliest_enemy(state: State, combatant: Combatant) -> Combatant | None:
    """Guess whom a combatant would oppose where no weapon is involved. With no enemy left, it is a friend."""
    team = state.team(combatant)
    others = (other for other in state.lineup() if other.in_play and other.id != combatant.id)
    return min(
        others,
        key=lambda other: (state.team(other) == team, not other.standing, other.in_cover),
        default=None,
    )


def incoming_weapon(state: State, attack: Attack) -> Weapon:
    return state.scenario.weapon[attack.weapon or actor_of(state, attack).sheet.arsenal[0]]


def defenders_to_ask(state: State, attack: Attack) -> list[int]:
    """List the targets whose sheets say to ask and who have a choice to make. A refused attack has none."""
    asked = [who for who in attack.targets if state[who].sheet.defence_policy == "ask" and who not in attack.defences]
    if not asked or refusal_of(state, attack) is not None:
        return []
    weapon = incoming_weapon(state, attack)
    return [
        who for who in asked if not is_sheltered(state[who], weapon, attack.flank) and can_defend(state, who, weapon)
    ]
