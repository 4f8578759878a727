"""A save as the first format held it, which the tracker itself no longer writes."""

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.storage.saves.entries import checksum
from tracker.storage.saves.save_file import heading_text, read_save


def as_format_1(path):
    """A copy beside it of a fight of plain commands: each with its line, its faces and its facts."""
    save = read_save(path)
    texts = [heading_text(replace(save.heading, format=1))]
    for number, played in enumerate(save.history.steps, start=1):
        entry = played.entry
        dice = " ".join(map(str, entry.dice))
        facts = msgspec.to_builtins(entry.facts)
        table = {key: value for key, value in (("command", entry.command), ("dice", dice), ("facts", facts)) if value}
        table["end"] = {"round": played.after.round, "sum": checksum(table)}
        texts.append(tomli_w.dumps({"step": {str(number): table}}))
    copy = path.with_name(f"{path.stem}-format-1.toml")
    copy.write_text("\n".join(texts), "utf-8")
    return copy
