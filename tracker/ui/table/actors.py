"""Who a form acts for, and on."""

from typing import TYPE_CHECKING

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.state import Combatant
from tracker.rules.actions import actor_of
from tracker.text.grammar import quoted
from tracker.text.i18n import _
from tracker.ui.kit.fields import Option, Pick

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def usual_actor(table: "Table") -> Combatant:
    """The one whose turn it is, unless the GM has selected one who has an action readied."""
    one = table.selected
    if one is not None and one.standing and (one.readied or one.readied_auxiliary):
        return one
    return actor_of(table.state, Command())


def selected(table: "Table") -> Combatant:
    if table.selected is None:
        raise CommandError("nobody", _("Nobody is here yet."))
    return table.selected


def by_clause(table: "Table", one: Combatant) -> str:
    return "" if one.id == table.state.active else f" by {quoted(one.name)}"


class Actor(Pick[int]):
    def __init__(self, table: "Table") -> None:
        self._table = table
        usual, state = usual_actor(table), table.state
        others = [one for one in state.lineup() if one.in_play and one.id != usual.id]
        # Those with an action readied are the likeliest to act out of turn.
        others.sort(key=lambda one: not one.readied)
        super().__init__("b", _("by"), [Option(one.id, one.name) for one in (usual, *others)])

    @property
    def one(self) -> Combatant:
        return self._table.state[self.value]

    def __str__(self) -> str:
        return by_clause(self._table, self.one)
