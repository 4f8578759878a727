"""A scenario's combatants as its file groups them."""

from typing import NamedTuple

from tracker.fight.sheet import Sheet
from tracker.storage.assembly import Definition
from tracker.storage.draft import Draft


class Group(NamedTuple):
    """One table of the file, and the copies that it makes."""

    origin: Definition
    sheet: Sheet
    copies: int
    first_id: int

    @property
    def name(self) -> str:
        return self.sheet.name.rpartition(" ")[0] if self.copies > 1 else self.sheet.name

    @property
    def place(self) -> int:
        """Among the combatants of its own file."""
        return int(self.origin.at[1]) if len(self.origin.at) > 1 else 0

    def is_in(self, draft: Draft) -> bool:
        """False for one that comes from an include."""
        return self.origin.document.file == str(draft.path)


def groups_of(draft: Draft) -> list[Group]:
    groups: dict[Definition, Group] = {}
    if (reading := draft.reading) is not None:
        for who, sheet in enumerate(reading.scenario.combatant):
            group = groups.get(origin := reading.origins[sheet.name], Group(origin, sheet, 0, who))
            groups[origin] = group._replace(copies=group.copies + 1)
    return list(groups.values())
