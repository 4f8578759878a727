"""The old name of `tracker.ui.keys`."""

from tracker.ui.keys import Key, key_for, key_label

__all__ = ["Key", "key_for", "key_label"]
