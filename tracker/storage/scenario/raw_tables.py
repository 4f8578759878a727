"""The validated tables of a scenario's files, each of which knows where it was written."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from tracker.errors import Fault
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import KeyPath
from tracker.storage.toml.lenient import Document


@dataclass(eq=False)
class RawTable:
    """One table of a file: its valid values, and where to point when one of them is at fault."""

    values: dict[str, Any]
    document: Document
    at: KeyPath
    # The table as it was written, and how it spelled each key.
    raw: dict[str, Any]
    spelled: dict[str, str]

    def written(self, path: KeyPath) -> tuple[KeyPath, Any]:
        """A path of English keys as the file spells it, as far as it goes, and what is written there."""
        found: KeyPath = ()
        node: Any = self.raw
        for part in path:
            step: Any = None
            if isinstance(node, list):
                step = part
            elif isinstance(node, dict) and not found:
                step = self.spelled.get(str(part))
            elif isinstance(node, dict):
                inner = (schema.OUTCOME.words, keywords.REFLEX)
                step = next((key for key in node if any(words.get(key) == part for words in inner)), None)
            if step is None:
                break
            found = (*found, step)
            node = node[step]
        return found, node

    def fault(self, key: str | KeyPath | None, message: str) -> Fault:
        path = (key,) if isinstance(key, str) else key or ()
        return self.document.fault((*self.at, *self.written(path)[0]), message)


@dataclass
class Gathered:
    # By each house rule, the table that set it last.
    rules: dict[str, RawTable] = field(default_factory=dict)
    defined: dict[str, dict[str, RawTable]] = field(default_factory=lambda: defaultdict(dict))
    replaced_weapons: list[tuple[str, RawTable]] = field(default_factory=list)
    combatants: list[RawTable] = field(default_factory=list)
    events: list[RawTable] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    # By each file, those that it brought in.
    includes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # A whole file could not be read, so a missing definition may only be in there.
    is_partial: bool = False

    @property
    def sheets(self) -> list[RawTable]:
        return [*self.defined["template"].values(), *self.combatants]

    def refuse(self, definition: RawTable, key: str | KeyPath | None, message: str) -> None:
        self.faults.append(definition.fault(key, message))

    def refuse_reference(self, definition: RawTable, key: str | KeyPath, message: str) -> None:
        if not self.is_partial:
            self.refuse(definition, key, message)


@dataclass(frozen=True)
class Mentions:
    """What is known only once the sheets and events have been read, though reading them depends on it."""

    # The library's conditions whose rules hold.
    conditions: frozenset[str] = frozenset()
    # The effects and items that events hand out.
    labels: frozenset[str] = frozenset()
    items: frozenset[str] = frozenset()
