"""Apply one thing's change of name to a scenario, a command or a file's tables."""

from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.fight.commands import Add, Command, innermost, with_innermost
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, with_mentions
from tracker.fight.spelling import normalise

T = TypeVar("T")


class Renaming(NamedTuple):
    """A change of name from `old` to `new`."""

    # The kind of thing: "combatant", "weapon", "zone" and so on.
    section: str
    old: str
    new: str
    # How many numbered copies a combatant has. They are renamed with it.
    copies: int = 0

    def renamed(self, name: str) -> str:
        """Return what a name becomes. Any name but the old one, or that of one of its copies, stays as it is."""
        stem, _space, number = normalise(name).rpartition(" ")
        if stem == normalise(self.old) and number in map(str, range(1, self.copies + 1)):
            return f"{self.new} {number}"
        if normalise(name) == normalise(self.old):
            return self.new
        return name

    def name_for(self, mention: Mention) -> Any:
        """Return what a mention becomes. An id, or a name of another kind of thing, stays as it is."""
        if self.section not in mention.kinds or isinstance(mention.name, int):
            return mention.name
        return self.renamed(mention.name)

    def of(self, value: T) -> T:
        """Rename the thing wherever a struct mentions it."""
        return with_mentions(value, self.name_for)

    def of_scenario(self, scenario: Scenario) -> Scenario:
        """Rename the thing wherever a scenario mentions it, and a combatant on its own sheets too."""
        scenario = self.of(scenario)
        if self.section != "combatant":
            return scenario
        sheets = (replace(sheet, name=self.renamed(sheet.name)) for sheet in scenario.combatant)
        return replace(scenario, combatant=tuple(sheets))

    def of_command(self, command: Command) -> Command:
        """Rename the thing in a command. Copies of a combatant that the command adds take the new name."""
        command = self.of(command)
        add = innermost(command)
        if isinstance(add, Add) and self.section == "combatant":
            sheet = replace(add.sheet, name=self.renamed(add.sheet.name))
            return with_innermost(command, replace(add, sheet=sheet))
        return command
