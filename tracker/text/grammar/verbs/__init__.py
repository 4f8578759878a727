"""Each verb's reader, with its command's writer beside it. Importing registers them, in the order that help lists."""

from importlib import import_module

for _module in [
    "turns",
    "attacks",
    "actions",
    "called_rolls",
    "defining",
    "encounter",
    "gm_edits",
    "roster",
    "pending",
    "things",
]:
    import_module(f"{__name__}.{_module}")
