"""Find the lines, comments and indentation that belong to each part of a valid TOML text."""

import re

from tracker.fight.schema.readers import KeyPath
from tracker.storage.toml.scanner import Part, RootKey, Scanner, TextRange, find_comments


class TextLayout:
    """A text and the tree of its parts. The text must end with a line break."""

    def __init__(self, text: str, root_key: RootKey) -> None:
        self.text = text
        self.parts = list(Scanner(text, root_key).parts())
        # The top of the file, and then each header.
        self.tables: list[Part] = []
        for part in self.parts:
            if part.parent is None:
                self.tables.append(part)
            else:
                part.parent.children.append(part)
        self._comments = find_comments(text)

    def part_at(self, path: KeyPath) -> Part | None:
        """Return None for a table that is only implied, by dotted keys or by its subtables' headers."""
        return next((part for part in self.parts if part.path == path), None)

    def parts_of(self, path: KeyPath) -> list[Part]:
        """List the outermost parts that make up the value at this path."""
        return [part for part in self.parts if part.is_under(path) and not (part.parent and part.parent.is_under(path))]

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def next_line(self, position: int) -> int:
        return self.text.index("\n", position) + 1

    def _text_before(self, part: Part) -> str:
        return self.text[self.line_start(part.start) : part.start]

    def indent(self, part: Part) -> str:
        before = self._text_before(part)
        return before.removesuffix(before.lstrip())

    def _is_comment_line(self, line_start: int) -> bool:
        line = self.text[line_start : self.next_line(line_start) - 1]
        indent = len(line) - len(line.lstrip())
        # A `#:schema` line belongs to the whole file, and not to the part below it.
        return line_start + indent in self._comments and not line.startswith("#:")

    def start_with_comments(self, part: Part) -> int:
        """Return the start of the comment lines directly above a part, or else of its own line."""
        start = self.line_start(part.start)
        while start and self._is_comment_line(line_above := self.line_start(start - 1)):
            start = line_above
        return start

    def end_with_comments(self, table: Part) -> int:
        """Return the end of the comment lines that close a table. Those that touch the next header belong to it."""
        limit = len(self.text)
        next_table = next((other for other in self.tables if other.start > table.start), None)
        if next_table is not None:
            limit = self.start_with_comments(next_table)
        end = self.end_of_keys(table)
        while end < limit and self._is_comment_line(end):
            end = self.next_line(end)
        return end

    def end_of_keys(self, table: Part) -> int:
        """Return the start of the line after a table's last key, or after its header if it has no keys."""
        last = table.children[-1] if table.children else table
        return self.next_line(last.end)

    def block(self, table: Part) -> TextRange:
        """Return a table's lines, from the comments above it to its last key."""
        return self.start_with_comments(table), self.end_of_keys(table)

    def has_own_lines(self, part: Part) -> bool:
        """Say whether the part shares its lines with nothing but its comma and a comment."""
        start, end = self.rest_of_line(part)
        is_last_on_line = re.fullmatch(r"\s*(#.*)?", self.text[start:end]) is not None
        return is_last_on_line and not self._text_before(part).strip()

    def rest_of_line(self, part: Part) -> TextRange:
        """Return what follows the part and its comma on its last line."""
        end = self.next_line(part.end) - 1
        if part.comma is not None and part.comma < end:
            return part.comma + 1, end
        return part.end, end
