"""What every reader can do, and how it reports a fault."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, normalise
from tracker.messages import Message

# The keys and list positions that lead to a value, as they were written.
KeyPath = tuple[str | int, ...]
Problem = tuple[KeyPath, str]
JsonSchema = dict[str, Any]
# How typed text is split: not at all, at its commas, or into pairs such as “dodge 2, block 1”.
TypedAs = Literal["whole", "list", "pairs"]
# What edits a value. A "table" has a field for each key, and "tables" are one such table under each key of a map.
EditorKind = Literal["text", "number", "flag", "choice", "table", "tables", "numbered tables"]

# Stands in for a value whose fault has been reported already.
UNREADABLE = "\x00"
# Reading stops after this many faults, since finding a nearest word for each would take minutes.
MOST_FAULTS = 200

_NO_WORDS: Lexicon[Any] = Lexicon({})
# The keywords that may stand where any name can.
_GAME_WORDS = (keywords.SKILL, keywords.SKILL_LEVEL, keywords.GEAR, keywords.EFFECT, keywords.MARK, keywords.MENTAL)


class Invalid(Exception):
    """A value cannot be read. Each problem has the path to its place inside the value."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = list(problems)

    @property
    def first_message(self) -> str:
        _path, message = self.problems[0]
        return message


def invalid(message: str) -> Invalid:
    """Make the error for a value that is wrong as a whole."""
    return Invalid(((), message))


def shown(raw: Any) -> str:
    """Quote a value for an error message."""
    if isinstance(raw, dict):
        return Message("a table")
    if isinstance(raw, list):
        return Message("a list")
    text = str(raw).lower() if isinstance(raw, bool) else str(raw)
    if len(text) > 40:
        return f"“{text[:40]}…”"
    return f"“{text}”"


def raw_member(raw: Any, key: str | int) -> Any:
    """Return an item of a file's list or a value of its table, or None if there is none."""
    if isinstance(raw, dict):
        return raw.get(key)
    if isinstance(raw, list) and isinstance(key, int) and key < len(raw):
        return raw[key]
    return None


def as_list(raw: Any) -> list[Any]:
    """Return the items of a file's list. A single item needs no brackets."""
    if isinstance(raw, list):
        return raw
    return [] if raw is None else [raw]


class CommandWriter(Protocol):
    """Puts the pieces of a value on a command line, in the GM's language."""

    def number(self, number: int) -> None: ...

    def flag(self, is_on: bool) -> None: ...

    def keyword(self, words: Lexicon[Any], word: str) -> None: ...

    def name(self, name: str, built_in: Sequence[Lexicon[str]] = ()) -> None: ...

    def prose(self, text: str) -> None: ...

    def comma(self) -> None: ...


class FileStyle(NamedTuple):
    """What a reader needs in order to write a value into a file."""

    in_russian: bool
    # Pairs the indexes of an old list's items with those of a new list's. None stands for an item with no match.
    match_items: Callable[[list[Any], list[Any]], Iterable[tuple[int | None, int | None]]]


class Reader:
    """Reads one kind of value, and describes it to files, commands and editors.

    `raw` is always a value as it was written, and `value` is what it means. The defaults suit a single piece of text.
    """

    def read(self, raw: Any) -> Any:
        """Return the value that is meant. Raises Invalid."""
        raise NotImplementedError

    def json_schema(self) -> JsonSchema:
        """Describe what a file may hold here, for the GM's text editor."""
        return {"type": "string"}

    # What kind of value it is.

    typed_as: TypedAs = "whole"
    # Whether «нет» means “no” here. For any other value it means “none”.
    reads_no = False

    @property
    def built_in_names(self) -> Sequence[Lexicon[str]]:
        """The names, among those that it reads, that a command spells in the GM's language."""
        return ()

    @property
    def editor_kind(self) -> EditorKind:
        return "text"

    @property
    def choices(self) -> Lexicon[Any]:
        """The only values that it accepts, if there is such a list."""
        return _NO_WORDS

    @property
    def number_reader(self) -> "Reader | None":
        """The reader of its value as a plain number, if it is one."""
        return None

    @property
    def is_count(self) -> bool:
        """Whether its numbers cannot be negative."""
        return False

    # Its inner values.

    @property
    def key_words(self) -> Lexicon[Any]:
        """Its keys, if it has a fixed list of them."""
        return _NO_WORDS

    @property
    def can_be_given_whole(self) -> bool:
        """Whether a command can give its value with no dot in the key."""
        return True

    def inner(self, key: str | int) -> "Reader":
        """Return the reader of the value at an English key or an index."""
        return Unchecked()

    def read_key(self, word: str, most_shown: int | None = None) -> str | int | None:
        """Return the English key or the index that a typed word means, or None if nothing is inside. Raises Invalid.

        `most_shown` limits how much of an unknown word the message repeats.
        """
        return None

    def inner_items(self, value: Any) -> Iterable[tuple[str | int, Any]]:
        """List the inner values that `read_key` can lead to, each with its key."""
        return ()

    # Its value as text.

    def write(self, value: Any, out: CommandWriter) -> None:
        """Write a value after the `=` of a command."""
        out.name(value, self.built_in_names)

    def field_text(self, value: Any, spell: Callable[[Any, "Reader"], str]) -> str:
        """Write a value as it is typed in an editor's field. `spell` is given each inner name and its reader."""
        return str(value or "")

    def sentence_text(self, value: Any, in_russian: bool) -> str:
        """Write a single value for running text."""
        return str(value)

    def start_in_pair(self, words: list[str]) -> int | None:
        """Find where its value starts in a pair such as “heavy weapons 2”. None means that only a name is there."""
        if len(words) > 1 and words[-1][-1].isdigit():
            return len(words) - 1
        return None

    # Its value in a file.

    def in_english(self, raw: Any) -> Any:
        """Translate a file's value to English and write out its shorthand. Whatever is invalid stays as it is."""
        try:
            return self.read(raw)
        except Invalid:
            return raw

    def in_russian(self, word: str) -> str:
        """Translate a keyword to Russian. Any other text stays as it is."""
        meaning = self.in_english(word)
        for lexicon in self._file_lexicons():
            keyword = lexicon.get(word)
            if keyword and word.isascii() and self.in_english(lexicon.twin(keyword)) == meaning:
                return lexicon.twin(keyword)
        return word

    def _file_lexicons(self) -> Sequence[Lexicon[Any]]:
        return _GAME_WORDS

    def english_key(self, key: str | int) -> tuple[str | int, "Reader"]:
        """Return a file's key in English, and the reader of its value."""
        return key, self.inner(key)

    def normal_key(self, key: str | int) -> str:
        """Return a form that all spellings of a key share."""
        english, _inner = self.english_key(key)
        return normalise(str(english))

    def english_path(self, raw: Any, path: KeyPath) -> KeyPath:
        """Translate a path in a file's data to the path of the same value in English."""
        if not path:
            return ()
        key, inner = self.english_key(path[0])
        return (key, *inner.english_path(raw_member(raw, path[0]), path[1:]))

    def as_written(self, value: Any, old: Any, style: FileStyle) -> Any:
        """Spell a value for a file: like `old` wherever that means the same, and otherwise in the file's language."""
        if old is not None:
            old_meaning = self.in_english(old)
            if old_meaning == value or old_meaning == self.in_english(value):
                return old
        return self.respell(value, old, style)

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        """Do the work of `as_written` for a value that differs from `old`."""
        if style.in_russian and isinstance(value, str):
            return self.in_russian(value)
        return value


class Unchecked(Reader):
    """Passes any value through."""

    def read(self, raw: Any) -> Any:
        return raw


def read_inside(reader: Reader, raw: Any, key: str | int, problems: list[Problem]) -> Any:
    """Read one part of a larger value. If it is invalid, add its faults to `problems` and return None."""
    if raw == UNREADABLE:
        return None
    try:
        return reader.read(raw)
    except Invalid as error:
        problems.extend(((key, *path), message) for path, message in error.problems)
        return None
