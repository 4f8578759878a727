"""Paragraphs as Markdown, BBCode, HTML or bare text. Each format escapes every span, so names stay text."""

import html
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tracker.fight.spelling import printable
from tracker.text.language.i18n import N_, language
from tracker.text.render.spans import Paragraph, Span

FORMAT_NAMES = {"markdown": "Markdown", "bbcode": "BBCode", "html": "HTML", "text": N_("plain text")}
_BOLD = ("strong", "bad", "accent")
_COLOURS = {"good": "green", "warn": "darkorange", "bad": "red", "dim": "gray"}


class Markup(NamedTuple):
    title: Callable[[str], str]
    heading: Callable[[str], str]
    line: Callable[[Paragraph], str]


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
    line = re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", "".join(parts).replace("****", "").strip())
    return f"{'  ' * bool(paragraph.indent)}- {line}"


def _bbcode_span(span: Span) -> str:
    """Forums have no escape in common, so brackets become their full-width twins."""
    text = printable(span.text).translate(str.maketrans("[]<>", "［］＜＞"))
    text = f"[b]{text}[/b]" if span.tone in _BOLD else text
    if span.tone not in _COLOURS:
        return text
    return f"[color={_COLOURS[span.tone]}]{text}[/color]"


def _bbcode_line(paragraph: Paragraph) -> str:
    return "\u00a0\u00a0" * paragraph.indent + "".join(_bbcode_span(span) for span in paragraph.spans if span.text)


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


def _bare_html_line(paragraph: Paragraph) -> str:
    """A forum has no style sheet of ours."""
    spans = (
        f"<b>{html_text(span.text)}</b>" if span.tone in _BOLD else html_text(span.text) for span in paragraph.spans
    )
    return f"{'&nbsp;&nbsp;' * paragraph.indent}{''.join(spans)}<br>"


MARKUPS = {
    "markdown": Markup(
        lambda text: f"# {_markdown_text(text)}", lambda text: f"\n## {_markdown_text(text)}\n", _markdown_line
    ),
    "bbcode": Markup(
        lambda text: _bbcode_span(Span(text, "strong")),
        lambda text: f"\n[b][u]{_bbcode_span(Span(text))}[/u][/b]",
        _bbcode_line,
    ),
    "html": Markup(
        lambda text: f"<h2>{html_text(text)}</h2>", lambda text: f"<h3>{html_text(text)}</h3>", _bare_html_line
    ),
    "text": Markup(printable, lambda text: f"\n{printable(text).upper()}", lambda paragraph: paragraph.text),
}
