"""Facts about what someone did, rolled and paid."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.kinds import ObjectionCode, RollKind, Stat, Terms
from tracker.fight.state import Combatant, State


class Rolled(Fact, frozen=True):
    kind: RollKind
    die: int
    total: int
    who: int | None = None
    sides: int = 20
    terms: Terms = {}
    # The lowest total that wins, where the roll came second or had a fixed number to reach.
    needs: int | None = None
    success: bool | None = None
    critical: bool = False
    # Which defence or reflex it was for.
    how: str | None = None


class Forced(Fact, frozen=True):
    """The GM overrode this objection of the rules."""

    code: ObjectionCode
    who: int | None = None
    thing: str | None = None


class Spent(Fact, frozen=True):
    """An action was paid for, and these are left."""

    who: int
    actions: int
    auxiliary: int = 0
    readied: int = 0
    readied_auxiliary: int = 0

    def apply(self, state: State) -> State:
        roster = [*state.roster]
        roster[self.who] = replace(
            roster[self.who],
            actions=self.actions,
            auxiliary=self.auxiliary,
            readied=self.readied,
            readied_auxiliary=self.readied_auxiliary,
        )
        return replace(state, roster=tuple(roster), acted=state.acted or self.who == state.active)


class ActionsSet(Change, frozen=True):
    actions: int
    auxiliary: int = 0
    by_hand: bool = False

    def change(self, one: Combatant) -> Combatant:
        unseen = (0, 0) if self.by_hand else one.unseen_actions
        return replace(one, actions=self.actions, auxiliary=self.auxiliary, unseen_actions=unseen)


class ActionsUnseen(Change, frozen=True):
    """A secret effect has taken these, so the players still count them."""

    actions: int
    auxiliary: int = 0

    def change(self, one: Combatant) -> Combatant:
        return replace(one, unseen_actions=(self.actions, self.auxiliary))


class Aggression(Change, frozen=True):
    """Any deed that exposes one who is in cover."""

    def apply(self, state: State) -> State:
        one = state.roster[self.who]
        if one.fired:
            return state
        return state.with_combatant(replace(one, fired=True))


class Attacked(Aggression, frozen=True):
    targets: tuple[int, ...]
    weapon: str
    strikes: int = 1
    aim: str | None = None
    flank: bool = False


class Countered(Aggression, frozen=True):
    attacker: int
    weapon: str
    success: bool


class Threw(Aggression, frozen=True):
    grenade: str
    targets: tuple[int, ...]
    # Of a cloud.
    zones: tuple[str, ...] = ()


class Exploded(Fact, frozen=True):
    grenade: str
    targets: tuple[int, ...]
    zones: tuple[str, ...] = ()


class Endangered(Fact, frozen=True):
    """A fall or a trap: damage with no attack."""

    targets: tuple[int, ...]
    lethality: int


class Sheltered(Fact, frozen=True):
    who: int


class HitPrecisely(Fact, frozen=True):
    who: int
    spot: str


class Moved(Change, frozen=True):
    metres: float | None = None
    zone: str | None = None

    def apply(self, state: State) -> State:
        if self.metres is not None and self.who == state.active:
            is_crossing = self.zone not in (None, state[self.who].sheet.zone)
            state = replace(state, walked=(*state.walked, (self.metres, is_crossing)))
        if self.zone is None:
            if self.who == state.active and self.metres is None:
                return replace(state, moved=True)
            return state
        one = state.roster[self.who]
        return state.with_combatant(replace(one, sheet=one.sheet.in_zone(self.zone)))


class CoverSet(Change, frozen=True):
    in_cover: bool

    def change(self, one: Combatant) -> Combatant:
        return replace(one, in_cover=self.in_cover)


class Acted(Fact, frozen=True):
    who: int
    text: str


class Readied(Fact, frozen=True):
    who: int


class AmmoSet(Change, frozen=True):
    weapon: str
    shots_fired: int

    def change(self, one: Combatant) -> Combatant:
        return replace(one, shots_fired={**one.shots_fired, self.weapon: self.shots_fired})


class Reloaded(AmmoSet, frozen=True): ...


class ItemsSet(Change, frozen=True):
    items: dict[str, int]
    by_hand: bool = False

    def change(self, one: Combatant) -> Combatant:
        return replace(one, items=self.items)


class Checked(Fact, frozen=True):
    targets: tuple[int, ...]
    stat: Stat
    skill: str | None = None
    opponent: int | None = None


class Contested(Fact, frozen=True):
    parties: tuple[tuple[int, ...], ...]


class ContestDecided(Fact, frozen=True):
    scores: tuple[int, ...]
    winners: tuple[int, ...]


class ProtocolUsed(Fact, frozen=True):
    who: int
    artifact: str
    protocol: str


class Said(Fact, frozen=True):
    text: str
    who: int | None = None


class Noted(Fact, frozen=True):
    text: str


class Complicated(Fact, frozen=True):
    text: str


class RolledFreely(Fact, frozen=True):
    formula: str
    faces: tuple[int, ...]
    total: int


class DiceUnused(Fact, frozen=True):
    numbers: tuple[int, ...]
