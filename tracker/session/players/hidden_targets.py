"""A blast also reaches the enemies whom its player could not pick, since they are hidden."""

from msgspec.structs import replace

from tracker.fight.commands import Attack, Cast, Command, Throw
from tracker.fight.state import State
from tracker.rules.offers.choices import is_area, objection_to
from tracker.text.players.state_filter import StateFilter


def with_hidden_targets(state_filter: StateFilter, state: State, who: int, command: Command) -> Command:
    """Add to a grenade, or to an attack on an area, the hidden enemies who stand in its targets' zone."""
    match command:
        case Throw():
            deed = "throw"
            means = command.grenade
        case Attack() if command.weapon:
            deed = "attack"
            means = command.weapon
        case Cast() if state.scenario.ability[command.ability].is_attack:
            deed = "cast"
            means = command.ability
        case _:
            return command
    if not is_area(state, deed, means):
        return command
    actor = state[who]
    zones = {state[target].sheet.zone for target in command.targets} - {None}
    caught = []
    for other in state.lineup():
        is_hidden_enemy = state_filter.is_hidden(other) and state.team(other) != state.team(actor)
        if is_hidden_enemy and other.sheet.zone in zones and objection_to(state, actor, deed, means, other) is None:
            caught.append(other.id)
    return replace(command, targets=(*command.targets, *caught))
