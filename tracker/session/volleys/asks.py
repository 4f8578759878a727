"""Work out what a volley asks of each player."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tracker.dice import DieRequest, NoDice
from tracker.errors import CommandError
from tracker.fight.agenda import Pending
from tracker.fight.commands import Attack, Cast, Throw, innermost
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.fight.volley import Threat, VolleyAsk
from tracker.rules.attack import AttackPlan, declare_attack, rolls_and_strikes, strike_damage
from tracker.rules.damage import DamageSource, toughness_terms
from tracker.rules.step import Step
from tracker.session.attempt import Attempt, is_asked
from tracker.session.questions import likely_state, with_current_groups
from tracker.session.supposing import as_due, volley_targets, with_nothing_asked
from tracker.session.volleys.dice import DiceSharer, has_yet_to_choose, label_of


def _rolls_own(state: State, pending: Pending, who: int, kind: str) -> bool:
    return is_asked(pending, state, DieRequest(who, kind, 20, {}))


def _hit_dice(state: State, pending: Pending, who: int, damage: DamageSource) -> tuple[str, ...]:
    kinds = []
    if isinstance(innermost(pending.command), Cast):
        kinds.append("resist")
    if toughness_terms(state, state[who], damage) is not None:
        kinds.append("toughness")
    kinds.append("damage")
    return tuple(kind for kind in kinds if _rolls_own(state, pending, who, kind))


def _defence_dice(state: State, pending: Pending, plan: AttackPlan, who: int, is_open: bool) -> int:
    is_undefended = not is_open and plan.defences[who].kind == "undefended"
    if is_undefended or not _rolls_own(state, pending, who, "defence"):
        return 0
    rolls, _strikes = rolls_and_strikes(plan)
    if plan.command.aim:
        rolls *= 2
    given = [answer.die.kind for answer in pending.answered if answer.die.who == who]
    given += [die.kind for die in pending.offered if die.who == who]
    return max(0, rolls - sum(label_of(kind) == "defence" for kind in given))


def _threat(history: History, seed: int, state: State, place: int, who: int) -> Threat | None:
    """Describe a command as a threat, or return None if it will not touch the player. Raises CommandError."""
    pending = history.agenda.waiting[place]
    command = innermost(as_due(state, pending, with_current_groups(state, pending.command)))
    assert pending.turn_of is not None
    if isinstance(command, Cast | Throw) and who in command.targets:
        hit_dice = _hit_dice(state, pending, who, DamageSource("lethality", 0))
        return Threat(place, pending.id, pending.turn_of, 1, False, 0, hit_dice)
    defended = Attempt(seed, with_nothing_asked(state, pending)).with_defences(state, command)
    if not isinstance(defended, Attack):
        return None
    plan = declare_attack(Step(state, NoDice()), defended)
    if who not in plan.defences:
        return None
    is_open = pending.ask != "nobody" and has_yet_to_choose(history, state, pending, who)
    defence_dice = _defence_dice(state, pending, plan, who, is_open)
    hit_dice = _hit_dice(state, pending, who, strike_damage(state, plan, None))
    return Threat(place, pending.id, plan.attacker, defended.strikes, is_open, defence_dice, hit_dice)


def threats_to(history: History, seed: int, who: int) -> Iterator[Threat]:
    """Yield all that the volley aims at one combatant, supposing that no player falls."""
    state = history.state
    for place, pending in enumerate(history.agenda.waiting):
        if who in volley_targets(pending):
            with suppress(CommandError):
                threat = _threat(history, seed, state, place, who)
                if threat is not None:
                    yield threat
        state = likely_state(history, seed, [pending], state)


def is_next_to_ask(waiting: Sequence[Pending], who: int) -> bool:
    """Tell whether a volley is aimed at this combatant, and nothing else asks them a question before it."""
    for pending in waiting:
        if who in volley_targets(pending):
            return True
        if pending.question is not None and pending.question.who == who:
            return False
    return False


def volley_ask(history: History, seed: int, who: int) -> VolleyAsk | None:
    """Return what the volley still asks of one player, or None if it asks nothing now."""
    state = history.state
    if who >= len(state.roster) or not state.belongs_to_player(state[who]):
        return None
    if not is_next_to_ask(history.agenda.waiting, who):
        return None
    threats = list(threats_to(history, seed, who))
    if not threats:
        return None
    shared = DiceSharer(history, seed, who).share(history.agenda.waiting)
    if shared.unsettled is None:
        return None
    # An earlier defence die may not matter, but a player who names their dice in order must still count it.
    left = tuple(threat for threat in threats if threat.place >= shared.unsettled or threat.defence_dice)
    ask = VolleyAsk(who, left, shared.wanted)
    return ask if ask.die or ask.open_threats else None


def volley_asks(history: History, seed: int) -> list[VolleyAsk]:
    """List what the volley asks of each player, in the order in which it first comes to them."""
    targets = dict.fromkeys(who for pending in history.agenda.waiting for who in volley_targets(pending))
    asks = (volley_ask(history, seed, who) for who in targets)
    return [ask for ask in asks if ask is not None]
