"""TOML as people write it by hand: keys that strict TOML forbids, the line of every key, and slips explained."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import tomli

from tracker.errors import Fault
from tracker.fight.schema.readers import KeyPath
from tracker.messages import Message

TOKEN = re.compile(
    r'''(?P<blank>[^\S\n]+|\#[^\n]*)
      |(?P<string>"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\[^\n])*"|\'[^\'\n]*\')
      |(?P<mark>[\[\]{}=,.\n])
      |(?P<bare>[^\s\[\]{}=,.\#"\']+(?:[^\S\n]+[^\s\[\]{}=,.\#"\']+)*)
      |(?P<stray>["\'][^\n]*|.)''',
    re.VERBOSE | re.DOTALL,
)
_STRICT_KEY = re.compile(r"[A-Za-z0-9_-]+")
_CURLY = "“”„«»‘’"
_BOOLEANS = {"true": "true", "false": "false", "да": "true", "нет": "false"}
_MOST_SLIPS = 30
_MOST_REREAD = 1_000_000
_DEEPEST = 40


@dataclass
class Document:
    file: str
    data: dict[str, Any]
    lines: dict[KeyPath, int]
    faults: list[Fault]

    def fault(self, path: KeyPath, message: str) -> Fault:
        """A fault at the line of this key, or of the nearest table around it."""
        known = (self.lines[path[:depth]] for depth in range(len(path), 0, -1) if path[:depth] in self.lines)
        return Fault(self.file, next(known, None), message, path)


class _Scanner:
    """Walks the text once, quoting the keys that need it and noting where each key and list item stands."""

    def __init__(self, text: str, root_key: Callable[[str], str | None]) -> None:
        self._tokens = ((found.lastgroup or "", found.group()) for found in TOKEN.finditer(text))
        self._root_key = root_key
        self._kind = self._text = ""
        self._line = 1
        self._table_counts: dict[KeyPath, int] = {}
        self._out: list[str] = []
        self.lines: dict[KeyPath, int] = {}

    def strict_text(self) -> str:
        self._advance()
        table: KeyPath = ()
        while self._kind:
            if self._text == "[":
                table = self._header()
            elif self._kind in ("bare", "string"):
                self._pair(table)
            else:
                self._advance()
        return "".join(self._out)

    def _advance(self, rewritten: str | None = None) -> None:
        self._out.append(self._text if rewritten is None else rewritten)
        self._line += self._text.count("\n")
        for kind, text in self._tokens:
            if kind != "blank":
                self._kind = kind
                self._text = text
                return
            # Word processors and web pages leave no-break spaces behind.
            self._out.append(text if text[0] == "#" else re.sub(r"[^ \t]", " ", text))
        self._kind = self._text = ""

    def _key(self, at_root: bool) -> Iterator[str]:
        while self._kind in ("bare", "string"):
            key = self._text
            written = self._text
            if self._kind == "string":
                key = unquoted(key)
            elif not _STRICT_KEY.fullmatch(key) and not set(key) & set(_CURLY):
                written = f"'{key}'"
            # [[Combatant]] and [[боец]] must be one list, in the order written.
            if at_root and (canonical := self._root_key(key)):
                key = written = canonical
            at_root = False
            yield key
            self._advance(written)
            if self._text != ".":
                return
            self._advance()

    def _header(self) -> KeyPath:
        self._advance()
        is_list = self._text == "["
        if is_list:
            self._advance()
        path: KeyPath = ()
        for key in self._key(at_root=True):
            if path in self._table_counts:
                path += (self._table_counts[path],)
            path += (key,)
            self.lines.setdefault(path, self._line)
        if is_list:
            self._table_counts[path] = self._table_counts.get(path, -1) + 1
            path += (self._table_counts[path],)
            self.lines[path] = self._line
        return path

    def _pair(self, path: KeyPath) -> None:
        for key in self._key(at_root=not path):
            path += (key,)
            self.lines.setdefault(path, self._line)
        if self._text == "=":
            self._advance()
            self._value(path)

    def _value(self, path: KeyPath) -> None:
        if len(path) > _DEEPEST:
            raise RecursionError
        if self._text in ("[", "{"):
            self._container(path, closing="]" if self._text == "[" else "}")
            return
        while self._kind and self._text not in ("\n", ",", "]", "}"):
            self._advance(_strict_value(self._text) if self._kind == "bare" else None)

    def _container(self, path: KeyPath, closing: str) -> None:
        self._advance()
        place = 0
        while self._kind and self._text != closing:
            if closing == "}" and self._kind in ("bare", "string"):
                self._pair(path)
            elif closing == "]" and self._text not in ("\n", ",", "}"):
                self.lines[(*path, place)] = self._line
                self._value((*path, place))
                place += 1
            else:
                self._advance()
        self._advance()


def _strict_value(bare: str) -> str:
    if re.fullmatch("[−–][0-9]+", bare):
        return "-" + bare[1:]
    return _BOOLEANS.get(bare.lower(), bare)


def unquoted(string: str) -> str:
    try:
        if "\\" in string:
            return str(tomli.loads(f"key = {string}")["key"])
        return string[1:-1]
    except tomli.TOMLDecodeError:
        return string


_SLIPS = (
    (r"^\s*```", Message("This is a code fence from a chat or a web page. Delete the line.")),
    (f"[{_CURLY}]", Message('Curly quotes are not TOML. Use straight ones: "like this".')),
    (r"=\s*[+-]?\d+,\d+\s*(,|}|$)", Message("This number has a decimal comma. Write a whole number.")),
    (r"^\s*[^=\[\s][^=]*:", Message("A colon cannot set a value. Write: key = value.")),
    (r"\"", Message("A quote is not closed. Put one at each end of the text.")),
    (r"=\s*$", Message("The value is missing. Write one, or take the key out.")),
    (r"=\s*\[?\s*(?!true\b|false\b)[^\W\d]", Message('Text needs quotes around it: "like this".')),
    (r"^\s*[^=\[\]{},\s][^=\[\]{},]*$", Message("This line is not a key = value. Begin it with # if it is a comment.")),
)


def _explain(line: str, error: tomli.TOMLDecodeError) -> str:
    if error.msg.startswith(("Cannot overwrite", "Cannot declare", "Cannot redefine", "Duplicate", "Cannot mutate")):
        return Message("This key or table is given twice. Keep one; each combatant begins with [[combatant]].")
    if error.msg.startswith(("Unescaped", "Invalid hex")):
        return Message("A backslash starts an escape in \"…\". Double it, or use 'single quotes'.")
    outside_text = "".join(
        "0" if found.lastgroup == "string" else found.group()
        for found in TOKEN.finditer(line)
        if not found.group().startswith("#")
    )
    for pattern, message in _SLIPS:
        if re.search(pattern, outside_text[:500]):
            return message
    return Message("This is not valid TOML ({detail}). Check its brackets, commas and quotes.", detail=error.msg)


def _defused(line: str) -> str | None:
    """What to read in place of a line at fault, so that the faults after it are found too."""
    is_whole = line.count("[") == line.count("]") and line.count("{") == line.count("}") and '"""' not in line
    if not is_whole or line.lstrip().startswith("[") or not line.strip():
        return None
    key = re.match(r"\s*([\w -]+?)\s*[=:]", line)
    unreadable = f'{key.group(1)} = "\\u0000"' if key else ""
    return "" if line == unreadable else unreadable


def read_document(text: str, file: str, root_key: Callable[[str], str | None]) -> Document:
    lines = text.split("\n")
    faults: dict[int, Fault] = {}
    # Each slip costs another reading of the whole text.
    while len(faults) < min(_MOST_SLIPS, 1 + _MOST_REREAD // (1 + len(text))):
        scanner = _Scanner("\n".join(lines), root_key)
        try:
            return Document(file, tomli.loads(scanner.strict_text()), scanner.lines, list(faults.values()))
        except tomli.TOMLDecodeError as error:
            number = min(error.lineno, len(lines))
            faults.setdefault(number, Fault(file, number, _explain(lines[number - 1], error)))
            defused = _defused(lines[number - 1])
            if defused is None:
                break
            lines[number - 1] = defused
        except (RecursionError, ValueError):
            faults[0] = Fault(file, None, Message("A value is nested too deeply or is too long. Simplify it."))
            break
    return Document(file, {}, {}, list(faults.values()))
