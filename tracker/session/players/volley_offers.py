"""What a volley asks of one combatant on a phone, and the answer that a tap stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from tracker.dice import Called
from tracker.fight.agenda import Question
from tracker.fight.session_commands import Answer
from tracker.fight.volley import VolleyAsk
from tracker.session.players.phone_moves import MoveRefused
from tracker.session.players.volley_answers import defences_answer, with_the_rest_rolled
from tracker.session.session import Session
from tracker.session.volleys.dice import label_of
from tracker.text.players.public_volleys import PublicAsk


class VolleyTap(msgspec.Struct, forbid_unknown_fields=True):
    """An answer to a volley as a phone sends it: the kinds of defence or the faces, in the order asked."""

    question: str
    answers: tuple[int | str, ...] = ()
    # Whether the tracker rolls all that is left.
    roll: bool = False


def _chosen_defences(ask: PublicAsk, kinds: Sequence[int | str]) -> Answer:
    """Answer the first open attacks with these kinds of defence. Raises MoveRefused."""
    threats = ask.open_threats
    if not 0 < len(kinds) <= len(threats):
        raise MoveRefused("unknown-defence")
    options = []
    for threat, kind in zip(threats, kinds, strict=False):
        option = next((option for option in threat.options if option.defence.kind == kind), None)
        if option is None:
            raise MoveRefused("unknown-defence")
        options.append(option)
    if sum(option.costs_action for option in options) > ask.actions:
        raise MoveRefused("many-defences")
    return defences_answer(ask.who, [option.defence for option in options])


def _given_faces(who: int, dice: Sequence[Question | None], faces: Sequence[int | str]) -> Answer:
    """Answer the first of `dice_at_once` with these faces. Raises MoveRefused."""
    asked = [die for die in dice if die is not None]
    if not 0 < len(faces) <= len(asked):
        raise MoveRefused("unknown-answer")
    left = list(faces)
    given: list[Called | None] = []
    for die in dice:
        if not left:
            break
        if die is None:
            given.append(None)
            continue
        face = left.pop(0)
        if isinstance(face, str) or not 1 <= face <= die.sides:
            raise MoveRefused("bad-face", die.sides)
        given.append(Called(face))
    return Answer(dice=tuple(given), who=who, kinds=(label_of(asked[0].kind),) * len(given))


@dataclass(frozen=True)
class VolleyOffer:
    """Choose every defence against a volley or, if it has `dice`, give those."""

    id: str
    ask: PublicAsk
    # As `dice_at_once` lists them. They are not for showing.
    dice: Sequence[Question | None]
    # The attack that each die to be given is for, as the player reads it.
    dice_causes: Sequence[str]
    # The commands behind the ask's threats. These are not for showing either.
    command_ids: Sequence[int]

    def answer_for(self, session: Session, tap: VolleyTap) -> Answer:
        """Raises MoveRefused or CommandError."""
        who = self.ask.who
        if not self.dice:
            answer = _chosen_defences(self.ask, tap.answers)
        elif tap.answers or not tap.roll:
            answer = _given_faces(who, self.dice, tap.answers)
        else:
            answer = Answer(who=who)
        return with_the_rest_rolled(session, answer) if tap.roll else answer


def stage_of(session: Session, ask: VolleyAsk) -> list[tuple[int, bool, int]]:
    """Return what changes with each of this player's answers to a volley, and with nobody else's."""
    stage = []
    for threat in ask.threats:
        pending = session.agenda.waiting[threat.place]
        rollers = [*(die.who for die in pending.offered), *(answer.die.who for answer in pending.answered)]
        stage.append((threat.command_id, threat.is_open, rollers.count(ask.who)))
    return stage
