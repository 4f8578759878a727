"""Every action of a screen, to search by name in either language."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.fuzzy import Matcher

from tracker.fight.spelling import normalise, squash
from tracker.text.grammar import VERB_WORDS
from tracker.text.language.i18n import _, translate
from tracker.text.render.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action, Actions, keys_of, with_headings
from tracker.ui.app_state import AppState
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.input.keys import key_label
from tracker.ui.screens.dialogs import PickerDialog


def action_words(action: Action[Any]) -> str:
    """All that it can be found by."""
    names = [action.id, action.words, *VERB_WORDS.forms(action.id), action.title, translate(action.title, "ru")]
    return ", ".join(names)


def action_item(app_state: AppState, action: Action[Any], among: Actions, choose: Callable[[], object]) -> ChoiceItem:
    keys = keys_of(action, among, app_state.settings.keys)[:1]
    return ChoiceItem(
        [Span(_(action.title))], choose, [Span(key_label(key), "key") for key in keys], action_words(action)
    )


class _Palette(PickerDialog):
    def found(self, query: str) -> Sequence[ChoiceItem]:
        """What is found comes best first, and so under no headings."""
        items = super().found(query) or self._abbreviated(query)
        if not query.strip():
            return items
        return [item._replace(section="") for item in items]

    def _abbreviated(self, query: str) -> list[ChoiceItem]:
        """Those whose titles have its letters in order, as “grnd” does a grenade's."""
        matcher = Matcher(squash(query))
        scored = [(matcher.match(normalise(item.spans[0].text)), item) for item in self._items]
        return [item for score, item in sorted(scored, key=lambda each: -each[0]) if score]


def palette(app_state: AppState, request: requests.ShowPalette) -> PickerDialog:
    items = [
        action_item(app_state, action, request.actions, partial(action.run, request.host))._replace(
            section=task and _(task)
        )
        for task, action in with_headings(request.offered, request.leading)
    ]
    return _Palette(app_state, _("All actions"), items)
