"""The validated tables of a scenario's files, before the names in them are linked. Each knows where it was written."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from tracker.errors import Fault
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import MOST_FAULTS, KeyPath
from tracker.storage.toml.lenient import Document


@dataclass(eq=False)
class RawTable:
    """One table of a file: its valid values by English key, and where to point when one of them is at fault."""

    values: dict[str, Any]
    document: Document
    at: KeyPath
    # The table as it was written.
    raw: dict[str, Any]
    # How the file spells each English key. Keys with invalid values are here too.
    spelled: dict[str, str]

    @property
    def is_goal(self) -> bool:
        return self.at[:1] == ("goal",)

    def as_written(self, path: KeyPath) -> tuple[KeyPath, Any]:
        """Follow a path of English keys as far as the file has it. Return the file's spelling and the value there."""
        written_path: KeyPath = ()
        node: Any = self.raw
        for key in path:
            step: Any = None
            if isinstance(node, list):
                step = key
            elif isinstance(node, dict) and not written_path:
                step = self.spelled.get(str(key))
            elif isinstance(node, dict):
                step = _inner_spelling(node, key)
            if step is None:
                break
            written_path = (*written_path, step)
            node = node[step]
        return written_path, node

    def fault(self, key: str | KeyPath | None, message: str) -> Fault:
        """Make a fault at a key or a path in this table, or at the table itself if `key` is None."""
        path = (key,) if isinstance(key, str) else key
        written_path, _value = self.as_written(path or ())
        return self.document.fault((*self.at, *written_path), message)


def _inner_spelling(table: dict[str, Any], english: str | int) -> str | None:
    """Find a key in a nested table, which is an outcome, a phase or an aura, or has an outcome for each reflex."""
    for key in table:
        if english in (schema.OUTCOME.words.get(key), schema.PHASE.words.get(key), keywords.REFLEX.get(key)):
            return key
    return None


@dataclass
class RawTables:
    """The tables of all of a scenario's files, and the faults found so far."""

    # By each house rule, the table that set it last.
    rules: dict[str, RawTable] = field(default_factory=dict)
    # By section, and then by key.
    definitions: dict[str, dict[str, RawTable]] = field(default_factory=lambda: defaultdict(dict))
    # The weapons whose key a later file has defined again.
    replaced_weapons: list[tuple[str, RawTable]] = field(default_factory=list)
    combatants: list[RawTable] = field(default_factory=list)
    # The events, and then the goals.
    events: list[RawTable] = field(default_factory=list)
    # The top of the last file that sets `allies`.
    allies: RawTable | None = None
    faults: list[Fault] = field(default_factory=list)
    # By each file, the files that it brought in.
    includes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # A whole file could not be read, so a definition that seems to be missing may be in there.
    is_partial: bool = False

    @property
    def sheets(self) -> list[RawTable]:
        return [*self.definitions["template"].values(), *self.combatants]

    @property
    def has_too_many_faults(self) -> bool:
        return len(self.faults) >= MOST_FAULTS

    def add_fault(self, table: RawTable, key: str | KeyPath | None, message: str) -> None:
        self.faults.append(table.fault(key, message))

    def add_reference_fault(self, table: RawTable, key: str | KeyPath, message: str) -> None:
        """Report a name that is not defined, unless a file that could not be read may define it."""
        if not self.is_partial:
            self.add_fault(table, key, message)


@dataclass(frozen=True)
class LateNames:
    """Names that are known only once the sheets and events have been read, though reading those depends on them."""

    # The library's conditions whose rules apply.
    conditions: frozenset[str] = frozenset()
    # The effects and items that events hand out.
    labels: frozenset[str] = frozenset()
    items: frozenset[str] = frozenset()
