"""What every verb shares: its options, its language, its output and the way it fails."""

import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
from click.shell_completion import CompletionItem

from tracker.cli.click_messages import click_speaking
from tracker.errors import Fault, TrackerError
from tracker.fight.spelling import printable
from tracker.storage.disk.batch import finish_cut_changes
from tracker.storage.disk.crashes import log_crash
from tracker.storage.disk.files import cause_of
from tracker.storage.disk.paths import saves_folder, scenario_files, toml_files
from tracker.storage.settings import read_settings
from tracker.text.language.i18n import LANGUAGES, N_, _, language, set_language, system_language
from tracker.text.language.translation import translated
from tracker.text.render.glyphs import drawable, set_plain_glyphs

F = TypeVar("F", bound=Callable[..., Any])

REFUSED = 1
WRONG_CALL = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Option(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (record[0], _(self.help or ""))


class _Verb(click.Command):
    """Help is written in English where the verb is declared, and translated when it is shown."""

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_(self.help or ""))

    def get_short_help_str(self, limit: int = 45) -> str:
        return _(self.help or "").split(". ")[0].rstrip(".")


@contextmanager
def _until_pipe_closes() -> Iterator[None]:
    """Click would answer a closed pipe with 1, which here means a refused command."""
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


class _Program(_Verb, click.Group):
    command_class = _Verb

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _until_pipe_closes():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _until_pipe_closes():
            return super().invoke(ctx)


def option(*names: str, **details: Any) -> Callable[[F], F]:
    return click.option(*names, cls=_Option, **details)


def _remember(ctx: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value is not None:
        ctx.meta[parameter.name or ""] = value


def common_options(function: F) -> F:
    """Every verb takes these. They are read through `seed()` and `saves()`."""
    for name, kind, metavar, words in (
        ("--saves", click.Path(path_type=Path), "DIR", N_("The folder for saves.")),
        ("--lang", click.Choice(LANGUAGES, case_sensitive=False), "en|ru", N_("The language.")),
        ("--seed", click.IntRange(-(2**63), 2**63 - 1), "N", N_("Make the tracker's dice repeatable.")),
    ):
        function = option(name, type=kind, metavar=metavar, help=words, expose_value=False, callback=_remember)(
            function
        )
    return function


json_option = option("--json", "as_json", is_flag=True, help=N_("Print JSON."))


def seed() -> int | None:
    return click.get_current_context().meta.get("seed")


def saves() -> Path:
    return saves_folder(click.get_current_context().meta.get("saves"))


def _complete_file(_ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [path.stem for path in (*scenario_files(), *toml_files(saves_folder()))]
    found = [CompletionItem(name) for name in names if typed and name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]


def file_argument(name: str, metavar: str, nargs: int = 1) -> Callable[[F], F]:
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
    ctx.meta["finished"] = finish_cut_changes()
    for slip in (*(ctx.obj or ()), *ctx.meta["finished"]):
        say(translated(str(slip)), to_error=True)
    if ctx.invoked_subcommand is None:
        ctx.invoke(program.commands["home"])


def say(text: str, to_error: bool = False) -> None:
    stream = sys.stderr if to_error else sys.stdout
    text = "\n".join(printable(line).replace("\u00a0", " ") for line in text.split("\n"))
    print(drawable(text) if stream.isatty() else text, file=stream)


def say_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=1)
    # JSON escapes only the first block of control codes.
    print("".join(each if each == "\n" or printable(each) == each else f"\\u{ord(each):04x}" for each in text))


def _chosen_language(arguments: list[str]) -> str | None:
    """Found before the call is parsed, so that help and complaints about the call are in it too."""
    words = [part for argument in arguments for part in argument.lower().split("=")]
    named = [value for flag, value in zip(words, words[1:], strict=False) if flag == "--lang" and value in LANGUAGES]  # noqa: RUF007
    return named[-1] if named else None


def _fail(message: str, status: int = WRONG_CALL) -> NoReturn:
    with suppress(OSError):
        say(message, to_error=True)
    sys.exit(status)


def _drop_output() -> None:
    """Python flushes again on its way out, and would complain a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(settings_slips: list[Fault]) -> int | None:
    with click_speaking(language()):
        try:
            status: int | None = program.main(prog_name="tracker", standalone_mode=False, obj=settings_slips)
        except click.ClickException as error:
            _fail(f"{error.format_message()}\n{_('See: tracker --help')}")
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    settings, slips = read_settings()
    set_language(_chosen_language(sys.argv[1:]) or settings.language or system_language())
    set_plain_glyphs(settings.plain_glyphs)
    try:
        status = _run(slips)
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
