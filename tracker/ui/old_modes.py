"""The actions that every page has: the palette, settings, help and leaving."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from tracker.storage.settings import DICE_MODES
from tracker.text.grammar import VERB_WORDS, parse, quoted
from tracker.text.i18n import _, language, set_language, translate
from tracker.text.spans import Span
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import DICE_LABELS
from tracker.ui.keys import Key, key_label
from tracker.ui.kit.fields import Field, Option, Pick
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import Item, Menu
from tracker.ui.kit.page import Hints, Mode, Page
from tracker.ui.kit.rows import Row, View, prose
from tracker.ui.sheet_fields import SheetFields


def _words_of(action: Action[Any]) -> str:
    """It can be found in either language, whichever the screen is in."""
    return ", ".join(
        [action.id, action.words, *VERB_WORDS.forms(action.id), action.title, translate(action.title, "ru")]
    )


def _action_items(page: Page, actions: Sequence[Action[Any]], choose: Any) -> list[Item]:
    return [
        Item(
            [Span(_(action.title))],
            partial(choose, action),
            [Span(" ".join(map(key_label, page.keys_of(action)[:1])), "key")],
            _words_of(action),
        )
        for action in actions
    ]


def open_palette(page: Page) -> None:
    actions = [action for action in page.actions if action.applies(page) and action.id != "palette"]
    page.open(Menu(page, _("All actions"), _action_items(page, actions, lambda action: action.run(page))))


class SettingsForm(Form):
    """Each change shows at once and is kept, so there is nothing to confirm."""

    def __init__(self, page: Page, focus: int = 0) -> None:
        settings = page.app_state.settings
        self._language = Pick("l", _("Language"), [Option("en", "English"), Option("ru", "Русский")], language())
        self._theme = Pick("t", _("Theme"), [Option(name, name) for name in page.app_state.themes], settings.theme)
        self._dice = Pick("d", _("Dice"), [Option(mode, _(DICE_LABELS[mode])) for mode in DICE_MODES], settings.dice)
        fields: list[Field] = [self._language, self._theme, self._dice]
        super().__init__(page, _("Settings"), fields, is_large=True)
        self.give_focus(fields[focus])

    def other_key(self, key: Key) -> None:
        if key.name == "k":
            choose_key(self.page)
        else:
            super().other_key(key)

    def press(self, key: Key) -> None:
        super().press(key)
        self._keep()

    def click(self, kind: str, value: str) -> None:
        super().click(kind, value)
        self._keep()

    def _keep(self) -> None:
        settings = self.page.app_state.settings
        chosen = (self._language.value, self._theme.value, self._dice.value)
        if chosen == (language(), settings.theme, settings.dice):
            return
        settings.theme, settings.dice = self._theme.value, self._dice.value
        if self._language.value != language():
            settings.language = "ru" if self._language.value == "ru" else "en"
            set_language(settings.language)
            self.page.open(SettingsForm(self.page, self.fields.index(self.focus)))
        self.page.app_state.remember()

    def hints(self) -> Hints:
        return [
            ("right", _("another choice")),
            ("tab", _("next field")),
            ("k", _("change a key")),
            ("escape", _("close")),
        ]


class _KeyCatcher(Mode):
    is_large = True

    def __init__(self, page: Page, action: Action[Any]) -> None:
        super().__init__(page)
        self._action = action

    def press(self, key: Key) -> None:
        self.close()
        chosen = self.page.app_state.settings.keys
        if key.name in ("escape", "paste") or key.digit is not None:
            return
        displaced = [
            each for each in self.page.actions if each is not self._action and key.name in self.page.keys_of(each)
        ]
        chosen.pop(self._action.id, None)
        if key.name != "backspace":
            for action in displaced:
                chosen.pop(action.id, None)
                self.page.say(_("“{action}” has lost that key.").format(action=_(action.title)), "warn")
            chosen[self._action.id] = key.name
        self.page.app_state.remember()

    def hints(self) -> Hints:
        return [("backspace", _("its usual key")), ("escape", _("cancel"))]

    def view(self, width: int, height: int) -> View:
        text = _("Press the new key for “{action}”. Digits are kept for the order.").format(
            action=_(self._action.title)
        )
        return View([Row(), *prose(text, width)], _("Change a key"))


def choose_key(page: Page) -> None:
    items = _action_items(page, page.actions, lambda action: page.open(_KeyCatcher(page, action)))
    page.open(Menu(page, _("Change a key"), items))


def edit_sheet(page: Page, request: requests.EditSheet) -> None:
    one = request.state[request.who]
    fields = SheetFields.for_combatant(request.state, one)

    def submit() -> None:
        if parts := fields.assignments():
            request.apply(parse(f"set {quoted(one.name)} {parts}", request.state).command.changes)  # type: ignore[attr-defined]

    page.open(Form(page, _("Edit: {name}").format(name=one.name), fields.fields, submit, is_large=True))
