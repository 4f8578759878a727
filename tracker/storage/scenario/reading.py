"""Read a scenario. All its files are collected and validated first, so that every fault is reported in one go."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli
from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import printable
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode, read_bytes
from tracker.storage.disk.paths import next_scenario
from tracker.storage.scenario.assembly import assemble
from tracker.storage.scenario.collecting import TableCollector
from tracker.storage.scenario.own_weapons import keep_own_weapons
from tracker.storage.scenario.raw_tables import RawTable, RawTables
from tracker.storage.scenario.sections import ROOT
from tracker.storage.scenario.warnings import warnings_for
from tracker.storage.toml.lenient import Document, read_document

MAX_SCENARIO = 2 * MIB
MAX_INCLUDE_DEPTH = 8

# It is given the raw tables and the library. It may change the tables' values, and returns the library to use.
Variation = Callable[[RawTables, Scenario], Scenario]


@dataclass
class Reading:
    """A scenario that was read with no faults, and where it came from."""

    scenario: Scenario
    warnings: list[Fault]
    # Every file that went into it, its own first.
    files: list[Path]
    # The table that each combatant came from, by the combatant's name.
    origins: dict[str, RawTable]

    @property
    def playable(self) -> Scenario:
        """The scenario with its file's path, which a fight needs to write its party back and find the next one."""
        return replace(self.scenario, file=printable(str(self.files[0])))


def read_scenario(
    path: Path, text: str | None = None, variation: Variation | None = None, *, texts: Mapping[Path, str] | None = None
) -> Reading:
    """Read the scenario in this file, or in `text` as if it were saved there. Raises BadFile.

    `texts` stand in for some of the files, by their full paths.
    """
    loader = _FileLoader(texts or {})
    root = loader.load_file(path) if text is None else loader.load_text(text, path)
    tables = loader.tables
    keep_own_weapons(tables, library(), str(path))
    library_to_use = library() if variation is None else variation(tables, library())
    assembly = assemble(tables, library_to_use, root.get("title") or path.stem, root.get("notes") or None)
    warnings = warnings_for(assembly, tables) + loader.warnings
    is_empty = not (assembly.scenario.combatant or tables.events or any(tables.definitions.values()))
    if is_empty and text is None:
        warnings.append(Fault(str(path), None, Message("It has no combatants. Add a [[combatant]] with a name.")))
    return Reading(replace(assembly.scenario, next=root.get("next")), warnings, loader.files, assembly.origins)


def blank_scenario(title: str) -> Scenario:
    return read_scenario(Path(title), text="[rules]\nshow_map = true").scenario


@cache
def library_files() -> dict[str, dict[str, Any]]:
    """Return the data of each of the library's files, by file name."""
    names = ("builtin.toml", "library.en.toml", "library.ru.toml")
    return {name: tomli.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in names}


@cache
def library() -> Scenario:
    """Return what every scenario can use without defining it, in both languages."""
    tables = RawTables()
    for name, data in library_files().items():
        TableCollector(tables, Document(name, data, {}, [])).collect(data)
    return assemble(tables, Scenario(""), "", None).scenario


def included_path(including: Path, name: str) -> Path:
    return including.parent / name.replace("\\", "/")


def too_large() -> str:
    message = Message("A scenario with its includes is at most {most} MiB. Split or shorten it.")
    return message.filled(most=MAX_SCENARIO // MIB)


class _FileLoader:
    """Load a file and its includes into raw tables. `parents` is the chain of files that led to an include."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self._texts = texts
        self._bytes_left = MAX_SCENARIO
        self.tables = RawTables()
        self.files: list[Path] = []
        self.warnings: list[Fault] = []

    def load_file(self, path: Path, parents: tuple[Path, ...] = ()) -> dict[str, Any]:
        text = self._texts.get(path.resolve()) if self._texts else None
        if text is None:
            data = read_bytes(path, self._bytes_left, too_large())
            self._bytes_left -= len(data)
            text = decode(data)
        return self.load_text(text, path, parents)

    def load_text(self, text: str, path: Path, parents: tuple[Path, ...] = ()) -> dict[str, Any]:
        """Return the file's top-level values, by English key."""
        self.files.append(path.resolve())
        document = self._parse(text, path)
        if document is None:
            return {}
        collector = TableCollector(self.tables, document)
        values, problems = ROOT.collect(document.data)
        collector.report((), problems)

        loaded_before = set(self.tables.includes)
        for index, name in enumerate(values.get("include") or ()):
            problem = self._load_include(included_path(path, name), (*parents, path))
            if problem:
                self.tables.faults.append(document.fault(("include", index), problem))
                self.tables.is_partial = True
        self.tables.includes[document.file] = self.tables.includes.keys() - loaded_before

        next_name = values.get("next")
        if next_name and not parents and next_scenario(path, next_name) is None:
            message = Message("The next scenario, “{name}”, is not there. Write it, or check the name.", name=next_name)
            self.warnings.append(document.fault(("next",), message))
        collector.collect(values)
        return values

    def _parse(self, text: str, path: Path) -> Document | None:
        """Note the faults of the text itself. Return None if it is not meant as TOML at all."""
        tables = self.tables
        problem = _wrong_kind_of_file(text, path)
        if problem:
            tables.faults.append(Fault(str(path), None, problem))
            tables.is_partial = True
            return None
        if "\ufffd" in text:
            line = text.count("\n", 0, text.index("\ufffd")) + 1
            message = Message("A character here was lost when the file was saved. Type it again, and save as UTF-8.")
            tables.faults.append(Fault(str(path), line, message))
        document = read_document(text, str(path), ROOT.words.get)
        tables.faults += document.faults
        if document.faults and not document.data:
            tables.is_partial = True
        return document

    def _load_include(self, path: Path, parents: tuple[Path, ...]) -> str | None:
        """Load a file unless it is loaded already. Return why it cannot be, if it cannot."""
        try:
            if path.resolve() in [parent.resolve() for parent in parents]:
                return Message("“{file}” includes itself through this file. Break the circle.", file=path.name)
            if len(parents) > MAX_INCLUDE_DEPTH:
                return Message("Includes go at most {most} deep. Flatten them.", most=MAX_INCLUDE_DEPTH)
            if path.exists() and not path.is_file():
                return Message("“{file}” is not a file.", file=path.name)
            if path.resolve() not in self.files:
                self.load_file(path, parents)
        except UnicodeEncodeError:
            return Message("The system's locale cannot spell this file's name. Use a UTF-8 locale.")
        except (BadFile, OSError, ValueError, RuntimeError) as error:
            return str(error)
        return None


def _wrong_kind_of_file(text: str, path: Path) -> str | None:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods") or _looks_like_csv(text):
        return Message(
            "This is a spreadsheet, and a scenario is a TOML file with a [[combatant]] for each. "
            "Make one from it with: tracker import"
        )
    if "\x00" in text:
        return Message("This is not a text file. Save it as plain text.")
    return None


def _looks_like_csv(text: str) -> bool:
    """Say whether most of the first lines are rows of cells, and none is a key or a header."""
    lines = [line for line in text[:4000].split("\n")[:20] if line.strip() and not line.lstrip().startswith("#")]
    rows = [line for line in lines if re.match(r'("[^"]*"|[^=\[\]{}"]*)(?<=[^\s])[,;\t]', line)]
    has_keys = any(re.match(r"\s*\[|[^,;=]*=", line) for line in lines if not line.startswith("sep="))
    return 2 * len(rows) > len(lines) and not has_keys
