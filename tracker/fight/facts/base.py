"""The base classes of facts. A fact is data that a save keeps, and an assignment to the state. It decides nothing."""

from msgspec.structs import replace

from tracker.fight.kinds import Data, saved_name
from tracker.fight.state import Combatant, State


class Fact(Data, frozen=True, tag_field="fact", tag=saved_name):
    """Something that happened. Saves know a fact by its class name, so renaming one needs a new save format."""

    def apply(self, state: State) -> State:
        """Return the state after this fact. A fact that is only for the log leaves the state as it is."""
        return state


class Change(Fact, frozen=True):
    """A fact that changes one combatant."""

    who: int

    def apply(self, state: State) -> State:
        roster = [*state.roster]
        who = self.who
        roster[who] = self.change(roster[who])
        return replace(state, roster=tuple(roster))

    def change(self, combatant: Combatant) -> Combatant:
        """Return the combatant as it is after this fact."""
        raise NotImplementedError
