"""The messages in the source against the Russian catalogue. As a program, it updates and compiles the catalogue."""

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
    """Read from the syntax tree, since Babel's extractor misses calls inside f-strings before Python 3.12."""
    found = {}
    for path in sorted(SOURCE.rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            name = getattr(call.func, "id", None)
            if name in ("_", "N_", "Message", "ngettext") and isinstance(call.args[0], ast.Constant):
                first = call.args[0].value
                found.setdefault(first, (first, call.args[1].value) if name == "ngettext" else first)
    for path in sorted(SOURCE.rglob("templates/*.html")):
        for _line, _name, texts in extract_from_ast(Environment().parse(path.read_text("utf-8")), babel_style=False):
            found.setdefault(texts[0], texts if len(texts) > 1 else texts[0])
    return list(found.values())


def russian(path=PO):
    with path.open("rb") as file:
        return read_po(file, locale="ru")


def compiled(catalogue):
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def untranslated(catalogue):
    return [message.id for message in catalogue if message.id and not (message.string and all(message.string))]


def update(additions=()):
    old = russian()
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
        new.add(message, additions.get(message) or (known.string if known else None)).flags.clear()
    with PO.open("wb") as file:
        write_po(file, new, width=0, no_location=True)
    MO.write_bytes(compiled(russian()))
    return untranslated(new)


if __name__ == "__main__":
    CLICK_PO.with_suffix(".mo").write_bytes(compiled(russian(CLICK_PO)))
    for missing in update():
        print(f"untranslated: {missing}")
