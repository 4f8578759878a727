"""Section 2: initiative and places in the order. Nothing here changes whose turn it is."""

from collections.abc import Container

from tracker.fight.commands import SetInitiative
from tracker.fight.facts.flow import InitiativeSet, Ordered, TurnMissed
from tracker.fight.state import Combatant, State
from tracker.rules.effects import limit_actions
from tracker.rules.rolls import stat_terms, with_modifiers
from tracker.rules.step import Step, rule


def follows_owner(combatant: Combatant) -> bool:
    """Tell whether a companion acts right after its owner, having no initiative of its own (12.1)."""
    return combatant.owner is not None and combatant.initiative is None and combatant.sheet.initiative is None


def leader_of(state: State, combatant: Combatant) -> Combatant:
    """Return the one on whose initiative a combatant acts: itself, or an owner."""
    return next(candidate for candidate in (combatant, *state.owners(combatant)) if not follows_owner(candidate))


def leaders(state: State, without: int | None = None) -> list[int]:
    """List those in the order who have an initiative of their own."""
    return [who for who in state.order if who != without and state[who].initiative is not None]


def _precedence(state: State, combatant: Combatant) -> tuple[int, int, int, int]:
    """Return the sort key of the order: initiative, then dexterity, then who was listed first (2.2).

    A squad ties as its first member does, so that nobody comes between its members.
    """
    first = combatant
    if combatant.sheet.squad:
        first = next(iter(state.squad_of(combatant)), combatant)
    return -(combatant.initiative or 0), -first.sheet.dexterity, first.id, combatant.id


def arrange(step: Step, leading: list[int]) -> None:
    """Set the order to these leaders, each followed by its companions (12.1)."""
    followers: dict[int, list[int]] = {}
    for combatant in step.state.roster:
        if combatant.owner is not None and follows_owner(combatant) and not combatant.removed:
            followers.setdefault(combatant.owner, []).append(combatant.id)
    placed = []
    stack = leading[::-1]
    while stack:
        who = stack.pop()
        placed.append(who)
        if who in followers:
            stack += followers[who][::-1]
    order = tuple(placed)
    if order != step.state.order:
        step.record(Ordered(order))


def _squad_initiative(state: State, combatant: Combatant, rolled: Container[int] | None) -> int | None:
    """Return the initiative that another member of the squad has, or else the sheet's (2.7)."""
    # Those in play come first, since initiative that is rolled anew passes the dead by.
    for member in sorted(state.squad_of(combatant), key=lambda member: not member.in_play):
        is_current = rolled is None or member.id in rolled
        if member.id != combatant.id and is_current and member.initiative is not None:
            return member.initiative
    return combatant.sheet.initiative


def _roll_initiative(step: Step, combatant: Combatant, rolled: Container[int] | None = None) -> None:
    """Roll d20 + dexterity, unless the sheet fixes the initiative or the squad has rolled (2.2, 2.7).

    Where initiative is rolled anew each round, `rolled` names those who have it for this round.
    """
    if combatant.sheet.squad:
        initiative = _squad_initiative(step.state, combatant, rolled)
    else:
        initiative = combatant.sheet.initiative
    if initiative is None:
        terms = with_modifiers(step.state, combatant, stat_terms(combatant, "dexterity"), None, 0)
        initiative = step.roll(combatant.id, "initiative", terms).total
    step.record(InitiativeSet(combatant.id, initiative))


def _sort(step: Step) -> None:
    """Put everyone in the order of their initiative."""
    state = step.state
    sort_keys = [
        _precedence(state, combatant)
        for combatant in state.roster
        if combatant.initiative is not None and not combatant.removed
    ]
    # Each sort key ends with the combatant's id.
    arrange(step, [key[-1] for key in sorted(sort_keys)])


def roll_first_initiative(step: Step) -> None:
    """Roll for everyone present who needs an initiative, and set the order (2.2)."""
    for combatant in step.state.roster:
        with_owner = combatant.owner is not None and follows_owner(combatant) and not step[combatant.owner].away
        if not combatant.away and combatant.initiative is None and not with_owner:
            _roll_initiative(step, combatant)
    _sort(step)


def roll_initiative_again(step: Step) -> None:
    """Roll for a new round, under the house rule `initiative = "each-round"`."""
    rolled: set[int] = set()
    for combatant in step.state.everyone():
        if combatant.in_play and combatant.initiative is not None:
            _roll_initiative(step, combatant, rolled)
            rolled.add(combatant.id)
    _sort(step)


def take_place(step: Step, who: int) -> None:
    """Put someone where its initiative or its owner says, rolling if it has neither."""
    combatant = step[who]
    if combatant.initiative is None and not (follows_owner(combatant) and combatant.owner in step.state.order):
        _roll_initiative(step, combatant)
    leading = leaders(step.state, without=who)
    if step[who].initiative is not None:
        own_key = _precedence(step.state, step[who])
        below = (place for place, other in enumerate(leading) if _precedence(step.state, step[other]) > own_key)
        leading.insert(next(below, len(leading)), who)
    arrange(step, leading)


def join_order(step: Step, who: int) -> None:
    """Give a place to one who enters. Above the current turn, it first acts in the next round (2.4)."""
    if not step.state.started:
        return
    limit_actions(step, who)
    if who not in step.state.order:
        take_place(step, who)
    state = step.state
    if state.active is not None and state.order.index(who) < state.order.index(state.active):
        step.record(TurnMissed(who, state.round))


def _waits_behind(state: State, combatant: Combatant, queue: Container[int]) -> bool:
    """Tell whether a combatant delayed after someone in `queue`. A new initiative for either ends a delay."""
    if combatant.delayed_after is None:
        return False
    ahead = leader_of(state, state[combatant.delayed_after])
    return ahead.id in queue and ahead.initiative == combatant.initiative


def place_after(step: Step, who: int, other: int) -> None:
    """Give someone a place of its own after another, that one's companions, and any who delayed there earlier."""
    leader = leader_of(step.state, step[other])
    leading = leaders(step.state)
    position = leading.index(leader.id) + 1
    above = [leader_id for leader_id in leading[:position] if leader_id != who]
    below = [leader_id for leader_id in leading[position:] if leader_id != who]
    queue = {leader.id, other}
    while who != other and below and _waits_behind(step.state, step[below[0]], queue):
        queue.add(below[0])
        above.append(below.pop(0))
    step.record(InitiativeSet(who, leader.initiative))
    arrange(step, [*above, who, *below])


@rule
def set_initiative(step: Step, command: SetInitiative) -> None:
    """Set an initiative by hand, for a whole squad if the combatant is in one (2.7)."""
    for combatant in step.state.squad_of(step[command.who]):
        step.record(InitiativeSet(combatant.id, command.initiative, by_hand=True))
        if step.state.started:
            take_place(step, combatant.id)
