"""How an open mode tells the other panels what to show."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tracker.fight.state import State
from tracker.ui.router.mode import Mode


class Spotlight(NamedTuple):
    """What the order, the sheet and the log show while a mode is open."""

    state: State
    # The combatant whose sheet is shown. None means the selected one.
    who: int | None = None
    # The combatants that are ticked in the order.
    marked: Collection[int] = ()
    # The step that is picked in the log.
    step: int | None = None


class FightMode(Mode):
    """A mode that can steer the panels of a fight, and take combatants by their tags."""

    # Whether it is about initiative, which the order then shows.
    sets_initiative = False

    def spotlight(self) -> Spotlight | None:
        """Return what the panels should show, or None to leave them as they are."""
        return None

    @property
    def accepts_tags(self) -> bool:
        """Whether a tag may be typed now."""
        return False

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        """Take the combatants that a typed tag names, who may be none.

        `is_more_exact` means that the tag has gained a digit, so these replace the ones given last.
        """
