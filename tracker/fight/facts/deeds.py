"""Facts about what someone did, rolled and paid."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.facts.encounter import AbilityUsed
from tracker.fight.kinds import ObjectionCode, RollKind, Stat, Terms
from tracker.fight.state import Combatant, State


class Rolled(Fact, frozen=True):
    """One die was rolled."""

    kind: RollKind
    # The face. `total` adds the terms to it.
    die: int
    total: int
    who: int | None = None
    sides: int = 20
    terms: Terms = {}
    # The lowest total that wins, where the roll came second or had a fixed number to reach.
    needs: int | None = None
    # None for a roll that neither succeeds nor fails, such as damage.
    success: bool | None = None
    # It is a critical failure (rule 1.3).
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
    """A combatant's actions were set, by an effect or by the GM's hand."""

    actions: int
    auxiliary: int = 0
    by_hand: bool = False

    def change(self, combatant: Combatant) -> Combatant:
        unseen = (0, 0) if self.by_hand else combatant.unseen_actions
        return replace(combatant, actions=self.actions, auxiliary=self.auxiliary, unseen_actions=unseen)


class ActionsUnseen(Change, frozen=True):
    """A secret effect took these actions, so the players' view still counts them."""

    actions: int
    auxiliary: int = 0

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, unseen_actions=(self.actions, self.auxiliary))


class Aggression(Change, frozen=True):
    """The base of the facts that expose one who is in cover (rule 7.2)."""

    def apply(self, state: State) -> State:
        combatant = state.roster[self.who]
        if combatant.fired:
            return state
        return state.with_combatant(replace(combatant, fired=True))


class Attacked(Aggression, frozen=True):
    """A combatant declared an attack. Its rolls follow."""

    targets: tuple[int, ...]
    weapon: str
    strikes: int = 1
    aim: str | None = None
    flank: bool = False


class Countered(Aggression, frozen=True):
    """The target of an attack tried a counterattack."""

    attacker: int
    weapon: str
    success: bool


class Threw(Aggression, frozen=True):
    """A combatant threw a grenade."""

    grenade: str
    targets: tuple[int, ...]
    # The zones that it fills, if it is a cloud.
    zones: tuple[str, ...] = ()


class Reacted(AbilityUsed, frozen=True):
    """A combatant used a reaction. Its cost follows, and then its outcome or its attack."""


class ReactionDeclined(Fact, frozen=True):
    """A combatant could have used a reaction, and chose not to."""

    who: int
    ability: str


class MoveStopped(Fact, frozen=True):
    """A reaction kept a combatant from going any further."""

    who: int


class Exploded(Fact, frozen=True):
    """A grenade went off that nobody threw."""

    grenade: str
    targets: tuple[int, ...]
    zones: tuple[str, ...] = ()


class Endangered(Fact, frozen=True):
    """Combatants met a fall or a trap: damage with no attack."""

    targets: tuple[int, ...]
    lethality: int


class Sheltered(Fact, frozen=True):
    """Cover kept an attack from a combatant."""

    who: int


class HitPrecisely(Fact, frozen=True):
    """An aimed attack hit the spot."""

    who: int
    spot: str


class Moved(Change, frozen=True):
    """A combatant moved. With no zone it stayed in its own."""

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
        combatant = state.roster[self.who]
        return state.with_combatant(replace(combatant, sheet=combatant.sheet.in_zone(self.zone)))


class CoverSet(Change, frozen=True):
    """A combatant took cover or left it."""

    in_cover: bool

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, in_cover=self.in_cover)


class Acted(Fact, frozen=True):
    """A combatant did something that the GM described."""

    who: int
    text: str


class StuntTried(Fact, frozen=True):
    """A combatant tried a stunt. Its check follows, and then its consequence if that succeeded."""

    who: int
    text: str


class Readied(Fact, frozen=True):
    """A combatant readied an action to take out of turn."""

    who: int


class AmmoSet(Change, frozen=True):
    """The count of rounds spent from a weapon changed."""

    weapon: str
    shots_fired: int

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, shots_fired={**combatant.shots_fired, self.weapon: self.shots_fired})


class Reloaded(AmmoSet, frozen=True):
    """A combatant reloaded a weapon."""


class ItemsSet(Change, frozen=True):
    """A combatant's counts of grenades, items and charges changed."""

    items: dict[str, int]
    by_hand: bool = False

    def change(self, combatant: Combatant) -> Combatant:
        return replace(combatant, items=self.items)


class Checked(Fact, frozen=True):
    """A check was called for. Its rolls follow."""

    targets: tuple[int, ...]
    stat: Stat
    skill: str | None = None
    opponent: int | None = None


class Contested(Fact, frozen=True):
    """A contest of strength began. Its rolls follow."""

    parties: tuple[tuple[int, ...], ...]


class ContestDecided(Fact, frozen=True):
    """A contest ended with a score for each party. A stalemate has no winners."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]


class ProtocolUsed(Fact, frozen=True):
    """A combatant started a protocol of an artifact."""

    who: int
    artifact: str
    protocol: str


class Said(Fact, frozen=True):
    """Someone spoke."""

    text: str
    who: int | None = None


class Noted(Fact, frozen=True):
    """The GM made a note."""

    text: str


class Complicated(Fact, frozen=True):
    """The GM added a complication."""

    text: str


class RolledFreely(Fact, frozen=True):
    """A formula such as `2d6+1` was rolled."""

    formula: str
    faces: tuple[int, ...]
    total: int


class DiceUnused(Fact, frozen=True):
    """These numbers were given with the command and never needed."""

    numbers: tuple[int, ...]
