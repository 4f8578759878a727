"""The verbs for after the fight and for the players: `export`, `summary` and `serve`."""

import base64
import io
import re
import sys
from pathlib import Path

import click
from msgspec.structs import replace

from tracker.cli.main import common_options, file_argument, option, program, say
from tracker.cli.opening import find_file, load_save
from tracker.errors import BadFile, TrackerError
from tracker.fight.spelling import normalise, printable
from tracker.storage.disk.clipboard import copy_to_system
from tracker.storage.disk.files import cause_of, save_file
from tracker.storage.saves.index import SaveFollower
from tracker.storage.saves.links import TABLE_SEAT, Links, links_file, load_links, save_links
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated

# Of the 256 colours, these are not among the 16 that a theme changes.
_WHITE = 231
_BLACK = 16
_FORMAT_BY_SUFFIX = {".html": "html", ".htm": "html", ".txt": "text", ".bbcode": "bbcode", ".bb": "bbcode"}


def _parse_since(text: str) -> int | None:
    """Read `--since` as a command's number, or as None for the last post."""
    if normalise(text) in ("last", "последний", "последнего", "прошлый", "прошлого"):
        return None
    if not re.fullmatch("[0-9]{1,9}", text.strip()):
        raise TrackerError(_("--since takes a command's number, or last."))
    return int(text)


def _deliver(text: str, output: Path | None, copy: bool) -> None:
    """Write the text to a file or print it, and put it on the clipboard if asked to."""
    if copy and not copy_to_system(text) and not sys.stderr.isatty():
        raise TrackerError(_("--copy needs a terminal. Leave it out."))
    if output is not None:
        save_file(output, text.encode(), overwrite=False)
    elif sys.stdout.isatty():
        say(text.rstrip("\n"))
    else:
        sys.stdout.write(text)
        sys.stdout.flush()
    if copy and sys.stderr.isatty():
        # OSC 52 asks the terminal to set the clipboard.
        encoded = base64.b64encode(text.encode()).decode()
        sys.stderr.write(f"\x1b]52;c;{encoded}\a")


@program.command(help=N_("Print a fight, or its next forum post, as Markdown, BBCode, HTML, text, chat or a script."))
@file_argument("names", "SAVE...", nargs=-1)
@option(
    "--format",
    "form",
    type=click.Choice(["markdown", "bbcode", "html", "text", "chat", "script"], case_sensitive=False),
    help=N_("As the name of the -o file says, or else Markdown."),
)
@option("--recap", is_flag=True, help=N_("A short story for the players, of one fight or of several in order."))
@option("--players", is_flag=True, help=N_("Only what the players may see."))
@option("--round", "only_round", type=int, metavar="N", help=N_("Only this round."))
@option("--since", metavar="N|last", help=N_("A post for the players, of what followed command N or the last post."))
@option("--full", is_flag=True, help=N_("In a post, give everyone's standing, and not only what has changed."))
@option("--rolls", is_flag=True, help=N_("In a post, tell the news roll by roll."))
@option("--dice", is_flag=True, help=N_("Show the players non-players' dice too, with no modifiers."))
@option("--split", type=int, metavar="N", help=N_("Part it into messages of at most N characters."))
@option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help=N_("Write a new file in place of printing.")
)
@option("--copy", is_flag=True, help=N_("Put it on the clipboard too."))
@common_options
def export(
    names: tuple[str, ...],
    form: str | None,
    recap: bool,
    players: bool,
    only_round: int | None,
    since: str | None,
    full: bool,
    rolls: bool,
    dice: bool,
    split: int | None,
    output: Path | None,
    copy: bool,
) -> None:
    from tracker.session import Session
    from tracker.session.players.posting import Posting
    from tracker.text.exports import documents
    from tracker.text.exports.recap import export_recap
    from tracker.text.exports.story import SHORTEST_MESSAGE, join_messages
    from tracker.text.reports.summary import summary_of

    suffix = output.suffix.lower() if output else ""
    form = form or _FORMAT_BY_SUFFIX.get(suffix, "markdown")
    if split is not None and split < SHORTEST_MESSAGE:
        text = _("A message needs room for {least} characters. Raise --split.")
        raise TrackerError(text.format(least=SHORTEST_MESSAGE))
    if recap:
        if only_round is not None or since is not None or full or rolls:
            raise TrackerError(_("A recap tells whole fights. Leave out --round, --since, --full and --rolls."))
        histories = [load_save(find_file(save)).history for save in names]
        _deliver(export_recap(histories, form, faces=dice, split=split), output, copy)
        return
    if len(names) > 1:
        raise TrackerError(_("Only a recap tells several fights. Add --recap, or give one save."))
    path = find_file(names[0])
    saved = load_save(path)
    if since is None:
        if full or rolls:
            raise TrackerError(_("--full and --rolls are for a post. Add --since last."))
        is_whole = form != "script" and not players and only_round is None
        summary = summary_of(saved.history) if is_whole else ()
        text = documents.export(saved.history, form, players, only_round, summary, faces=dice, split=split)
        _deliver(text, output, copy)
        return
    if form == "script":
        raise TrackerError(_("A script is the whole fight with all its secrets. Choose another format for that."))
    if only_round is not None:
        raise TrackerError(_("Give --since or --round, not both."))
    posting = Posting(Session.from_save(saved), path)
    number = _parse_since(since)
    if number is None:
        post = posting.next_post()
    else:
        post = posting.post_since(number)
    post = replace(post, form=form, faces=dice, split=split, rolls=rolls, full=full)
    _deliver(join_messages(posting.messages(post)), output, copy)
    try:
        posting.remember(post)
    except BadFile as error:
        click.echo(printable(f"{_('The next post will not know where this one ended.')} {translated(error)}"), err=True)


@program.command(help=N_("Print who hit whom, and who was lucky."))
@file_argument("save", "SAVE")
@common_options
def summary(save: str) -> None:
    from tracker.text.reports.summary import summary_of

    history = load_save(find_file(save)).history
    say("\n".join(line.text for line in summary_of(history)))


@program.command(help=N_("Show the players' screen in a browser."))
@file_argument("save", "SAVE")
@option("--host", metavar="ADDRESS", help=N_("Listen on this address, such as 0.0.0.0, with a secret link."))
@option("--port", type=click.IntRange(0, 65535), default=8020, metavar="N", help=N_("8020 by default."))
@option("--new-link", is_flag=True, help=N_("Replace the secret link, which otherwise lasts as long as the fight."))
@common_options
def serve(save: str, host: str | None, port: int, new_link: bool) -> None:
    from tracker.web import addresses, watching

    follower = SaveFollower(find_file(save))
    links = None if host is None else _secret_links(follower, new_link)
    host = host or addresses.LOOPBACK
    try:
        listening = addresses.listen(host, port)
    except (OSError, ValueError) as error:
        message = _("Cannot listen there: {cause}. Try another --port or --host.")
        raise TrackerError(message.format(cause=translated(cause_of(error)))) from None
    port = listening.getsockname()[1]
    token = None if links is None else links.tokens[TABLE_SEAT]

    def announce(own_addresses: list[str]) -> None:
        urls = [addresses.link(address, port, token) for address in own_addresses]
        if links is not None:
            _print_qr_code(urls[0])
        say("\n".join([*urls, _("Ctrl+C stops it.")]))
        sys.stdout.flush()

    announce(list(addresses.addresses_for(host)))
    watching.serve(follower, links, listening, announce)


def _print_qr_code(url: str) -> None:
    """Print a QR code. Its blocks are the light modules, so they are white on black whatever the terminal's colours."""
    import segno

    drawing = io.StringIO()
    segno.make(url, micro=False).terminal(drawing, compact=True)
    for line in drawing.getvalue().splitlines():
        click.echo(click.style(line, fg=_WHITE, bg=_BLACK))


def _secret_links(follower: SaveFollower, is_new: bool) -> Links:
    """Load the fight's secret link, or make and save a new one."""
    path = links_file(follower.save.heading, "serve")
    links = load_links(path)
    if is_new or TABLE_SEAT not in links.tokens:
        links.renew(TABLE_SEAT)
        try:
            save_links(path, links)
        except BadFile as error:
            say(f"{_('The links will not outlive this run.')} {translated(error)}")
    return links
