"""Find the text that goes when a part of a TOML file is removed: the part, and its comma, comments and spacing."""

from tracker.storage.toml.layout import TextLayout
from tracker.storage.toml.scanner import Part, TextRange


def ranges_to_remove(layout: TextLayout, part: Part) -> list[TextRange]:
    if part.parent is None:
        return [_table_range(layout, part)]
    if layout.has_own_lines(part):
        return _line_ranges(layout, part)
    return _inline_ranges(layout.text, part, part.parent)


def _table_range(layout: TextLayout, table: Part) -> TextRange:
    """A table takes one of the blank lines round it along."""
    start, end = layout.block(table)
    following = layout.text[end : end + 1]
    if layout.text[:start].endswith("\n\n") and following in ("\n", ""):
        return start - 1, end
    if start == 0 and following == "\n":
        return start, end + 1
    return start, end


def _line_ranges(layout: TextLayout, part: Part) -> list[TextRange]:
    """A whole entry, such as a weapon, takes the comments above it along. A single key leaves them."""
    is_entry = len(part.path) == 2 and layout.text[part.value_start] == "{" and part.path[0] != "rules"
    start = layout.start_with_comments(part) if is_entry else layout.line_start(part.start)
    end = layout.next_line(part.end)
    ranges = [(start, end)]
    if part.comma is not None and part.comma >= end:
        ranges.append((part.comma, part.comma + 1))
    return ranges


def _inline_ranges(text: str, part: Part, container: Part) -> list[TextRange]:
    """A part that shares its line takes the comma after it along, or else the comma before it on that line."""
    siblings = container.children
    if len(siblings) == 1 and "\n" not in text[container.value_start : container.end]:
        return [(container.value_start + 1, container.end - 1)]
    if part.comma is not None:
        after_comma = part.comma + 1
        after_spaces = len(text) - len(text[after_comma:].lstrip(" "))
        end = after_comma if text[after_spaces] in "#\n" else after_spaces
        return [(part.start, part.end), (part.comma, end)]
    comma_before = siblings[-2].comma if len(siblings) > 1 else None
    if comma_before is not None and "\n" not in text[comma_before : part.start]:
        return [(comma_before, part.end)]
    return [(part.start, part.end)]
