"""Section 2: initiative and places in the order. Nothing here changes whose turn it is."""

from collections.abc import Container

from tracker.fight.commands import SetInitiative
from tracker.fight.facts.flow import InitiativeSet, Ordered, TurnMissed
from tracker.fight.state import Combatant, State
from tracker.rules.effects import limit_actions
from tracker.rules.rolls import ability_terms, with_modifiers
from tracker.rules.step import Step, rule


def follows_owner(one: Combatant) -> bool:
    return one.owner is not None and one.initiative is None and one.sheet.initiative is None


def leader_of(state: State, one: Combatant) -> Combatant:
    """The one on whose initiative it acts."""
    return next(each for each in (one, *state.owners(one)) if not follows_owner(each))


def leaders(state: State, without: int | None = None) -> list[int]:
    return [who for who in state.order if who != without and state[who].initiative is not None]


def _precedence(state: State, one: Combatant) -> tuple[int, int, int, int]:
    """A squad ties as its first member does, so that nobody comes between its members."""
    first = next(iter(state.squad_of(one)), one) if one.sheet.squad else one
    return -(one.initiative or 0), -first.sheet.dexterity, first.id, one.id


def arrange(step: Step, leading: list[int]) -> None:
    """Make these the order, each followed by its companions."""
    followers: dict[int, list[int]] = {}
    for one in step.state.roster:
        if one.owner is not None and follows_owner(one) and not one.removed:
            followers.setdefault(one.owner, []).append(one.id)
    placed = []
    waiting = leading[::-1]
    while waiting:
        placed.append(who := waiting.pop())
        if who in followers:
            waiting += followers[who][::-1]
    order = tuple(placed)
    if order != step.state.order:
        step.record(Ordered(order))


def _squad_initiative(state: State, one: Combatant, rolled: Container[int] | None) -> int | None:
    # Initiative that is rolled anew passes the dead by.
    squad = sorted(state.squad_of(one), key=lambda each: not each.in_play)
    mates = (each for each in squad if each.id != one.id and (rolled is None or each.id in rolled))
    return next((each.initiative for each in mates if each.initiative is not None), one.sheet.initiative)


def _roll_initiative(step: Step, one: Combatant, rolled: Container[int] | None = None) -> None:
    """One roll serves a squad. `rolled` names those whose initiative is of this round, where it is rolled anew."""
    initiative = _squad_initiative(step.state, one, rolled) if one.sheet.squad else one.sheet.initiative
    if initiative is None:
        terms = with_modifiers(step.state, one, ability_terms(one, "dexterity"), None, 0)
        initiative = step.roll(one.id, "initiative", terms).total
    step.record(InitiativeSet(one.id, initiative))


def _sort(step: Step) -> None:
    state = step.state
    places = [_precedence(state, one) for one in state.roster if one.initiative is not None and not one.removed]
    arrange(step, [place[-1] for place in sorted(places)])


def roll_first_initiative(step: Step) -> None:
    for one in step.state.roster:
        with_owner = one.owner is not None and follows_owner(one) and not step[one.owner].away
        if not one.away and one.initiative is None and not with_owner:
            _roll_initiative(step, one)
    _sort(step)


def roll_initiative_again(step: Step) -> None:
    rolled: set[int] = set()
    for one in step.state.everyone():
        if one.in_play and one.initiative is not None:
            _roll_initiative(step, one, rolled)
            rolled.add(one.id)
    _sort(step)


def take_place(step: Step, who: int) -> None:
    """Put someone where its initiative or its owner says, rolling if it has neither."""
    one = step[who]
    if one.initiative is None and not (follows_owner(one) and one.owner in step.state.order):
        _roll_initiative(step, one)
    leading = leaders(step.state, without=who)
    if step[who].initiative is not None:
        mine = _precedence(step.state, step[who])
        below = (place for place, other in enumerate(leading) if _precedence(step.state, step[other]) > mine)
        leading.insert(next(below, len(leading)), who)
    arrange(step, leading)


def join_order(step: Step, who: int) -> None:
    """One who enters above the current turn first acts next round."""
    if not step.state.started:
        return
    limit_actions(step, who)
    if who not in step.state.order:
        take_place(step, who)
    state = step.state
    if state.active is not None and state.order.index(who) < state.order.index(state.active):
        step.record(TurnMissed(who, state.round))


def _waits_behind(state: State, one: Combatant, queue: Container[int]) -> bool:
    """A new initiative, for either, has ended an old delay."""
    if one.delayed_after is None:
        return False
    ahead = leader_of(state, state[one.delayed_after])
    return ahead.id in queue and ahead.initiative == one.initiative


def place_after(step: Step, who: int, other: int) -> None:
    """Give someone a place of its own after another, that one's companions, and any who delayed there earlier."""
    leader = leader_of(step.state, step[other])
    leading = leaders(step.state)
    position = leading.index(leader.id) + 1
    above, below = ([each for each in part if each != who] for part in (leading[:position], leading[position:]))
    queue = {leader.id, other}
    while who != other and below and _waits_behind(step.state, step[below[0]], queue):
        queue.add(below[0])
        above.append(below.pop(0))
    step.record(InitiativeSet(who, leader.initiative))
    arrange(step, [*above, who, *below])


@rule
def set_initiative(step: Step, command: SetInitiative) -> None:
    for one in step.state.squad_of(step[command.who]):
        step.record(InitiativeSet(one.id, command.initiative, by_hand=True))
        if step.state.started:
            take_place(step, one.id)
