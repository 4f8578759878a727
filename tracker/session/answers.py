"""Which waiting command an answer is for, and taking in its choice of defence and its dice."""

from contextlib import suppress

from msgspec.structs import replace

from tracker.dice import Given
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, Offered, Pending, Question, Reply
from tracker.fight.history import History
from tracker.fight.session_commands import Answer
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decide import refusal_of
from tracker.rules.queries import choosers
from tracker.session.attempt import Attempt, Waiting
from tracker.session.questions import attack_in, likely_state, try_out
from tracker.session.rollers import Rollers

_A_DEFENDERS = {"defence", "toughness", "damage", "resist", "fear"}


def _has_choice(history: History, state: State, pending: Pending, who: int) -> bool:
    found = attack_in(history, state, pending)
    return found is not None and who in choosers(*found) and all(reply.who != who for reply in pending.replies)


def addressee(history: History, seed: int, answer: Answer, question_id: str | None = None) -> tuple[int, State]:
    """The place of the command that an answer is for, and the state which that is likely to meet."""
    waiting = history.agenda.waiting
    state = history.state
    if question_id is not None:
        for place, pending in enumerate(waiting):
            asked = pending.question
            if asked and asked.id == question_id and answer.who in (None, asked.who):
                return place, likely_state(history, seed, waiting[:place])
        reason = Message(
            "That question has been answered, has changed or is someone else's. Look at what is asked now."
        )
        raise CommandError("stale-question", reason)
    if not waiting:
        raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
    if answer.who is None:
        return 0, state
    for place, pending in enumerate(waiting):
        is_asked = pending.question is not None and pending.question.who == answer.who
        if answer.dice and answer.defence is None and not is_asked:
            is_asked = any(each.who == answer.who for each in Rollers(history, seed, state).others(pending))
        if is_asked or (answer.defence is not None and _has_choice(history, state, pending, answer.who)):
            return place, state
        state = likely_state(history, seed, [pending], state)
    name = state[answer.who].name if answer.who < len(state.roster) else "?"
    raise CommandError("not-asked", Message("Nothing is asked of {name}.", name=name))


def _die_wanted(history: History, question: Question | None) -> CommandError:
    asked = (each.question for each in history.agenda.waiting)
    chooser = next((each.name for each in asked if each and each.kind == CHOICE), None)
    reason = Message("{name} is asked for a die, not a defence. Give a face, =total or ?.")
    if chooser is not None:
        reason = Message(
            "{name} is asked for a die, not a defence. Give a face, =total or ?. "
            "For a defence further down the queue: answer for {chooser} dodge"
        )
    return CommandError("die-wanted", reason.filled(name=question.name if question else "?", chooser=chooser or ""))


def _repeats_choice(history: History, question: Question | None, answer: Answer) -> bool:
    """“dodge 14” is the die of a dodge that is already chosen, unless it could be for a defence further down."""
    if question is None or answer.defence is None or answer.defence.using is not None:
        return False
    asked = (each.question for each in history.agenda.waiting)
    could_choose = any(each and each.kind == CHOICE and answer.who in (None, each.who) for each in asked)
    is_its_die = question.kind in ("defence", "counter") and question.how == answer.defence.kind
    return is_its_die and bool(answer.dice) and not could_choose


def with_named_dice(pending: Pending, chosen: Pending | None, answer: Answer) -> Pending:
    """“dodge 3 4, damage 14 9”: each die waits for a roll of its kind. `chosen` has the answer's defence, if any."""
    question = pending.question
    reply = chosen.replies[-1] if chosen else None
    who = reply.who if reply else question.who if question and answer.who is None else answer.who
    if who is None or question is None:
        raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
    earlier = next((each for each in pending.replies if each.who == who), None)
    defence = (reply or earlier or Reply(who)).defence
    is_counter = defence.kind == "counter" if defence else question.kind == "counter"
    asked = "defence" if reply or question.kind == "counter" else question.kind
    kinds = [kind or asked for kind in answer.kinds]
    is_for_defender = reply is not None and {*kinds} <= _A_DEFENDERS
    if not is_for_defender and asked not in kinds:
        reason = Message("Die {number} of this answer is not the one wanted there. Give them one at a time.")
        raise CommandError("other-die", reason.filled(number=1))
    # With the choice left to the sheet, a lone ? comes first and is no die.
    skipped = int(reply is not None and answer.defence is None and answer.kinds[0] is None)
    dice = list(zip(kinds, answer.dice, strict=False))[skipped:]
    offered = [Offered(who, "counter" if kind == "defence" and is_counter else kind, called) for kind, called in dice]
    if chosen and reply:
        pending = replace(chosen, replies=(*chosen.replies[:-1], replace(reply, dice=())))
    return replace(pending, offered=(*pending.offered, *offered))


def with_reply(history: History, state: State, pending: Pending, answer: Answer) -> Pending | None:
    """The command with a choice of defence taken in, or None if the answer is to a die."""
    question = pending.question
    who = answer.who if answer.who is not None or question is None else question.who
    is_choice = question is not None and question.kind == CHOICE and question.who == who
    if answer.defence is None and not is_choice:
        return None
    found = attack_in(history, state, pending)
    if who is None or found is None or not (is_choice or _has_choice(history, state, pending, who)):
        if _repeats_choice(history, question, answer):
            return None
        raise _die_wanted(history, question)
    if answer.defence is None and answer.dice[:1] not in ((), (None,)):
        raise CommandError(
            "choice-wanted",
            Message("{name} must choose first: dodge, block, counter, undefended or ?.", name=found[0][who].name),
        )
    if answer.defence is not None:
        attack = replace(found[1], defences={**found[1].defences, who: answer.defence})
        refusal = refusal_of(found[0], replace(attack, force=attack.force or answer.force))
        if refusal:
            raise refusal
    # A lone ? is the choice itself, and no die.
    reply = Reply(who, answer.defence, answer.dice if answer.defence else answer.dice[1:], answer.force)
    return replace(pending, replies=(*(each for each in pending.replies if each.who != who), reply))


def with_answer(history: History, seed: int, state: State, pending: Pending, answer: Answer) -> tuple[Pending, Given]:
    """The command with the answer taken in, and the dice of it that were not needed. Raises CommandError."""
    chosen = with_reply(history, state, pending, answer)
    dice: Given = () if chosen else answer.dice or (None,)
    is_ahead = pending.question is not None and answer.who not in (None, pending.question.who)
    if answer.kinds:
        pending = with_named_dice(pending, chosen, answer)
        dice = ()
        # A die that no roll could have would stop every later answer.
        try_out(history, state, Attempt(seed, replace(pending, ask="nobody")))
    elif chosen is not None:
        pending = chosen
    elif answer.who is not None:
        pending, dice = Rollers(history, seed, state).with_dice(pending, answer.who, dice)
    attempt = Attempt(seed, pending, dice)
    with suppress(Waiting):
        try_out(history, state, attempt)
    pending = replace(attempt.pending, answered=tuple(attempt.answered), ask="nobody" if answer.rest else pending.ask)
    if chosen is None and not is_ahead:
        # The next die is another question, however like this one it is.
        pending = replace(pending, question=None)
    return pending, attempt.answers_left
