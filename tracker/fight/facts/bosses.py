"""Facts about several turns, phases, weak spots, the summoned, and effects that are bound to their giver."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change
from tracker.fight.state import Combatant, State


class TurnsCounted(Change, frozen=True):
    """So many of a combatant's turns in this round are behind it, and it has another to come."""

    turns: int

    def apply(self, state: State) -> State:
        counted = replace(state[self.who], turns_taken=self.turns, last_turn=state.round - 1)
        if state.active == self.who:
            state = replace(state, active=None)
        return state.with_combatant(counted)


class PhaseBegan(Change, frozen=True):
    """A combatant took its next phase in place of falling. The changes to its sheet follow."""

    by: int | None = None
    note: str | None = None

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, phase=combatant.phase + 1, old_wounds=len(combatant.wounds))


class SpotHiddenSet(Change, frozen=True):
    """The players found a weak spot, or the GM hid it from them again."""

    spot: str
    hidden: bool = False

    def change(self, combatant: Combatant) -> Combatant:
        known = tuple(spot for spot in combatant.known_spots if spot != self.spot)
        if not self.hidden:
            known += (self.spot,)
        return replace(combatant, known_spots=known)


class StayCounted(Change, frozen=True):
    """One who was summoned has so many turns left."""

    turns: int

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, turns_left=self.turns)


class Dismissed(Change, frozen=True):
    """One who was summoned no longer belongs to its summoner, and cannot be called back."""

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, owner=None, turns_left=None)


class Freed(Change, frozen=True):
    """A bound effect lost its giver. Its end follows."""

    name: str

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, freed_from=tuple(dict.fromkeys((*combatant.freed_from, self.name))))
