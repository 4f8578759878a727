"""For the GM's own screen: where the players read something other than what the GM wrote."""

from tracker.fight.history import History, Played
from tracker.fight.state import Combatant
from tracker.text.language.i18n import _, language
from tracker.text.language.inflection import is_provisional
from tracker.text.narration import narrate
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span


class PlayersEye:
    def __init__(self, history: History) -> None:
        self._history = history
        self._kept = PlayersView(history)

    @property
    def _view(self) -> PlayersView:
        if self._kept.language != language():
            self._kept = PlayersView(self._history)
        self._kept.refresh()
        return self._kept

    def narrate(self, played: Played) -> list[Paragraph]:
        """The GM's lines, and under them each that the mask has changed."""
        if language() == "ru" and is_provisional():
            # The mask needs the dictionary, and the log is painted again once that has come.
            return narrate(played)
        lead = Span(_("Players read: "), "accent")
        read = (Paragraph([lead, Span(line.text.strip(), "dim")], 2) for line in self._view.reworded(played))
        return [*narrate(played), *read]

    def other_label(self, one: Combatant) -> str | None:
        label = self._view.label(one)
        return None if label == one.name else label
