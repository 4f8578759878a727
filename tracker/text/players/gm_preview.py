"""Show the GM where the players read something other than what the GM wrote."""

from tracker.fight.history import History, Played
from tracker.fight.state import Combatant
from tracker.text.language.i18n import _, language
from tracker.text.language.inflection import is_provisional
from tracker.text.narration import narrate
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span


class GmPreview:
    """Compares the GM's log and names with the players' view, for the GM's own screen."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._view = PlayersView(history)

    def _fresh_view(self) -> PlayersView:
        if self._view.language != language():
            self._view = PlayersView(self._history)
        self._view.refresh()
        return self._view

    def narrate(self, played: Played) -> list[Paragraph]:
        """Return the GM's lines, and under them each of the players' lines that the name mask has changed."""
        if language() == "ru" and is_provisional():
            # The mask needs the dictionary, and the log is painted again once that is loaded.
            return narrate(played)
        prefix = Span(_("Players read: "), "accent")
        reworded = self._fresh_view().reworded(played)
        previews = [Paragraph([prefix, Span(line.text.strip(), "dim")], 2) for line in reworded]
        return [*narrate(played), *previews]

    def other_label(self, combatant: Combatant) -> str | None:
        """Return what the players call a combatant, if they see it and that is not its name."""
        label = self._fresh_view().label(combatant)
        return None if label == combatant.name else label
