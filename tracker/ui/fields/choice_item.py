"""An item of a list to choose from, at the table or on an ordinary screen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.fight.spelling import normalise
from tracker.text.render.spans import Span


class ChoiceItem(NamedTuple):
    """A row of a list, and what choosing it does."""

    spans: Sequence[Span]
    choose: Callable[[], object]
    # A note at the end of the row.
    aside: Sequence[Span] = ()
    # More names by which it can be found, separated by commas.
    words: str = ""
    # The heading that it stands under.
    section: str = ""
    # A second line.
    below: Sequence[Span] = ()
    # Shorter and shorter forms of `aside`, for when it does not fit.
    briefs: Sequence[Sequence[Span]] = ()


def matching(items: Sequence[ChoiceItem], query: str) -> list[ChoiceItem]:
    """Find the items that have every word of the query.

    An item with the query as one of its names comes first, then those whose text starts with the query.
    """
    wanted = normalise(query)
    if not wanted:
        return list(items)
    ranked = []
    for item in items:
        text = normalise(" ".join(span.text for span in item.spans))
        searched = f"{text} {normalise(item.words)}"
        if all(word in searched for word in wanted.split()):
            names = map(normalise, item.words.split(", "))
            rank = (wanted not in names, not text.startswith(wanted))
            ranked.append((rank, item))
    ranked.sort(key=lambda pair: pair[0])
    return [item for _rank, item in ranked]
