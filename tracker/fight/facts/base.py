"""What every fact is: data that a save keeps, and an assignment to the state. No fact decides anything."""

import re

from tracker.fight.kinds import Data
from tracker.fight.state import Combatant, State


def _saved_name(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", class_name).lower()


class Fact(Data, frozen=True, tag_field="fact", tag=_saved_name):
    """Saves know a fact by its class name, so renaming one needs a new save format."""

    def apply(self, state: State) -> State:
        return state


class Change(Fact, frozen=True):
    """A fact that changes one combatant."""

    who: int

    def apply(self, state: State) -> State:
        return state.with_combatant(self.change(state.roster[self.who]))

    def change(self, one: Combatant) -> Combatant:
        raise NotImplementedError
