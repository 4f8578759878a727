"""Check a typed value with the same reader that a scenario file would use."""

from typing import Any

from tracker.errors import Malformed
from tracker.fight.schema.readers import Invalid, Reader
from tracker.text.language.translation import translated


def read_value(reader: Reader, raw: Any) -> Any:
    """Return what the reader makes of the value, or raise Malformed with its first complaint."""
    try:
        return reader.read(raw)
    except Invalid as error:
        raise Malformed(translated(error.first_message)) from None
