"""A fight told in sections, and written out as one message or as several of a limited length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.text.render.markup import Markup
from tracker.text.render.spans import Paragraph, Span

# A forum counts a line's end as two characters at the worst.
_LINE_END = 2
SHORTEST_MESSAGE = 100
# The lines of one command, or of one combatant. A message ends within them only if no message could hold them.
Block = Sequence[Paragraph]


class Section(NamedTuple):
    heading: str
    blocks: Sequence[Block]


class Story(NamedTuple):
    title: str
    sections: list[Section]


def round_heading(number: int) -> str:
    if number:
        return _("Round {round}").format(round=number)
    return _("Set-up")


def by_round(told: Iterable[tuple[int, Block]]) -> dict[int, list[Block]]:
    """From each command's lines, with the round in which it began."""
    rounds: dict[int, list[Block]] = {}
    current = 0
    for began_in, paragraphs in told:
        current = max(current, began_in)
        block = list[Paragraph]()
        for paragraph in paragraphs:
            if paragraph.round is not None:
                current = paragraph.round
                block = []
                rounds.setdefault(current, [])
                continue
            if not block:
                rounds.setdefault(current, []).append(block)
            block.append(paragraph)
    return rounds


def _size(lines: Iterable[str]) -> int:
    """An emoji counts twice, as it does to a browser."""
    return sum(len(line.encode("utf-16-le")) // 2 + line.count("\n") + _LINE_END for line in lines)


def _halves(paragraph: Paragraph) -> tuple[Paragraph, Paragraph]:
    """Parted between words, or within a single one."""
    words = [span._replace(text=word) for span in paragraph.spans for word in re.findall(r"\s*\S+\s*|\s+", span.text)]
    if len(words) == 1:
        words = [words[0]._replace(text=letter) for letter in words[0].text]
    middle = len(words) // 2
    return paragraph._replace(spans=_merged(words[:middle])), paragraph._replace(spans=_merged(words[middle:]))


def _merged(words: Sequence[Span]) -> list[Span]:
    spans: list[Span] = []
    for word in words:
        if spans and spans[-1].tone == word.tone:
            word = word._replace(text=spans.pop().text + word.text)
        spans.append(word)
    return spans


def _fitting(paragraph: Paragraph, markup: Markup, most: int | None) -> Iterator[str]:
    line = markup.line(paragraph)
    if most is None or _size([line]) <= most:
        yield line
    else:
        for half in _halves(paragraph):
            yield from _fitting(half, markup, most)


def _heading_lines(line: str, text: str, markup: Markup, most: int | None) -> list[str]:
    if most is None or _size([line]) <= most:
        return [line]
    return [*_fitting(Paragraph([Span(text)]), markup, most)]


def _blocks(story: Story, markup: Markup, most: int | None) -> Iterator[list[str]]:
    """A heading stays with what follows it."""
    lines = _heading_lines(markup.title(story.title), story.title, markup, most)
    for heading, blocks in story.sections:
        lines += _heading_lines(markup.heading(heading), heading, markup, most)
        has_parent = False
        for block in blocks:
            for paragraph in filter(lambda each: each.spans, block):
                lines += _fitting(paragraph if has_parent else paragraph._replace(indent=0), markup, most)
                has_parent |= not paragraph.indent
            if most is not None and _size(lines) > most and (own := len(lines) - len(block)) > 0:
                yield lines[:own]
                lines = lines[own:]
            yield lines
            lines = []
    yield lines


def messages(story: Story, markup: Markup, most: int | None = None) -> list[str]:
    """Each of at most `most` characters, if that is given."""
    parts: list[list[str]] = [[]]
    used = 0
    for block in _blocks(story, markup, most):
        is_whole = most is None or _size(block) <= most
        for lines in [block] if is_whole else ([line] for line in block):
            size = 0 if most is None else _size(lines)
            if most is not None and used + size > most:
                parts.append([])
                used = 0
            parts[-1] += lines
            used += size
    return ["\n".join(lines).strip("\n") + "\n" for lines in parts if lines]


def one_text(parts: Sequence[str]) -> str:
    """Several messages, with a line to cut at between them."""
    cut = "\n✂ ───── {number}/{count} ─────\n\n"
    return "".join(
        cut.format(number=place + 1, count=len(parts)) * bool(place) + part for place, part in enumerate(parts)
    )
