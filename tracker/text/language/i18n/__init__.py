"""Choose the language and look messages up. English is written in the code; Russian comes from the catalogue here."""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from tracker.text.language.inflection import as_template

LANGUAGES = ("en", "ru")

_language = "en"
# The language of the view being made, where that is not the program's.
_view_language: ContextVar[str | None] = ContextVar("view_language", default=None)


@cache
def _load(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    with Path(__file__).with_name(f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def set_language(language: str) -> None:
    global _language
    _language = language


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Use this language within the block, for a view that takes one as an argument. None changes nothing."""
    token = _view_language.set(language or _view_language.get())
    try:
        yield
    finally:
        _view_language.reset(token)


def language() -> str:
    return _view_language.get() or _language


def system_language() -> str:
    """Return the first of our languages that LANGUAGE lists, or else the locale's, or else English."""
    for preferred in os.environ.get("LANGUAGE", "").lower().split(":"):
        if preferred[:2] in LANGUAGES:
            return preferred[:2]
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None)
    if name is None:
        # Windows sets none of those variables.
        try:
            name = locale.getlocale()[0] or ""
        except ValueError:
            name = ""
    return "ru" if name.lower().startswith("ru") else "en"


def _(message: str) -> str:
    """Translate a message into the present language. The result's `format` inflects values where it is asked to."""
    present = language()
    if present == "en":
        return message
    return as_template(_load(present).gettext(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    """Translate a message in the plural form that suits the count."""
    present = language()
    text = _load(present).ngettext(singular, plural, count)
    return text if present == "en" else as_template(text)


def translate(message: str, language: str) -> str:
    """Translate a message into the given language, as plain text."""
    return _load(language).gettext(message)


def N_(message: str) -> str:
    """Mark a message in a table for the catalogue; `_` translates it when it is shown."""
    return message
