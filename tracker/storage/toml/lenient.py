"""Read hand-written TOML: allow keys that strict TOML forbids, note the line of every key, and explain mistakes."""

import re
from dataclasses import dataclass
from typing import Any

import tomli

from tracker.errors import Fault
from tracker.fight.schema.readers import KeyPath
from tracker.messages import Message
from tracker.storage.toml.scanner import CURLY_QUOTES, TOKEN, RootKey, Scanner

_MAX_FAULTS = 30
# Each fault costs another reading of the whole text, so a long text is allowed fewer.
_MAX_CHARACTERS_REREAD = 1_000_000
# A pattern in a line that cannot be read, and the advice for it. The first match wins.
_COMMON_MISTAKES = (
    (r"^\s*```", Message("This is a code fence from a chat or a web page. Delete the line.")),
    (f"[{CURLY_QUOTES}]", Message('Curly quotes are not TOML. Use straight ones: "like this".')),
    (r"=\s*[+-]?\d+,\d+\s*(,|}|$)", Message("This number has a decimal comma. Write a whole number.")),
    (r"^\s*[^=\[\s][^=]*:", Message("A colon cannot set a value. Write: key = value.")),
    (r"\"", Message("A quote is not closed. Put one at each end of the text.")),
    (r"=\s*$", Message("The value is missing. Write one, or take the key out.")),
    (r"=\s*\[?\s*(?!true\b|false\b)[^\W\d]", Message('Text needs quotes around it: "like this".')),
    (r"^\s*[^=\[\]{},\s][^=\[\]{},]*$", Message("This line is not a key = value. Begin it with # if it is a comment.")),
)


@dataclass
class Document:
    """The data of a TOML file, with the line of each key and the faults found so far."""

    file: str
    data: dict[str, Any]
    lines: dict[KeyPath, int]
    faults: list[Fault]

    def fault(self, path: KeyPath, message: str) -> Fault:
        """Make a fault at the line of this key, or of the nearest table around it."""
        for depth in range(len(path), 0, -1):
            if path[:depth] in self.lines:
                return Fault(self.file, self.lines[path[:depth]], message, path)
        return Fault(self.file, None, message, path)


def read_document(text: str, file: str, root_key: RootKey) -> Document:
    """Parse the text, going on past bad lines where possible. If it is not possible, the data is empty."""
    lines = text.split("\n")
    faults: dict[int, Fault] = {}
    max_faults = min(_MAX_FAULTS, 1 + _MAX_CHARACTERS_REREAD // (1 + len(text)))
    while len(faults) < max_faults:
        try:
            data, key_lines = _parse("\n".join(lines), root_key)
            return Document(file, data, key_lines, list(faults.values()))
        except tomli.TOMLDecodeError as error:
            number = min(error.lineno, len(lines))
            bad_line = lines[number - 1]
            faults.setdefault(number, Fault(file, number, _explain(bad_line, error)))
            placeholder = _placeholder_for(bad_line)
            if placeholder is None:
                break
            lines[number - 1] = placeholder
        except (RecursionError, ValueError):
            faults[0] = Fault(file, None, Message("A value is nested too deeply or is too long. Simplify it."))
            break
    return Document(file, {}, {}, list(faults.values()))


def _parse(text: str, root_key: RootKey) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """Return the data, and the line on which each key and list item first appears."""
    scanner = Scanner(text, root_key)
    key_lines: dict[KeyPath, int] = {}
    line = 1
    position = 0
    for part in scanner.parts():
        line += text.count("\n", position, part.start)
        position = part.start
        for path in part.keys:
            key_lines.setdefault(path, line)
        if part.path:
            key_lines.setdefault(part.path, line)
    return tomli.loads(scanner.strict_text()), key_lines


def _explain(line: str, error: tomli.TOMLDecodeError) -> str:
    """Say what is wrong with a line, in words that need no knowledge of TOML."""
    if error.msg.startswith(("Cannot overwrite", "Cannot declare", "Cannot redefine", "Duplicate", "Cannot mutate")):
        return Message("This key or table is given twice. Keep one; each combatant begins with [[combatant]].")
    if error.msg.startswith(("Unescaped", "Invalid hex")):
        return Message("A backslash starts an escape in \"…\". Double it, or use 'single quotes'.")
    syntax = _without_strings_and_comments(line)[:500]
    for pattern, message in _COMMON_MISTAKES:
        if re.search(pattern, syntax):
            return message
    return Message("This is not valid TOML ({detail}). Check its brackets, commas and quotes.", detail=error.msg)


def _without_strings_and_comments(line: str) -> str:
    """Drop the comment and put a 0 in place of each string, since any character is allowed in those."""
    tokens = []
    for match in TOKEN.finditer(line):
        if match.lastgroup == "string":
            tokens.append("0")
        elif not match[0].startswith("#"):
            tokens.append(match[0])
    return "".join(tokens)


def _placeholder_for(line: str) -> str | None:
    """Return what to read in place of a bad line, so that later faults are found too. None if nothing is safe."""
    is_balanced = line.count("[") == line.count("]") and line.count("{") == line.count("}") and '"""' not in line
    if not is_balanced or line.lstrip().startswith("[") or not line.strip():
        return None
    key = re.match(r"\s*([\w -]+?)\s*[=:]", line)
    if key is None:
        return ""
    placeholder = f'{key[1]} = "\\u0000"'
    # If the placeholder itself is at fault, then the key is what is wrong.
    return "" if line == placeholder else placeholder
