"""The public name of the reader of saves. The code is in `tracker.storage.saves`."""

from tracker.storage.saves.save_file import read_save

__all__ = ["read_save"]
