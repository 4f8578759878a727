"""Section 22: notice what may set a reaction off. It is queued here, and `reactions` fires it."""

from tracker.fight.kinds import When
from tracker.fight.state import Combatant, State
from tracker.rules.step import Provocation, Step


def bearers_of(state: State, when: When) -> list[Combatant]:
    """List all who have a reaction with this `when`."""
    keys = state.scenario.reaction_keys.get(when)
    if keys is None:
        return []
    bearers = []
    for combatant in state.roster:
        sheet = combatant.sheet
        if (sheet.abilities or sheet.artifacts) and not keys.isdisjoint(state.abilities(combatant)):
            bearers.append(combatant)
    return bearers


def reactions_of(state: State, combatant: Combatant, when: When | None = None) -> list[str]:
    """List a combatant's reactions, or only those with this `when`."""
    abilities = state.scenario.ability
    return [key for key in state.abilities(combatant) if abilities[key].when and when in (None, abilities[key].when)]


def provoke(step: Step, who: int, when: When, by: int | None) -> None:
    """Queue a combatant's answer to something that `by` has done, if anyone has."""
    bearer = step.state.roster[who]
    if not bearer.sheet.may_have_abilities or (step.is_reacting and when in ("hit", "wounded")):
        return
    # The blow may begin a phase that has an answer to it.
    if bearer.sheet.phase or reactions_of(step.state, bearer, when):
        step.provoked.append(Provocation(who, when, by, step.chain))


def provoke_by_fall(step: Step, who: int, by: int | None) -> None:
    """Queue the reactions of one who is about to fall, and of its team."""
    state = step.state
    fallen = state.roster[who]
    if fallen.away or fallen.condition in ("down", "dead"):
        return
    provoke(step, who, "falls", by)
    for other in bearers_of(state, "friend-falls"):
        if other is not fallen and state.team(other) == state.team(fallen) and notices(state, other, fallen):
            provoke(step, other.id, "friend-falls", by)


def notices(state: State, bearer: Combatant, other: Combatant) -> bool:
    """Tell whether a bearer can answer what happens to another. A question must not give a hidden one away."""
    return not (other.sheet.hidden and state.belongs_to_player(bearer))
