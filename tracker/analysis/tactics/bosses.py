"""Decide when to summon, and when to step out of an enemy's aura."""

from tracker.analysis.tactics.aiming import Aim, TacticalView
from tracker.analysis.tactics.keys import AttackOption
from tracker.analysis.tactics.options import may
from tracker.analysis.tactics.worth import aura_burden
from tracker.fight import commands as c
from tracker.fight.definitions import Ability
from tracker.fight.state import Combatant
from tracker.rules.summons import summoned_template

# The summoned are counted on for no more turns than this, and for this share of what they could do in them.
_TURNS_AHEAD = 3
_SHARE_DONE = 0.5
# With this many of the summoned for each enemy, more would only stand in line.
_ENOUGH_FOR_AN_ENEMY = 2
# An aura's burden counts for this many turns, since one step leaves it for longer than one.
_BURDEN_WORTH = 2


def summons_worth_more(view: TacticalView, aim: Aim | None) -> c.Command | None:
    """Return the summons that is worth most, if it is worth more than the aim for each action that it takes."""
    state = view.state
    actor = view.actor
    best = None
    to_beat = aim.rated.worth if aim else 0.0
    for key in state.abilities(actor):
        ability = state.scenario.ability[key]
        # One that also attacks needs a target, and is rated as any attack is.
        if ability.summon is None or ability.harms or ability.is_attack:
            continue
        # A free ability is used once a turn, or the turn might never end.
        is_used_up = not ability.actions and key in state.used
        if is_used_up or actor.cooldowns.get(key) or ability.actions > actor.actions + actor.auxiliary:
            continue
        if _has_enough(view) or not may(state, actor, "cast", key):
            continue
        if not ability.actions:
            return c.Cast(key)
        worth = _summons_worth(view, ability) / ability.actions
        if worth > to_beat:
            best = c.Cast(key)
            to_beat = worth
    return best


def _has_enough(view: TacticalView) -> bool:
    # The enemy's own summoned are not counted, or two summoners would never stop.
    enemies = sum(not enemy.is_summoned for enemy in view.enemies)
    summoned = sum(friend.is_summoned for friend in view.friends())
    return summoned >= _ENOUGH_FOR_AN_ENEMY * enemies


def _summons_worth(view: TacticalView, ability: Ability) -> float:
    """Rate the harm that the summoned would do, with the best that they have against the best target."""
    scenario = view.state.scenario
    sheet = summoned_template(scenario, ability)
    if sheet is None:
        return 0
    appraiser = view.cache.appraiser
    user = appraiser.attacker_key(Combatant(0, sheet))
    options = [AttackOption("weapon", key, scenario.weapon[key].burst) for key in sheet.arsenal]
    options += [AttackOption("ability", key) for key in sheet.abilities if scenario.ability[key].is_attack]
    best = 0.0
    for target in {appraiser.combatant_key(enemy) for enemy in view.enemies}:
        for option in options:
            best = max(best, appraiser.expected_harm(user, option, target) * appraiser.importance(target))
    turns = min(ability.lasts or _TURNS_AHEAD, _TURNS_AHEAD)
    return best * sheet.full_actions * turns * (ability.count or 1) * _SHARE_DONE


def step_out_of_aura(view: TacticalView, aim: Aim | None) -> c.Command | None:
    """Move to a next zone if the actor can do as much from there, and the aura costs it more than the action."""
    state = view.state
    actor = view.actor
    here = actor.sheet.zone
    if not actor.effects or here is None or here not in state.scenario.zone:
        return None
    if actor.sheet.tactics not in ("all-out", "careful") or (aim and view.cache.is_melee(aim.rated.option)):
        return None
    if not any(run.in_air and run.giver is not None for effect in actor.effects for run in effect.each_run):
        return None
    action_worth = aim.rated.worth if aim else 0.0
    if _BURDEN_WORTH * aura_burden(state, actor, here) <= action_worth or not may(state, actor, "move"):
        return None
    for zone in sorted(state.scenario.zone, key=view.count_enemies_in):
        is_clear = not (aura_burden(state, actor, zone) or view.is_worse_air(zone))
        if is_clear and len(view.route_to(zone)) == 1:
            return c.Move(zone=zone)
    return None
