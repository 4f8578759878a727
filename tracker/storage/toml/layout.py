"""Where each table, key and list item stands in the text of a valid file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.fight.schema.readers import KeyPath
from tracker.storage.toml.lenient import TOKEN, unquoted


class TextRange(NamedTuple):
    start: int
    end: int


@dataclass(eq=False)
class Part:
    """A header with its keys, a key with its value, or an item of a list."""

    path: KeyPath
    parent: "Part | None" = None
    # Of a header, only the header itself.
    start: int = 0
    end: int = 0
    value_start: int = 0
    # Each piece of its dotted key, by the path that it completes.
    keys: dict[KeyPath, TextRange] = field(default_factory=dict)
    children: list["Part"] = field(default_factory=list)
    comma: int | None = None

    @property
    def is_header(self) -> bool:
        """The top of the file counts as one."""
        return self.parent is None

    @property
    def is_inline(self) -> bool:
        return self.parent is not None and not self.parent.is_header

    def is_under(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()


class _Parser:
    def __init__(self, text: str, root_key: Callable[[str], str | None]) -> None:
        self._tokens = (found for found in TOKEN.finditer(text) if found.lastgroup != "blank")
        self._root_key = root_key
        self._counts: dict[KeyPath, int] = {}
        self._text = ""
        self._span = TextRange(0, 0)
        self._last_end = 0
        self._advance()

    def _advance(self) -> None:
        self._last_end = self._span.end
        found = next(self._tokens, None)
        self._text, self._span = (found.group(), TextRange(*found.span())) if found else ("", self._span)

    def tables(self) -> list[Part]:
        tables = [Part(())]
        while self._text:
            if self._text == "\n":
                self._advance()
            elif self._text == "[":
                tables.append(self._header())
            else:
                self._member(tables[-1], is_keyed=True)
        return tables

    def _key(self, part: Part) -> None:
        while True:
            key = unquoted(self._text) if self._text[0] in "\"'" else self._text
            if part.is_header and part.path in self._counts:
                part.path += (self._counts[part.path],)
            part.path += (key if part.path else self._root_key(key) or key,)
            part.keys[part.path] = self._span
            self._advance()
            if self._text != ".":
                return
            self._advance()

    def _header(self) -> Part:
        header = Part((), start=self._span.start)
        self._advance()
        is_list = self._text == "["
        if is_list:
            self._advance()
        self._key(header)
        if is_list:
            self._counts[header.path] = self._counts.get(header.path, -1) + 1
            header.path += (self._counts[header.path],)
            self._advance()
        self._advance()
        header.end = self._last_end
        return header

    def _member(self, parent: Part, is_keyed: bool) -> None:
        part = Part(parent.path if is_keyed else (*parent.path, len(parent.children)), parent, self._span.start)
        parent.children.append(part)
        if is_keyed:
            self._key(part)
            self._advance()
        part.value_start = self._span.start
        if self._text in ("[", "{"):
            self._container(part, closing="]" if self._text == "[" else "}")
        else:
            while self._text not in ("", "\n", ",", "]", "}"):
                self._advance()
        part.end = self._last_end

    def _container(self, part: Part, closing: str) -> None:
        self._advance()
        while self._text != closing:
            if self._text == ",":
                part.children[-1].comma = self._span.start
            if self._text in (",", "\n"):
                self._advance()
            else:
                self._member(part, is_keyed=closing == "}")
        self._advance()


def comments_in(text: str) -> list[str]:
    return [found.group() for found in TOKEN.finditer(text) if found.group().startswith("#")]


class Layout:
    """The text must end with a line break."""

    def __init__(self, text: str, root_key: Callable[[str], str | None]) -> None:
        self.text = text
        self.tables = _Parser(text, root_key).tables()
        self.parts = [part for table in self.tables for part in table.walk()]
        self._comments = {found.start() for found in TOKEN.finditer(text) if found.group().startswith("#")}

    def at(self, path: KeyPath) -> Part | None:
        """None for a table that only dotted keys or its subtables' headers imply."""
        return next((part for part in self.parts if part.path == path), None)

    def holding(self, path: KeyPath) -> list[Part]:
        """The outermost parts that make up this value."""
        return [part for part in self.parts if part.is_under(path) and not (part.parent and part.parent.is_under(path))]

    def line_start(self, place: int) -> int:
        return self.text.rfind("\n", 0, place) + 1

    def next_line(self, place: int) -> int:
        return self.text.index("\n", place) + 1

    def indent(self, part: Part) -> str:
        before = self.text[self.line_start(part.start) : part.start]
        return before[: len(before) - len(before.lstrip())]

    def _is_comment(self, line_start: int) -> bool:
        line = self.text[line_start : self.next_line(line_start) - 1]
        # The line that names a schema is the whole file's.
        return line_start + len(line) - len(line.lstrip()) in self._comments and not line.startswith("#:")

    def above(self, part: Part) -> int:
        """Where the comments directly over it begin."""
        start = self.line_start(part.start)
        while start and self._is_comment(earlier := self.line_start(start - 1)):
            start = earlier
        return start

    def has_own_lines(self, part: Part) -> bool:
        before = self.text[self.line_start(part.start) : part.start]
        after = self.rest_of_line(part)
        return not before.strip() and re.fullmatch(r"\s*(#.*)?", self.text[slice(*after)]) is not None

    def rest_of_line(self, part: Part) -> TextRange:
        """After it and its comma."""
        end = self.next_line(part.end) - 1
        return TextRange(part.comma + 1 if part.comma is not None and part.comma < end else part.end, end)

    def block(self, table: Part) -> TextRange:
        """A table's lines, from the comments over it to its last key."""
        return TextRange(self.above(table), self.next_line((table.children or [table])[-1].end))

    def below(self, table: Part) -> int:
        """Past the comments that close a table. Those that touch the next header are that one's."""
        end = self.block(table).end
        limit = next((self.above(each) for each in self.tables if each.start > table.start), len(self.text))
        while end < limit and self._is_comment(end):
            end = self.next_line(end)
        return end
