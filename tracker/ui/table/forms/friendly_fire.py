"""Find the friends whom a command would harm, so that a form can say so and never suggests it."""

from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive
from tracker.fight.session_commands import Auto, Volley
from tracker.fight.state import State
from tracker.rules.helping import is_for_friends, is_helpful


def _caught_by(state: State, throw: c.Throw) -> c.Who:
    scenario = state.scenario
    grenade = scenario.grenade[throw.grenade]
    if grenade.kind != "cloud":
        return throw.targets
    if is_helpful(scenario, scenario.effect_from(EffectToGive(grenade.effect or throw.grenade))):
        return ()
    return tuple(other.id for other in state.lineup() if other.in_play and other.sheet.zone == throw.zone)


def _victims(state: State, command: c.Command, doer: int) -> c.Who:
    scenario = state.scenario
    match command:
        case c.Attack():
            return command.targets
        case Auto() | Volley():
            return command.targets
        case c.Throw():
            return _caught_by(state, command)
        case c.Cast():
            ability = scenario.ability[command.ability]
            if ability.range == "self" or is_for_friends(scenario, ability):
                return ()
            return command.targets or (doer,)
        case c.Stunt(then=c.Hurt(who=who) | c.Fear(who=who) | c.SetCondition(who=who, condition="down" | "dead")):
            return who
        case c.Stunt(then=c.SetWound(who=wounded)):
            return (wounded,)
        case c.Stunt(then=c.SetEffect(who=who, effect=effect)) if not is_helpful(scenario, effect, as_aid=True):
            return who
    return ()


def harmed_friends(state: State, command: c.Command) -> c.Who:
    """List those of the doer's own team whom the command would harm. The GM's own edits have no doer."""
    doer = state.active if command.by is None else command.by
    if doer is None:
        return ()
    team = state.team(state[doer])
    return tuple(who for who in _victims(state, command, doer) if state.team(state[who]) == team)
