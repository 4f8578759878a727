"""Write a simulation's tally as a report: who wins, what each one risks, how long it takes, and what is assumed."""

import math
from collections.abc import Iterator, Sequence

from tracker.analysis.sides import runners_of
from tracker.analysis.simulation.balance import players_side
from tracker.analysis.simulation.forecast import (
    fighter_groups,
    fighters,
    mean_deaths,
    mean_risk,
    mean_rounds,
    results_of,
)
from tracker.analysis.simulation.playout import (
    ENDED,
    MOST_ROUNDS,
    NO_WINNER,
    NOBODY,
    QUIET_ROUNDS,
    RISKS,
    STALEMATE,
    Fighter,
    Tally,
    needs_down_after,
)
from tracker.analysis.simulation.running import interval
from tracker.fight.schema import TACTICS
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.text.describe.chances import percent
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import decimal_text, team_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Paragraph, Span, Tone, capital, column
from tracker.text.reports.losses import loss_text

_TACTICS = {
    "all-out": N_("attacks with every action, moves to close in or to flank, and counters at even odds"),
    "careful": N_(
        "attacks likewise, but ends each turn in cover, defends with its last action too, and counters only at +2"
    ),
    "cover": N_("stays in cover, shoots only at what it can hit from there, and holds fire after a medium wound"),
    "flee": N_("gets as far from enemies as it can, and fights only when cornered"),
    "hold": N_("never leaves its zone, and ends each turn in cover"),
}
_HOW_EVERYONE_PLAYS = N_(
    "Everyone, players too, plays as “auto” does: it takes the weapon, grenade or ability and the target that the "
    "odds favour, heals and shields friends, reloads, summons, leaves bad air, and spares prisoners and the downed."
)
_HOW_EVENTS_PLAY = N_(
    "Events and arrivals happen as at the table, and no side has won while another's reinforcements are due. "
    "Others who are away stay away."
)
_HOW_GOALS_PLAY = N_(
    "The first goal met ends the fight. Whoever must reach a zone runs there, its friends favour those in the way, "
    "and all favour an enemy whose fall wins."
)
_RISK_NAMES = {"death": N_("death"), "severe": N_("severe"), "blind": N_("blind"), "panic": N_("panic")}
_MOST_BARS = 12


def result_label(result: str) -> str:
    """Name a way for a fight to end, which is usually the side that won."""
    if result == STALEMATE:
        return _("stalemate")
    if result == NOBODY:
        return _("nobody standing")
    if result == ENDED:
        return _("ended by event")
    return team_label(result)


def _cell(text: str, width: int) -> str:
    return column(text, width - 1) + " "


def share_text(count: int, fights: int) -> str:
    """Write a share of the fights with its 95% interval: “ 62% (58–66)”."""
    low, high = interval(count, fights)
    return f"{percent(count / fights):>4} ({math.floor(100 * low)}–{math.ceil(100 * high)})"


def share_bar(share: float, width: int, tone: Tone = "accent") -> Span:
    """Draw a share from 0 to 1. Anything above zero gets at least one cell."""
    cells = round(share * width)
    if share > 0:
        cells = max(1, cells)
    return Span("█" * cells + "░" * (width - cells), tone)


def _heading(text: str) -> Iterator[Paragraph]:
    yield Paragraph([])
    yield Paragraph([Span(text, "strong")])


def _win_lines(state: State, tally: Tally) -> Iterator[Paragraph]:
    yield Paragraph([Span(_("Who wins (95% interval)"), "strong")])
    for result in results_of(state, tally):
        count = tally.results[result]
        example = ""
        if count:
            example = "  " + _("as in fight {number}").format(number=tally.examples[result])
        spans = [
            Span(_cell(result_label(result), 16)),
            share_bar(count / tally.fights, 20),
            Span(" " + _cell(share_text(count, tally.fights), 15)),
            Span(example, "dim"),
        ]
        yield Paragraph(spans, 2)
        yield from _goal_lines(state, tally, result)


def _goal_lines(state: State, tally: Tally, team: str) -> Iterator[Paragraph]:
    """Split a team's wins by its goals."""
    goals = [goal for goal in state.scenario.goal if state.scenario.team_of(goal.side or "") == team]
    counts = [(_("by “{goal}”").format(goal=goal.name), tally.goals[goal.name]) for goal in goals]
    other_wins = tally.results[team] - sum(count for _text, count in counts)
    if goals and other_wins:
        counts.append((_("with no goal met"), other_wins))
    for text, count in counts:
        yield Paragraph([Span(f"  {_cell(text, 34)} {share_text(count, tally.fights)}", "dim")], 2)


def _loss_lines(state: State, tally: Tally) -> Iterator[Paragraph]:
    teams = [result for result in results_of(state, tally) if result not in NO_WINNER]
    texts = [text for text in (loss_text(state, tally, team) for team in teams) if text]
    if texts:
        yield from _heading(_("Why a side loses"))
    yield from (Paragraph([Span(text)], 2) for text in texts)


def _risk_tone(count: int, fights: int) -> Tone:
    if 4 * count >= fights:
        return "warn"
    return "plain" if count else "dim"


def _group_cell(copies: list[Fighter], width: int) -> str:
    """Name copies with their number. If some join on the way, it runs from the listed ones to the most in any fight."""
    if len(copies) == 1:
        return _cell(copies[0].name, width)
    count = f" ×{len(copies)}"
    listed_count = sum(isinstance(fighter.key, int) for fighter in copies)
    if listed_count < len(copies):
        count = f" ×{listed_count}–{len(copies)}"
    name = _cell(copies[0].group[0], width - len(count)).rstrip()
    return _cell(name + count, width)


def _risk_lines(state: State, tally: Tally) -> Iterator[Paragraph]:
    yield from _heading(_("Risks, with blindness for life (95% interval)"))
    headings = "".join(_cell(_(_RISK_NAMES[risk]), 14) for risk in RISKS)
    yield Paragraph([Span(" " * 16 + headings.rstrip(), "dim")], 2)
    for copies in fighter_groups(state, tally):
        spans = [Span(_group_cell(copies, 16))]
        for risk in RISKS:
            count = mean_risk(tally, copies, risk)
            spans.append(Span(f"{share_text(count, tally.fights):<14}", _risk_tone(count, tally.fights)))
        yield Paragraph(spans, 2)


def _length_lines(tally: Tally) -> Iterator[Paragraph]:
    yield from _heading(_("Length in rounds, {mean:.1f} on average").format(mean=mean_rounds(tally)))
    last_bar = min(_MOST_BARS, max(tally.rounds))
    counts = {str(rounds): tally.rounds[rounds] for rounds in range(1, last_bar + 1)}
    longer = tally.fights - sum(counts.values())
    if longer:
        counts[f"{_MOST_BARS + 1}+"] = longer
    for rounds, count in counts.items():
        bar = share_bar(count / max(counts.values()), 32)
        yield Paragraph([Span(f"{rounds:>3} "), bar, Span(f" {percent(count / tally.fights):>4}")], 2)


def _runner_names(state: State) -> list[str]:
    """List those who begin by running for a goal of their team."""
    names = []
    for goal in state.scenario.goal:
        if goal.enters:
            names += [runner.name for runner in runners_of(state, goal)]
    return list(dict.fromkeys(names))


def _assumptions(state: State) -> list[str]:
    lines = []
    if needs_down_after(state):
        lines.append(_("The scenario sets no down_after, so one severe or three medium wounds put a combatant out."))
    else:
        lines.append(_("A combatant drops out as the scenario's down_after says."))
    runners = _runner_names(state)
    if runners:
        text = _("Running for a goal ({names}): spends every action on the shortest way there.")
        lines.append(text.format(names=listed(runners, 6)))
    others = [fighter for fighter in fighters(state) if fighter.name not in runners]
    for tactics, description in _TACTICS.items():
        names = [fighter.name for fighter in others if fighter.tactics == tactics]
        if names:
            lines.append(f"{capital(local_word(TACTICS, tactics))} ({listed(names, 6)}): {_(description)}.")
    lines += [_(_HOW_EVERYONE_PLAYS), _(_HOW_EVENTS_PLAY)]
    if state.scenario.goal:
        lines.append(_(_HOW_GOALS_PLAY))
    on_roster = [state[fighter.key] for fighter in fighters(state) if isinstance(fighter.key, int)]
    not_yet_seen = [combatant for combatant in on_roster if combatant.away or not state.started]
    names = [combatant.name for combatant in not_yet_seen if combatant.sheet.frightening]
    if names:
        lines.append(_("Enemies roll fear once, on first sight of: {names}.").format(names=listed(names, 6)))
    text = _("A stalemate is a fight of {most} rounds, or one in which nothing happens for {quiet}.")
    return [*lines, text.format(most=MOST_ROUNDS, quiet=QUIET_ROUNDS)]


def assumption_lines(state: State) -> Iterator[Paragraph]:
    """Yield the section that says what the simulation assumes."""
    yield from _heading(_("What is assumed"))
    yield from (Paragraph([Span(line, "dim")], 2) for line in _assumptions(state))


def fights_text(fights: int) -> str:
    return ngettext("{count} fight", "{count} fights", fights).format(count=fights)


def report(state: State, tally: Tally) -> list[Paragraph]:
    if not tally.fights:
        return []
    return [
        *_win_lines(state, tally),
        *_loss_lines(state, tally),
        *_risk_lines(state, tally),
        *_length_lines(tally),
        *assumption_lines(state),
    ]


def comparison(name: str, runs: Sequence[tuple[int, State, Tally]]) -> list[Paragraph]:
    """Compare runs in which one number was varied: a table of every result, and a chart of the players' chance."""
    _value, first_state, _tally = runs[0]
    side = players_side(first_state)
    lines = [
        *_comparison_table(name, runs, side),
        *_heading(_("Chance to win: {side}").format(side=result_label(side))),
    ]
    for value, _state, tally in runs:
        chance = tally.results[side] / tally.fights
        lines.append(Paragraph([Span(f"{value:>5} "), share_bar(chance, 40), Span(f" {percent(chance):>4}")]))
    return [*lines, *assumption_lines(first_state)]


def _comparison_table(name: str, runs: Sequence[tuple[int, State, Tally]], side: str) -> Iterator[Paragraph]:
    results = list(dict.fromkeys(result for _value, state, tally in runs for result in results_of(state, tally)))
    width = max(14, len(name) + 2)
    headings = [*map(result_label, results), _("rounds"), _("its deaths")]
    header = "".join(_cell(heading, 15) for heading in headings).rstrip()
    yield Paragraph([Span(_cell(name, width) + header, "strong")])
    for value, state, tally in runs:
        cells = [share_text(tally.results[result], tally.fights) for result in results]
        cells += [decimal_text(mean_rounds(tally), ".1f"), decimal_text(mean_deaths(state, tally, side), ".2f")]
        row = "".join(f"{cell:<15}" for cell in cells).rstrip()
        yield Paragraph([Span(f"{value:<{width}}{row}")])
