"""Tell facts as the lines of the log, in the present language.

`body`, `bosses`, `deeds`, `encounter`, `flow` and `things` each tell the facts of the module of that name in
`fight.facts`.
"""

from collections.abc import Iterable

from tracker.fight.facts import Fact, facts_with_states
from tracker.fight.facts.body import Unharmed
from tracker.fight.facts.deeds import Attacked, Rolled
from tracker.fight.facts.encounter import ConditionWorked
from tracker.fight.facts.flow import Edited, RoundStarted, TurnEnded
from tracker.fight.history import Played, UndoGroup
from tracker.fight.state import State
from tracker.text.describe.situation import bystander_warnings
from tracker.text.language.i18n import N_, _, speaking
from tracker.text.language.i18n import language as present_language
from tracker.text.narration import body, bosses, deeds, encounter, flow, reactions, things  # noqa: F401 - tellers
from tracker.text.narration.base import NOTE_FINDERS, TELLERS, Teller
from tracker.text.narration.steps import line_of
from tracker.text.narration.together import Arrival, arrival_in, arrivals_line, is_about
from tracker.text.render.spans import Paragraph, Span

_INDENT_AFTER = {"heading": 0, "deed": 2}
_DROPPED = N_("The GM dropped a command here.")
_MARKS_ABOVE = {
    "dropped-before": _DROPPED,
    "inserted": N_("Inserted by the GM:"),
    "corrected": N_("Corrected by the GM:"),
}


def tell(scenes: Iterable[tuple[Fact, State]]) -> list[Paragraph]:
    """Tell facts as lines. Each fact comes with the state just before it."""
    paragraphs: list[Paragraph] = []
    indent = 0
    # Whether these facts are the results of a condition, such as burning.
    is_condition_working = False
    # Those who have just arrived alike, and the place of the one line that tells of them all.
    arrivals: list[Arrival] = []
    arrivals_place = 0
    # The attack rolls of the present deed.
    attack_rolls: list[Rolled] = []
    before_previous = previous = last_told = last_deed = Fact()
    for fact, state in scenes:
        spans = body.toughness_line(before_previous, previous, fact, state)
        if spans:
            paragraphs.append(Paragraph(spans, indent))
        before_previous = previous
        previous = fact

        teller = TELLERS.get(type(fact))
        if teller is None:
            continue
        if isinstance(fact, ConditionWorked):
            is_condition_working = True
        elif teller.level != "detail":
            is_condition_working = False
        if is_condition_working and isinstance(fact, Unharmed):
            teller = Teller(body.unharmed_by_condition, "detail")

        if teller.level != "detail":
            last_deed = fact
            attack_rolls = []
            arrival = arrival_in(fact, state)
            if arrival and arrivals and arrival.is_like(arrivals[0]):
                arrivals.append(arrival)
                paragraphs[arrivals_place] = Paragraph(arrivals_line(arrivals))
                continue
            arrivals = [arrival] if arrival else []
            arrivals_place = len(paragraphs)

        spans = teller.tell(fact, state)
        if isinstance(fact, Rolled) and fact.kind == "attack":
            attack_rolls.append(fact)
            if isinstance(last_deed, Attacked) and last_deed.aim and len(attack_rolls) % 2 == 0:
                spans = deeds.spot_roll_line(attack_rolls[-2], fact, state)
        if spans:
            if teller.level == "detail" and not is_about(fact, arrivals):
                arrivals = []
            if isinstance(fact, Edited) and isinstance(last_told, Edited) and paragraphs[-1].spans[1:] == spans[1:]:
                spans = _merge_edits(paragraphs.pop().spans, spans)
            last_told = fact
            if teller.level == "detail":
                paragraphs.append(Paragraph(spans, indent))
            else:
                opened_round = fact.round if isinstance(fact, RoundStarted) else None
                paragraphs.append(Paragraph(spans, 0, opened_round))
                indent = _INDENT_AFTER[teller.level]
        if type(fact) in NOTE_FINDERS:
            notes = NOTE_FINDERS[type(fact)](fact, state) or ""
            paragraphs += [Paragraph([Span(line)], indent) for line in notes.split("\n") if line.strip()]
    return paragraphs


def _merge_edits(earlier: list[Span], later: list[Span]) -> list[Span]:
    """Join two lines that tell the same edit, so that one change to a whole side is one line."""
    earlier_names = earlier[0].text.removesuffix(": ")
    return [Span(f"{earlier_names}, {later[0].text}"), *later[1:]]


def narrate(played: Played, language: str | None = None) -> list[Paragraph]:
    """Tell one step for the GM, with a note of any correction or reroll. It always gives at least one line."""
    with speaking(language):
        lines = tell(facts_with_states(played.before, played.entry.facts))
        if not lines:
            lines = [Paragraph.of(line_of(played), "dim")]
        lines += [Paragraph([Span(text, "warn")], 2) for text in bystander_warnings(played.before, played.entry.intent)]
        if played.rerolls or "inserted" in played.marks or "corrected" in played.marks:
            # The mark above ends in a colon, and what it speaks of goes under it.
            lines = [_indented(line) for line in lines]
        if "dropped-after" in played.marks:
            lines.append(_gm_line(_(_DROPPED)))
        above = [_(text) for mark, text in _MARKS_ABOVE.items() if mark in played.marks]
        if played.rerolls:
            above.append(_("Rerolled by the GM ({count}):").format(count=played.rerolls))
        return [*map(_gm_line, above), *lines]


def _indented(line: Paragraph) -> Paragraph:
    """Indent a line further, unless it opens a round."""
    if line.round:
        return line
    return line._replace(indent=line.indent + 2)


def title_of(played: Played | UndoGroup) -> str:
    """Name a step in one line. A typed command is no Russian sentence, so Russian tells the deed as the log does."""
    if present_language() != "ru":
        return line_of(played)
    for fact, state in facts_with_states(played.before, played.entry.facts):
        if isinstance(fact, TurnEnded | RoundStarted):
            break
        teller = TELLERS.get(type(fact))
        if teller and teller.level == "deed":
            spans = teller.tell(fact, state)
            if spans:
                return Paragraph(spans).text
    return line_of(played)


def _gm_line(text: str) -> Paragraph:
    return Paragraph.of(text, "warn")
