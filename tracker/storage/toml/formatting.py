"""Write keys, values and tables as TOML, in the compact style of a hand-written file."""

import re
from typing import Any

import tomli_w

# A longer list is written with one item to a line.
_MAX_LIST_WIDTH = 90


def _scalar(value: object) -> str:
    line = tomli_w.dumps({"key": value})
    # tomli-w leaves a tab as it is, and in an editor that looks like spaces.
    return line.removeprefix("key = ").removesuffix("\n").replace("\t", "\\t")


class Formatter:
    """Strict TOML needs quotes round a Russian key. With `is_strict` off, such a key is written without them."""

    def __init__(self, is_strict: bool) -> None:
        self._bare_key = re.compile(r"[\w-]+", re.ASCII if is_strict else 0)

    def key(self, key: str | int) -> str:
        text = str(key)
        return text if self._bare_key.fullmatch(text) else _scalar(text)

    def value(self, value: Any) -> str:
        """Write tables and lists inline, and text with line breaks in triple quotes."""
        if isinstance(value, dict):
            pairs = ", ".join(self.inline_pair(self.key(key), item) for key, item in value.items())
            return f"{{ {pairs} }}" if pairs else "{}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, str) and "\n" in value:
            escaped_lines = [_scalar(line)[1:-1] for line in value.split("\n")]
            return '"""\n' + "\n".join(escaped_lines) + '"""'
        return _scalar(value)

    def inline_pair(self, written_key: str, value: Any) -> str:
        return f"{written_key} = {self.value(value)}"

    def pair(self, written_key: str, value: Any, indent: str = "") -> str:
        """Write `key = value` on lines of its own."""
        written = self.value(value)
        if isinstance(value, list) and len(written) > _MAX_LIST_WIDTH:
            items = "".join(f"{indent}    {self.value(item)},\n" for item in value)
            written = f"[\n{items}{indent}]"
        return f"{indent}{written_key} = {written}\n"

    def table(self, header: str, values: dict[str, Any]) -> str:
        pairs = "".join(self.pair(self.key(key), value) for key, value in values.items())
        return f"{header}\n{pairs}"
