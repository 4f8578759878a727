"""One thing's change of name, put through a scenario, a command or a file's tables."""

from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.fight.commands import Add, Command
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, with_mentions
from tracker.fight.spelling import normalise

T = TypeVar("T")


class Renaming(NamedTuple):
    section: str
    old: str
    new: str
    # Of a combatant that has copies.
    copies: int = 0

    def renamed(self, name: str) -> str:
        stem, _space, number = normalise(name).rpartition(" ")
        if stem == normalise(self.old) and number in map(str, range(1, self.copies + 1)):
            return f"{self.new} {number}"
        if normalise(name) != normalise(self.old):
            return name
        return self.new

    def name_for(self, mention: Mention) -> Any:
        if self.section not in mention.kinds or isinstance(mention.name, int):
            return mention.name
        return self.renamed(mention.name)

    def of(self, value: T) -> T:
        return with_mentions(value, self.name_for)

    def of_scenario(self, scenario: Scenario) -> Scenario:
        scenario = self.of(scenario)
        if self.section != "combatant":
            return scenario
        sheets = (replace(each, name=self.renamed(each.name)) for each in scenario.combatant)
        return replace(scenario, combatant=tuple(sheets))

    def of_command(self, command: Command) -> Command:
        """Copies of a combatant take its new name."""
        command = self.of(command)
        if isinstance(command, Add) and self.section == "combatant":
            return replace(command, sheet=replace(command.sheet, name=self.renamed(command.sheet.name)))
        return command
