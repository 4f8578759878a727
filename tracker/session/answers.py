"""Find the waiting command that an answer is for, and add the answer to it.

An answer may hold a choice of defence ("dodge"), dice in the order asked ("14 9"), or dice named by their kind
("damage 14"). It may be for a command further down the queue ("answer for Ida dodge").
"""

from contextlib import suppress

from msgspec.structs import replace

from tracker.dice import Given
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Ask, Offered, Pending, Question, Reply
from tracker.fight.history import History
from tracker.fight.session_commands import Answer
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decide import refusal_of
from tracker.rules.provoking import reactions_of
from tracker.session.attempt import Attempt, Waiting
from tracker.session.deciding import with_decision
from tracker.session.questions import attack_in, likely_state, try_command
from tracker.session.rollers import Rollers
from tracker.session.volleys.dice import has_yet_to_choose
from tracker.text.narration.questions import asked_noun

# The kinds of die that a defender may send along with its choice.
_DEFENDERS_DICE = {"defence", "toughness", "damage", "resist", "fear"}


def find_answered(history: History, seed: int, answer: Answer, question_id: str | None = None) -> tuple[int, State]:
    """Return the queue place of the command that an answer is for, and the state which that is likely to meet."""
    if question_id is not None:
        return _find_by_question(history, seed, answer, question_id)
    if not history.agenda.waiting:
        raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
    if answer.who is None:
        return 0, history.state
    return _find_by_combatant(history, seed, answer, answer.who)


def _find_by_question(history: History, seed: int, answer: Answer, question_id: str) -> tuple[int, State]:
    waiting = history.agenda.waiting
    for place, pending in enumerate(waiting):
        question = pending.question
        if question and question.id == question_id and answer.who in (None, question.who):
            return place, likely_state(history, seed, waiting[:place])
    reason = Message("That question has been answered, has changed or is someone else's. Look at what is asked now.")
    raise CommandError("stale-question", reason)


def _find_by_combatant(history: History, seed: int, answer: Answer, who: int) -> tuple[int, State]:
    """Find the first command that asks this combatant now, or is sure to ask it for what the answer holds."""
    state = history.state
    has_open_choice = any(choice.who == who for choice in _open_choices(history))
    # A defence with no dice is for that choice, though a die is asked of them before it.
    skips_dice = has_open_choice and answer.defence is not None and not answer.dice
    for place, pending in enumerate(history.agenda.waiting):
        question = pending.question
        if question is not None and question.who == who:
            if answer.reacts is not None:
                if question.kind == REACTION:
                    return place, state
            elif question.kind == CHOICE or not skips_dice:
                return place, state
        if answer.defence is not None:
            if has_yet_to_choose(history, state, pending, who):
                return place, state
        elif answer.dice and answer.reacts is None:
            later_questions = Rollers(history, seed, state).others(pending)
            if any(question.who == who for question in later_questions):
                return place, state
        state = likely_state(history, seed, [pending], state)
    name = state[who].noun if who < len(state.roster) else "?"
    raise CommandError("not-asked", Message("Nothing is asked of {name}.", name=name))


def _open_choices(history: History) -> list[Question]:
    """List the choices of defence that are asked anywhere in the queue."""
    questions = (pending.question for pending in history.agenda.waiting)
    return [question for question in questions if question and question.kind == CHOICE]


def _die_wanted_error(history: History, question: Question | None) -> CommandError:
    choices = _open_choices(history)
    if choices:
        chooser = choices[0].name
        reason = Message(
            "{name} is asked for a die, not a defence. Give a face, =total or ?. "
            "For a defence further down the queue: answer for {chooser} dodge"
        )
    else:
        chooser = ""
        reason = Message("{name} is asked for a die, not a defence. Give a face, =total or ?.")
    name = asked_noun(history.state, question) if question else "?"
    return CommandError("die-wanted", reason.filled(name=name, chooser=chooser))


def _repeats_choice(history: History, question: Question | None, answer: Answer) -> bool:
    """Tell whether "dodge 14" is the die of a dodge already chosen, and cannot be for a defence further down."""
    if question is None or answer.defence is None or answer.defence.using is not None:
        return False
    is_for_that_roll = question.kind in ("defence", "counter") and question.how == answer.defence.kind
    could_be_a_choice = any(answer.who in (None, choice.who) for choice in _open_choices(history))
    return is_for_that_roll and bool(answer.dice) and not could_be_a_choice


def _is_countering(pending: Pending, question: Question, who: int, new_reply: Reply | None) -> bool:
    reply = new_reply
    if reply is None:
        reply = next((earlier for earlier in pending.replies if earlier.who == who), None)
    if reply is not None and reply.defence is not None:
        return reply.defence.kind == "counter"
    return question.kind == "counter"


def _with_named_dice(pending: Pending, with_choice: Pending | None, answer: Answer) -> Pending:
    """Add dice such as "dodge 3 4, damage 14 9", each of which waits for a roll of its kind.

    `with_choice` is the same command with the answer's choice of defence added, if the answer has one.
    """
    question = pending.question
    if question is None:
        raise CommandError("nothing-waiting", Message("Nothing is waiting for an answer."))
    reply = with_choice.replies[-1] if with_choice else None
    if reply is not None:
        who = reply.who
    elif answer.who is not None:
        who = answer.who
    else:
        who = question.who

    # A die with no name is of the kind that is asked for.
    asked_kind = question.kind
    if reply is not None or asked_kind == "counter":
        asked_kind = "defence"
    kinds = [kind or asked_kind for kind in answer.kinds]
    is_for_defender = reply is not None and set(kinds) <= _DEFENDERS_DICE
    if not is_for_defender and asked_kind not in kinds:
        reason = Message("Die {number} of this answer is not the one wanted there. Give them one at a time.")
        raise CommandError("other-die", reason.filled(number=1))
    if _is_countering(pending, question, who, reply):
        kinds = ["counter" if kind == "defence" else kind for kind in kinds]

    offered = [Offered(who, kind, called) for kind, called in zip(kinds, answer.dice, strict=False)]
    if with_choice is not None and reply is not None:
        if answer.defence is None and answer.kinds[0] is None:
            # With the choice left to the sheet, a lone ? comes first and is no die.
            offered = offered[1:]
        # The dice go by their names, so the reply must not hold them too.
        pending = replace(with_choice, replies=(*with_choice.replies[:-1], replace(reply, dice=())))
    return replace(pending, offered=(*pending.offered, *offered))


def _with_choice(history: History, state: State, pending: Pending, answer: Answer) -> Pending | None:
    """Add the answer's choice of defence to the command. Return None if the answer is only for a die."""
    question = pending.question
    who = answer.who
    if who is None and question is not None:
        who = question.who
    is_asked_to_choose = question is not None and question.kind == CHOICE and question.who == who
    if answer.defence is None and not is_asked_to_choose:
        return None
    found = attack_in(history, state, pending)
    if who is None or found is None or not (is_asked_to_choose or has_yet_to_choose(history, state, pending, who)):
        if _repeats_choice(history, question, answer):
            return None
        raise _die_wanted_error(history, question)

    attack_state, attack = found
    if answer.defence is None:
        # A first ? leaves the choice to the sheet, and is no die.
        if answer.dice and answer.dice[0] is not None:
            name = attack_state[who].noun
            reason = Message("{name} must choose first: dodge, block, counter, undefended or ?.", name=name)
            raise CommandError("choice-wanted", reason)
        dice = answer.dice[1:]
    else:
        defences = {**attack.defences, who: answer.defence}
        refusal = refusal_of(attack_state, replace(attack, defences=defences, force=attack.force or answer.force))
        if refusal:
            raise refusal
        dice = answer.dice
    other_replies = (reply for reply in pending.replies if reply.who != who)
    return replace(pending, replies=(*other_replies, Reply(who, answer.defence, dice, answer.force)))


def _ask_after(state: State, pending: Pending, answer: Answer) -> Ask:
    """Say who is asked from now on. Leaving the rest of the dice to the tracker does not leave it a reaction."""
    if not answer.rest:
        return pending.ask
    if pending.ask != "nobody" and any(reactions_of(state, combatant) for combatant in state.roster):
        return "defences"
    return "nobody"


def with_answer(history: History, seed: int, state: State, pending: Pending, answer: Answer) -> tuple[Pending, Given]:
    """Return the command with the answer added, and the answer's dice that were not needed. Raises CommandError."""
    decided = with_decision(history, seed, state, pending, answer)
    if decided is not None:
        return replace(decided, ask=_ask_after(state, pending, answer)), ()
    with_choice = _with_choice(history, state, pending, answer)
    is_ahead_of_question = pending.question is not None and answer.who not in (None, pending.question.who)
    dice: Given = ()
    if answer.kinds:
        pending = _with_named_dice(pending, with_choice, answer)
        # A die that no roll could have would stop every later answer, so it is refused now.
        try_command(history, state, Attempt(seed, replace(pending, ask="nobody")))
    elif with_choice is not None:
        pending = with_choice
    else:
        # None has the tracker roll the die.
        dice = answer.dice or (None,)
        if answer.who is not None:
            pending, dice = Rollers(history, seed, state).with_dice(pending, answer.who, dice)

    attempt = Attempt(seed, pending, dice)
    with suppress(Waiting):
        try_command(history, state, attempt)
    ask = _ask_after(state, pending, answer)
    pending = replace(attempt.pending, answered=tuple(attempt.answered), ask=ask)
    if with_choice is None and not is_ahead_of_question:
        # The next die is another question, however like this one it is.
        pending = replace(pending, question=None)
    return pending, attempt.answers_left
