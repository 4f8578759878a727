"""Click's own messages, put through our catalogue. It has no Russian of its own and no hook for one."""

import importlib

from tracker.text.i18n import N_, _, ngettext

# Listed so that the catalogue holds them. One that a later Click rewords is shown in English.
MESSAGES = (
    N_("Usage:"),
    N_("Options"),
    N_("Commands"),
    N_("Show this message and exit."),
    N_("Show the version and exit."),
    N_("Missing argument"),
    N_("No such command {name!r}."),
    N_("No such option {name!r}."),
    N_("Invalid value for {param_hint}: {message}"),
    N_("Option {name!r} does not take a value."),
    N_("{value!r} is not a valid {number_type}."),
    N_("{value} is not in the range {range}."),
    ngettext("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})", 1),
    ngettext("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)", 1),
    ngettext("{value!r} is not {choice}.", "{value!r} is not one of {choices}.", 1),
    ngettext("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments.", 1),
)


def translate_click() -> None:
    for name in ("core", "decorators", "exceptions", "formatting", "parser", "types"):
        vars(importlib.import_module(f"click.{name}")).update(_=_, ngettext=ngettext)
