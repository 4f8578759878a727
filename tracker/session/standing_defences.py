"""“The same for the rest”: a defence that answers for its player until a player's turn comes.

Each answer is given and saved as any other. The wish is not, so a fight that is reopened asks again.
"""

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE
from tracker.fight.commands import Attack, Command
from tracker.fight.session_commands import Answer, Correct, Insert
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.rules.queries import defence_choices, incoming_weapon
from tracker.session import DispatchResult, Session
from tracker.session.questions import as_of, likely_state


def waiting_attack(session: Session, place: int) -> tuple[State, Attack]:
    """With the state that it is likely to meet. It may be inside a correction."""
    waiting = session.agenda.waiting
    command: Command | None = waiting[place].command
    if isinstance(command, Correct | Insert):
        state = session.history.state_after(command.step - 1)
        command = command.command
    else:
        state = likely_state(session.history, session.heading.seed, waiting[:place])
    attack = command and as_of(state, command)
    assert isinstance(attack, Attack)
    return state, attack


class StandingDefences:
    def __init__(self) -> None:
        # By id, the kind alone: the weapon of a counter depends on the attack.
        self._kinds: dict[int, str] = {}

    def keep(self, who: int, kind: str) -> None:
        self._kinds[who] = kind

    def age(self, outcome: DispatchResult) -> None:
        """Undo ends them too, or what was undone could not be answered otherwise; and a correction may renumber."""
        turns = (each.after for each in outcome.played if each.after.active != each.before.active)
        is_over = any(state.active is None or state.belongs_to_player(state[state.active]) for state in turns)
        if is_over or outcome.undone or any(entry.kind == "correction" for entry in outcome.entries):
            self._kinds.clear()

    def answer(self, session: Session) -> Answer | None:
        """To what is asked now, unless the rules would refuse that defence."""
        question = session.question
        if question is None or question.kind != CHOICE or (who := question.who) not in self._kinds:
            return None
        if not isinstance(session.agenda.waiting[0].command, Attack):
            return None
        state, attack = waiting_attack(session, 0)
        choices = defence_choices(state, state[who], incoming_weapon(state, attack))
        defence = next(each for each in choices if each.kind == self._kinds[who])
        refusal = refusal_of(state, replace(attack, defences={**attack.defences, who: defence}))
        return None if refusal else Answer(defence)
