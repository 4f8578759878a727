"""The verbs for after the fight and for the players: `export`, `summary` and `serve`."""

import base64
import io
import sys
from pathlib import Path

import click

from tracker.cli.main import common_options, file_argument, option, program, say
from tracker.cli.opening import find, load_save
from tracker.errors import TrackerError
from tracker.storage.files import save_file
from tracker.storage.save_index import Follower
from tracker.text.i18n import N_, _


@program.command(help=N_("Print a fight as Markdown, BBCode, a web page or a script."))
@file_argument("save", "SAVE")
@option(
    "--format",
    "form",
    type=click.Choice(["markdown", "bbcode", "html", "script"], case_sensitive=False),
    default="markdown",
    help=N_("Markdown by default."),
)
@option("--players", is_flag=True, help=N_("Only what the players may see."))
@option("--round", "only_round", type=int, metavar="N", help=N_("Only this round."))
@option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help=N_("Write a new file in place of printing.")
)
@option("--copy", is_flag=True, help=N_("Ask the terminal to put it on the clipboard too."))
@common_options
def export(save: str, form: str, players: bool, only_round: int | None, output: Path | None, copy: bool) -> None:
    from tracker.text import exports
    from tracker.text.summary import summary_of

    history = load_save(find(save)).history
    is_whole = form != "script" and not players and only_round is None
    text = exports.export(history, form, players, only_round, summary_of(history) if is_whole else ())
    if copy and not sys.stderr.isatty():
        raise TrackerError(_("--copy needs a terminal. Leave it out."))
    if output is not None:
        save_file(output, text.encode(), overwrite=False)
    elif sys.stdout.isatty():
        say(text.rstrip("\n"))
    else:
        sys.stdout.write(text)
    if copy:
        sys.stderr.write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")


@program.command(help=N_("Print who hit whom, and who was lucky."))
@file_argument("save", "SAVE")
@common_options
def summary(save: str) -> None:
    from tracker.text.summary import summary_of

    say("\n".join(line.text for line in summary_of(load_save(find(save)).history)))


@program.command(help=N_("Show the players' screen in a browser."))
@file_argument("save", "SAVE")
@option("--host", metavar="ADDRESS", help=N_("Listen on this address, such as 0.0.0.0, with a secret link."))
@option("--port", type=click.IntRange(0, 65535), default=8020, metavar="N", help=N_("8020 by default."))
@common_options
def serve(save: str, host: str | None, port: int) -> None:
    try:
        import segno

        from tracker.web import server
    except ImportError:
        raise TrackerError(
            _('This needs the serve extra. In the project\'s folder run: pip install ".[serve]"')
        ) from None

    def announce(link: str) -> None:
        if host is not None:
            segno.make(link, micro=False).terminal(code := io.StringIO(), compact=True)
            say(code.getvalue())
        say(f"{link}\n{_('Ctrl+C stops it.')}")
        sys.stdout.flush()

    server.serve(Follower(find(save)), host, port, announce)
