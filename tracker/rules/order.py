"""Section 2: initiative and places in the order. Nothing here changes whose turn it is."""

from collections.abc import Container

from tracker.fight.commands import SetInitiative
from tracker.fight.facts.bosses import TurnsCounted
from tracker.fight.facts.flow import InitiativeSet, Ordered, TurnMissed
from tracker.fight.state import Combatant, State
from tracker.rules.effects import limit_actions
from tracker.rules.rolls import stat_terms, with_modifiers
from tracker.rules.step import Step, rule
from tracker.rules.turn_order import Place, next_place, places_in, turns_above_present


def follows_owner(combatant: Combatant) -> bool:
    """Tell whether a companion acts right after its owner, having no initiative of its own (12.1)."""
    if combatant.owner is None or combatant.initiative is not None:
        return False
    return combatant.sheet.initiative is None and not combatant.sheet.turn_gaps


def leader_of(state: State, combatant: Combatant) -> Combatant:
    """Return the one on whose initiative a combatant acts: itself, or an owner."""
    return next(candidate for candidate in (combatant, *state.owners(combatant)) if not follows_owner(candidate))


def leaders(state: State, without: int | None = None) -> list[int]:
    """List those in the order who have an initiative of their own, once for each of their turns."""
    return [who for who in state.turn_order or state.order if who != without and state[who].initiative is not None]


def _precedence(state: State, combatant: Combatant, turn: int = 0) -> tuple[int, int, int, int]:
    """Return the sort key of the order: initiative, then dexterity, then who was listed first (2.2).

    A squad ties as its first member does, so that nobody comes between its members.
    """
    first = combatant
    if combatant.sheet.squad:
        first = next(iter(state.squad_of(combatant)), combatant)
    initiative = combatant.later_initiatives[turn - 1] if turn else combatant.initiative
    return -(initiative or 0), -first.sheet.dexterity, first.id, combatant.id


def arrange(step: Step, leading: list[int]) -> None:
    """Set the order to these leaders, with their companions after their first turns (12.1)."""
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
            stack += followers.pop(who)[::-1]
    order = tuple(placed)
    turn_order: tuple[int, ...] = ()
    if step.state.has_boss_keys and len(set(order)) < len(order):
        turn_order = order
        order = tuple(dict.fromkeys(order))
    if order != step.state.order or turn_order != step.state.turn_order:
        step.record(Ordered(order, turn_order))


def give_initiative(step: Step, who: int, initiative: int | None, by_hand: bool = False) -> None:
    """Set the initiative of a combatant's first turn. Its others keep their distance from that (23.1)."""
    later: tuple[int, ...] = ()
    if step.state.has_boss_keys and initiative is not None:
        later = tuple(initiative - gap for gap in step[who].sheet.turn_gaps)
    step.record(InitiativeSet(who, initiative, by_hand, later))


def _squad_initiative(state: State, combatant: Combatant, rolled: Container[int] | None) -> int | None:
    """Return the initiative that another member of the squad has, or else the sheet's (2.7)."""
    # Those in play come first, since initiative that is rolled anew passes the dead by.
    for member in sorted(state.squad_of(combatant), key=lambda member: not member.in_play):
        is_current = rolled is None or member.id in rolled
        if member.id != combatant.id and is_current and member.initiative is not None:
            return member.initiative
    return combatant.sheet.first_initiative


def _roll_initiative(step: Step, combatant: Combatant, rolled: Container[int] | None = None) -> None:
    """Roll d20 + dexterity, unless the sheet fixes the initiative or the squad has rolled (2.2, 2.7).

    Where initiative is rolled anew each round, `rolled` names those who have it for this round.
    """
    if combatant.sheet.squad:
        initiative = _squad_initiative(step.state, combatant, rolled)
    else:
        initiative = combatant.sheet.first_initiative
    if initiative is None:
        terms = with_modifiers(step.state, combatant, stat_terms(combatant, "dexterity"), None, 0)
        initiative = step.roll(combatant.id, "initiative", terms).total
    give_initiative(step, combatant.id, initiative)


def _sort(step: Step) -> None:
    """Put everyone in the order of their initiative."""
    state = step.state
    sort_keys = [
        _precedence(state, combatant)
        for combatant in state.roster
        if combatant.initiative is not None and not combatant.removed
    ]
    if state.has_boss_keys:
        for combatant in state.everyone():
            sort_keys += [_precedence(state, combatant, turn) for turn in range(1, len(combatant.initiatives))]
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
    state = step.state
    leading = leaders(state, without=who)
    for turn in range(len(state[who].initiatives)):
        own_key = _precedence(state, state[who], turn)
        # A later turn never comes above an earlier one, whatever delays have done to the order.
        start = len(leading) - leading[::-1].index(who) if turn else 0
        places = places_in(leading)
        below = (
            position
            for position in range(start, len(places))
            if _precedence(state, state[leading[position]], places[position].turn) > own_key
        )
        leading.insert(next(below, len(leading)), who)
    arrange(step, leading)


def join_order(step: Step, who: int) -> None:
    """Give a place to one who enters. Above the current turn, it first acts in the next round (2.4)."""
    if not step.state.started:
        return
    limit_actions(step, who)
    if who not in step.state.order:
        take_place(step, who)
    missed = turns_above_present(step.state, who)
    if missed >= step[who].sheet.turn_count:
        step.record(TurnMissed(who, step.state.round))
    elif missed > step[who].turns_taken and step[who].last_turn < step.state.round:
        step.record(TurnsCounted(who, missed))


def recount_turns(step: Step, who: int, old_count: int) -> None:
    """Say what is left of the round for one whose number of turns has changed. A new turn joins as a newcomer does."""
    state = step.state
    combatant = state[who]
    count = combatant.sheet.turn_count
    if combatant.last_turn >= state.round:
        taken = max(old_count, turns_above_present(state, who))
        if taken < count:
            step.record(TurnsCounted(who, taken))
    elif combatant.turns_taken >= count and who != state.active:
        step.record(TurnMissed(who, state.round))


def _waits_behind(state: State, place: Place, queue: Container[int], initiative: int) -> bool:
    """Tell whether a turn was delayed after someone in `queue`. A new initiative for either ends a delay."""
    combatant = state[place.who]
    if combatant.delayed_after is None:
        return False
    ahead = leader_of(state, state[combatant.delayed_after])
    return ahead.id in queue and combatant.initiatives[place.turn] == initiative


def place_after(step: Step, who: int, other: int) -> None:
    """Give a turn a place of its own after another's, that one's companions, and any who delayed there earlier."""
    state = step.state
    leader = leader_of(state, state[other])
    ahead = next_place(leader) if leader.id == other else Place(leader.id, 0)
    initiative = leader.initiatives[ahead.turn]
    moved = next_place(state[who])
    places = places_in(leaders(state))
    position = places.index(ahead) + 1
    above = [place for place in places[:position] if place != moved]
    below = [place for place in places[position:] if place != moved]
    queue = {leader.id, other}
    while who != other and below and _waits_behind(state, below[0], queue, initiative):
        queue.add(below[0].who)
        above.append(below.pop(0))
    initiatives = list(state[who].initiatives)
    initiatives[moved.turn : moved.turn + 1] = [initiative]
    first, *later = sorted(initiatives, reverse=True)
    step.record(InitiativeSet(who, first, later=tuple(later)))
    arrange(step, [place.who for place in (*above, moved, *below)])


@rule
def set_initiative(step: Step, command: SetInitiative) -> None:
    """Set an initiative by hand, for a whole squad if the combatant is in one (2.7)."""
    for combatant in step.state.squad_of(step[command.who]):
        give_initiative(step, combatant.id, command.initiative, by_hand=True)
        if step.state.started:
            take_place(step, combatant.id)
