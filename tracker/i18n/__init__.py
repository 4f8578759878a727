"""The language of every message. English is written in the code; Russian comes from the catalogue here."""

import gettext
import locale
import os
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ru")

_language = "en"
_catalogue = gettext.NullTranslations()


@cache
def _load(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    with Path(__file__).with_name(f"{language}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def set_language(language: str) -> None:
    global _language, _catalogue
    _language, _catalogue = language, _load(language)


def language() -> str:
    return _language


def system_language() -> str:
    """The language that the locale asks for, or English."""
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
    return _catalogue.gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, count)


def translate(message: str, language: str) -> str:
    return _load(language).gettext(message)


def N_(message: str) -> str:
    """Mark a message in a table for the catalogue; `_` translates it when it is shown."""
    return message
