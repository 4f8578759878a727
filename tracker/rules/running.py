"""Rule 2.2: what needs the fight to be under way."""

from tracker.errors import CommandError
from tracker.fight.objections import objection_text
from tracker.fight.state import State
from tracker.messages import Message, phrase


def require_running(state: State) -> None:
    """Refuse the command unless the fight has started and has not ended."""
    if state.ended:
        raise CommandError("ended", Message("The fight is over. Undo its end to play on."))
    if not state.round:
        sentences = (objection_text(state, "not-started"), Message("Begin with: start"))
        raise CommandError("not-started", phrase(sentences, ". "))
