"""How the ordinary screens draw a field's value. A span's link is what a click on it does."""

from functools import partial
from typing import Any

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui.fields import Field, FlagField, PickField
from tracker.ui.router.rows import Row, fit, flow

# With more options than this, only the chosen one is shown, between two arrows.
_MOST_OPTIONS_SHOWN = 7


def value_rows(field: Field, width: int) -> list[Row]:
    if isinstance(field, PickField):
        return _pick_rows(field, width)
    if isinstance(field, FlagField):
        span = _flag_span(field)
    elif field.entered:
        span = Span(str(field.entered))
    else:
        span = Span("—", "dim")
    return [Row(fit([span], width))]


def _flag_span(field: FlagField) -> Span:
    toggle = partial(field.step, 1)
    if field.value:
        return Span(f"[✓] {_('yes')}", "good", toggle)
    return Span("[ ]", "dim", toggle)


def _pick_rows(field: PickField[Any], width: int) -> list[Row]:
    options = field.options()
    if len(options) > _MOST_OPTIONS_SHOWN:
        back = Span("‹ ", "key", partial(field.step, -1))
        name = Span(f" {field.current.label} ", "chosen", partial(field.step, 1))
        forward = Span(" ›", "key", partial(field.step, 1))
        return [Row(fit([back, name, forward], width))]
    chosen = field.index
    chips = []
    for index, option in enumerate(options):
        tone: Tone = "chosen" if index == chosen else "dim"
        chips.append([Span(f" {option.label} ", tone, partial(field.choose_at, index))])
    return flow(chips, width, gap=0)
