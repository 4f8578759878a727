"""Facts about time, the order of play and who is in the fight."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import FieldKind
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant, State, SuppressionField


class RoundStarted(Fact, frozen=True):
    """A round began. It is nobody's turn yet."""

    round: int

    def apply(self, state: State) -> State:
        if state.has_boss_keys:
            for combatant in state.roster:
                if combatant.turns_taken:
                    state = state.with_combatant(replace(combatant, turns_taken=0))
        return replace(state, round=self.round, active=None)


class TurnStarted(Fact, frozen=True):
    """A combatant's turn began. Its readied actions lapse, and its cover protects it again."""

    who: int

    def apply(self, state: State) -> State:
        combatant = state.roster[self.who]
        if combatant.fired or combatant.readied or combatant.readied_auxiliary:
            state = state.with_combatant(replace(combatant, fired=False, readied=0, readied_auxiliary=0))
        return replace(state, active=self.who, acted=False, moved=False, used=(), walked=())


class TurnEnded(Change, frozen=True):
    """A combatant's turn ended, and its actions were refilled to these."""

    round: int
    actions: int
    auxiliary: int = 0

    def change(self, combatant: Combatant) -> Combatant:
        return replace(
            combatant, last_turn=self.round, actions=self.actions, auxiliary=self.auxiliary, unseen_actions=(0, 0)
        )


class TurnMissed(Change, frozen=True):
    """A combatant has no turn left in this round, though none ended: it came too late, died or left."""

    round: int

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, last_turn=self.round)


class NobodyStanding(Fact, frozen=True):
    """Nobody is able to take a turn."""


class FightEnded(Fact, frozen=True):
    """The GM ended the fight."""

    def apply(self, state: State) -> State:
        return replace(state, ended=True, active=None)


class TimePassed(Fact, frozen=True):
    """Whole rounds went by, and the order of play stands where it stood."""

    seconds: int
    rounds: int

    def apply(self, state: State) -> State:
        roster = (replace(combatant, last_turn=combatant.last_turn + self.rounds) for combatant in state.roster)
        return replace(state, round=state.round + self.rounds, roster=tuple(roster))


class InitiativeSet(Change, frozen=True):
    """A combatant's initiative was rolled, set or taken away."""

    initiative: int | None = None
    by_hand: bool = False
    # The initiatives of its further turns.
    later: tuple[int, ...] = ()

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, initiative=self.initiative, later_initiatives=self.later)


class Ordered(Fact, frozen=True):
    """The order of play changed."""

    order: tuple[int, ...]
    # With an id for each turn, if anyone has several.
    turn_order: tuple[int, ...] = ()

    def apply(self, state: State) -> State:
        return replace(state, order=self.order, turn_order=self.turn_order)


class Delayed(Change, frozen=True):
    """A combatant put off its turn until after another's."""

    after: int

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, delayed_after=self.after)


class Joined(Fact, frozen=True):
    """A new combatant was added to the roster."""

    combatant: Combatant

    def apply(self, state: State) -> State:
        return replace(state, roster=(*state.roster, self.combatant)).with_boss_keys_of(self.combatant)


class Entered(Change, frozen=True):
    """A combatant who was away came into the fight."""

    summoned_by: int | None = None

    def change(self, combatant: Combatant) -> Combatant:
        sheet = combatant.sheet
        if sheet.arrives:
            sheet = replace(sheet, arrives=None)
        return replace(combatant, away=False, sheet=sheet)


class Left(Change, frozen=True):
    """A combatant left the fight, and may come back."""

    recalled_by: int | None = None

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, away=True)


class Removed(Change, frozen=True):
    """A combatant was taken out of the fight for good."""

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, away=True, removed=True)


class Edited(Change, frozen=True):
    """A combatant's sheet and owner were set to these."""

    sheet: Sheet
    owner: int | None = None

    def apply(self, state: State) -> State:
        edited = replace(state[self.who], sheet=self.sheet, owner=self.owner)
        return state.with_combatant(edited).with_boss_keys_of(edited)


class FieldSet(Fact, frozen=True):
    """An antimagic or electromagnetic field was raised or counted down. With no `field`, it ended."""

    kind: FieldKind
    field: SuppressionField | None = None

    def apply(self, state: State) -> State:
        fields = {kind: field for kind, field in state.fields.items() if kind != self.kind}
        if self.field is not None:
            fields[self.kind] = self.field
        return replace(state, fields=fields)
