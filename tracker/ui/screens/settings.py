"""The language, the theme, who rolls, and the keys."""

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


def _fields(app_state: AppState) -> list[Field]:
    settings = app_state.settings
    return [
        PickField(_("Language"), {"en": "English", "ru": "Русский"}, language(), "l"),
        PickField(_("Theme"), {name: name for name in app_state.themes}, settings.theme, "t"),
        PickField(_("Dice"), {mode: _(DICE_LABELS[mode]) for mode in DICE_MODES}, settings.dice, "d"),
        PickField(_("Russian hints"), {False: _("Cyrillic keys"), True: _("Latin keys")}, settings.latin_keys, "h"),
        PickField(_("Signs"), {False: _("all of them"), True: _("plain, for an old font")}, has_plain_glyphs(), "g"),
    ]


class SettingsScreen(FormDialog):
    """Each change shows at once and is kept, so there is nothing to confirm."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("k", "change_key")]

    def __init__(self, app_state: AppState, actions: Actions) -> None:
        super().__init__(app_state, _("Settings"), _fields(app_state))
        self._actions = actions
        self._kept = [field.value for field in self.fields]

    def changed(self) -> None:
        chosen = [field.value for field in self.fields]
        if chosen == self._kept:
            return
        self._kept, settings = chosen, self.app_state.settings
        spoken, settings.theme, settings.dice, settings.latin_keys, is_plain = chosen
        set_latin_hints(settings.latin_keys)
        self.app.theme = settings.theme
        if is_plain != has_plain_glyphs():
            settings.plain_glyphs = is_plain
            set_plain_glyphs(is_plain)
            self.app.refresh_css(animate=False)
        if spoken != language():
            settings.language = spoken
            set_language(spoken)
            place = self.fields.index(self.current)
            self.fields = _fields(self.app_state)
            self.current = self.fields[place]
            self.set_heading(_("Settings"))
        self.app_state.remember()

    def action_change_key(self) -> None:
        app = self.app
        app_state = self.app_state
        actions = self._actions

        def catch_key(action: Action[Any]) -> None:
            app.push_screen(KeyCatcher(app_state, action, actions))

        items = [action_item(app_state, action, actions, partial(catch_key, action)) for action in actions]
        self.action_close()
        app.push_screen(PickerDialog(app_state, _("Change a key"), items))

    def hints(self) -> Hints:
        return [
            ("right", _("another choice")),
            ("tab", _("next field")),
            ("k", _("change a key")),
            ("escape", _("close")),
        ]


class KeyCatcher(Dialog):
    def __init__(self, app_state: AppState, action: Action[Any], among: Actions) -> None:
        super().__init__(app_state, _("Change a key"))
        self._action = action
        self._among = among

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
        chosen = self.app_state.settings.keys
        others = [each for each in self._among if each is not self._action]
        displaced = [each for each in others if key in keys_of(each, self._among, chosen)]
        chosen.pop(self._action.id, None)
        if key != "backspace":
            for action in displaced:
                chosen.pop(action.id, None)
            chosen[self._action.id] = key
            if displaced:
                text = _("“{action}” has lost that key.").format(action=_(displaced[-1].title))
                self.app_state.ask(requests.ShowMessage(text, "warn"))
        self.app_state.remember()
