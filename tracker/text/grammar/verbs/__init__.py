"""Each verb's reader, with its command's writer beside it. Importing registers them, in the order that help lists."""

from tracker.text.grammar.verbs import actions, called_rolls, defining, encounter, gm_edits, roster, session, things  # noqa: F401
