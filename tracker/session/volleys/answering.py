"""Take one answer for all that a volley asks of a player: “dodge 15 4, undefended, dodge 18, damage 11”.

Its defences go to the attacks that are open, in order. Its dice go to the rolls of their kind, in order.
"""

from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import DieRequest, face_of
from tracker.errors import CommandError, Malformed
from tracker.fight.agenda import Offered, Pending, Question, Reply
from tracker.fight.commands import Defence
from tracker.fight.history import History
from tracker.fight.schema import keywords
from tracker.fight.session_commands import Answer
from tracker.fight.state import State
from tracker.fight.volley import Threat
from tracker.messages import Message
from tracker.rules.decide import refusal_of
from tracker.session.questions import attack_in, likely_state
from tracker.session.volleys.asks import is_next_to_ask, threats_to
from tracker.session.volleys.dice import DiceSharer, SharedDice, label_of
from tracker.session.volleys.written_dice import dice_wanted, in_order_of_attacks


def _is_for_follow_up(answer: Answer, question: Question) -> bool:
    """Tell whether an answer fits a question that comes of a reaction, which is asked apart from the volley."""
    if not question.is_follow_up or answer.who not in (None, question.who):
        return False
    if question.is_die:
        return answer.defence is None or answer.defence.kind == question.how
    return question.incoming is not None


def volley_answerer(history: History, answer: Answer, question: Question | None) -> int | None:
    """Return who gives this answer to a volley, or None if it is for a single question.

    A lone defence, or dice with no names, answer only the question that is asked. `question` is that one, if known.
    """
    is_for_several = answer.later_defences or answer.rest_defence
    if answer.reacts is not None or not (is_for_several or answer.kinds or (answer.defence and answer.dice)):
        return None
    who = answer.who
    if question is not None and not is_for_several and _is_for_follow_up(answer, question):
        return None
    if who is None and question is not None:
        who = question.who
    if who is not None and is_next_to_ask(history.agenda.waiting, who):
        return who
    if is_for_several:
        raise CommandError("one-defence", Message("Only a volley takes several defences in one answer. Give one."))
    return None


def _named_dice(answer: Answer, who: int, asked: Question | None) -> list[Offered]:
    """Name every die of an answer. One with no name is the defence's, or else of the kind that is asked for."""
    unnamed_kind = "defence"
    if answer.defence is None and asked is not None and asked.who == who:
        unnamed_kind = label_of(asked.kind) or unnamed_kind
    dice = []
    for called, kind in zip_longest(answer.dice, answer.kinds):
        if called is not None and not called.is_total:
            face_of(called, DieRequest(who, kind or unnamed_kind, 20, {}))
        if kind is None and answer.defence is not None and answer.defence.kind == "undefended":
            kind = "damage"
        dice.append(Offered(who, kind or unnamed_kind, called))
    return dice


def _choices(answer: Answer, threats: list[Threat], defence_dice: int) -> dict[int, Defence]:
    """Match the answer's defences to the open attacks, by their places."""
    if answer.rest_defence is None:
        return _listed_choices(answer, threats, defence_dice)
    choices = {threat.place: answer.rest_defence for threat in threats if threat.is_open}
    return choices | _listed_choices(answer, threats, answer.kinds.count(None) if answer.kinds else len(answer.dice))


def _listed_choices(answer: Answer, threats: list[Threat], defence_dice: int) -> dict[int, Defence]:
    """A lone defence that has dice right after it goes as far as the defence dice reach."""
    if answer.defence is None:
        return {}
    defences = [answer.defence, *answer.later_defences]
    places = [threat.place for threat in threats if threat.is_open]
    if len(places) > 1 and any(_has_defence_as_skill(defence) for defence in defences):
        raise Malformed(Message("Put a comma between the defences: dodge, dodge, undefended."))
    has_own_dice = bool(answer.dice) and (not answer.kinds or answer.kinds[0] is None)
    if answer.later_defences or not has_own_dice or answer.defence.kind == "undefended":
        if not places:
            reason = Message("There is no defence to choose here. Give only the dice: defence 15 4, damage 11.")
            raise CommandError("not-asked", reason)
        if len(defences) > len(places):
            reason = Message("Too many defences: {given}. Attacks that wait for one: {open}.")
            raise CommandError("not-asked", reason.filled(given=len(defences), open=len(places)))
        return dict(zip(places, defences, strict=False))
    choices = {}
    for threat in threats:
        dice_taken = threat.defence_dice
        if threat.is_open and defence_dice > 0:
            choices[threat.place] = answer.defence
            if answer.defence.kind == "counter":
                # A counter meets a whole burst with one roll.
                dice_taken = 1
            dice_taken = max(1, dice_taken)
        defence_dice -= dice_taken
    return choices


def _has_defence_as_skill(defence: Defence) -> bool:
    return defence.kind != "counter" and keywords.DEFENCE.get(defence.using or "") is not None


def _with_choice(history: History, state: State, pending: Pending, reply: Reply) -> Pending:
    """Add a defence to an attack, or raise the rules' objection to it."""
    found = attack_in(history, state, pending)
    # An attack that is refused in any case will be dropped, which is not the answer's fault.
    if found is not None and reply.defence is not None and refusal_of(*found) is None:
        _state, attack = found
        defences = {**attack.defences, reply.who: reply.defence}
        refusal = refusal_of(state, replace(attack, defences=defences, force=attack.force or reply.force))
        if refusal:
            raise refusal
    return replace(pending, replies=(*pending.replies, reply))


def with_volley_answer(history: History, seed: int, answer: Answer, who: int) -> SharedDice:
    """Return the queue with the answer shared out among its commands. Raises CommandError."""
    dice = _named_dice(answer, who, history.agenda.question)
    defence_dice = sum(die.kind == "defence" for die in dice)
    threats = list(threats_to(history, seed, who))
    choices = _choices(answer, threats, defence_dice)
    if answer.later_defences:
        dice = in_order_of_attacks(answer, dice, threats, choices)
    waiting = list(history.agenda.waiting)
    state = history.state
    for place in range(max(choices, default=-1) + 1):
        if place in choices:
            reply = Reply(who, choices[place], force=answer.force)
            waiting[place] = _with_choice(history, state, waiting[place], reply)
        state = likely_state(history, seed, [waiting[place]], state)
    return DiceSharer(history, seed, who, answer.rest).share(waiting, dice)


class VolleyStep(NamedTuple):
    """An unfinished answer, and the next die that it needs, if any."""

    draft: Answer
    die: Question | None
    # The place of the command that the die is for.
    place: int | None = None


def _defence_die_ahead(history: History, seed: int, draft: Answer, who: int) -> VolleyStep:
    """Find the next die of the draft's own defences, while the GM has yet to roll the attacks that they meet."""
    threats = {threat.place: threat for threat in threats_to(history, seed, who)}
    dice_left = draft.kinds.count("defence")
    for place, defence in _choices(draft, list(threats.values()), dice_left).items():
        dice_left -= dice_wanted(threats[place], defence)
        if dice_left < 0:
            kind = "counter" if defence.kind == "counter" else "defence"
            return VolleyStep(draft, Question("", who, history.state[who].name, kind, how=defence.kind), place)
    return VolleyStep(draft, None)


def next_step(history: History, seed: int, draft: Answer) -> VolleyStep:
    """Find the next die that an unfinished answer needs, if any. The draft must say whose it is and name its dice.

    The draft comes back with a `?` for each die before that one which cannot matter. Raises CommandError.
    """
    assert draft.who is not None
    who = draft.who
    shared = with_volley_answer(history, seed, draft, who)
    for die in shared.skipped:
        draft = replace(draft, dice=(*draft.dice, None), kinds=(*draft.kinds, label_of(die.kind)))
    waits_for_gm = shared.unsettled is not None and shared.waiting[shared.unsettled].ask == "everyone"
    if shared.wanted is None and waits_for_gm and not draft.rest:
        return _defence_die_ahead(history, seed, draft, who)
    return VolleyStep(draft, shared.wanted, shared.unsettled)
