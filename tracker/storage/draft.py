"""A scenario being edited. Each edit goes through tomlkit, so a hand-written file keeps its comments and layout."""

import codecs
import re
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from tracker.errors import BadFile, Fault, TrackerError, bad_file
from tracker.fight import schema
from tracker.fight.readers import Choice, Table
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.messages import Message
from tracker.storage.files import decode, read_bytes, save_file, stamp_of
from tracker.storage.lenient_toml import BARE_MARK, marked_strict, read_document
from tracker.storage.scenario import MAX_SCENARIO, ROOT, Reading, read_scenario, too_large

Node = MutableMapping[str, Any]
_MARKED_KEY = re.compile(f"(['\"]){BARE_MARK}(.*?)\\1")


def starter_text(language: str) -> str:
    return Path(__file__).with_name(f"starter.{language}.toml").read_text("utf-8")


def empty_text(language: str) -> str:
    """The starter's title and house rules, with nobody in it."""
    heading, rules = starter_text(language).split("\n\n")[:2]
    return f"{next(line for line in heading.splitlines() if not line.startswith('#'))}\n\n{rules}\n"


def _bare(key: str) -> str:
    """A key that will be written with no quotes, as a Russian GM would write it."""
    return BARE_MARK + key if re.fullmatch(r"[\w-]+", key) and not key.isascii() else key


class Draft:
    def __init__(self, path: Path, text: str | None = None, language: str = "en") -> None:
        """The file at `path`, or a new text that is to be saved there. `language` is for a file with no keys yet."""
        self._language = language
        self.path, self.is_new = path, text is not None
        self._windows_style = self._has_mark = False
        self._saved = self.text = self._read() if text is None else text
        self._undone: list[str] = []
        self.reading: Reading | None = None
        self.faults: tuple[Fault, ...] = ()
        self._understand()

    def _read(self) -> str:
        data = read_bytes(self.path, MAX_SCENARIO, too_large())
        self._windows_style, self._has_mark = b"\r" in data, data.startswith(codecs.BOM_UTF8)
        return decode(data)

    def _understand(self) -> None:
        """While there are faults, `reading` stays as it last was."""
        try:
            self.reading, self.faults = read_scenario(self.path, self.text), ()
        except BadFile as error:
            self.faults = error.faults
        named = [Path(fault.file) for fault in self.faults]
        self._stamps = {
            path: stamp_of(path) for path in (self.path, *named, *(self.reading.files if self.reading else ()))
        }

    def valid_scenario(self) -> Scenario:
        """Raises TrackerError while the text has faults."""
        if self.faults or self.reading is None:
            raise TrackerError(Message("The file has faults. Mend them in an editor; it is reloaded when you save it."))
        return self.reading.scenario

    @property
    def title(self) -> str:
        return self.reading.scenario.title if self.reading else self.path.stem

    @property
    def problems(self) -> Sequence[Fault]:
        """Its faults, or else its warnings."""
        return self.faults or (self.reading.warnings if self.reading else ())

    @property
    def is_dirty(self) -> bool:
        return self.text != self._saved

    @property
    def includes(self) -> list[str]:
        written = read_document(self.text, "", ROOT.words.get).data.get("include") or []
        return [str(name) for name in (written if isinstance(written, list) else [written])]

    def _become(self, text: str) -> None:
        if text != self.text:
            self._undone.append(self.text)
        self.text = text
        self._understand()

    def undo(self) -> bool:
        if had_edits := bool(self._undone):
            self.text = self._undone.pop()
            self._understand()
        return had_edits

    def reload_if_changed(self) -> bool:
        """Unsaved edits are not lost: undo brings them back."""
        if all(stamp_of(path) == stamp for path, stamp in self._stamps.items()):
            return False
        if not self.is_new and stamp_of(self.path) not in (None, self._stamps[self.path]):
            self._saved = self._read()
            self._become(self._saved)
        else:
            self._understand()
        return True

    def save(self, path: Path | None = None) -> None:
        """Over its own file, or as a new one."""
        path = path or self.path
        is_own = path == self.path and not self.is_new
        if is_own and stamp_of(path) not in (None, self._stamps[path]):
            self.reload_if_changed()
            raise bad_file(
                path, Message("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
            )
        if path.parent.resolve() != self.path.parent.resolve() and self.includes:
            raise bad_file(
                path, Message("Its includes are relative to {folder}. Save it there.", folder=self.path.parent)
            )
        text = self.text.replace("\n", "\r\n") if self._windows_style else self.text
        save_file(path, text.encode("utf-8-sig" if self._has_mark else "utf-8"), overwrite=is_own)
        self.path, self.is_new, self._saved = path, False, self.text
        self._understand()

    def _edit(self, change: Callable[[Node], object]) -> None:
        """An edit that would leave a fault is refused."""
        self.valid_scenario()
        try:
            document = tomlkit.parse(marked_strict(self.text, ROOT.words.get))
            change(document)
        except TOMLKitError as error:
            raise TrackerError(
                Message("This file's layout cannot be edited here ({detail}). Use an editor.", detail=error)
            ) from None
        text = _MARKED_KEY.sub(r"\2", tomlkit.dumps(document))
        try:
            read_scenario(self.path, text)
        except BadFile as error:
            raise TrackerError(error.faults[0].message) from None
        self._become(text)

    def _key_in(self, node: Node, table: Table, key: str) -> str:
        """As this table spells it, or else as the rest of the file would."""
        found = next((each for each in node if table.words.get(each.lstrip(BARE_MARK)) == key), None)
        return found or _bare(table.words.twin(key) if self._is_russian else key)

    @property
    def _is_russian(self) -> bool:
        first = re.search(r"(?m)^[\s\[\"']*(\w+)[\"']?\s*[=\].]", self.text)
        return is_cyrillic(first[1]) if first else self._language == "ru"

    def _assign(self, node: Node, table: Table, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            written, reader = self._key_in(node, table, key), table.keys[key][1]
            if value is None:
                node.pop(written, None)
            elif isinstance(value, Mapping):
                inline = tomlkit.inline_table()
                inline.update({_bare(name): number for name, number in value.items()})
                node[written] = inline
            elif isinstance(reader, Choice) and self._is_russian:
                node[written] = reader.words.twin(value)
            else:
                node[written] = list(value) if isinstance(value, tuple) else value

    def _combatants(self, document: Node) -> Any:
        key = self._key_in(document, ROOT, "combatant")
        if not isinstance(document.get(key), list):
            tables = tomlkit.aot()
            if key in document:
                tables.append(document.pop(key))
            document[key] = tables
        return document[key]

    def set_root(self, values: Mapping[str, Any]) -> None:
        self._edit(lambda document: self._assign(document, ROOT, values))

    def set_rules(self, values: Mapping[str, Any]) -> None:
        def change(document: Node) -> None:
            key = self._key_in(document, ROOT, "rules")
            self._assign(document.setdefault(key, tomlkit.table()), schema.RULES, values)

        self._edit(change)

    def add_combatant(self, values: Mapping[str, Any]) -> None:
        def change(document: Node) -> None:
            combatants = self._combatants(document)
            node = tomlkit.table() if isinstance(combatants, AoT) else tomlkit.inline_table()
            self._assign(node, schema.SHEET, values)
            combatants.append(node)

        self._edit(change)

    def edit_combatant(self, place: int, values: Mapping[str, Any]) -> None:
        self._edit(lambda document: self._assign(self._combatants(document)[place], schema.SHEET, values))

    def remove_combatant(self, place: int) -> None:
        self._edit(lambda document: self._combatants(document).__delitem__(place))
