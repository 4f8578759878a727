"""Answer for a player as their standing orders say."""

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE
from tracker.fight.commands import Defence
from tracker.fight.session_commands import Answer
from tracker.fight.volley import VolleyAsk
from tracker.rules.defence import costs_action
from tracker.rules.queries import defence_objection, incoming_weapon
from tracker.session.players.seats import seat_for
from tracker.session.players.standing_defences import (
    allowed_defence,
    asked_attack,
    asks_about_new_attack,
    defence_of_kind,
    waiting_attack,
)
from tracker.session.players.volley_answers import defences_answer, with_the_rest_rolled
from tracker.session.session import Session
from tracker.session.supposing import volley_targets
from tracker.session.volleys.asks import volley_ask
from tracker.storage.saves.links import Links, Orders

_FEWEST_ACTIONS_TO_DODGE = 2


def _orders_of(session: Session, links: Links, who: int) -> Orders:
    return links.orders.get(seat_for(session.history, who) or "", Orders())


def _ordered_dodges(session: Session, ask: VolleyAsk) -> list[Defence]:
    """List a dodge for each open attack of a volley, up to the first that the order does not cover."""
    dodges: list[Defence] = []
    actions = None
    for threat in ask.open_threats:
        state, attack = waiting_attack(session, threat.place)
        defender = state[ask.who]
        if actions is None:
            actions = defender.actions
        dodge = defence_of_kind(state, ask.who, attack, "dodge")
        objection = defence_objection(state, replace(defender, actions=actions), dodge, incoming_weapon(state, attack))
        if objection is not None or actions < _FEWEST_ACTIONS_TO_DODGE:
            break
        dodges.append(dodge)
        actions -= costs_action(state.rules, dodge)
    return dodges


def _volley_answer(session: Session, links: Links) -> Answer | None:
    """Answer a volley for the first player whose orders cover what it asks next, whoever else it waits for."""
    for who in dict.fromkeys(who for pending in session.agenda.waiting for who in volley_targets(pending)):
        orders = _orders_of(session, links, who)
        if orders == Orders():
            continue
        ask = volley_ask(session.history, session.heading.seed, who)
        if ask is None:
            continue
        if ask.die is not None:
            if orders.tracker_rolls:
                return with_the_rest_rolled(session, Answer(who=who))
        elif orders.dodges:
            dodges = _ordered_dodges(session, ask)
            if dodges:
                return defences_answer(who, dodges)
    return None


def ordered_answer(session: Session, links: Links) -> Answer | None:
    """Answer a volley or the present question, if a player has an order for it. Orders hold while serving."""
    question = session.question
    if question is None or not links.is_serving:
        return None
    answer = _volley_answer(session, links)
    if answer is not None:
        return answer
    orders = _orders_of(session, links, question.who)
    if question.is_die:
        return Answer(dice=(None,)) if orders.tracker_rolls else None
    if question.kind != CHOICE or not orders.dodges or not asks_about_new_attack(session):
        return None
    state, attack = asked_attack(session, 0)
    dodge = allowed_defence(state, question.who, attack, "dodge")
    if dodge is None or state[question.who].actions < _FEWEST_ACTIONS_TO_DODGE:
        return None
    return Answer(dodge)
