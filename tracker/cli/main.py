"""The `tracker` program, and what every verb shares: options, language, output and exit codes."""

import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

from tracker.cli.click_messages import click_language
from tracker.errors import Fault, TrackerError
from tracker.fight.spelling import printable
from tracker.storage.disk.batch import finish_interrupted_changes
from tracker.storage.disk.crashes import log_crash
from tracker.storage.disk.files import cause_of
from tracker.storage.disk.paths import saves_folder, scenario_files, toml_files
from tracker.storage.settings import read_settings
from tracker.storage.spreadsheets.grid import is_spreadsheet
from tracker.text.language.i18n import LANGUAGES, N_, _, language, set_language, system_language
from tracker.text.language.translation import translated
from tracker.text.render.glyphs import drawable, set_plain_glyphs

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

F = TypeVar("F", bound=Callable[..., Any])

# Exit codes.
REFUSED = 1
WRONG_CALL = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Option(click.Option):
    """An option whose help is translated when it is shown."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        if record is None:
            return None
        return record[0], _(self.help or "")


class _Verb(click.Command):
    """A verb whose help is written in English where it is declared, and translated when it is shown."""

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_(self.help or ""))

    def get_short_help_str(self, limit: int = 45) -> str:
        first_sentence = _(self.help or "").split(". ")[0]
        return first_sentence.rstrip(".")


@contextmanager
def _exit_on_closed_pipe() -> Iterator[None]:
    """Exit quietly if the reader of our output has gone. Click would exit with 1, which means "refused"."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Windows calls the write invalid.
        is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if not (isinstance(error, BrokenPipeError) or is_invalid):
            raise
        _drop_output()
        sys.exit(CLOSED_PIPE)


def _import_other_verbs() -> None:
    """Import the modules whose verbs open no screen. Importing them registers their verbs."""
    of_fights = ("inspect", "offers", "read", "script", "share")
    of_scenarios = ("balance", "campaign", "importing", "prepare", "simulate")
    for module in (*of_fights, *of_scenarios):
        import_module(f"tracker.cli.{module}")


class _Program(_Verb, click.Group):
    """The group of all verbs. Those that open no screen are imported on first need, so that the table starts sooner."""

    command_class = _Verb

    def list_commands(self, ctx: click.Context) -> list[str]:
        _import_other_verbs()
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            _import_other_verbs()
        return super().get_command(ctx, cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if is_spreadsheet(Path(args[0])):
            args = ["prep", *args]
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_on_closed_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_on_closed_pipe():
            return super().invoke(ctx)


def option(*names: str, **details: Any) -> Callable[[F], F]:
    """Declare a Click option with translated help."""
    return click.option(*names, cls=_Option, **details)


def _store_in_context(ctx: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value is not None:
        ctx.meta[parameter.name or ""] = value


def common_options(function: F) -> F:
    """Add the options that every verb takes. Read them through `seed()` and `saves()`."""
    for name, kind, metavar, help_text in (
        ("--saves", click.Path(path_type=Path), "DIR", N_("The folder for saves.")),
        ("--lang", click.Choice(LANGUAGES, case_sensitive=False), "en|ru", N_("The language.")),
        ("--seed", click.IntRange(-(2**63), 2**63 - 1), "N", N_("Make the tracker's dice repeatable.")),
    ):
        add: Callable[[F], F] = option(
            name, type=kind, metavar=metavar, help=help_text, expose_value=False, callback=_store_in_context
        )
        function = add(function)
    return function


json_option = option("--json", "as_json", is_flag=True, help=N_("Print JSON."))


def seed() -> int | None:
    """Return the value of `--seed`, if it was given."""
    return click.get_current_context().meta.get("seed")


def saves() -> Path:
    """Return the folder for saves, which `--saves` may name."""
    return saves_folder(click.get_current_context().meta.get("saves"))


def _complete_file(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    names = [path.stem for path in (*scenario_files(), *toml_files(saves_folder()))]
    found = [CompletionItem(name) for name in names if typed and name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]


def file_argument(name: str, metavar: str, nargs: int = 1) -> Callable[[F], F]:
    """Declare a file argument, for which the shell also completes the names of scenarios and saves."""
    return click.argument(name, metavar=metavar, nargs=nargs, required=True, shell_complete=_complete_file)


@click.group(
    "tracker",
    cls=_Program,
    invoke_without_command=True,
    help=N_("A combat tracker for the game master. With no verb it opens the home screen."),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="combat-tracker", cls=_Option, help=N_("Show the version and exit."))
@common_options
@click.pass_context
def program(ctx: click.Context) -> None:
    ctx.meta["finished"] = finish_interrupted_changes()
    for notice in (*(ctx.obj or ()), *ctx.meta["finished"]):
        say(translated(str(notice)), to_error=True)
    if ctx.invoked_subcommand is None:
        ctx.invoke(program.commands["home"])


def say(text: str, to_error: bool = False) -> None:
    """Print text with nothing in it that a terminal would obey."""
    stream = sys.stderr if to_error else sys.stdout
    text = "\n".join(printable(line).replace("\u00a0", " ") for line in text.split("\n"))
    print(drawable(text) if stream.isatty() else text, file=stream)


def _escaped(character: str) -> str:
    if character == "\n" or printable(character) == character:
        return character
    return f"\\u{ord(character):04x}"


def say_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=1)
    # JSON escapes only the first block of control codes.
    print("".join(map(_escaped, text)))


def _chosen_language(arguments: list[str]) -> str | None:
    """Find the last `--lang` before the call is parsed, so that help and errors about the call use it too."""
    words = [part for argument in arguments for part in argument.lower().split("=")]
    chosen = None
    for flag, value in pairwise(words):
        if flag == "--lang" and value in LANGUAGES:
            chosen = value
    return chosen


def _fail(message: str) -> NoReturn:
    with suppress(OSError):
        say(message, to_error=True)
    sys.exit(WRONG_CALL)


def _drop_output() -> None:
    """Send further output nowhere. Python flushes again on its way out, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(settings_faults: list[Fault]) -> int | None:
    with click_language(language()):
        try:
            status: int | None = program.main(prog_name="tracker", standalone_mode=False, obj=settings_faults)
        except click.ClickException as error:
            _fail(f"{error.format_message()}\n{_('See: tracker --help')}")
    return status


def main() -> None:
    """Run the program, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    settings, faults = read_settings()
    set_language(_chosen_language(sys.argv[1:]) or settings.language or system_language())
    set_plain_glyphs(settings.plain_glyphs)
    try:
        status = _run(faults)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except TrackerError as error:
        _fail(translated(error))
    except OSError as error:
        _drop_output()
        _fail(_("Stopped by the system: {cause}.").format(cause=translated(cause_of(error))))
    except Exception as error:
        _fail(translated(log_crash(error)))
    sys.exit(status or 0)
