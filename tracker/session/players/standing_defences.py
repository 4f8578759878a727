"""A standing defence is one that a player chose “for the rest”: it answers for them until a player's turn comes.

Each answer is given and saved like any other. The choice itself is not saved, so a fight that is reopened asks again.
"""

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE
from tracker.fight.commands import Attack, Command, Defence, innermost
from tracker.fight.history import Played
from tracker.fight.session_commands import Answer, Correct, Insert, SessionCommand
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.rules.decisions import DefenceWanted
from tracker.rules.queries import defence_choices, incoming_weapon
from tracker.session.questions import likely_state, stop_of, with_current_groups
from tracker.session.result import DispatchResult
from tracker.session.session import Session


def waiting_attack(session: Session, place: int) -> tuple[State, Attack]:
    """Return the state that a waiting attack is likely to meet, and the attack. It may be inside a correction."""
    waiting = session.agenda.waiting
    command: Command | None = waiting[place].command
    if isinstance(command, Correct | Insert):
        state = session.history.state_after(command.step - 1)
        command = command.command
    else:
        state = likely_state(session.history, session.heading.seed, waiting[:place])
    assert command is not None
    attack = innermost(with_current_groups(state, command))
    assert isinstance(attack, Attack)
    return state, attack


def asked_attack(session: Session, place: int) -> tuple[State, Attack]:
    """Return the attack that a question of defence is about, and its state. It may be a reaction's or an event's."""
    waiting = session.agenda.waiting
    question = waiting[place].question
    if question is not None and question.incoming is not None:
        state = likely_state(session.history, session.heading.seed, waiting[:place])
        stop = stop_of(session.history, session.heading.seed, state, waiting[place])
        assert stop is not None and isinstance(stop.wanted, DefenceWanted)
        return stop.wanted.state, stop.wanted.attack
    return waiting_attack(session, place)


def asks_about_new_attack(session: Session) -> bool:
    """Tell whether the present question of defence is about an attack of play, and not about a corrected one."""
    return not isinstance(session.agenda.waiting[0].command, SessionCommand)


def defence_of_kind(state: State, who: int, attack: Attack, kind: str) -> Defence:
    choices = defence_choices(state, state[who], incoming_weapon(state, attack))
    return next(choice for choice in choices if choice.kind == kind)


def allowed_defence(state: State, who: int, attack: Attack, kind: str) -> Defence | None:
    """Return the defence of this kind against an attack, or None if the rules would refuse it."""
    defence = defence_of_kind(state, who, attack, kind)
    if refusal_of(state, replace(attack, defences={**attack.defences, who: defence})):
        return None
    return defence


def _ends_enemy_turns(played: Played) -> bool:
    """Tell whether a command passed the turn to a player, or to nobody."""
    state = played.after
    if state.active == played.before.active:
        return False
    return state.active is None or state.belongs_to_player(state[state.active])


class StandingDefences:
    """Holds each combatant's standing defence, and answers with it."""

    def __init__(self) -> None:
        # By combatant id. Only the kind is kept, since the weapon of a counter depends on the attack.
        self._kinds: dict[int, str] = {}

    def keep(self, who: int, kind: str) -> None:
        self._kinds[who] = kind

    def expire(self, result: DispatchResult) -> None:
        """Forget them all if a player's turn has come, or after an undo or a correction.

        After an undo, the question must be open to another answer. A correction may renumber the combatants.
        """
        is_corrected = any(entry.kind == "correction" for entry in result.entries)
        if any(map(_ends_enemy_turns, result.played)) or result.undone or is_corrected:
            self._kinds.clear()

    def answer(self, session: Session) -> Answer | None:
        """Answer the present question with a standing defence, if there is one and the rules allow it."""
        question = session.question
        if question is None or question.kind != CHOICE or question.who not in self._kinds:
            return None
        if not asks_about_new_attack(session):
            return None
        state, attack = asked_attack(session, 0)
        defence = allowed_defence(state, question.who, attack, self._kinds[question.who])
        return None if defence is None else Answer(defence)
