"""What the scenario has brought into this turn, and the GM must say or mend."""

from collections.abc import Sequence

from tracker.fight.facts.encounter import EventFired, EventLineRefused
from tracker.fight.facts.flow import Entered
from tracker.fight.history import Played
from tracker.text.describe.situation import arrival_text
from tracker.text.narration import tell
from tracker.text.render.spans import Span

# How far back to look for the start of the turn.
_MOST_STEPS_IN_A_TURN = 40


def _steps_of_this_turn(steps: Sequence[Played]) -> Sequence[Played]:
    """Return the last step that changed the turn, and all steps after it."""
    recent = steps[-_MOST_STEPS_IN_A_TURN:]
    for index in reversed(range(len(recent))):
        before = recent[index].before
        after = recent[index].after
        if (before.round, before.active) != (after.round, after.active):
            return recent[index:]
    return recent


def news_lines(steps: Sequence[Played]) -> list[list[Span]]:
    """List the arrivals and events' notes of this turn, with any line of an event that the rules refused."""
    lines: list[list[Span]] = []
    for played in _steps_of_this_turn(steps):
        state = played.after
        arrived = []
        for fact in played.entry.facts:
            if isinstance(fact, EventFired):
                note = " ".join((state.scenario.event_named(fact.name).note or "").split())
                # An event with no note leaves the GM nothing to say. The log tells what it did.
                if note:
                    lines.append([Span(f"» {fact.name}", "accent"), Span(f": {note}")])
            elif isinstance(fact, EventLineRefused):
                lines += [[Span(paragraph.text.strip(), "bad")] for paragraph in tell([(fact, state)])]
            elif isinstance(fact, Entered) and played.before.round != state.round:
                arrived.append(state[fact.who].name)
        if arrived:
            lines.append([Span(f"» {arrival_text(arrived, most=4)}", "accent")])
    return lines
