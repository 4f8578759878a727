"""Name and label key presses, so that a shortcut is the same on a Russian layout as on a Latin one."""

from typing import NamedTuple

from tracker.text.language.i18n import _, language
from tracker.text.render.glyphs import has_plain_glyphs

# The Russian layout also has “.” and “,” where the Latin one has “/” and “?”.
_RUSSIAN_KEYS = "йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ.,;ёЁ"
_LATIN_KEYS = "qwertyuiop[]asdfghjkl:'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>/?:`~"
_TO_LATIN = str.maketrans(_RUSSIAN_KEYS, _LATIN_KEYS)
# A sign that both layouts have is shown as itself.
_TO_RUSSIAN = {latin: russian for latin, russian in zip(_LATIN_KEYS, _RUSSIAN_KEYS, strict=True) if latin not in ':"/?'}
_TO_RUSSIAN["#"] = "№"
_LABELS = {
    "enter": "⏎",
    "escape": "Esc",
    "tab": "Tab",
    "backspace": "⌫",
    "delete": "Del",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
}
# No console font has a sign that would be understood as either of these keys.
_PLAIN_LABELS = {"enter": "Enter", "backspace": "Bksp"}
_latin_hints = False


class Key(NamedTuple):
    """A key press as the pages see it."""

    # Its name as a shortcut, on the Latin layout: "a", "A", "enter", "ctrl+p".
    name: str
    # What it types into a text, if anything.
    text: str = ""

    @property
    def digit(self) -> int | None:
        if len(self.name) == 1 and self.name in "0123456789":
            return int(self.name)
        return None


def key_for(name: str, character: str | None = None) -> Key:
    """Make a `Key` from the name and the character of Textual's key event."""
    if name == "ctrl+j":
        # What Enter becomes when it is typed before the program has taken over the terminal.
        return Key("enter")
    if name.startswith("ctrl+"):
        base = name.removeprefix("ctrl+")
        if len(base) == 1:
            base = base.translate(_TO_LATIN)
        return Key(f"ctrl+{base}")
    if name == "space":
        return Key("space", " ")
    if character and character.isprintable():
        return Key(character.translate(_TO_LATIN), character)
    return Key(name)


def set_latin_hints(is_latin: bool) -> None:
    """Choose whether keys are labelled with Latin letters even in Russian."""
    global _latin_hints
    _latin_hints = is_latin


def key_label(name: str) -> str:
    """Return how a key is shown to the user.

    In Russian it is the Cyrillic letter on that key: a Latin “a” would be read as «а», which is another key.
    """
    if name.startswith("ctrl+"):
        base = name.removeprefix("ctrl+")
        if len(base) == 1:
            base = key_label(base)
        return f"^{base.upper()}"
    if name == "space":
        return _("Space")
    if name in _PLAIN_LABELS and has_plain_glyphs():
        return _PLAIN_LABELS[name]
    if name in _LABELS:
        return _LABELS[name]
    if _latin_hints or language() != "ru":
        return name
    return _TO_RUSSIAN.get(name, name)


def binding_name(name: str) -> str:
    """Return what Textual's bindings call a key: “?” is “question_mark”."""
    from textual.binding import Binding

    # In a binding a comma separates keys and a space is ignored, so Textual cannot be asked about these.
    if len(name) > 1 or name in ", ":
        return {",": "comma", " ": "space"}.get(name, name)
    bindings = Binding.make_bindings([Binding(name, "")])
    return next(iter(bindings)).key
