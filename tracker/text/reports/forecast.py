"""A simulation's tally as a report."""

import math
from collections.abc import Iterator, Sequence

from tracker.analysis.simulation.balance import players_side
from tracker.analysis.simulation.forecast import fighters, mean_deaths, mean_rounds, results_of
from tracker.analysis.simulation.playout import (
    MOST_ROUNDS,
    NOBODY,
    QUIET_ROUNDS,
    RISKS,
    STALEMATE,
    Tally,
    needs_dropping_out,
)
from tracker.analysis.simulation.running import interval
from tracker.fight.schema import TACTICS
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.text.describe.chances import percent
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import team_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Paragraph, Span, Tone, capital, column

_TACTICS = {
    "all-out": N_("attacks with every action, moves to close in or to flank, and counters at even odds"),
    "careful": N_(
        "attacks likewise, but ends each turn in cover, defends with its last action too, and counters only at +2"
    ),
    "cover": N_("stays in cover, shoots only at what it can hit from there, and holds fire after a medium wound"),
}
_ALWAYS = N_(
    "Everyone, players too, plays as “auto” does: it takes the weapon, grenade or ability and the target that the "
    "odds favour, heals and shields friends, reloads, summons, leaves bad air, and spares prisoners and the downed."
)
_COMING = N_(
    "Events and arrivals happen as at the table, and no side has won while another's reinforcements are due. "
    "Others who are away stay away."
)
_RISK_NAMES = {"death": N_("death"), "severe": N_("severe"), "blind": N_("blind"), "panic": N_("panic")}
_MOST_BARS = 12


def result_label(result: str) -> str:
    return {STALEMATE: _("stalemate"), NOBODY: _("nobody standing")}.get(result) or team_label(result)


def _cell(text: str, width: int) -> str:
    return column(text, width - 1) + " "


def share(count: int, fights: int) -> str:
    low, high = interval(count, fights)
    return f"{percent(count / fights):>4} ({math.floor(100 * low)}–{math.ceil(100 * high)})"


def bar(part: float, width: int, tone: Tone = "accent") -> Span:
    cells = max(part > 0, round(part * width))
    return Span("█" * cells + "░" * (width - cells), tone)


def _heading(text: str) -> Iterator[Paragraph]:
    yield Paragraph([])
    yield Paragraph([Span(text, "strong")])


def _wins(state: State, tally: Tally) -> Iterator[Paragraph]:
    yield Paragraph([Span(_("Who wins (95% interval)"), "strong")])
    for result in results_of(state, tally):
        count = tally.results[result]
        example = "  " + _("as in fight {number}").format(number=tally.examples[result]) if count else ""
        figures = Span(" " + _cell(share(count, tally.fights), 15))
        yield Paragraph(
            [Span(_cell(result_label(result), 16)), bar(count / tally.fights, 20), figures, Span(example, "dim")], 2
        )


def _risks(state: State, tally: Tally) -> Iterator[Paragraph]:
    yield from _heading(_("Risks, with blindness for life (95% interval)"))
    yield Paragraph([Span(" " * 16 + "".join(_cell(_(_RISK_NAMES[risk]), 14) for risk in RISKS).rstrip(), "dim")], 2)
    for one in fighters(state, tally):
        counts = [tally.risks[one.key, risk] for risk in RISKS]
        cells = [
            Span(
                f"{share(count, tally.fights):<14}",
                "warn" if 4 * count >= tally.fights else "plain" if count else "dim",
            )
            for count in counts
        ]
        yield Paragraph([Span(_cell(one.name, 16)), *cells], 2)


def _lengths(tally: Tally) -> Iterator[Paragraph]:
    yield from _heading(_("Length in rounds, {mean:.1f} on average").format(mean=mean_rounds(tally)))
    bars = {str(rounds): tally.rounds[rounds] for rounds in range(1, min(_MOST_BARS, max(tally.rounds)) + 1)}
    longer = tally.fights - sum(bars.values())
    if longer:
        bars[f"{_MOST_BARS + 1}+"] = longer
    for name, count in bars.items():
        yield Paragraph(
            [Span(f"{name:>3} "), bar(count / max(bars.values()), 32), Span(f" {percent(count / tally.fights):>4}")], 2
        )


def assumptions(state: State) -> list[str]:
    lines = []
    if needs_dropping_out(state):
        lines.append(_("The scenario sets no down_after, so one severe or three medium wounds put a combatant out."))
    else:
        lines.append(_("A combatant drops out as the scenario's down_after says."))
    for tactics, description in _TACTICS.items():
        names = [one.name for one in fighters(state) if one.tactics == tactics]
        if names:
            lines.append(f"{capital(local_word(TACTICS, tactics))} ({listed(names, 6)}): {_(description)}.")
    lines += [_(_ALWAYS), _(_COMING)]
    unseen = (state[one.key] for one in fighters(state) if isinstance(one.key, int))
    names = [one.name for one in unseen if one.sheet.frightening and (one.away or not state.started)]
    if names:
        lines.append(_("Enemies roll fear once, on first sight of: {names}.").format(names=listed(names, 6)))
    text = _("A stalemate is a fight of {most} rounds, or one in which nothing happens for {quiet}.")
    return [*lines, text.format(most=MOST_ROUNDS, quiet=QUIET_ROUNDS)]


def assumed(state: State) -> Iterator[Paragraph]:
    yield from _heading(_("What is assumed"))
    yield from (Paragraph([Span(line, "dim")], 2) for line in assumptions(state))


def fights_text(fights: int) -> str:
    return ngettext("{count} fight", "{count} fights", fights).format(count=fights)


def report(state: State, tally: Tally) -> list[Paragraph]:
    if not tally.fights:
        return []
    return [*_wins(state, tally), *_risks(state, tally), *_lengths(tally), *assumed(state)]


def comparison(name: str, runs: Sequence[tuple[int, State, Tally]]) -> list[Paragraph]:
    """One number varied: a table of every result, and a chart of the players' chance."""
    results = list(dict.fromkeys(result for _value, state, tally in runs for result in results_of(state, tally)))
    first = runs[0][1]
    ours = players_side(first)
    headings = [*map(result_label, results), _("rounds"), _("its deaths")]
    width = max(14, len(name) + 2)
    lines = [Paragraph([Span(_cell(name, width) + "".join(_cell(each, 15) for each in headings).rstrip(), "strong")])]
    for value, state, tally in runs:
        cells = [
            *(share(tally.results[result], tally.fights) for result in results),
            f"{mean_rounds(tally):.1f}",
            f"{mean_deaths(state, tally, ours):.2f}",
        ]
        lines.append(Paragraph([Span(f"{value:<{width}}" + "".join(f"{cell:<15}" for cell in cells).rstrip())]))
    lines += _heading(_("Chance to win: {side}").format(side=result_label(ours)))
    for value, _state, tally in runs:
        chance = tally.results[ours] / tally.fights
        lines.append(Paragraph([Span(f"{value:>5} "), bar(chance, 40), Span(f" {percent(chance):>4}")]))
    return [*lines, *assumed(first)]
