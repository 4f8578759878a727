"""Write paragraphs as Markdown, BBCode, HTML, text or chat. Each format escapes every span, so names stay text."""

import html
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tracker.fight.spelling import printable
from tracker.text.language.i18n import N_, language
from tracker.text.render.spans import Paragraph, Span

FORMAT_NAMES = {
    "markdown": "Markdown",
    "bbcode": "BBCode",
    "html": "HTML",
    "text": N_("plain text"),
    "chat": N_("chat"),
}
_BOLD_TONES = ("strong", "bad", "accent")
_COLOURS = {"good": "green", "warn": "darkorange", "bad": "red", "dim": "gray"}
# A handle like this is safe to write as it is, and a forum calls its player only then.
_PLAIN_HANDLE = re.compile(r"@[\w.-]+|<@!?[0-9]+>")
# What a chat would take for a ping or for markup. VK pings with * and [ too. An underscore inside a word is safe.
_CHAT_SIGNS = re.compile(r"[@*`~|\[\]<>\\#]|(?<![^\W_])_|_(?![^\W_])")
_TO_FULL_WIDTH = 0xFEE0
# Of all that is exported, only a handle has this tone.
_HANDLE_TONE = "key"


class Markup(NamedTuple):
    """How one format writes a title, a heading and an ordinary line."""

    title: Callable[[str], str]
    heading: Callable[[str], str]
    line: Callable[[Paragraph], str]


def _markdown_text(text: str) -> str:
    """Escape every character that could begin any markup, a link or an emoji included."""
    return re.sub(r"[\\`*_\[\]<>&#|~$!@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", printable(text))


def _markdown_span(span: Span) -> str:
    if span.tone == _HANDLE_TONE and _PLAIN_HANDLE.fullmatch(span.text):
        return span.text
    text = _markdown_text(span.text)
    stripped = text.strip()
    # Next to punctuation, `**` may not be read as bold.
    if span.tone in _BOLD_TONES and stripped[:1].isalnum() and stripped[-1:].isalnum():
        return text.replace(stripped, f"**{stripped}**", 1)
    return text


def _markdown_line(paragraph: Paragraph) -> str:
    line = "".join(map(_markdown_span, paragraph.spans))
    # Two bold spans that touch become one.
    line = line.replace("****", "").strip()
    # A line must not begin as a list or a rule would.
    line = re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", line)
    if paragraph.indent:
        return f"  - {line}"
    return f"- {line}"


def _bbcode_span(span: Span) -> str:
    # Forums have no escape in common, so brackets become their full-width forms.
    text = printable(span.text).translate(str.maketrans("[]<>", "［］＜＞"))
    if span.tone in _BOLD_TONES:
        text = f"[b]{text}[/b]"
    if span.tone in _COLOURS:
        text = f"[color={_COLOURS[span.tone]}]{text}[/color]"
    return text


def _bbcode_line(paragraph: Paragraph) -> str:
    return "\u00a0\u00a0" * paragraph.indent + "".join(_bbcode_span(span) for span in paragraph.spans if span.text)


def html_text(text: str) -> str:
    return html.escape(printable(text))


def html_spans(spans: Iterable[Span]) -> str:
    return "".join(f'<span class="{span.tone}">{html_text(span.text)}</span>' for span in spans if span.text)


def html_lines(paragraphs: Iterable[Paragraph]) -> str:
    """Write paragraphs for a page that has our style sheet."""
    lines = []
    for paragraph in paragraphs:
        if paragraph.spans:
            opening = "<p class=detail>" if paragraph.indent else "<p>"
            lines.append(f"{opening}{html_spans(paragraph.spans)}</p>")
    return "\n".join(lines)


def html_section(heading: str, body: str) -> str:
    return f"<section>\n<h2>{html_text(heading)}</h2>\n{body}\n</section>"


def html_page(title: str, body: str, *more_styles: str) -> str:
    """Wrap a body in a whole page that needs no other file."""
    style = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", *more_styles))
    return (
        f'<!doctype html>\n<html lang="{language()}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">\n'
        f"<title>{html_text(title)}</title>\n<style>\n{style}</style>\n<body>\n{body}\n</body>\n</html>\n"
    )


def _forum_html_line(paragraph: Paragraph) -> str:
    """Write a line with no classes, since a forum does not have our style sheet."""
    line = "&nbsp;&nbsp;" * paragraph.indent
    for span in paragraph.spans:
        text = html_text(span.text)
        if span.tone in _BOLD_TONES:
            text = f"<b>{text}</b>"
        line += text
    return f"{line}<br>"


def _chat_text(text: str) -> str:
    """Chats have no escape in common, so their signs become the full-width forms."""
    return _CHAT_SIGNS.sub(lambda sign: chr(ord(sign[0]) + _TO_FULL_WIDTH), printable(text))


def _chat_line(paragraph: Paragraph) -> str:
    texts = [printable(span.text) if span.tone == _HANDLE_TONE else _chat_text(span.text) for span in paragraph.spans]
    return " " * paragraph.indent + "".join(texts)


MARKUPS = {
    "markdown": Markup(
        title=lambda text: f"# {_markdown_text(text)}",
        heading=lambda text: f"\n## {_markdown_text(text)}\n",
        line=_markdown_line,
    ),
    "bbcode": Markup(
        title=lambda text: _bbcode_span(Span(text, "strong")),
        heading=lambda text: f"\n[b][u]{_bbcode_span(Span(text))}[/u][/b]",
        line=_bbcode_line,
    ),
    "html": Markup(
        title=lambda text: f"<h2>{html_text(text)}</h2>",
        heading=lambda text: f"<h3>{html_text(text)}</h3>",
        line=_forum_html_line,
    ),
    "text": Markup(
        title=printable,
        heading=lambda text: f"\n{printable(text).upper()}",
        line=lambda paragraph: paragraph.text,
    ),
    "chat": Markup(
        title=_chat_text,
        heading=lambda text: f"\n{_chat_text(text)}" if text else "",
        line=_chat_line,
    ),
}
