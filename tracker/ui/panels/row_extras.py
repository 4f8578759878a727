"""What a row of the order shows only for a while: its tag, and its initiative.

Both are put into a row that is already laid out, so no row moves up or down when they come and go.
"""

from collections.abc import Sequence

from tracker.fight.state import Combatant
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.rows import fit, spread, width_of


def known_initiatives(combatant: Combatant) -> tuple[int, ...]:
    """List the initiative of each of its turns. Until it has any, these are the ones that its sheet fixes."""
    fixed = combatant.sheet.initiative
    if combatant.initiatives or fixed is None:
        return combatant.initiatives
    return fixed if isinstance(fixed, tuple) else (fixed,)


def initiative_label() -> str:
    return _("init")


def _narrowed(spans: Sequence[Span], width: int) -> list[Span]:
    """Fit a row into fewer cells. Its gaps close, from the right, before any text is cut."""
    spans = list(spans)
    while not spans[-1].text.strip():
        spans.pop()
    for index in reversed(range(len(spans))):
        text = spans[index].text
        gap = len(text) - len(text.lstrip(" "))
        cut = min(gap - 1, width_of(spans) - width)
        if cut > 0:
            spans[index] = spans[index]._replace(text=text[cut:])
    return fit(spans, width)


def with_tag(spans: Sequence[Span], tag: str, width: int) -> list[Span]:
    """Put a tag where the row has its place, which is just after the cursor."""
    cursor, place, *rest = spans
    return _narrowed([cursor, place._replace(text=tag), *rest], width)


def with_initiative(spans: Sequence[Span], initiative: int, width: int) -> list[Span]:
    """End a row with an initiative. It is named, so that it is not taken for a number to type."""
    end = [Span(f"{initiative_label()} ", "dim"), Span(f"{initiative:>2}", "strong")]
    return spread(_narrowed(spans, width - width_of(end) - 1), end, width)
