"""Which of the planned commands are a player's own."""

from tracker.fight import commands as c
from tracker.fight.agenda import Planned
from tracker.fight.history import History
from tracker.session.changed_actors import TURN_ENDS

_PLAYERS_DEEDS = (*c.DEEDS, *TURN_ENDS, c.Cover, c.Use, c.Give, c.Hold, c.Release)


def is_players_deed(command: c.Command) -> bool:
    """Tell whether a player could have given a command. Whatever else the GM plans for their turn is the GM's."""
    return isinstance(command, _PLAYERS_DEEDS) and not command.force and not command.mod and command.by is None


def own_plans(history: History, who: int) -> list[Planned]:
    return [plan for plan in history.agenda.plans if plan.who == who and is_players_deed(plan.command)]
