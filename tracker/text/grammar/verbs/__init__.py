"""Each verb's reader, with its command's writer beside it.

Importing a module registers its verbs, so the order here is the order in which help lists them.
"""

from importlib import import_module

for _module in [
    "turns",
    "attacks",
    "grenades",
    "movement",
    "actions",
    "called_rolls",
    "stunts",
    "powers",
    "dice_and_time",
    "defining",
    "encounter",
    "wounds",
    "effects",
    "gm_edits",
    "adding",
    "roster",
    "corrections",
    "pending",
    "things",
]:
    import_module(f"{__name__}.{_module}")
