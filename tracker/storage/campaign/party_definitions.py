"""Write the definitions that a party needs after a fight into its file, so that the next scenario has them too."""

from pathlib import Path
from typing import Any

from tracker.fight.scenario import Scenario
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant, State
from tracker.storage.campaign.party import definitions_for
from tracker.storage.editing.draft import Draft
from tracker.storage.scenario.own_weapons import party_suffix
from tracker.storage.scenario.reading import library


def weapon_key_in(file: Path, scenario: Scenario, key: str) -> str:
    """Return a weapon's key as a party file knows it. Someone else's weapon gets a new key if the file has that one."""
    suffix = party_suffix(file)
    if key + suffix in scenario.weapon:
        return f"{key} 2"
    return key.removesuffix(suffix)


class DefinitionWriter:
    """Add to one party file what its characters picked up, and update what the fight changed.

    Make it before the characters are written, since it notes what the file names at that time.
    """

    def __init__(self, draft: Draft, file: Path, opening: State, now: State) -> None:
        self._draft = draft
        self._file = file
        self._opening = opening
        self._now = now
        self._named_before = self._named_in_file()
        # The keys of the definitions that existed when the fight began, and are written as it changed them.
        self.redefined: list[str] = []

    def write(self, members: list[Combatant], whole_party: list[Combatant]) -> None:
        """`members` are those of the party who are kept in this file."""
        pending: dict[tuple[str, str], dict[str, Any]] = {}
        for section, tables in definitions_for(self._now, members).items():
            pending |= {(section, key): table for key, table in tables.items()}
        active_effects = {effect.name for combatant in whole_party for effect in combatant.effects}
        # One at a time, since a table that is written may name others.
        while pending:
            newly_named = self._named_in_file() - self._named_before
            due = [
                (section, key)
                for section, key in pending
                if (section, normalise(self._key(section, key))) in newly_named
            ]
            section, key = due[0] if due else next(iter(pending))
            is_needed = bool(due) or self._has_running_protocol(section, key, active_effects)
            self._write_one(section, key, pending.pop((section, key)), is_needed)

    def _named_in_file(self) -> set[tuple[str, str]]:
        """Return the section and the normal form of each name that the file, or one that it includes, mentions."""
        named: set[tuple[str, str]] = set()
        for file in self._draft.files.in_reading_order(self._file):
            for mention in self._draft.mentions(file):
                named |= {(section, normalise(str(mention.name))) for section in mention.kinds}
        return named

    def _key(self, section: str, key: str) -> str:
        if section == "weapon":
            return weapon_key_in(self._file, self._now.scenario, key)
        return key

    def _has_running_protocol(self, section: str, key: str, active_effects: set[str]) -> bool:
        return section == "artifact" and not active_effects.isdisjoint(self._now.scenario.artifact[key].protocol)

    def _write_one(self, section: str, key: str, table: dict[str, Any], is_needed: bool) -> None:
        draft = self._draft
        key_in_file = self._key(section, key)
        old = getattr(self._opening.scenario, section).get(key)
        new = getattr(self._now.scenario, section).get(key)
        files = draft.files.in_reading_order(self._file)
        existing = [entry for entry in draft.entries(section) if entry.name == key_in_file and entry.file in files]
        # A sheet finds the library's gear by itself, but not the rules of its conditions.
        is_from_library = section != "condition" and key_in_file == key and new == getattr(library(), section).get(key)
        has_changed = old != new and not (old is None and is_from_library)
        if has_changed and (existing or old is not None or section == "condition"):
            file = existing[-1].file if existing else self._file
            draft.set((section, key_in_file), table, file)
            if old is not None:
                self.redefined.append(key_in_file)
        elif (is_needed or has_changed) and not existing and not is_from_library:
            if key_in_file != key:
                table = {"name": key, **table}
            draft.set((section, key_in_file), table, self._file)
