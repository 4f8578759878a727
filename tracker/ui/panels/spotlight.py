"""What an open mode wants the other panels to show."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tracker.fight.state import State
from tracker.ui.router.mode import Mode


class Spotlight(NamedTuple):
    state: State
    # Whose sheet, if not the selected one's, and who is marked in the order.
    who: int | None = None
    marked: Collection[int] = ()
    # The command that is picked in the log.
    step: int | None = None


class FightMode(Mode):
    def spotlight(self) -> Spotlight | None:
        return None

    @property
    def takes_people(self) -> bool:
        """Whether a tag may be typed now."""
        return False

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        """Those whom a tag names, perhaps nobody. With one more digit it takes the place of the last."""
