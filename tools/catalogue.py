"""Compare the messages in the source with the Russian catalogue. As a program, update and compile the catalogue."""

import ast
import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

SOURCE = Path(__file__).parents[1] / "tracker"
PO = SOURCE / "text/language/i18n/ru.po"
MO = SOURCE / "text/language/i18n/ru.mo"
CLICK_PO = SOURCE / "cli/locale/ru/LC_MESSAGES/click.po"


def source_messages():
    """List each translatable message once, in the order of the source. One with a plural is a pair of texts."""
    messages = {}
    for path in sorted(SOURCE.rglob("*.py")):
        for texts in _python_messages(path):
            messages.setdefault(texts[0], texts)
    for path in sorted(SOURCE.rglob("templates/*.html")):
        for texts in _template_messages(path):
            messages.setdefault(texts[0], texts)
    return [texts if len(texts) > 1 else texts[0] for texts in messages.values()]


def _python_messages(path):
    """Read a module's messages from its syntax tree, since Babel misses calls inside f-strings before Python 3.12."""
    tree = ast.parse(path.read_text("utf-8"))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None)
        if name not in ("_", "N_", "Message", "ngettext") or not isinstance(call.args[0], ast.Constant):
            continue
        if name == "ngettext":
            yield (call.args[0].value, call.args[1].value)
        else:
            yield (call.args[0].value,)


def _template_messages(path):
    tree = Environment().parse(path.read_text("utf-8"))
    for _line, _function, texts in extract_from_ast(tree, babel_style=False):
        yield texts


def read_russian(path=PO):
    """Read a Russian catalogue from its .po file."""
    with path.open("rb") as file:
        return read_po(file, locale="ru")


def compiled(catalogue):
    """Return the bytes of a catalogue's .mo file."""
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def untranslated(catalogue):
    """List the messages that lack a translation, or one of its plural forms."""
    return [message.id for message in catalogue if message.id and not (message.string and all(message.string))]


def update(additions=()):
    """Rewrite and compile the catalogue for the messages now in the source, and return the untranslated ones.

    `additions` maps messages to new translations.
    """
    old = read_russian()
    additions = dict(additions)
    new = Catalog(
        "ru",
        project="combat-tracker",
        version="",
        header_comment="",
        fuzzy=False,
        charset="utf-8",
        creation_date=old.creation_date,
        revision_date=old.creation_date,
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
    )
    for message in source_messages():
        known = old.get(message)
        translation = known.string if known else None
        entry = new.add(message, additions.get(message) or translation)
        entry.flags.clear()
    with PO.open("wb") as file:
        write_po(file, new, width=0, no_location=True)
    MO.write_bytes(compiled(read_russian()))
    return untranslated(new)


if __name__ == "__main__":
    CLICK_PO.with_suffix(".mo").write_bytes(compiled(read_russian(CLICK_PO)))
    for missing in update():
        print(f"untranslated: {missing}")
