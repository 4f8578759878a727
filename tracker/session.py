"""A fight being played, and its only writer: decide, append to the save, apply."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from tracker.dice import Asking, DieWanted, Request, SeededDice, TableDice, new_seed
from tracker.errors import CommandError
from tracker.fight.facts import Fact
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.history import Entry, History, Played
from tracker.fight.session_commands import Redo, Reroll, Undo
from tracker.fight.sheet import Scenario
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decide import carry_out
from tracker.rules.step import Step
from tracker.storage.journal import Journal
from tracker.storage.save_format import FORMAT, Heading, Save, entry_text, heading_text
from tracker.text.grammar import Parsed, parse


class Waiting(Exception):
    """A command stopped at a die that the table must give. Nothing has changed."""

    def __init__(self, request: Request, before: State, facts: list[Fact]) -> None:
        self.request, self.before, self.facts = request, before, facts


class Session:
    def __init__(self, heading: Heading, history: History | None = None, entries: Iterable[Entry] = ()) -> None:
        self.heading = heading
        self.history = history or History(heading.scenario)
        self.entries = list(entries)
        self.journal: Journal | None = None
        self.notices: list[str] = []

    @classmethod
    def new(cls, scenario: Scenario, seed: int | None = None) -> "Session":
        date = datetime.now().astimezone().replace(microsecond=0)
        return cls(Heading(FORMAT, date, new_seed() if seed is None else seed, scenario))

    @classmethod
    def from_save(cls, save: Save) -> "Session":
        """The saved fight, not tied to its file."""
        session = cls(save.heading, save.history, save.entries)
        session.notices = save.notices
        return session

    @classmethod
    def resume(cls, path: Path) -> "Session":
        journal, save = Journal.resume(path)
        session = cls.from_save(save)
        session.journal = journal
        return session

    def branch(self, steps: int | None = None) -> "Session":
        """A new fight with the same past, up to so many commands, and tied to no file."""
        branch = Session.new(self.heading.scenario, self.heading.seed)
        for played in self.history.steps[:steps]:
            rolls: list[Entry] = []
            each: Played | None = played
            while each is not None:
                rolls.insert(0, each.entry)
                each = each.replaced
            for entry in rolls:
                branch.history.add(entry)
                branch.entries.append(entry)
        return branch

    def played_on(self, lines: Iterable[str]) -> "Session":
        for line in lines:
            self.execute(line)
        return self

    @property
    def state(self) -> State:
        return self.history.state

    def save_to(self, path: Path, exactly: bool = False) -> None:
        """Write the fight so far as a new save, and go on in it."""
        if self.journal is not None:
            self.journal.move_to(path)
            return
        replayed, texts = History(self.heading.scenario), [heading_text(self.heading)]
        for number, entry in enumerate(self.entries, start=1):
            replayed.add(entry)
            texts.append(entry_text(number, entry, replayed.state))
        self.journal = Journal.create(path, "".join(texts), exactly)

    def close(self) -> None:
        if self.journal is not None:
            self.journal.close()

    def execute(self, text: str, asking: Asking | None = None) -> Entry:
        """Carry out one line. Raises CommandError or Waiting, and then nothing has changed."""
        entry = self._decide(parse(text, self.state), asking)
        self.history.add(entry)
        self.entries.append(entry)
        if self.journal is not None:
            self.journal.append(entry_text(len(self.entries), entry, self.state))
        return entry

    def _decide(self, parsed: Parsed, asking: Asking | None) -> Entry:
        steps = self.history.steps
        if isinstance(parsed.command, Undo):
            if not steps:
                raise CommandError("nothing-to-undo", Message("There is nothing to undo."))
            return Entry("undo")
        if isinstance(parsed.command, Redo):
            if not self.history.undone:
                raise CommandError("nothing-to-redo", Message("There is nothing to redo."))
            return Entry("redo")
        state, seeded = self.state, SeededDice(self.heading.seed, len(steps))
        if is_reroll := isinstance(parsed.command, Reroll):
            last = self._rerollable()
            state, seeded = last.before, SeededDice(self.heading.seed, len(steps) - 1, last.rerolls + 1)
            parsed = parse(last.entry.command, state)._replace(dice=parsed.dice)
        dice = TableDice(seeded, parsed.dice, asking)
        step = Step(state, dice, parsed.command.force)
        try:
            carry_out(step, parsed.command)
        except DieWanted as wanted:
            raise Waiting(wanted.request, state, step.facts) from None
        if dice.unused:
            step.record(DiceUnused(tuple(called.number for called in dice.unused)))
        return Entry("reroll" if is_reroll else "command", parsed.text, tuple(dice.faces), tuple(step.facts))

    def _rerollable(self) -> Played:
        if not self.history.steps or not self.history.steps[-1].entry.dice:
            raise CommandError("nothing-to-reroll", Message("The last command rolled no dice."))
        return self.history.steps[-1]
