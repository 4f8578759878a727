"""Edits to the text of a TOML file, each of which changes its own lines and no others."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import tomlkit

from tracker.fight.schema.readers import KeyPath
from tracker.storage.toml.layout import Layout, Part, TextRange

_WIDEST_LIST = 90


def paired(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Which old item each new one is. None stands opposite an item that comes or goes."""
    before, after = ([json.dumps(item, sort_keys=True, default=str) for item in items] for items in (old, new))
    for _tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield from zip_longest(range(start, end), range(new_start, new_end))


def _are_tables(values: Any) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


class Editor:
    """Paths are as the file spells them, but for the first key, which is as `root_key` gives it."""

    def __init__(self, text: str, root_key: Callable[[str], str | None]) -> None:
        self._root_key = root_key
        self._lacks_last_break = bool(text) and not text.endswith("\n")
        self._layout = layout = Layout(text + "\n" * self._lacks_last_break, root_key)
        keys = (text[slice(*span)] for part in layout.parts for span in part.keys.values())
        # Strict TOML wants quotes round a Russian key. A file that does without them goes on so.
        self._is_strict = all(key.isascii() or key[0] in "\"'" for key in keys)

    @property
    def text(self) -> str:
        return self._layout.text.removesuffix("\n" * self._lacks_last_break)

    def _splice(self, *changes: tuple[tuple[int, int], str]) -> None:
        text = self._layout.text
        for (start, end), new in sorted(changes, reverse=True):
            text = text[:start] + new + text[end:]
        self._layout = Layout(text, self._root_key)

    def _put(self, place: int, new: str) -> None:
        self._splice(((place, place), new))

    def _read(self, span: tuple[int, int]) -> str:
        return self._layout.text[slice(*span)]

    def _key(self, key: str | int) -> str:
        is_bare = re.fullmatch(r"[\w-]+", str(key), re.ASCII if self._is_strict else 0)
        if is_bare:
            return str(key)
        return tomlkit.string(str(key)).as_string()

    def _value(self, value: Any) -> str:
        if isinstance(value, dict):
            pairs = ", ".join(f"{self._key(key)} = {self._value(item)}" for key, item in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
        if isinstance(value, list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, str) and "\n" in value:
            return '"""\n' + "\n".join(self._value(line)[1:-1] for line in value.split("\n")) + '"""'
        return str(tomlkit.item(value).as_string())

    def _pair(self, key: str, value: Any, indent: str = "") -> str:
        written = self._value(value)
        if isinstance(value, list) and len(written) > _WIDEST_LIST:
            written = "".join(["[\n", *(f"{indent}    {self._value(item)},\n" for item in value), f"{indent}]"])
        return f"{indent}{key} = {written}\n"

    def _table(self, header: str, values: dict[str, Any]) -> str:
        return "".join([f"{header}\n", *(self._pair(self._key(key), value) for key, value in values.items())])

    def change(self, path: KeyPath, old: Any, new: Any) -> None:
        """Make the value at this path, which is `old`, into `new`."""
        if old == new:
            return
        part = self._layout.at(path)
        if isinstance(old, dict) and isinstance(new, dict):
            self._change_table(path, old, new)
        elif isinstance(old, list) and isinstance(new, list):
            self._change_list(path, old, new)
        elif part is not None and isinstance(new, list) and old in new:
            start = part.start if part.is_header else part.value_start
            self._splice(((start, start), "["), ((part.end, part.end), "]"))
            self._change_list(path, [old], new)
        elif part is not None and not part.is_header:
            self._splice(((part.value_start, part.end), self._value(new)))
        else:
            self._respell(path, new)
        if not new and len(path) > 1 and not self._layout.holding(path):
            self._insert(path, new)

    def _change_table(self, path: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> None:
        # What is new comes first, so that a table which only its keys imply is never gone.
        for key in new:
            if key in old:
                self.change((*path, key), old[key], new[key])
            else:
                self._insert((*path, key), new[key])
        for key in old:
            if key not in new:
                self.remove((*path, key))

    def _change_list(self, path: KeyPath, old: list[Any], new: list[Any]) -> None:
        place = 0
        for was, now in paired(old, new):
            if now is None:
                self.remove((*path, place))
                continue
            if was is None:
                self._insert((*path, place), new[now])
            else:
                self.change((*path, place), old[was], new[now])
            place += 1

    def _respell(self, path: KeyPath, new: Any) -> None:
        """For a table that becomes something else."""
        spelled = self._read(self._layout.holding(path)[0].keys[path]).strip("\"'") if len(path) == 1 else path[-1]
        self.remove(path)
        self._insert((*path[:-1], spelled), new)

    def _insert(self, path: KeyPath, value: Any) -> None:
        within = path[:-1]
        key = path[-1]
        parent = self._layout.at(within)
        members = self._layout.holding(within)
        is_section = isinstance(value, dict) or (isinstance(value, list) and _are_tables(value))
        if parent is not None and not parent.is_header:
            if isinstance(key, int):
                self._insert_inline(parent, key, self._value(value))
            else:
                self._insert_inline(parent, len(parent.children), f"{self._key(key)} = {self._value(value)}")
        elif not within and is_section:
            self._add_section(self._key(key), value)
        elif parent is not None and (len(within) != 1 or parent.children or not isinstance(value, dict)):
            self._insert_pair(parent, self._key(key), value)
        elif dotted := [member for member in members if not member.is_header]:
            self._insert_dotted(dotted[-1], within, self._key(key), value)
        elif members:
            self._insert_table(members, path, value)
        else:
            self._insert(within, {key: value})

    def _add_section(self, name: str, value: Any) -> None:
        if isinstance(value, list):
            tables = [self._table(f"[[{name}]]", item) for item in value]
        elif _are_tables(value.values()) and self._root_key(name.strip('"')) != "rules":
            tables = [self._table(f"[{name}.{self._key(key)}]", item) for key, item in value.items()]
        else:
            tables = [self._table(f"[{name}]", value)]
        text = self._layout.text
        self._put(len(text), "\n" * (bool(text.strip()) and not text.endswith("\n\n")) + "\n".join(tables))

    def _insert_pair(self, table: Part, key: str, value: Any) -> None:
        layout = self._layout
        if table.children or table.path:
            self._put(layout.block(table).end, self._pair(key, value, layout.indent((table.children or [table])[-1])))
        elif len(layout.tables) > 1:
            self._put(layout.above(layout.tables[1]), self._pair(key, value) + "\n")
        else:
            self._put(len(layout.text), self._pair(key, value))

    def _insert_dotted(self, last: Part, within: KeyPath, key: str, value: Any) -> None:
        dotted = f"{self._read((last.start, last.keys[within].end))}.{key}"
        if last.parent is not None and last.is_inline:
            self._insert_inline(last.parent, last.parent.children.index(last) + 1, f"{dotted} = {self._value(value)}")
        else:
            self._put(self._layout.next_line(last.end), self._pair(dotted, value, self._layout.indent(last)))

    def _insert_table(self, tables: list[Part], path: KeyPath, value: Any) -> None:
        """Among the headers that make up a list of tables, or a table of tables."""
        within = path[:-1]
        key = path[-1]
        first = tables[0]
        name = self._read((min(first.keys.values()).start, first.keys[within].end))
        if isinstance(key, int):
            text = self._table(f"[[{name}]]", value)
            earlier = [table for table in tables if table.is_under((*within, key - 1))]
        elif isinstance(value, dict):
            text = self._table(f"[{name}.{self._key(key)}]", value)
            earlier = tables
        else:
            text = self._table(f"[{name}]", {key: value})
            earlier = []
        if earlier:
            self._put(self._layout.below(earlier[-1]), f"\n{text}")
        else:
            self._put(self._layout.above(first), f"{text}\n")

    def _insert_inline(self, container: Part, place: int, new: str) -> None:
        layout = self._layout
        items = container.children
        if not items:
            inside = TextRange(container.value_start + 1, container.end - 1)
            if "\n" in self._read(inside):
                self._put(layout.line_start(inside.end), f"{layout.indent(container)}    {new},\n")
            else:
                self._splice((inside, f" {new} " if layout.text[inside.end] == "}" else new))
        elif not place and layout.has_own_lines(items[0]):
            self._put(layout.above(items[0]), f"{layout.indent(items[0])}{new},\n")
        elif not place:
            self._put(items[0].start, f"{new}, ")
        elif layout.has_own_lines(last := items[place - 1]) and (last.comma or 0) < (end := layout.next_line(last.end)):
            line = f"{layout.indent(last)}{new}{',' * (last.comma is not None)}\n"
            self._splice(((last.end, last.end), "," * (last.comma is None)), ((end, end), line))
        else:
            self._put(last.end, f", {new}")

    def remove(self, path: KeyPath) -> None:
        # From the last, since removing an item's header would give its subtables to the item before.
        for left in reversed(range(len(self._layout.holding(path)))):
            part = self._layout.holding(path)[left]
            self._splice(*((span, "") for span in self._extent(part)))

    def _extent(self, part: Part) -> list[tuple[int, int]]:
        layout = self._layout
        text = self._layout.text
        if part.parent is None:
            start, end = layout.block(part)
            # One of the blank lines round it goes too.
            if text[:start].endswith("\n\n") and text[end : end + 1] in ("\n", ""):
                return [(start - 1, end)]
            return [(start, end + (not start and text[end : end + 1] == "\n"))]
        if layout.has_own_lines(part):
            is_entry = len(part.path) == 2 and text[part.value_start] == "{" and part.path[0] != "rules"
            start = layout.above(part) if is_entry else layout.line_start(part.start)
            end = layout.next_line(part.end)
            return [(start, end), *([(part.comma, part.comma + 1)] if part.comma and part.comma >= end else [])]
        siblings = part.parent.children
        if len(siblings) == 1 and "\n" not in self._read((part.parent.value_start, part.parent.end)):
            return [(part.parent.value_start + 1, part.parent.end - 1)]
        if part.comma is not None:
            spaces = len(text[part.comma + 1 :]) - len(text[part.comma + 1 :].lstrip(" "))
            is_followed = text[part.comma + 1 + spaces] not in "#\n"
            return [(part.start, part.end), (part.comma, part.comma + 1 + spaces * is_followed)]
        comma = siblings[-2].comma if len(siblings) > 1 else None
        is_near = comma is not None and "\n" not in self._read((comma, part.start))
        return [(comma if comma is not None and is_near else part.start, part.end)]

    def comment(self, path: KeyPath, comments: list[str]) -> None:
        self._put(
            self._layout.line_start(self._layout.holding(path)[0].start), "".join(f"{each}\n" for each in comments)
        )

    def rename(self, path: KeyPath, key: str) -> None:
        self._splice(*((part.keys[path], self._key(key)) for part in self._layout.parts if path in part.keys))

    def swap(self, first: KeyPath, second: KeyPath) -> bool:
        """Two entries, each with its comments. False if they are not written alike."""
        layout = self._layout
        ours = layout.holding(first)
        theirs = layout.holding(second)
        if all(part.is_header for part in (*ours, *theirs)):
            blocks = [[layout.block(table) for table in tables] for tables in (ours, theirs)]
            texts = ["".join(map(self._read, spans)) for spans in reversed(blocks)]
            self._splice(
                *(each for spans, text in zip(blocks, texts, strict=True) for each in _only_first(spans, text))
            )
            return True
        if len(ours) + len(theirs) > 2 or ours[0].parent is not theirs[0].parent:
            return False
        pair = (ours[0], theirs[0])
        pieces: list[list[tuple[int, int]]] = [[(part.start, part.end) for part in pair]]
        if all(map(layout.has_own_lines, pair)):
            pieces.append([(layout.above(part), layout.line_start(part.start)) for part in pair])
            pieces.append([layout.rest_of_line(part) for part in pair])
        self._splice(
            *((here, self._read(there)) for one, other in pieces for here, there in ((one, other), (other, one)))
        )
        return True


def _only_first(spans: list[TextRange], text: str) -> list[tuple[TextRange, str]]:
    return [(spans[0], text), *((span, "") for span in spans[1:])]
