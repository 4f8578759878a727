"""Count the attacks of a volley that a player was shown, and that then did not come."""

from collections import defaultdict
from collections.abc import Iterable

from tracker.fight.history import History


class CalledOff:
    """It goes by what each page has shown, so it tells nothing of an attack that the player never heard of."""

    def __init__(self) -> None:
        # The ids of commands, by seat.
        self._shown: defaultdict[str, set[int]] = defaultdict(set)
        self._dropped: defaultdict[str, set[int]] = defaultdict(set)
        # The last step that the players had read when the volley ended.
        self._ended_at: int | None = None

    def add_shown(self, seat: str, command_ids: Iterable[int]) -> None:
        self._shown[seat].update(command_ids)

    def count(self, seat: str) -> int:
        return len(self._dropped[seat])

    def refresh(self, history: History, last_told_id: int) -> None:
        """Catch up with the fight. The count lasts until the first thing that the players see after the volley."""
        if self._ended_at not in (None, last_told_id):
            self._dropped.clear()
        waiting = {pending.id for pending in history.agenda.waiting}
        for seat, shown in self._shown.items():
            gone = shown - waiting
            if gone:
                self._dropped[seat] |= gone - {played.id for played in history.steps}
                shown -= gone
            # An undo can bring one back.
            self._dropped[seat] -= waiting
        self._ended_at = None if any(self._shown.values()) else last_told_id
