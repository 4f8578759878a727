"""Read the name of a spot, which may be a weak spot's in any grammatical case."""

from collections.abc import Callable

from tracker.fight.schema.linking import in_every_phase
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.text.grammar.reading.line import Line
from tracker.text.language.word_forms import is_form_of


def take_spot_with(line: Line, take: Callable[[], str]) -> str:
    """Take a spot. The sheets know better than the dictionary that «в железу» means «железа», and not «железо»."""
    start = line.tokens.position
    taken = take()
    if not is_cyrillic(taken) or line.tokens.items[start].is_quoted:
        return taken
    sheets = [sheet for combatant in line.state.everyone() for sheet in in_every_phase(combatant.sheet)]
    if any(sheet.spot_named(taken) for sheet in sheets):
        return taken
    typed = normalise(line.tokens.typed_since(start)).split()
    for sheet in sheets:
        for spot in sheet.spots:
            words = normalise(spot).split()
            if len(words) == len(typed) and all(map(is_form_of, typed, words)):
                return spot
    return taken
