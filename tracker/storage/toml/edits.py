"""Edit the text of a TOML file, so that each edit changes its own lines and no others."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile, zip_longest
from typing import Any

from tracker.fight.schema.readers import KeyPath
from tracker.storage.toml.formatting import Formatter
from tracker.storage.toml.layout import TextLayout
from tracker.storage.toml.removal import ranges_to_remove
from tracker.storage.toml.scanner import Part, RootKey, TextRange

# A piece of the text, and what to put in its place.
_Replacement = tuple[TextRange, str]
_MANY_TABLES = 20


def match_items(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Pair the index of each old item with its index in the new list. An added or removed item is paired with None."""
    old_texts = [json.dumps(item, sort_keys=True, default=str) for item in old]
    new_texts = [json.dumps(item, sort_keys=True, default=str) for item in new]
    matcher = SequenceMatcher(None, old_texts, new_texts, autojunk=False)
    for _tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(range(old_start, old_end), range(new_start, new_end))


def _are_tables(values: Any) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


def _has_only_strict_keys(layout: TextLayout) -> bool:
    for part in layout.parts:
        for start, end in part.keys.values():
            key = layout.text[start:end]
            if not key.isascii() and key[0] not in "\"'":
                return False
    return True


class Editor:
    """A valid TOML text that is being edited.

    Paths are spelled as in the file, except for their first key, which is spelled as `root_key` gives it.
    """

    def __init__(self, text: str, root_key: RootKey) -> None:
        self._root_key = root_key
        self._added_line_break = "\n" if text and not text.endswith("\n") else ""
        self._layout = TextLayout(text + self._added_line_break, root_key)
        # A file that has no quotes round its Russian keys goes on without them.
        self._format = Formatter(is_strict=_has_only_strict_keys(self._layout))

    @property
    def text(self) -> str:
        return self._layout.text.removesuffix(self._added_line_break)

    def _replace(self, *replacements: _Replacement) -> None:
        text = self._layout.text
        for (start, end), new in sorted(replacements, reverse=True):
            text = text[:start] + new + text[end:]
        self._layout = TextLayout(text, self._root_key)

    def _insert_text(self, position: int, new: str) -> None:
        self._replace(((position, position), new))

    def _text_in(self, span: TextRange) -> str:
        start, end = span
        return self._layout.text[start:end]

    def change(self, path: KeyPath, old: Any, new: Any) -> None:
        """Turn the value at this path from `old` into `new`."""
        if old == new:
            return
        part = self._layout.part_at(path)
        if isinstance(old, dict) and isinstance(new, dict):
            self._change_table(path, old, new)
        elif isinstance(old, list) and isinstance(new, list):
            self._change_list(path, old, new)
        elif part is not None and isinstance(new, list) and old in new:
            # A single value becomes one item of a list.
            start = part.start if part.is_header else part.value_start
            self._replace(((start, start), "["), ((part.end, part.end), "]"))
            self._change_list(path, [old], new)
        elif part is not None and not part.is_header:
            self._replace(((part.value_start, part.end), self._format.value(new)))
        else:
            self._replace_table(path, new)
        # A table or list that only its members implied is gone with the last of them, so it is written empty.
        if not new and len(path) > 1 and not self._layout.parts_of(path):
            self._insert(path, new)

    def _change_table(self, path: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> None:
        # Add before removing, so that a table which only its keys imply is never gone.
        for key in new:
            if key in old:
                self.change((*path, key), old[key], new[key])
            else:
                self._insert((*path, key), new[key])
        for key in old:
            if key not in new:
                self.remove((*path, key))

    def _change_list(self, path: KeyPath, old: list[Any], new: list[Any]) -> None:
        if len(path) == 1 and len(new) > _MANY_TABLES:
            old = self._change_tables_at_once(path, old, new)
        index = 0
        for old_index, new_index in match_items(old, new):
            if new_index is None:
                self.remove((*path, index))
                continue
            if old_index is None:
                self._insert((*path, index), new[new_index])
            else:
                self.change((*path, index), old[old_index], new[new_index])
            index += 1

    def _change_tables_at_once(self, path: KeyPath, old: list[Any], new: list[Any]) -> list[Any]:
        """Change and append `[[tables]]` with one scan of the text, not one for each. Return the list as it is then."""
        layout = self._layout
        headers = [table for table in layout.tables if table.is_under(path)]
        if not old or [table.path for table in headers] != [(*path, index) for index in range(len(old))]:
            return old
        current = list(old)
        replacements = []
        pairs = list(match_items(old, new))
        for old_index, new_index in pairs:
            if old_index is not None and new_index is not None and old[old_index] != new[new_index]:
                lines = layout.block(headers[old_index])
                table = Editor(self._text_in(lines), self._root_key)
                table._format = self._format
                table.change((*path, 0), old[old_index], new[new_index])
                replacements.append((lines, table.text))
                current[old_index] = new[new_index]
        added_count = len(list(takewhile(lambda pair: pair[0] is None, reversed(pairs))))
        added = new[len(new) - added_count :]
        header = f"[[{self._text_in(headers[-1].keys[path])}]]"
        end = layout.end_with_comments(headers[-1])
        replacements.append(((end, end), "".join(f"\n{self._format.table(header, table)}" for table in added)))
        self._replace(*replacements)
        return current + added

    def _replace_table(self, path: KeyPath, new: Any) -> None:
        """Put a value of another type in the place of a table."""
        key = path[-1]
        if len(path) == 1:
            # Keep the file's own spelling of a top-level key.
            key = self._text_in(self._layout.parts_of(path)[0].keys[path]).strip("\"'")
        self.remove(path)
        self._insert((*path[:-1], key), new)

    def _insert(self, path: KeyPath, value: Any) -> None:
        """Add a value in the same style as its neighbours: inline, as a line, as a dotted key or under a header."""
        parent_path = path[:-1]
        key = path[-1]
        parent = self._layout.part_at(parent_path)
        parent_parts = self._layout.parts_of(parent_path)
        dotted_keys = [part for part in parent_parts if not part.is_header]
        is_table = isinstance(value, dict)
        is_section = is_table or (isinstance(value, list) and _are_tables(value))
        if parent is not None and not parent.is_header:
            if isinstance(key, int):
                self._insert_inline(parent, key, self._format.value(value))
            else:
                pair = self._format.inline_pair(self._format.key(key), value)
                self._insert_inline(parent, len(parent.children), pair)
        elif not parent_path and is_section:
            self._append_section(self._format.key(key), value)
        elif parent is not None and (len(parent_path) != 1 or parent.children or not is_table):
            self._insert_pair(parent, self._format.key(key), value)
        elif dotted_keys:
            self._insert_dotted(dotted_keys[-1], path, value)
        elif parent_parts:
            self._insert_table(parent_parts, path, value)
        else:
            self._insert(parent_path, {key: value})

    def _append_section(self, name: str, value: Any) -> None:
        """Add a top-level table, or several, at the end of the file."""
        if isinstance(value, list):
            tables = [self._format.table(f"[[{name}]]", item) for item in value]
        elif _are_tables(value.values()) and self._root_key(name.strip('"')) != "rules":
            tables = [self._format.table(f"[{name}.{self._format.key(key)}]", item) for key, item in value.items()]
        else:
            tables = [self._format.table(f"[{name}]", value)]
        text = self._layout.text
        gap = "\n" if text.strip() and not text.endswith("\n\n") else ""
        self._insert_text(len(text), gap + "\n".join(tables))

    def _insert_pair(self, table: Part, written_key: str, value: Any) -> None:
        """Add a line after the last key of a table, or at the top of a file that has no keys there."""
        layout = self._layout
        if table.children or table.path:
            last = table.children[-1] if table.children else table
            self._insert_text(layout.end_of_keys(table), self._format.pair(written_key, value, layout.indent(last)))
        elif len(layout.tables) > 1:
            self._insert_text(
                layout.start_with_comments(layout.tables[1]), self._format.pair(written_key, value) + "\n"
            )
        else:
            self._insert_text(len(layout.text), self._format.pair(written_key, value))

    def _insert_dotted(self, last: Part, path: KeyPath, value: Any) -> None:
        """Add `a.c = …` after `last`, which is a dotted key such as `a.b = …`."""
        _start, prefix_end = last.keys[path[:-1]]
        dotted_key = f"{self._text_in((last.start, prefix_end))}.{self._format.key(path[-1])}"
        if last.parent is not None and last.is_inline:
            index = last.parent.children.index(last) + 1
            self._insert_inline(last.parent, index, self._format.inline_pair(dotted_key, value))
        else:
            line = self._format.pair(dotted_key, value, self._layout.indent(last))
            self._insert_text(self._layout.next_line(last.end), line)

    def _insert_table(self, headers: list[Part], path: KeyPath, value: Any) -> None:
        """Add a header among those that make up a list of tables, or a table of tables."""
        parent_path = path[:-1]
        key = path[-1]
        first = headers[0]
        name_start, _end = min(first.keys.values())
        _start, name_end = first.keys[parent_path]
        name = self._text_in((name_start, name_end))
        if isinstance(key, int):
            text = self._format.table(f"[[{name}]]", value)
            earlier = [header for header in headers if header.is_under((*parent_path, key - 1))]
        elif isinstance(value, dict):
            text = self._format.table(f"[{name}.{self._format.key(key)}]", value)
            earlier = headers
        else:
            text = self._format.table(f"[{name}]", {key: value})
            earlier = []
        if earlier:
            self._insert_text(self._layout.end_with_comments(earlier[-1]), f"\n{text}")
        else:
            self._insert_text(self._layout.start_with_comments(first), f"{text}\n")

    def _insert_inline(self, container: Part, index: int, new: str) -> None:
        """Add an item to a list, or a pair to an inline table."""
        layout = self._layout
        items = container.children
        if not items:
            self._insert_only_item(container, new)
        elif index:
            self._insert_after(items[index - 1], new)
        elif layout.has_own_lines(items[0]):
            self._insert_text(layout.start_with_comments(items[0]), f"{layout.indent(items[0])}{new},\n")
        else:
            self._insert_text(items[0].start, f"{new}, ")

    def _insert_only_item(self, container: Part, new: str) -> None:
        layout = self._layout
        closing = container.end - 1
        inside = (container.value_start + 1, closing)
        if "\n" in self._text_in(inside):
            self._insert_text(layout.line_start(closing), f"{layout.indent(container)}    {new},\n")
        elif layout.text[closing] == "}":
            self._replace((inside, f" {new} "))
        else:
            self._replace((inside, new))

    def _insert_after(self, item: Part, new: str) -> None:
        layout = self._layout
        next_line = layout.next_line(item.end)
        has_comma_on_later_line = item.comma is not None and item.comma >= next_line
        if has_comma_on_later_line or not layout.has_own_lines(item):
            self._insert_text(item.end, f", {new}")
        elif item.comma is None:
            line = f"{layout.indent(item)}{new}\n"
            self._replace(((item.end, item.end), ","), ((next_line, next_line), line))
        else:
            self._insert_text(next_line, f"{layout.indent(item)}{new},\n")

    def remove(self, path: KeyPath) -> None:
        # From the last, since removing an item's header would give its subtables to the item before.
        for index in reversed(range(len(self._layout.parts_of(path)))):
            part = self._layout.parts_of(path)[index]
            self._replace(*((span, "") for span in ranges_to_remove(self._layout, part)))

    def add_comments(self, path: KeyPath, comments: list[str]) -> None:
        """Put these comments, each with its `#`, on lines above a value."""
        first = self._layout.parts_of(path)[0]
        self._insert_text(self._layout.line_start(first.start), "".join(f"{comment}\n" for comment in comments))

    def rename(self, path: KeyPath, key: str) -> None:
        """Change the last key of this path wherever it is written."""
        spans = [part.keys[path] for part in self._layout.parts if path in part.keys]
        self._replace(*((span, self._format.key(key)) for span in spans))

    def swap(self, first: KeyPath, second: KeyPath) -> None:
        """Swap two entries, each with its comments. Nothing changes if they are written in different styles."""
        first_parts = self._layout.parts_of(first)
        second_parts = self._layout.parts_of(second)
        if all(part.is_header for part in (*first_parts, *second_parts)):
            self._swap_tables(first_parts, second_parts)
        elif len(first_parts) + len(second_parts) <= 2 and first_parts[0].parent is second_parts[0].parent:
            self._swap_members(first_parts[0], second_parts[0])

    def _swap_tables(self, first: list[Part], second: list[Part]) -> None:
        """Each entry, with all its subtables, goes where the other's first header is."""
        replacements: list[_Replacement] = []
        for leaving, arriving in ((first, second), (second, first)):
            text = "".join(self._text_in(self._layout.block(table)) for table in arriving)
            replacements.append((self._layout.block(leaving[0]), text))
            replacements += [(self._layout.block(table), "") for table in leaving[1:]]
        self._replace(*replacements)

    def _swap_members(self, first: Part, second: Part) -> None:
        layout = self._layout
        has_own_lines = layout.has_own_lines(first) and layout.has_own_lines(second)

        def pieces(part: Part) -> list[TextRange]:
            if not has_own_lines:
                return [(part.start, part.end)]
            comments_above = (layout.start_with_comments(part), layout.line_start(part.start))
            return [(part.start, part.end), comments_above, layout.rest_of_line(part)]

        replacements: list[_Replacement] = []
        for here, there in zip(pieces(first), pieces(second), strict=True):
            replacements += [(here, self._text_in(there)), (there, self._text_in(here))]
        self._replace(*replacements)
