"""Tell reactions, in the log and aloud."""

from tracker.fight.facts import deeds
from tracker.fight.kinds import When
from tracker.fight.state import State
from tracker.text.describe.definitions import when_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import ability_label
from tracker.text.narration.base import LogLine, deed_line, finds_notes, list_names, sentence_about, tells
from tracker.text.narration.speech import Subject, sentence
from tracker.text.render.spans import Paragraph, Span


def reaction_line(state: State, who: int, name: str | None, targets: tuple[int, ...]) -> list[Span]:
    """Tell a reaction. Players are not given the name of an enemy's."""
    if name is None:
        template = _("{name} reacts")
    else:
        template = _("{name} reacts with “{ability}”")
    spans = deed_line(template, name=state[who].noun, ability=name)
    if targets != (who,):
        spans.append(Span(f" → {list_names(state, targets)}", "strong"))
    return spans


@tells(deeds.Reacted, "deed")
def _reacted(fact: deeds.Reacted, state: State) -> LogLine:
    ability = state.scenario.ability[fact.ability]
    spans = reaction_line(state, fact.who, ability_label(state.scenario, fact.ability), fact.targets)
    return [*spans, Span(f" ({when_text(ability)})")]


@finds_notes(deeds.Reacted)
def _reaction_notes(fact: deeds.Reacted, state: State) -> str | None:
    return state.scenario.ability[fact.ability].notes


@tells(deeds.ReactionDeclined)
def _declined(fact: deeds.ReactionDeclined, state: State) -> LogLine:
    name = ability_label(state.scenario, fact.ability)
    return sentence_about(state, fact.who, _("{name} does not react with “{ability}”"), "dim", ability=name)


@tells(deeds.MoveStopped, "deed")
def _move_stopped(fact: deeds.MoveStopped, state: State) -> LogLine:
    return deed_line(_("{name} gets no further"), name=state[fact.who].noun)


def reaction_sentence(subject: Subject, when: When | None) -> Paragraph:
    """Say aloud that these have reacted. What came of it is told with those whom it touched."""
    number = subject.number
    if when == "falls":
        clause = ngettext("has one last trick", "have one last trick", number)
    elif when == "friend-falls":
        clause = ngettext("answers a friend's fall", "answer a friend's fall", number)
    elif when in ("enemy-enters", "enemy-leaves"):
        clause = ngettext("catches an enemy on the move", "catch an enemy on the move", number)
    else:
        clause = ngettext("answers the blow", "answer the blow", number)
    return sentence(subject, [Span(clause)])
