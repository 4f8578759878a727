"""A search that reaches the names and notes inside saved fights."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from tracker.fight.spelling import is_cyrillic, normalise
from tracker.storage.campaign.fights import fight_details
from tracker.storage.saves.index import SaveSummary
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.screens.dialogs import PickerDialog

_MOST_RESULTS = 200
_WORDS_BEFORE_MATCH = 5


def _stem(word: str) -> str:
    """Drop the ending of a Russian word, so that «Анна» also finds «Анну»."""
    if len(word) > 3 and is_cyrillic(word) and word[-1] in "аеийоуыьюя":
        return word[:-1]
    return word


def _excerpt(text: str, stem: str) -> str:
    """Cut the start off a text, so that the word that was found is in sight."""
    words = text.split()
    place = next((index for index, word in enumerate(words) if stem in normalise(word)), 0)
    if place <= 2 * _WORDS_BEFORE_MATCH:
        return " ".join(words)
    return " ".join(["…", *words[place - _WORDS_BEFORE_MATCH :]])


class FightSearch(PickerDialog):
    """A picker of a screen's own items, followed by what matches in the fights: notes, then names, then the rest."""

    def __init__(
        self,
        app_state: AppState,
        items: Sequence[ChoiceItem],
        fights: Sequence[SaveSummary],
        go_to_fight: Callable[[SaveSummary], object],
    ) -> None:
        super().__init__(app_state, _("Search"), items)
        self._fights = fights
        self._go_to_fight = go_to_fight

    def on_mount(self) -> None:
        self.call_after_refresh(self.run_worker, self._read_ahead)

    async def _read_ahead(self) -> None:
        """Read the saves while the GM begins to type."""
        for fight in self._fights:
            await asyncio.to_thread(fight_details, fight.path)

    def found(self, query: str) -> Sequence[ChoiceItem]:
        items = list(super().found(query))
        stems = [_stem(word) for word in normalise(query).split()]
        # One letter is in nearly every text.
        if len("".join(stems)) < 2:
            return items

        def matches(texts: Sequence[str]) -> list[str]:
            return [text for text in texts if all(stem in normalise(text) for stem in stems)]

        notes = []
        names = []
        others = []
        for fight in self._fights:
            details = fight_details(fight.path)
            notes += [(fight, note) for note in matches(details.notes)]
            found_names = matches(details.names)
            if found_names:
                names.append((fight, ", ".join(found_names)))
            others += [(fight, text) for text in matches(details.texts)]
        inside = []
        for section, results in ((_("Notes"), notes), (_("Who was there"), names), (_("Also mentioned"), others)):
            for fight, text in results[:_MOST_RESULTS]:
                where = [Span(f"{fight.title} · {fight.begun:%Y-%m-%d}", "dim")]
                go = partial(self._go_to_fight, fight)
                inside.append(ChoiceItem([Span(_excerpt(text, stems[0]))], go, section=section, below=where))
        return items + inside
