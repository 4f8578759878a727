"""Varied numbers and what came of them, in words and tables."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from tracker.analysis.simulation.balance import Finding, Search
from tracker.analysis.simulation.forecast import mean_deaths, mean_rounds
from tracker.analysis.simulation.playout import Tally
from tracker.analysis.simulation.runs import Point, Tallies
from tracker.fight.state import State
from tracker.text.describe.chances import percent
from tracker.text.language.i18n import _
from tracker.text.render.spans import Paragraph, Span, Tone, column, joined
from tracker.text.reports.forecast import bar, result_label, share

# What a click on a row or a cell means.
Link = Callable[[Point], Hashable]
_CELL = 6


def _tone(chance: float) -> Tone:
    if chance < 0.25:
        return "bad"
    if chance < 0.55:
        return "warn"
    return "good" if chance <= 0.9 else "plain"


def outlook(state: State, tally: Tally, side: str) -> list[Span]:
    """A side's chance, its dead and the length of the fight, on one line."""
    wins = tally.results[side]
    chance = [
        Span(_("{side}: win").format(side=result_label(side)) + " "),
        Span(share(wins, tally.fights).strip(), _tone(wins / tally.fights)),
    ]
    deaths = Span(_("deaths {mean:.1f}").format(mean=mean_deaths(state, tally, side)))
    return joined([chance, deaths, Span(_("rounds {mean:.1f}").format(mean=mean_rounds(tally)))])


def setting(names: Sequence[str], point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in zip(names, point, strict=True))


def _rows(
    states: Mapping[Point, State], tallies: Tallies, side: str, chosen: Point | None, link: Link
) -> list[Paragraph]:
    headings = "".join(f"{each:>9}" for each in (_("deaths"), _("rounds"), _("fights")))
    lines = [Paragraph([Span(" " * 8 + column(_("win (95% interval)"), 35) + headings, "dim")])]
    for point, tally in tallies.items():
        spans = [
            Span(f"{'›' * (point == chosen):1}{point[0]:>5} ", "chosen" if point == chosen else "plain"),
            Span(" "),
        ]
        if tally.fights:
            wins = tally.results[side]
            deaths = mean_deaths(states[point], tally, side)
            spans += [
                bar(wins / tally.fights, 20, _tone(wins / tally.fights)),
                Span(f" {share(wins, tally.fights):<14}{deaths:>9.2f}{mean_rounds(tally):>9.1f}"),
                Span(f"{tally.fights:>9}", "dim"),
            ]
        lines.append(Paragraph([span._replace(link=link(point)) for span in spans]))
    return lines


def _grid(
    names: Sequence[str], tallies: Tallies, side: str, chosen: Point | None, link: Link, width: int
) -> list[Paragraph]:
    """The first number goes down and the second across, in as many blocks as the width needs."""

    def cell(point: Point) -> Span:
        tally = tallies[point]
        chance = tally.results[side] / max(1, tally.fights)
        text = ("›" * (point == chosen) + (percent(chance) if tally.fights else "·")).rjust(_CELL)
        return Span(text, "chosen" if point == chosen else _tone(chance) if tally.fights else "dim", link(point))

    downs, acrosses = (list(dict.fromkeys(point[axis] for point in tallies)) for axis in (0, 1))
    room = max(1, width // _CELL - 1)
    lines = [Paragraph([Span(f"↓ {names[0]}   → {names[1]}", "dim")])]
    for first in range(0, len(acrosses), room):
        block = acrosses[first : first + room]
        lines.append(Paragraph([Span(" " * _CELL + "".join(f"{each:>{_CELL}}" for each in block), "strong")]))
        lines += (
            Paragraph([Span(f"{down:>{_CELL}}", "strong"), *(cell((down, each)) for each in block)]) for down in downs
        )
    return lines


def table(
    names: Sequence[str],
    states: Mapping[Point, State],
    tallies: Tallies,
    side: str,
    chosen: Point | None = None,
    link: Link = lambda _point: None,
    width: int = 80,
) -> list[Paragraph]:
    """A row for each value of one number, or a grid of two."""
    title = _("Chance to win: {side}").format(side=result_label(side))
    if len(names) > 1:
        return [Paragraph([Span(title, "strong")]), *_grid(names, tallies, side, chosen, link, width)]
    return [Paragraph([Span(f"{names[0]} · {title}", "strong")]), *_rows(states, tallies, side, chosen, link)]


def verdict(names: Sequence[str], search: Search, finding: Finding) -> Span:
    text = {
        "near": _("Nearest to {aim}: {setting}."),
        "between": _("Nearest to {aim}: {setting}. The steps are too big to come closer; try a second number."),
        "too-easy": _("{aim} is out of reach: every value wins more often. Nearest: {setting}. Widen the range."),
        "too-hard": _("{aim} is out of reach: every value wins less often. Nearest: {setting}. Widen the range."),
    }[finding.verdict]
    filled = text.format(aim=f"{100 * search.aim:g}%", setting=setting(names, finding.point))
    return Span(filled, "good" if finding.verdict == "near" else "warn")
