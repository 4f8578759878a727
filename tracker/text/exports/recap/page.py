"""Write the recap as a web page: the cast and the result, a chart of strength, and the dice folded under each round."""

import math
from collections.abc import Iterator, Sequence

from tracker.text.exports.recap.camps import OPPONENTS, PARTY, strength
from tracker.text.exports.recap.chapter import Chapter
from tracker.text.exports.story import Block, group_by_round
from tracker.text.language.i18n import _
from tracker.text.narration.speech import subject_of
from tracker.text.render.markup import html_lines, html_page, html_section, html_text
from tracker.text.render.spans import capital

# The edges of the chart's plot, inside a picture of 340 by 130.
_LEFT = 26
_RIGHT = 322
_TOP = 10
_BOTTOM = 106
_MOST_TICKS = 10
_CLASSES = {PARTY: "party", OPPONENTS: "opponents", None: "others"}


def _camp_labels(chapter: Chapter) -> dict[int | None, str]:
    has_players = any(combatant.sheet.player for combatant in chapter.cast.values())
    party = _("The party") if has_players else _("On one side")
    return {PARTY: party, OPPONENTS: _("Against them"), None: _("Also there")}


def _cast(chapter: Chapter) -> str:
    rows = []
    for camp, label in _camp_labels(chapter).items():
        names = chapter.names(chapter.members(camp))
        if names:
            listed = html_text(capital(subject_of(names).names))
            rows.append(f"<dt class={_CLASSES[camp]}>{html_text(label)}</dt><dd>{listed}</dd>")
    return f"<dl>{''.join(rows)}</dl>"


def _chart(chapter: Chapter) -> str:
    """Draw each camp's strength at the start and after each round."""
    if not chapter.rounds:
        return ""
    moments = [(0, chapter.first_state), *((one_round.last, one_round.state) for one_round in chapter.rounds)]
    camps = [camp for camp in (OPPONENTS, PARTY) if chapter.members(camp)]
    series = {camp: [(number, strength(state, chapter.camps, camp)) for number, state in moments] for camp in camps}
    most = math.ceil(max((value for points in series.values() for _number, value in points), default=0)) or 1
    last = chapter.rounds[-1].last

    def x(number: int) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * number / last:.1f}"

    def y(value: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * value / most:.1f}"

    parts = []
    for value in sorted({0, most // 2, most}):
        parts.append(f'<path class="grid" d="M{_LEFT} {y(value)}H{_RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y(value)}" dy="4" text-anchor="end">{value}</text>')
    for number in range(0, last + 1, math.ceil(last / _MOST_TICKS)):
        tick = html_text(str(number or _("at first")))
        parts.append(f'<text x="{x(number)}" y="{_BOTTOM + 18}" text-anchor="middle">{tick}</text>')
    labels = _camp_labels(chapter)
    spoken = []
    for camp, points in series.items():
        path = " ".join(f"{x(number)},{y(value)}" for number, value in points)
        dots = "".join(f'<circle cx="{x(number)}" cy="{y(value)}" r="2.5"/>' for number, value in points)
        parts.append(f'<g class="{_CLASSES[camp]}"><polyline points="{path}"/>{dots}</g>')
        spoken.append(f"{labels[camp]}: " + ", ".join(f"{value:.1f}" for _number, value in points))
    caption = html_text(_("Strength by round: how many are on their feet, with the wounded counting for less."))
    picture = (
        f'<svg viewBox="0 0 340 130" role="img" aria-label="{html_text("; ".join(spoken))}">{"".join(parts)}</svg>'
    )
    return f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def _folded_dice(blocks: Sequence[Block]) -> str:
    if not blocks:
        return ""
    lines = html_lines(line for block in blocks for line in block)
    return f"<details><summary>{html_text(_('Roll by roll'))}</summary>\n{lines}\n</details>"


def _chapter_parts(chapter: Chapter, faces: bool) -> Iterator[str]:
    view = chapter.view
    dice = group_by_round((played.before.round, view.folded(place, faces)) for place, played in enumerate(view.steps))
    yield f"<h1>{html_text(chapter.title)}</h1>"
    result = html_lines([*chapter.goals, *chapter.result])
    yield f"<header><div>{_cast(chapter)}\n{result}</div>{_chart(chapter)}</header>"
    for one_round in chapter.rounds:
        numbers = [number for number in dice if number <= one_round.last or one_round is chapter.rounds[-1]]
        blocks = [block for number in numbers for block in dice.pop(number)]
        yield html_section(one_round.heading, html_lines(one_round.lines) + _folded_dice(blocks))
    if chapter.aftermath:
        yield html_section(_("Afterwards"), html_lines(chapter.aftermath))


def recap_page(chapters: Sequence[Chapter], faces: bool) -> str:
    parts = []
    if len(chapters) > 1:
        links = [f'<a href="#fight-{place}">{html_text(one.title)}</a>' for place, one in enumerate(chapters, start=1)]
        parts.append(f"<nav>{''.join(links)}</nav>")
    for place, chapter in enumerate(chapters, start=1):
        parts += [f'<article id="fight-{place}">', *_chapter_parts(chapter, faces), "</article>"]
    title = " · ".join(chapter.title for chapter in chapters)
    return html_page(title, "\n".join(parts), "recap.css")
