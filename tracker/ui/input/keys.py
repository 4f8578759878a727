"""A key press as the pages see it, the same on a Russian layout as on a Latin one."""

from typing import NamedTuple

from tracker.text.language.i18n import _, language
from tracker.text.render.glyphs import has_plain_glyphs

# The Russian layout also has “.” and “,” where the Latin one has “/” and “?”.
_RUSSIAN_KEYS = "йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ.,;ёЁ"
_LATIN_KEYS = "qwertyuiop[]asdfghjkl:'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>/?:`~"
_LATIN = str.maketrans(_RUSSIAN_KEYS, _LATIN_KEYS)
# A sign that both layouts have is shown as itself.
_RUSSIAN = {latin: own for latin, own in zip(_LATIN_KEYS, _RUSSIAN_KEYS, strict=True) if latin not in ':"/?'} | {
    "#": "№"
}
_SHOWN = {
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
# No console font has a sign that is read as either.
_SPELLED = {"enter": "Enter", "backspace": "Bksp"}
_latin_hints = False


class Key(NamedTuple):
    # "a", "A", "enter", "ctrl+p": what it does as a shortcut.
    name: str
    # What it types into a text, if anything.
    text: str = ""

    @property
    def digit(self) -> int | None:
        if len(self.name) == 1 and self.name in "0123456789":
            return int(self.name)
        return None


def key_for(name: str, character: str | None = None) -> Key:
    if name == "ctrl+j":
        # What Enter becomes when it is typed before the program has taken over the terminal.
        return Key("enter")
    if name.startswith("ctrl+"):
        return Key("ctrl+" + name[5:].translate(_LATIN) if len(name) == 6 else name)
    if name == "space":
        return Key("space", " ")
    if character and character.isprintable():
        return Key(character.translate(_LATIN), character)
    return Key(name)


def set_latin_hints(is_latin: bool) -> None:
    global _latin_hints
    _latin_hints = is_latin


def key_label(name: str) -> str:
    """In Russian, the Cyrillic letter on that key: a Latin “a” would be read as «а», which is another key."""
    if name.startswith("ctrl+"):
        return f"^{key_label(name[5:]).upper() if len(name) == 6 else name[5:].upper()}"
    if name == "space":
        return _("Space")
    if name in _SPELLED and has_plain_glyphs():
        return _SPELLED[name]
    return _SHOWN.get(name) or (name if _latin_hints or language() != "ru" else _RUSSIAN.get(name, name))


def binding_name(name: str) -> str:
    """What Textual's bindings call a key: “?” is “question_mark”."""
    from textual.binding import Binding

    # To a binding a comma parts keys, and a space is none.
    if len(name) > 1 or name in ", ":
        return {",": "comma", " ": "space"}.get(name, name)
    return next(iter(Binding.make_bindings([Binding(name, "")]))).key
