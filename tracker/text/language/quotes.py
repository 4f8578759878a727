"""Put a text that may have quotes of its own between quotes."""

import re

_WHOLLY_QUOTED = re.compile(r'«([^«»]*)»|"([^"]*)"|[“„]([^“”„]*)[”“]')


def without_outer_quotes(text: str) -> str:
    """Take the quotes off a text that is one quotation from end to end."""
    found = _WHOLLY_QUOTED.fullmatch(text)
    if found is None:
        return text
    return found[found.lastindex or 0]


def inside_quotes(text: str) -> str:
    """Make a text fit to stand between «», where Russian writes inner quotes as „“."""
    return without_outer_quotes(text).replace("«", "„").replace("»", "“")
