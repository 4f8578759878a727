"""Tell of phases and weak spots."""

from tracker.fight.facts import bosses
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.narration.base import LogLine, finds_notes, sentence_about, tells


@tells(bosses.PhaseBegan)
def _phase_began(fact: bosses.PhaseBegan, state: State) -> LogLine:
    text = _("{name}: stays standing, PHASE {number}")
    return sentence_about(state, fact.who, text, "bad", number=state[fact.who].phase + 1)


@finds_notes(bosses.PhaseBegan)
def _phase_note(fact: bosses.PhaseBegan, _state: State) -> str | None:
    return fact.note


@tells(bosses.SpotHiddenSet)
def _spot_hidden_set(fact: bosses.SpotHiddenSet, state: State) -> LogLine:
    if fact.hidden:
        return sentence_about(state, fact.who, _("{name}: a weak spot is hidden: {spot}"), "dim", spot=fact.spot)
    return sentence_about(state, fact.who, _("{name}: a weak spot is found: {spot}"), "accent", spot=fact.spot)
