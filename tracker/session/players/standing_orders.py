"""Answer for a player as their standing orders say."""

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE
from tracker.fight.commands import Attack
from tracker.fight.session_commands import Answer
from tracker.rules.decide import refusal_of
from tracker.rules.queries import defence_choices, incoming_weapon
from tracker.session.players.seats import seat_for
from tracker.session.players.standing_defences import waiting_attack
from tracker.session.session import Session
from tracker.storage.saves.links import Links

_FEWEST_ACTIONS_TO_DODGE = 2


def ordered_answer(session: Session, links: Links) -> Answer | None:
    """Answer the present question, if its player has left an order for it. Orders hold while the pages are served."""
    question = session.question
    if question is None or not links.is_serving:
        return None
    orders = links.orders.get(seat_for(session.history, question.who) or "")
    if orders is None:
        return None
    if question.kind != CHOICE:
        return Answer(dice=(None,)) if orders.tracker_rolls else None
    if not orders.dodges or not isinstance(session.agenda.waiting[0].command, Attack):
        return None
    state, attack = waiting_attack(session, 0)
    defender = state[question.who]
    choices = defence_choices(state, defender, incoming_weapon(state, attack))
    dodge = next(choice for choice in choices if choice.kind == "dodge")
    is_refused = refusal_of(state, replace(attack, defences={**attack.defences, defender.id: dodge})) is not None
    if is_refused or defender.actions < _FEWEST_ACTIONS_TO_DODGE:
        return None
    return Answer(dodge)
