"""Facts about time, the order of play and who is in the fight."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import FieldKind
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant, State, SuppressionField


class RoundStarted(Fact, frozen=True):
    round: int

    def apply(self, state: State) -> State:
        return replace(state, round=self.round, active=None)


class TurnStarted(Fact, frozen=True):
    who: int

    def apply(self, state: State) -> State:
        one = state.roster[self.who]
        if one.fired or one.readied or one.readied_auxiliary:
            state = state.with_combatant(replace(one, fired=False, readied=0, readied_auxiliary=0))
        return replace(state, active=self.who, acted=False, moved=False, used=(), walked=())


class TurnEnded(Change, frozen=True):
    round: int
    actions: int
    auxiliary: int = 0

    def change(self, one: Combatant) -> Combatant:
        return replace(one, last_turn=self.round, actions=self.actions, auxiliary=self.auxiliary, unseen_actions=(0, 0))


class TurnMissed(Change, frozen=True):
    """It has no turn left in this round, though none ended: it came too late, died or left."""

    round: int

    def change(self, one: Combatant) -> Combatant:
        return replace(one, last_turn=self.round)


class NobodyStanding(Fact, frozen=True): ...


class FightEnded(Fact, frozen=True):
    def apply(self, state: State) -> State:
        return replace(state, ended=True, active=None)


class TimePassed(Fact, frozen=True):
    """Whole rounds go by and the order stands where it stood."""

    seconds: int
    rounds: int

    def apply(self, state: State) -> State:
        roster = (replace(one, last_turn=one.last_turn + self.rounds) for one in state.roster)
        return replace(state, round=state.round + self.rounds, roster=tuple(roster))


class InitiativeSet(Change, frozen=True):
    initiative: int | None = None
    by_hand: bool = False

    def change(self, one: Combatant) -> Combatant:
        return replace(one, initiative=self.initiative)


class Ordered(Fact, frozen=True):
    order: tuple[int, ...]

    def apply(self, state: State) -> State:
        return replace(state, order=self.order)


class Delayed(Change, frozen=True):
    after: int

    def change(self, one: Combatant) -> Combatant:
        return replace(one, delayed_after=self.after)


class Joined(Fact, frozen=True):
    combatant: Combatant

    def apply(self, state: State) -> State:
        return replace(state, roster=(*state.roster, self.combatant))


class Entered(Change, frozen=True):
    summoned_by: int | None = None

    def change(self, one: Combatant) -> Combatant:
        return replace(one, away=False, sheet=replace(one.sheet, arrives=None) if one.sheet.arrives else one.sheet)


class Left(Change, frozen=True):
    recalled_by: int | None = None

    def change(self, one: Combatant) -> Combatant:
        return replace(one, away=True)


class Removed(Change, frozen=True):
    def change(self, one: Combatant) -> Combatant:
        return replace(one, away=True, removed=True)


class Edited(Change, frozen=True):
    sheet: Sheet
    owner: int | None = None

    def change(self, one: Combatant) -> Combatant:
        return replace(one, sheet=self.sheet, owner=self.owner)


class FieldSet(Fact, frozen=True):
    kind: FieldKind
    field: SuppressionField | None = None

    def apply(self, state: State) -> State:
        fields = {kind: field for kind, field in state.fields.items() if kind != self.kind}
        return replace(state, fields=fields if self.field is None else {**fields, self.kind: self.field})
