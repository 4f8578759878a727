"""Take the answer to a question that comes in the middle of a command: a reaction, or a defence against one."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.agenda import Chosen, Offered, Pending
from tracker.fight.commands import Decision
from tracker.fight.history import History
from tracker.fight.session_commands import Answer
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decide import refusal_of
from tracker.rules.decisions import DefenceWanted, ReactionWanted
from tracker.rules.defence import chosen_defence
from tracker.rules.queries import incoming_weapon
from tracker.session.attempt import Attempt
from tracker.session.questions import stop_of, try_command
from tracker.text.narration.questions import asked_noun


def _leaves_it_open(answer: Answer) -> bool:
    """Tell whether an answer begins with a ?, or is only `rest`. The tracker then decides as it would by itself."""
    return answer.reacts is None and answer.defence is None and not any(answer.dice[:1]) and not any(answer.kinds[:1])


def _reaction_decision(wanted: ReactionWanted, answer: Answer, name: str) -> Decision:
    if answer.reacts is None and not _leaves_it_open(answer):
        raise CommandError("choice-wanted", Message("{name} is asked about a reaction. Answer yes or no.", name=name))
    return Decision(wanted.who, reacts=answer.reacts is not False)


def _defence_decision(wanted: DefenceWanted, answer: Answer, name: str) -> Decision:
    if answer.defence is None and not _leaves_it_open(answer):
        reason = Message("{name} must choose first: dodge, block, counter, undefended or ?.", name=name)
        raise CommandError("choice-wanted", reason)
    state = wanted.state
    attack = wanted.attack
    defence = chosen_defence(
        state, state[wanted.who], answer.defence, incoming_weapon(state, attack), attack.defence_mod
    )
    defences = {**attack.defences, wanted.who: defence}
    refusal = refusal_of(state, replace(attack, defences=defences, force=attack.force or answer.force))
    if refusal:
        raise refusal
    return Decision(wanted.who, defence=defence, force=answer.force)


def with_decision(history: History, seed: int, state: State, pending: Pending, answer: Answer) -> Pending | None:
    """Return the command with a decision added, or None if the answer is not for one. Raises CommandError."""
    question = pending.question
    stop = None
    if question is not None and question.is_follow_up and answer.who in (None, question.who):
        stop = stop_of(history, seed, state, pending)
    if question is None or stop is None or stop.wanted is None:
        if answer.reacts is not None:
            raise CommandError("not-asked", Message("No reaction waits for a yes or no here."))
        return None
    if isinstance(stop.wanted, ReactionWanted):
        decision = _reaction_decision(stop.wanted, answer, asked_noun(state, question))
    else:
        decision = _defence_decision(stop.wanted, answer, asked_noun(state, question))

    is_counter = decision.defence is not None and decision.defence.kind == "counter"
    in_order = []
    named = []
    for place, called in enumerate(answer.dice):
        kind = answer.kinds[place] if answer.kinds else None
        if kind is not None:
            named.append(Offered(decision.who, "counter" if is_counter and kind == "defence" else kind, called))
        elif place or not _leaves_it_open(answer):
            in_order.append(called)
    chosen = Chosen(stop.command_id, decision, tuple(in_order), len(pending.answered))
    pending = replace(pending, chosen=(*pending.chosen, chosen), offered=(*pending.offered, *named), question=None)
    if in_order or named:
        # A die that no roll could have would stop every later answer, so it is refused now.
        try_command(history, state, Attempt(seed, replace(pending, ask="nobody")))
    return pending
