"""What a player's page offers, and the one way from a tap to a command."""

from collections.abc import Collection
from typing import NamedTuple

import msgspec

from tracker.dice import Called
from tracker.fight.agenda import CHOICE, Pending, Question
from tracker.fight.commands import Next, Start
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.session_commands import Answer
from tracker.session import Session
from tracker.session.rollers import Rollers
from tracker.text.language.i18n import _
from tracker.text.players.public_questions import Asked
from tracker.web.served_fight import PlayerMove, RequestRefused

ROLL = "roll"
END = "end"


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    """All that a player can send: a face, or one of the words that the page offered."""

    question: str
    answer: int | str


class Ask(NamedTuple):
    id: str
    who: int
    # None asks for the end of the turn.
    asked: Asked | None = None
    # The id that a defence or an initiative die had while another's came first.
    early_id: str | None = None


def _is_for_all(pending: Pending) -> bool:
    """It asks each for one initiative die."""
    question = pending.question
    return isinstance(pending.command, Start | Next) and question is not None and question.kind == "initiative"


def asked_ahead(session: Session) -> list[list[Question]]:
    """For each command that waits, those who need not wait for the one that it asks now."""
    rollers = Rollers(session.history, session.heading.seed, session.state)
    return [
        list(rollers.others(pending)) if not place and _is_for_all(pending) else []
        for place, pending in enumerate(session.agenda.waiting)
    ]


def questions_for(session: Session, asked: list[Asked], own: Collection[int]) -> list[Ask]:
    found = []
    for each in asked:
        question = each.question
        if each.is_own and question.who in own:
            pending = session.agenda.waiting[each.place]
            early_id = f"{pending.id}+{question.who}" if question.kind == CHOICE or _is_for_all(pending) else ""
            found.append(Ask(question.id or early_id, question.who, each, early_id or None))
    return found


def turn_id(session: Session) -> str:
    """New for each turn and after each undo, so that a late tap cannot end another."""
    for number in range(len(session.entries), 0, -1):
        entry = session.entries[number - 1]
        if entry.kind not in ("command", "agenda") or any(isinstance(fact, TurnStarted) for fact in entry.facts):
            return f"turn.{number}"
    return "turn"


def _answer(asked: Asked, given: int | str) -> Answer:
    question = asked.question
    if question.kind == CHOICE:
        for option in asked.options:
            if option.defence.kind == given:
                return Answer(option.defence, who=question.who)
        raise RequestRefused(400, _("Choose one of the defences that are offered."))
    if given == ROLL:
        return Answer(dice=(None,), who=question.who)
    if isinstance(given, str) or not 1 <= given <= question.sides:
        raise RequestRefused(400, _("Give the face of the die, from 1 to {sides}.").format(sides=question.sides))
    return Answer(dice=(Called(given),), who=question.who)


def move_for(seat: str, ask: Ask | None, tap: Tap) -> PlayerMove:
    """`ask` is what this seat's page shows now. Raises RequestRefused."""
    if ask is None or tap.question not in (ask.id, ask.early_id):
        raise RequestRefused(409, _("That is no longer asked of you."))
    if ask.asked is not None:
        return PlayerMove(seat, ask.who, _answer(ask.asked, tap.answer), ask.asked.question.id or None)
    if tap.answer != END:
        raise RequestRefused(400, _("That is not an answer."))
    return PlayerMove(seat, ask.who, Next())
