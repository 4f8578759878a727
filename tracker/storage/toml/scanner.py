"""Scan TOML as people write it: find where each table, key and list item stands, and repair harmless mistakes.

One such mistake is a Cyrillic key without quotes. The scanner accepts any text. It is tomli that then decides whether
the repaired text is valid.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import tomli

from tracker.fight.schema.readers import KeyPath

# Gives the one spelling of a top-level key, such as "combatant" for "боец". None leaves the key as it is.
RootKey = Callable[[str], str | None]
# The start and the end of a piece of text.
TextRange = tuple[int, int]

TOKEN = re.compile(
    r'''(?P<blank>[^\S\n]+|\#[^\n]*)
      |(?P<string>"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\[^\n])*"|\'[^\'\n]*\')
      |(?P<mark>[\[\]{}=,.\n])
      |(?P<bare>[^\s\[\]{}=,.\#"\']+(?:[^\S\n]+[^\s\[\]{}=,.\#"\']+)*)
      |(?P<stray>["\'][^\n]*|.)''',
    re.VERBOSE | re.DOTALL,
)
CURLY_QUOTES = "“”„«»‘’"
_KEY_TOKENS = ("bare", "string")
_NEEDS_QUOTES = re.compile(f"(?![A-Za-z0-9_-]+$)[^{CURLY_QUOTES}]+")
_UNUSUAL_SPACE = re.compile(r"[^ \t]")
_NUMBER_AFTER_DASH = re.compile("[−–][0-9]+")
_BOOLEANS = {"true": "true", "false": "false", "да": "true", "нет": "false"}
_MAX_DEPTH = 40


@dataclass(eq=False, slots=True)
class Part:
    """A table's header, a key with its value, or an item of a list. Positions are offsets in the text."""

    path: KeyPath
    parent: "Part | None" = None
    # For a header, these span the header alone and not the keys below it.
    start: int = 0
    end: int = 0
    value_start: int = 0
    # Where each piece of its dotted key is, by the path that the piece completes.
    keys: dict[KeyPath, TextRange] = field(default_factory=dict)
    # The comma after it, in a list or an inline table.
    comma: int | None = None
    # Only a `TextLayout` fills this in, so that plain reading does not keep the whole tree in memory.
    children: list["Part"] = field(default_factory=list)

    @property
    def is_header(self) -> bool:
        """The top of the file counts as a header too."""
        return self.parent is None

    @property
    def is_inline(self) -> bool:
        return self.parent is not None and not self.parent.is_header

    def is_under(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


class Scanner:
    """Walk a text once. Read `parts` to the end, and then `strict_text` has all the repairs."""

    def __init__(self, text: str, root_key: RootKey) -> None:
        self._text = text
        self._root_key = root_key
        self._matches = TOKEN.finditer(text)
        # The current token, and the name of its group in TOKEN. Both are empty at the end of the text.
        self._token = ""
        self._kind: str | None = ""
        self._span: TextRange = (0, 0)
        self._previous_end = 0
        # The index of the latest [[table]] of each list of tables.
        self._last_index: dict[KeyPath, int] = {}
        self._repairs: list[tuple[TextRange, str]] = []

    def parts(self) -> Iterator[Part]:
        """Yield the parts in the order of the text. A part's `end` and `comma` are set after it is yielded.

        Raises RecursionError for a value that is nested too deeply.
        """
        table = Part(())
        yield table
        self._advance()
        while self._kind:
            if self._token == "[":
                table = self._header()
                yield table
            elif self._kind in _KEY_TOKENS:
                yield from self._member(Part(table.path, table, self._span[0]), has_key=True)
            else:
                self._advance()

    def strict_text(self) -> str:
        """Return the text as strict TOML spells it. Everything stays on its own line."""
        pieces: list[str] = []
        position = 0
        for (start, end), repaired in self._repairs:
            pieces += (self._text[position:start], repaired)
            position = end
        pieces.append(self._text[position:])
        return "".join(pieces)

    def _advance(self) -> None:
        """Go to the next token that is not a space or a comment."""
        self._previous_end = self._span[1]
        for match in self._matches:
            token = match[0]
            self._kind = match.lastgroup
            if self._kind != "blank":
                self._token = token
                self._span = match.span()
                return
            if token[0] != "#" and token.strip(" \t"):
                # Word processors and web pages leave no-break spaces behind.
                self._repairs.append((match.span(), _UNUSUAL_SPACE.sub(" ", token)))
        self._token = ""
        self._kind = ""

    def _repair_token(self, repaired: str) -> None:
        if repaired != self._token:
            self._repairs.append((self._span, repaired))

    def _dotted_key(self, part: Part) -> None:
        """Read a key such as `a.b.c` onto the end of the part's path."""
        is_at_root = not part.path
        while self._kind in _KEY_TOKENS:
            if part.is_header and part.path in self._last_index:
                part.path += (self._last_index[part.path],)
            part.path += (self._key(is_at_root),)
            part.keys[part.path] = self._span
            is_at_root = False
            self._advance()
            if self._token != ".":
                return
            self._advance()

    def _key(self, is_at_root: bool) -> str:
        """Return the key that the current token spells, and repair its spelling."""
        key = _unquote(self._token) if self._kind == "string" else self._token
        usual_spelling = self._root_key(key) if is_at_root else None
        if usual_spelling:
            # [[Combatant]] and [[боец]] must be one list, in the order written.
            self._repair_token(usual_spelling)
            return usual_spelling
        if self._kind == "bare" and _NEEDS_QUOTES.fullmatch(key):
            self._repair_token(f"'{key}'")
        return key

    def _header(self) -> Part:
        header = Part((), start=self._span[0])
        self._advance()
        is_list = self._token == "["
        if is_list:
            self._advance()
        self._dotted_key(header)
        if is_list:
            index = self._last_index.get(header.path, -1) + 1
            self._last_index[header.path] = index
            header.path += (index,)
        while self._token == "]":
            self._advance()
        header.end = self._previous_end
        return header

    def _member(self, part: Part, has_key: bool) -> Iterator[Part]:
        """Read `key = value` or a list's item. Yield it, and then the parts inside it."""
        if has_key:
            self._dotted_key(part)
            if self._token != "=":
                return
            self._advance()
        if len(part.path) > _MAX_DEPTH:
            raise RecursionError
        part.value_start = self._span[0]
        yield part
        if self._token in ("[", "{"):
            yield from self._container(part)
        else:
            self._scalar()
        part.end = self._previous_end

    def _scalar(self) -> None:
        while self._token not in ("", "\n", ",", "]", "}"):
            if self._kind == "bare":
                self._repair_token(_strict_value(self._token))
            self._advance()

    def _container(self, container: Part) -> Iterator[Part]:
        """Read a list or an inline table."""
        is_list = self._token == "["
        closing = "]" if is_list else "}"
        member: Part | None = None
        index = 0
        self._advance()
        while self._kind and self._token != closing:
            if is_list and self._token not in ("\n", ",", "}"):
                member = Part((*container.path, index), container, self._span[0])
                index += 1
                yield from self._member(member, has_key=False)
            elif not is_list and self._kind in _KEY_TOKENS:
                member = Part(container.path, container, self._span[0])
                yield from self._member(member, has_key=True)
            else:
                if self._token == "," and member is not None:
                    member.comma = self._span[0]
                self._advance()
        self._advance()


def _strict_value(bare: str) -> str:
    """Repair a dash used as a minus, and a boolean in Russian or with capitals."""
    if _NUMBER_AFTER_DASH.fullmatch(bare):
        return "-" + bare[1:]
    return _BOOLEANS.get(bare.lower(), bare)


def _unquote(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    try:
        return str(tomli.loads(f"key = {string}")["key"])
    except tomli.TOMLDecodeError:
        return string


def find_comments(text: str) -> dict[int, str]:
    """Return each comment by the position of its `#`."""
    return {match.start(): match[0] for match in TOKEN.finditer(text) if match[0].startswith("#")}


def first_key(text: str) -> str | None:
    """Return the first key of a valid text, as it is written."""
    for match in TOKEN.finditer(text):
        if match.lastgroup != "blank" and match[0] not in ("\n", "["):
            return match[0]
    return None
