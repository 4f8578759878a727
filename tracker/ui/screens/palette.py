"""The palette lists every action of a screen, to be searched by name in either language."""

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
    """Join all the names by which a search can find an action."""
    names = [action.id, action.words, *VERB_WORDS.forms(action.id), action.title, translate(action.title, "ru")]
    return ", ".join(names)


def heading_label(heading: str) -> str:
    """Translate the heading that an action stands under, which may be empty."""
    return _(heading) if heading else ""


def action_item(app_state: AppState, action: Action[Any], among: Actions, choose: Callable[[], object]) -> ChoiceItem:
    """Make an action's row for a picker, with its first key at the end. `among` is all the actions of its screen."""
    keys = keys_of(action, among, app_state.settings.keys)
    aside = [Span(key_label(key), "key") for key in keys[:1]]
    return ChoiceItem([Span(_(action.title))], choose, aside, action_words(action))


class _Palette(PickerDialog):
    """A picker of actions, which tries the query as an abbreviation if nothing else matches."""

    def found(self, query: str) -> Sequence[ChoiceItem]:
        items = super().found(query) or self._fuzzy_matches(query)
        if not query.strip():
            return items
        # The best matches come first, so headings no longer group them.
        return [item._replace(section="") for item in items]

    def _fuzzy_matches(self, query: str) -> list[ChoiceItem]:
        """Find the items whose titles have the query's letters in order, as “grenade” has “grnd”. The best is first."""
        matcher = Matcher(squash(query))
        scored = []
        for item in self._items:
            title = normalise(item.spans[0].text)
            score = matcher.match(title)
            if score:
                scored.append((score, item))
        scored.sort(key=lambda pair: pair[0], reverse=True)
        return [item for _score, item in scored]


def palette_dialog(app_state: AppState, request: requests.ShowPalette) -> PickerDialog:
    """Make the picker that runs one of the offered actions."""
    items = []
    for heading, action in with_headings(request.offered, request.leading):
        item = action_item(app_state, action, request.actions, partial(action.run, request.host))
        items.append(item._replace(section=heading_label(heading)))
    return _Palette(app_state, _("All actions"), items)
