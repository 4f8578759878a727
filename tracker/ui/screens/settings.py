"""The dialogs that change the settings: the language, the theme, who rolls the dice, and the keys."""

from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType

from tracker.storage.settings import DICE_MODES
from tracker.text.language.i18n import _, language, set_language
from tracker.text.render.glyphs import has_plain_glyphs, set_plain_glyphs
from tracker.ui import requests
from tracker.ui.actions import Action, Actions, keys_of
from tracker.ui.app_state import AppState
from tracker.ui.common import DICE_LABELS
from tracker.ui.fields import Field, PickField
from tracker.ui.input.keys import key_for, set_latin_hints
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import Dialog, PickerDialog
from tracker.ui.screens.form import FormDialog
from tracker.ui.screens.palette import action_item


def _settings_fields(app_state: AppState) -> list[Field]:
    settings = app_state.settings
    themes = {name: name for name in app_state.themes}
    dice_modes = {mode: _(DICE_LABELS[mode]) for mode in DICE_MODES}
    return [
        PickField(_("Language"), {"en": "English", "ru": "Русский"}, language(), "l"),
        PickField(_("Theme"), themes, settings.theme, "t"),
        PickField(_("Dice"), dice_modes, settings.dice, "d"),
        PickField(_("Russian hints"), {False: _("Cyrillic keys"), True: _("Latin keys")}, settings.latin_keys, "h"),
        PickField(_("Signs"), {False: _("all of them"), True: _("plain, for an old font")}, has_plain_glyphs(), "g"),
    ]


class SettingsScreen(FormDialog):
    """The form of settings. Each change shows at once and is saved, so there is nothing to confirm."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("k", "change_key")]

    def __init__(self, app_state: AppState, actions: Actions) -> None:
        super().__init__(app_state, _("Settings"), _settings_fields(app_state))
        self._actions = actions
        self._saved_values = [field.value for field in self.fields]

    def changed(self) -> None:
        values = [field.value for field in self.fields]
        if values == self._saved_values:
            return
        self._saved_values = values
        new_language, theme, dice_mode, has_latin_keys, is_plain = values
        settings = self.app_state.settings
        settings.theme = theme
        settings.dice = dice_mode
        settings.latin_keys = has_latin_keys
        set_latin_hints(has_latin_keys)
        self.app.theme = theme
        if is_plain != has_plain_glyphs():
            settings.plain_glyphs = is_plain
            set_plain_glyphs(is_plain)
            self.app.refresh_css(animate=False)
        if new_language != language():
            settings.language = new_language
            set_language(new_language)
            self._retranslate()
        self.app_state.remember()

    def _retranslate(self) -> None:
        """Build the form again in the new language, and stay on the same field."""
        index = self.fields.index(self.current)
        self.fields = _settings_fields(self.app_state)
        self.current = self.fields[index]
        self.set_heading(_("Settings"))

    def action_change_key(self) -> None:
        """Close, and list the actions whose key can be changed."""
        app = self.app
        app_state = self.app_state
        actions = self._actions

        def ask_for_key(action: Action[Any]) -> None:
            app.push_screen(NewKeyDialog(app_state, action, actions))

        items = [action_item(app_state, action, actions, partial(ask_for_key, action)) for action in actions]
        self.action_close()
        app.push_screen(PickerDialog(app_state, _("Change a key"), items))

    def hints(self) -> Hints:
        return [
            ("right", _("another choice")),
            ("tab", _("next field")),
            ("k", _("change a key")),
            ("escape", _("close")),
        ]


class NewKeyDialog(Dialog):
    """Waits for one key, and makes it the key of an action."""

    def __init__(self, app_state: AppState, action: Action[Any], screen_actions: Actions) -> None:
        super().__init__(app_state, _("Change a key"))
        self._action = action
        self._screen_actions = screen_actions

    def note_rows(self, width: int) -> list[Row]:
        text = _("Press the new key for “{action}”. Digits are kept for the order.")
        return prose(text.format(action=_(self._action.title)), width)

    def hints(self) -> Hints:
        return [("backspace", _("its usual key")), ("escape", _("cancel"))]

    def on_key(self, event: events.Key) -> None:
        event.stop()
        key = key_for(event.key, event.character)
        if key.digit is not None:
            self.action_close()
        else:
            self.close_then(partial(self._rebind, key.name))

    def _rebind(self, key: str) -> None:
        """Give the action a key, and save the settings. Backspace gives it its default key again."""
        if key == "backspace":
            self.app_state.settings.keys.pop(self._action.id, None)
        else:
            self._take_key(key)
        self.app_state.remember()

    def _take_key(self, key: str) -> None:
        """Give the action a key, and warn if another action loses it."""
        chosen_keys = self.app_state.settings.keys
        others = [action for action in self._screen_actions if action is not self._action]
        displaced = [action for action in others if key in keys_of(action, self._screen_actions, chosen_keys)]
        for action in (self._action, *displaced):
            chosen_keys.pop(action.id, None)
        chosen_keys[self._action.id] = key
        if displaced:
            text = _("“{action}” has lost that key.").format(action=_(displaced[-1].title))
            self.app_state.ask(requests.ShowMessage(text, "warn"))
