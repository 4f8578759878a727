"""The GM's preferences, remembered between runs."""

from contextlib import suppress
from typing import Literal

import msgspec
import tomli
import tomli_w

from tracker.storage.files import decode, write_whole
from tracker.storage.paths import settings_file

DiceMode = Literal["tracker", "players", "table"]
DICE_MODES: tuple[DiceMode, ...] = ("tracker", "players", "table")


class Settings(msgspec.Struct, omit_defaults=True):
    language: Literal["en", "ru"] | None = None
    theme: str = "textual-dark"
    dice: DiceMode = "tracker"
    # On a Russian screen, hints name the Latin letter on a key.
    latin_keys: bool = False
    # An action's id, and the key that replaces its own.
    keys: dict[str, str] = {}


def load_settings() -> Settings:
    """Whatever is valid in the file: a slip in one setting neither stops the program nor loses the rest."""
    try:
        written = tomli.loads(decode(settings_file().read_bytes()))
    except (OSError, ValueError, RecursionError):
        return Settings()
    valid = {}
    for key, value in written.items():
        with suppress(msgspec.ValidationError):
            msgspec.convert({key: value}, Settings)
            valid[key] = value
    return msgspec.convert(valid, Settings)


def save_settings(settings: Settings) -> None:
    write_whole(settings_file(), tomli_w.dumps(msgspec.to_builtins(settings)).encode())
