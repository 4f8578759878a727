"""Show how a side's chance changes as one or two numbers of a scenario are varied."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from tracker.analysis.simulation.balance import Finding, Search
from tracker.analysis.simulation.forecast import mean_deaths, mean_rounds
from tracker.analysis.simulation.playout import Tally
from tracker.analysis.simulation.runs import Point, Tallies
from tracker.fight.state import State
from tracker.text.describe.chances import percent
from tracker.text.language.i18n import _
from tracker.text.language.labels import decimal_text
from tracker.text.render.spans import Paragraph, Span, Tone, column, joined
from tracker.text.reports.forecast import result_label, share_bar, share_text

# What a click on a row or a cell means.
Link = Callable[[Point], Hashable]
_CELL_WIDTH = 6


def _chance_tone(chance: float) -> Tone:
    if chance < 0.25:
        return "bad"
    if chance < 0.55:
        return "warn"
    return "good" if chance <= 0.9 else "plain"


def outlook(state: State, tally: Tally, side: str) -> list[Span]:
    """Give a side's chance, its deaths and the length of the fight, on one line."""
    wins = tally.results[side]
    chance = [
        Span(_("{side}: win").format(side=result_label(side)) + " "),
        Span(share_text(wins, tally.fights).strip(), _chance_tone(wins / tally.fights)),
    ]
    goals = [goal for goal in state.scenario.goal if state.scenario.team_of(goal.side or "") == side]
    if goals:
        by_goal = sum(tally.goals[goal.name] for goal in goals)
        chance.append(Span(", " + _("by a goal {share}").format(share=percent(by_goal / tally.fights))))
    deaths = Span(_("deaths {mean:.1f}").format(mean=mean_deaths(state, tally, side)))
    return joined([chance, deaths, Span(_("rounds {mean:.1f}").format(mean=mean_rounds(tally)))])


def setting_text(names: Sequence[str], point: Point) -> str:
    """Write the values of the varied numbers at one point: “count = 3, armour = 2”."""
    return ", ".join(f"{name} = {value}" for name, value in zip(names, point, strict=True))


def _rows(
    states: Mapping[Point, State], tallies: Tallies, side: str, chosen: Point | None, link: Link
) -> list[Paragraph]:
    """Draw a row for each value of one varied number."""
    headings = "".join(f"{heading:>9}" for heading in (_("deaths"), _("rounds"), _("fights")))
    lines = [Paragraph([Span(" " * 8 + column(_("win (95% interval)"), 35) + headings, "dim")])]
    for point, tally in tallies.items():
        if point == chosen:
            value = Span(f"›{point[0]:>5} ", "chosen")
        else:
            value = Span(f" {point[0]:>5} ")
        spans = [value, Span(" ")]
        if tally.fights:
            wins = tally.results[side]
            chance = wins / tally.fights
            deaths = decimal_text(mean_deaths(states[point], tally, side), ".2f")
            rounds = decimal_text(mean_rounds(tally), ".1f")
            spans += [
                share_bar(chance, 20, _chance_tone(chance)),
                Span(f" {share_text(wins, tally.fights):<14}{deaths:>9}{rounds:>9}"),
                Span(f"{tally.fights:>9}", "dim"),
            ]
        lines.append(Paragraph([span._replace(link=link(point)) for span in spans]))
    return lines


def _grid_cell(tally: Tally, side: str, is_chosen: bool, link: Hashable) -> Span:
    text = "·"
    tone: Tone = "dim"
    if tally.fights:
        chance = tally.results[side] / tally.fights
        text = percent(chance)
        tone = _chance_tone(chance)
    if is_chosen:
        text = f"›{text}"
        tone = "chosen"
    return Span(text.rjust(_CELL_WIDTH), tone, link)


def _grid(
    names: Sequence[str], tallies: Tallies, side: str, chosen: Point | None, link: Link, width: int
) -> list[Paragraph]:
    """Draw a grid with the first number going down and the second across, in as many blocks as the width needs."""
    row_values = list(dict.fromkeys(point[0] for point in tallies))
    column_values = list(dict.fromkeys(point[1] for point in tallies))
    columns_per_block = max(1, width // _CELL_WIDTH - 1)
    lines = [Paragraph([Span(f"↓ {names[0]}   → {names[1]}", "dim")])]
    for first in range(0, len(column_values), columns_per_block):
        block = column_values[first : first + columns_per_block]
        headings = "".join(f"{value:>{_CELL_WIDTH}}" for value in block)
        lines.append(Paragraph([Span(" " * _CELL_WIDTH + headings, "strong")]))
        for row_value in row_values:
            spans = [Span(f"{row_value:>{_CELL_WIDTH}}", "strong")]
            for column_value in block:
                point = (row_value, column_value)
                spans.append(_grid_cell(tallies[point], side, point == chosen, link(point)))
            lines.append(Paragraph(spans))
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
    """Draw a side's chance to win, as rows for one varied number or as a grid for two."""
    title = _("Chance to win: {side}").format(side=result_label(side))
    if len(names) > 1:
        return [Paragraph([Span(title, "strong")]), *_grid(names, tallies, side, chosen, link, width)]
    return [Paragraph([Span(f"{names[0]} · {title}", "strong")]), *_rows(states, tallies, side, chosen, link)]


def verdict(names: Sequence[str], search: Search, finding: Finding) -> Span:
    """Say which setting came nearest to the chance that was aimed at, and what to try if it is not near."""
    templates = {
        "near": _("Nearest to {aim}: {setting}."),
        "between": _("Nearest to {aim}: {setting}. The steps are too big to come closer; try a second number."),
        "too-easy": _("{aim} is out of reach: every value wins more often. Nearest: {setting}. Widen the range."),
        "too-hard": _("{aim} is out of reach: every value wins less often. Nearest: {setting}. Widen the range."),
    }
    text = templates[finding.verdict].format(
        aim=decimal_text(100 * search.aim) + "%", setting=setting_text(names, finding.point)
    )
    return Span(text, "good" if finding.verdict == "near" else "warn")
