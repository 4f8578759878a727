"""A fight as Markdown, BBCode, a web page or a script. Each format escapes every span, so names stay text."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracker.errors import TrackerError
from tracker.fight.history import History, Played
from tracker.fight.spelling import printable
from tracker.fight.state import State
from tracker.text.i18n import _, language, speaking
from tracker.text.narration import narrate
from tracker.text.players import PlayersView
from tracker.text.situation import air_lines
from tracker.text.spans import Paragraph, Span, joined
from tracker.text.statuses import statuses
from tracker.text.steps import script_line

FORMATS = {"markdown": ".md", "bbcode": ".bbcode.txt", "html": ".html", "script": ".script.txt"}
_BOLD = ("strong", "bad", "accent")
_COLOURS = {"good": "green", "warn": "darkorange", "bad": "red", "dim": "gray"}


@dataclass
class Chronicle:
    title: str
    sections: list[tuple[str, Sequence[Paragraph]]]


def _by_round(steps: Iterable[Played], telling: Callable[[Played], list[Paragraph]]) -> dict[int, list[Paragraph]]:
    rounds: dict[int, list[Paragraph]] = {}
    current = 0
    for played in steps:
        current = max(current, played.before.round)
        for paragraph in telling(played):
            if paragraph.round is None:
                rounds.setdefault(current, []).append(paragraph)
            else:
                current = paragraph.round
                rounds.setdefault(current, [])
    return rounds


def _standings(state: State) -> list[Paragraph]:
    return [
        Paragraph(
            [Span(f"{one.name}: ", "strong"), *(joined(statuses(state, one), ", ") or [Span(_("unharmed"), "dim")])]
        )
        for one in state.lineup()
    ] + [Paragraph([Span(f"{_('In the air')}: ", "strong"), Span(line)]) for line in air_lines(state)]


def chronicle(history: History, for_players: bool, only_round: int | None, summary: Sequence[Paragraph]) -> Chronicle:
    view = PlayersView(history) if for_players else None
    state = view.state if view else history.state
    rounds = _by_round(history.steps, view.narrate if view else narrate)
    if only_round is not None:
        if not 1 <= only_round <= state.round:
            raise TrackerError(_("Give a round from 1 to {last}.").format(last=state.round))
        rounds = {only_round: rounds.get(only_round, [])}
    sections: list[tuple[str, Sequence[Paragraph]]] = [
        (_("Round {round}").format(round=number) if number else _("Set-up"), lines) for number, lines in rounds.items()
    ]
    if only_round is None:
        notes = [Paragraph([Span(line)]) for line in (state.scenario.notes or "").split("\n") if line.strip()]
        closing = [(_("How it stands"), _standings(state)), (_("Summary"), [] if view else summary)]
        sections = [section for section in ((_("Notes"), notes), *sections, *closing) if section[1]]
    return Chronicle(state.scenario.title, sections)


def _markdown_text(text: str) -> str:
    """Every mark that could begin anything, a link or an emoji included, is escaped."""
    return re.sub(r"[\\`*_\[\]<>&#|~$!@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable(text))


def _markdown_line(paragraph: Paragraph) -> str:
    parts = []
    for span in paragraph.spans:
        text = _markdown_text(span.text)
        core = text.strip()
        is_safe_to_embolden = span.tone in _BOLD and core[:1].isalnum() and core[-1:].isalnum()
        parts.append(text.replace(core, f"**{core}**", 1) if is_safe_to_embolden else text)
    # Nor may a line begin as a list or a rule would.
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", "".join(parts).replace("****", "").strip())


def as_markdown(story: Chronicle) -> str:
    lines = [f"# {_markdown_text(story.title)}"]
    for heading, paragraphs in story.sections:
        lines += ["", f"## {heading}", ""]
        has_parent = False
        for paragraph in filter(lambda each: each.spans, paragraphs):
            lines.append(f"{'  ' * (has_parent and paragraph.indent > 0)}- {_markdown_line(paragraph)}")
            has_parent |= not paragraph.indent
    return "\n".join(lines) + "\n"


def _bbcode_span(span: Span) -> str:
    """Forums have no escape in common, so brackets become their full-width twins."""
    text = printable(span.text).translate(str.maketrans("[]<>", "［］＜＞"))
    text = f"[b]{text}[/b]" if span.tone in _BOLD else text
    return f"[color={_COLOURS[span.tone]}]{text}[/color]" if span.tone in _COLOURS else text


def as_bbcode(story: Chronicle) -> str:
    lines = [_bbcode_span(Span(story.title, "strong"))]
    for heading, paragraphs in story.sections:
        lines += ["", f"[b][u]{heading}[/u][/b]"]
        lines += [
            "\u00a0\u00a0" * each.indent + "".join(_bbcode_span(span) for span in each.spans if span.text)
            for each in paragraphs
        ]
    return "\n".join(lines) + "\n"


def html_text(text: str) -> str:
    return html.escape(printable(text))


def html_spans(spans: Iterable[Span]) -> str:
    return "".join(f'<span class="{span.tone}">{html_text(span.text)}</span>' for span in spans if span.text)


def html_lines(paragraphs: Iterable[Paragraph]) -> str:
    return "\n".join(
        f"<p{' class=detail' * bool(each.indent)}>{html_spans(each.spans)}</p>" for each in paragraphs if each.spans
    )


def html_page(title: str, body: str) -> str:
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="{language()}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{html_text(title)}</title>\n<style>\n{style}</style>\n<body>\n{body}\n</body>\n</html>\n"
    )


def as_html(story: Chronicle) -> str:
    sections = (f"<section>\n<h2>{heading}</h2>\n{html_lines(lines)}\n</section>" for heading, lines in story.sections)
    return html_page(story.title, "\n".join([f"<h1>{html_text(story.title)}</h1>", *sections]))


def as_script(history: History) -> str:
    """Every die is written out, so it plays to the same end with any seed."""
    lines = [f"# {printable(history.state.scenario.title)}", "# tracker run SCENARIO THIS-FILE"]
    for played in history.steps:
        dice = " ".join(map(str, played.entry.dice))
        lines.append(script_line(played) + (f" dice {dice}" if dice else ""))
    return "\n".join(lines) + "\n"


def export(
    history: History,
    form: str,
    for_players: bool = False,
    only_round: int | None = None,
    summary: Sequence[Paragraph] = (),
    language: str | None = None,
) -> str:
    with speaking(language):
        if form != "script":
            story = chronicle(history, for_players, only_round, summary)
            return {"markdown": as_markdown, "bbcode": as_bbcode, "html": as_html}[form](story)
        if for_players or only_round is not None:
            raise TrackerError(_("A script is the whole fight with all its secrets. Choose another format for that."))
        return as_script(history)
