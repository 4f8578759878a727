"""Reading a scenario: its files are gathered and validated first, so that every fault is reported in one go."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import tomli
from msgspec.structs import replace

from tracker.errors import BadFile, Fault
from tracker.fight import schema
from tracker.fight.kinds import MAX_COMBATANTS
from tracker.fight.scenario import Scenario
from tracker.fight.schema.readers import MOST_FAULTS, KeyPath, ListOf, Name, Problem, Table, read_inside, shown
from tracker.fight.spelling import normalise, printable
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode, read_bytes
from tracker.storage.disk.paths import next_scenario
from tracker.storage.scenario.assembly import assemble
from tracker.storage.scenario.own_weapons import keep_own_weapons
from tracker.storage.scenario.raw_tables import Gathered, RawTable
from tracker.storage.scenario.warnings import warnings_for
from tracker.storage.toml.lenient import Document, read_document

MAX_SCENARIO = 2 * MIB
MAX_INCLUDE_DEPTH = 8

# It may change the values that were read before they are put together, and gives the library to use.
Variation = Callable[[Gathered, Scenario], Scenario]

DEFINITIONS = {
    "weapon": schema.WEAPON,
    "grenade": schema.GRENADE,
    "artifact": schema.ARTIFACT,
    "template": schema.SHEET,
    "ability": schema.ABILITY,
    "condition": schema.CONDITION,
    "zone": schema.ZONE,
}
# How a section reads its keys, where that is not as gear's.
_KEYS = {"condition": schema.EFFECT_NAME, "zone": schema.NAME}


def key_reader(section: str) -> Name:
    return _KEYS.get(section, schema.GEAR)


def included_path(including: Path, name: str) -> Path:
    return including.parent / name.replace("\\", "/")


class _Section:
    """Passed through whole, to be read an entry at a time."""

    def read(self, raw: Any) -> Any:
        return raw


ROOT = Table(
    {
        "title": ("название, заголовок", Name(longest=200)),
        "notes": ("заметки", schema.PROSE),
        "include": ("includes, включить, подключить", ListOf(Name(longest=1000))),
        "next": ("далее, дальше, следующий", Name(longest=1000)),
        "rules": ("правила", _Section()),
        "weapon": ("weapons, оружие", _Section()),
        "grenade": ("grenades, граната, гранаты", _Section()),
        "artifact": ("artifacts, артефакт, артефакты", _Section()),
        "template": ("templates, шаблон, шаблоны", _Section()),
        "combatant": ("combatants, участник, участники, боец, бойцы, персонаж, персонажи", _Section()),
        "ability": ("abilities, способность, способности", _Section()),
        "condition": ("conditions, состояние, состояния", _Section()),
        "zone": ("zones, зона, зоны", _Section()),
        "event": ("events, событие, события", _Section()),
    }
)


@dataclass
class Reading:
    scenario: Scenario
    warnings: list[Fault]
    # Every file that went into it.
    files: list[Path]
    # The table that each combatant came from, by its name.
    origins: dict[str, RawTable]

    @property
    def playable(self) -> Scenario:
        """Knowing its file, so that the fight can write its party back and find the next scenario."""
        return replace(self.scenario, file=printable(str(self.files[0])))


@dataclass
class _Gatherer:
    # What stands in for some of the files.
    texts: Mapping[Path, str] = field(default_factory=dict)
    found: Gathered = field(default_factory=Gathered)
    files: list[Path] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)
    bytes_left: int = MAX_SCENARIO

    def read_file(self, path: Path, including: tuple[Path, ...] = ()) -> dict[str, Any]:
        if self.texts and (text := self.texts.get(path.resolve())) is not None:
            return self.read_text(text, path, including)
        data = read_bytes(path, self.bytes_left, too_large())
        self.bytes_left -= len(data)
        return self.read_text(decode(data), path, including)

    def read_text(self, text: str, path: Path, including: tuple[Path, ...] = ()) -> dict[str, Any]:
        self.files.append(path.resolve())
        mistake = _another_kind_of_file(text, path)
        if mistake:
            self.found.faults.append(Fault(str(path), None, mistake))
            self.found.is_partial = True
            return {}
        if "\ufffd" in text:
            message = Message("A character here was lost when the file was saved. Type it again, and save as UTF-8.")
            self.found.faults.append(Fault(str(path), text.count("\n", 0, text.index("\ufffd")) + 1, message))
        document = read_document(text, str(path), ROOT.words.get)
        self.found.faults += document.faults
        self.found.is_partial |= bool(document.faults) and not document.data
        values, problems = ROOT.collect(document.data)
        self._report(document, (), problems)
        earlier = set(self.found.includes)
        for place, name in enumerate(values.get("include") or ()):
            self._include(document, ("include", place), included_path(path, name), (*including, path))
        self.found.includes[document.file] = self.found.includes.keys() - earlier
        if not including and (name := values.get("next")) and next_scenario(path, name) is None:
            message = Message("The next scenario, “{name}”, is not there. Write it, or check the name.", name=name)
            self.warnings.append(document.fault(("next",), message))
        self.take(document, values)
        return values

    def _include(self, document: Document, at: KeyPath, path: Path, including: tuple[Path, ...]) -> None:
        problem: str | None = None
        try:
            if path.resolve() in [each.resolve() for each in including]:
                problem = Message("“{file}” includes itself through this file. Break the circle.", file=path.name)
            elif len(including) > MAX_INCLUDE_DEPTH:
                problem = Message("Includes go at most {most} deep. Flatten them.", most=MAX_INCLUDE_DEPTH)
            elif path.exists() and not path.is_file():
                problem = Message("“{file}” is not a file.", file=path.name)
            elif path.resolve() not in self.files:
                self.read_file(path, including)
        except UnicodeEncodeError:
            problem = Message("The system's locale cannot spell this file's name. Use a UTF-8 locale.")
        except (BadFile, OSError, ValueError, RuntimeError) as error:
            problem = str(error)
        if problem:
            self.found.faults.append(document.fault(at, problem))
            self.found.is_partial = True

    def take(self, document: Document, values: dict[str, Any]) -> None:
        """Later definitions replace earlier ones, so a file overrides what it includes."""
        rules = self._definition(document, ("rules",), values.get("rules"), schema.RULES)
        if rules is not None:
            self.found.rules |= dict.fromkeys(rules.values, rules)
        for section, table in DEFINITIONS.items():
            self._take_section(document, section, values.get(section), table)
        combatants = values.get("combatant") or []
        # One past the limit is enough to be refused.
        combatants = combatants[: MAX_COMBATANTS + 1] if isinstance(combatants, list) else combatants
        self.found.combatants += self._listed(document, "combatant", combatants, schema.SHEET)
        self._take_events(document, values.get("event") or [])

    def _listed(self, document: Document, section: str, written: Any, table: Table) -> list[RawTable]:
        entries: list[tuple[KeyPath, Any]] = [((section,), written)]
        if isinstance(written, list):
            entries = [((section, place), raw) for place, raw in enumerate(written)]
        return [definition for at, raw in entries if (definition := self._definition(document, at, raw, table))]

    def _take_events(self, document: Document, written: Any) -> None:
        """As a list, or each under its name as the definitions are."""
        if isinstance(written, dict) and all(isinstance(entry, dict) for entry in written.values()):
            for name, raw in written.items():
                is_named = "name" in map(schema.EVENT.words.get, raw)
                entry = raw if is_named else {"name": name, **raw}
                self.found.events += filter(None, [self._definition(document, ("event", name), entry, schema.EVENT)])
        else:
            self.found.events += self._listed(document, "event", written, schema.EVENT)

    def _take_section(self, document: Document, section: str, raw: Any, table: Table) -> None:
        if raw is None:
            return
        if not isinstance(raw, dict):
            message = Message("Give each its own table with a key, such as [{section}.name].", section=section)
            self.found.faults.append(document.fault((section,), message))
            return
        defined = self.found.defined[section]
        here = set()
        spellings = {normalise(key): key for key in defined}
        for written, entry in raw.items():
            problems: list[Problem] = []
            key = read_inside(key_reader(section), written, written, problems)
            if key is not None and normalise(key) in here:
                problems.append(((written,), Message("“{key}” is defined twice. Keep one.", key=written)))
            self._report(document, (section,), problems)
            if key is not None and (definition := self._definition(document, (section, written), entry, table)):
                here.add(normalise(key))
                key = spellings.get(normalise(key), key)
                if section == "weapon" and key in defined:
                    self.found.replaced_weapons.append((key, defined[key]))
                defined[key] = definition

    def _definition(self, document: Document, at: KeyPath, raw: Any, table: Table) -> RawTable | None:
        if raw is None:
            return None
        if len(self.found.faults) >= MOST_FAULTS:
            self.found.is_partial = True
            return None
        if not isinstance(raw, dict):
            message = Message("Expected a table such as {{ key = value }}, not {value}.", value=shown(raw))
            self.found.faults.append(document.fault(at, message))
            return None
        values, problems = table.collect(raw)
        self._report(document, at, problems)
        spelled = {table.words.get(written) or written: written for written in raw}
        valid = {key: value for key, value in values.items() if value is not None}
        return RawTable(valid, document, at, raw, spelled)

    def _report(self, document: Document, at: KeyPath, problems: list[Problem]) -> None:
        self.found.faults += [document.fault((*at, *path), message) for path, message in problems]


def _another_kind_of_file(text: str, path: Path) -> str | None:
    lines = [line for line in text[:4000].split("\n")[:20] if line.strip() and not line.lstrip().startswith("#")]
    rows = [line for line in lines if re.match(r'("[^"]*"|[^=\[\]{}"]*)(?<=[^\s])[,;\t]', line)]
    has_keys = any(re.match(r"\s*\[|[^,;=]*=", line) for line in lines if not line.startswith("sep="))
    if path.suffix.lower() in (".xlsx", ".xls", ".ods") or (2 * len(rows) > len(lines) and not has_keys):
        return Message(
            "This is a spreadsheet, and a scenario is a TOML file with a [[combatant]] for each. "
            "Build one with: tracker prep"
        )
    if "\x00" not in text:
        return None
    return Message("This is not a text file. Save it as plain text.")


def too_large() -> str:
    message = Message("A scenario with its includes is at most {most} MiB. Split or shorten it.")
    return message.filled(most=MAX_SCENARIO // MIB)


@cache
def library_files() -> dict[str, dict[str, Any]]:
    names = ("builtin.toml", "library.en.toml", "library.ru.toml")
    return {name: tomli.loads(Path(__file__).with_name(name).read_text("utf-8")) for name in names}


@cache
def library() -> Scenario:
    """What every scenario can use without defining it, in both languages."""
    gatherer = _Gatherer()
    for name, data in library_files().items():
        gatherer.take(Document(name, data, {}, []), data)
    return assemble(gatherer.found, Scenario(""), "", None).scenario


def read_scenario(
    path: Path, text: str | None = None, variation: Variation | None = None, *, texts: Mapping[Path, str] | None = None
) -> Reading:
    """The scenario in this file, or in `text` as if it were saved there. Raises BadFile."""
    gatherer = _Gatherer(texts or {})
    root = gatherer.read_file(path) if text is None else gatherer.read_text(text, path)
    keep_own_weapons(gatherer.found, library(), str(path))
    stock = library() if variation is None else variation(gatherer.found, library())
    assembly = assemble(gatherer.found, stock, root.get("title") or path.stem, root.get("notes") or None)
    warnings = warnings_for(assembly, gatherer.found) + gatherer.warnings
    if (
        not assembly.scenario.combatant
        and text is None
        and not (gatherer.found.events or any(gatherer.found.defined.values()))
    ):
        warnings.append(Fault(str(path), None, Message("It has no combatants. Add a [[combatant]] with a name.")))
    return Reading(replace(assembly.scenario, next=root.get("next")), warnings, gatherer.files, assembly.origins)


def blank_scenario(title: str) -> Scenario:
    return read_scenario(Path(title), text="").scenario
