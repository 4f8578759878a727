"""Hold a fight's lines in sections, and write them out as one message or as several of a limited length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.text.render.markup import Markup
from tracker.text.render.spans import Paragraph, Span

# A forum counts a line's end as two characters at the worst.
_LINE_END_SIZE = 2
SHORTEST_MESSAGE = 100
# The lines of one command, or of one combatant. A block is split only if no message could hold it.
Block = Sequence[Paragraph]


class Section(NamedTuple):
    heading: str
    blocks: Sequence[Block]


class Story(NamedTuple):
    """A document or a post, before it is written in any format."""

    title: str
    sections: list[Section]


def round_heading(number: int) -> str:
    if number:
        return _("Round {round}").format(round=number)
    return _("Set-up")


def group_by_round(commands: Iterable[tuple[int, Block]]) -> dict[int, list[Block]]:
    """Sort the commands' lines into rounds. Each command comes with the round in which it began.

    A line that opens a round is dropped, since the section's heading says the same.
    """
    rounds: dict[int, list[Block]] = {}
    current = 0
    for began_in, paragraphs in commands:
        current = max(current, began_in)
        block: list[Paragraph] = []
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
    """Count characters as a forum does. An emoji counts twice, as it does to a browser."""
    return sum(len(line.encode("utf-16-le")) // 2 + line.count("\n") + _LINE_END_SIZE for line in lines)


def _fits(lines: Iterable[str], limit: int | None) -> bool:
    return limit is None or _size(lines) <= limit


def _halves(paragraph: Paragraph) -> tuple[Paragraph, Paragraph]:
    """Split a paragraph in two between words, or inside its only word."""
    pieces: list[Span] = []
    for span in paragraph.spans:
        pieces += [span._replace(text=word) for word in re.findall(r"\s*\S+\s*|\s+", span.text)]
    if len(pieces) == 1:
        pieces = [pieces[0]._replace(text=letter) for letter in pieces[0].text]
    middle = len(pieces) // 2
    first = paragraph._replace(spans=_merge_same_tones(pieces[:middle]))
    second = paragraph._replace(spans=_merge_same_tones(pieces[middle:]))
    return first, second


def _merge_same_tones(words: Sequence[Span]) -> list[Span]:
    spans: list[Span] = []
    for word in words:
        if spans and spans[-1].tone == word.tone:
            word = word._replace(text=spans.pop().text + word.text)
        spans.append(word)
    return spans


def _fitting_lines(paragraph: Paragraph, markup: Markup, limit: int | None) -> Iterator[str]:
    """Write a paragraph as one line, or halve it until every line fits in a message."""
    line = markup.line(paragraph)
    if _fits([line], limit):
        yield line
    else:
        for half in _halves(paragraph):
            yield from _fitting_lines(half, markup, limit)


def _heading_lines(line: str, text: str, markup: Markup, limit: int | None) -> list[str]:
    """Return a heading's line or, if that is too long for a message, its text as ordinary lines."""
    if _fits([line], limit):
        return [line]
    return [*_fitting_lines(Paragraph.of(text), markup, limit)]


def _written_blocks(story: Story, markup: Markup, limit: int | None) -> Iterator[list[str]]:
    """Yield the lines of each block. A heading stays with the block that follows it, if the two fit in a message."""
    lines = _heading_lines(markup.title(story.title), story.title, markup, limit)
    for heading, blocks in story.sections:
        lines += _heading_lines(markup.heading(heading), heading, markup, limit)
        # A line is indented only under an unindented one of the same section.
        has_parent = False
        for block in blocks:
            for paragraph in block:
                if not paragraph.spans:
                    continue
                shown = paragraph if has_parent else paragraph._replace(indent=0)
                lines += _fitting_lines(shown, markup, limit)
                if not paragraph.indent:
                    has_parent = True
            extra_lines = len(lines) - len(block)
            if extra_lines > 0 and not _fits(lines, limit):
                yield lines[:extra_lines]
                lines = lines[extra_lines:]
            yield lines
            lines = []
    yield lines


def _pack(blocks: Iterable[list[str]], limit: int) -> list[list[str]]:
    """Fill one message after another with the blocks' lines."""
    packed: list[list[str]] = [[]]
    used = 0
    for block in blocks:
        pieces = [block]
        if not _fits(block, limit):
            pieces = [[line] for line in block]
        for lines in pieces:
            size = _size(lines)
            if used + size > limit:
                packed.append([])
                used = 0
            packed[-1] += lines
            used += size
    return packed


def messages(story: Story, markup: Markup, limit: int | None = None) -> list[str]:
    """Write a story as one message, or as several of at most `limit` characters each."""
    blocks = _written_blocks(story, markup, limit)
    if limit is None:
        packed = [[line for block in blocks for line in block]]
    else:
        packed = _pack(blocks, limit)
    return ["\n".join(lines).strip("\n") + "\n" for lines in packed if lines]


def join_messages(parts: Sequence[str]) -> str:
    """Join several messages, with a line to cut at between them."""
    pieces = []
    for number, part in enumerate(parts, start=1):
        if number > 1:
            pieces.append(f"\n✂ ───── {number}/{len(parts)} ─────\n\n")
        pieces.append(part)
    return "".join(pieces)
