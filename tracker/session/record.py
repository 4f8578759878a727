"""Keep a fight's entries in step in its history and in its save."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from tracker.dice import new_seed
from tracker.fight.history import Entry, History, Played
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.storage.saves.entries import entry_text
from tracker.storage.saves.journal import Journal
from tracker.storage.saves.save_file import FORMAT, Heading, Save, heading_text


def _rolls_of(played: Played) -> list[Played]:
    """List a command's first result and then each of its rerolls."""
    rolls = [played]
    # After a correction the earlier rolls belong to a past that is gone.
    while (earlier := rolls[0].replaced) is not None and earlier.before is played.before:
        rolls.insert(0, earlier)
    return rolls


class Record:
    """A fight's heading, entries and history. With a `journal`, every new entry is also written to the save."""

    def __init__(self, heading: Heading, history: History | None = None, entries: Iterable[Entry] = ()) -> None:
        self.heading = replace(heading, format=FORMAT)
        self.history = history or History(heading.scenario)
        self.entries = list(entries)
        self.journal: Journal | None = None
        self.notices: list[str] = []
        self._unwritten: list[str] = []

    @classmethod
    def new(cls, scenario: Scenario, seed: int | None = None) -> Self:
        date = datetime.now().astimezone().replace(microsecond=0)
        return cls(Heading(FORMAT, date, new_seed() if seed is None else seed, scenario))

    @classmethod
    def from_save(cls, save: Save) -> Self:
        """Load a saved fight, not tied to its file."""
        record = cls(save.heading, save.history, save.entries)
        record.notices = save.notices
        return record

    @classmethod
    def resume(cls, path: Path) -> Self:
        """Load a saved fight, and go on writing to its file."""
        journal, save = Journal.resume(path)
        record = cls.from_save(save)
        record.journal = journal
        return record

    def branch(self, steps: int | None = None) -> Self:
        """Start a new fight with the same past, up to so many commands, and tied to no file."""
        branch = self.new(self.heading.scenario, self.heading.seed)
        for played in self.history.steps[:steps]:
            number = len(branch.entries) + 1
            kind = "command"
            for roll in _rolls_of(played):
                branch.add(replace(roll.entry, kind=kind, id=number, draw=played.draw, joins=False, agenda=None))
                kind = "reroll"
        return branch

    @property
    def state(self) -> State:
        return self.history.state

    def mark_simulated(self) -> None:
        """Say, before it is saved, that nobody played this fight. It is then no part of a campaign."""
        self.heading = replace(self.heading, simulated=True)

    def save_to(self, path: Path, exactly: bool = False) -> None:
        """Write the fight so far as a new save, and go on in it."""
        if self.journal is not None:
            self.journal.move_to(path)
            return
        replayed = History(self.heading.scenario)
        texts = [heading_text(self.heading)]
        for number, entry in enumerate(self.entries, start=1):
            before = replayed.agenda
            replayed.add(entry)
            texts.append(entry_text(number, entry, replayed.state, bool(replayed.agenda.waiting), before))
        self.journal = Journal.create(path, "".join(texts), exactly)

    def close(self) -> None:
        if self.journal is not None:
            self.journal.close()

    def add(self, entry: Entry) -> None:
        """Add an entry to the history. It reaches the save at the end of `writing`."""
        before = self.history.agenda
        self.history.add(entry)
        self.entries.append(entry)
        if self.journal is not None:
            is_waiting = bool(self.history.agenda.waiting)
            self._unwritten.append(entry_text(len(self.entries), entry, self.state, is_waiting, before))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Write all the entries that are added within to the disk at once."""
        try:
            yield
        finally:
            texts = self._unwritten
            self._unwritten = []
            if texts and self.journal is not None:
                self.journal.append("".join(texts))
