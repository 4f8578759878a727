"""Translate Click's own messages, which it looks up through gettext."""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def click_language(language: str) -> Iterator[None]:
    """Have Click use this language within the block."""
    gettext.bindtextdomain(gettext.textdomain("click"), Path(__file__).with_name("locale"))
    before = os.environ.get("LANGUAGE", "")
    os.environ["LANGUAGE"] = language
    try:
        yield
    finally:
        os.environ["LANGUAGE"] = before
