"""Sum up a fight: how it ended, what each combatant did and suffered, and its least likely moment."""

from collections import Counter
from collections.abc import Iterator

from tracker.analysis.odds.ranking import outcome_order
from tracker.analysis.summary import CombatantRecord, Summary
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.text.describe.chances import outcome_label, percent
from tracker.text.describe.combatants import clock_text
from tracker.text.describe.goals import victory_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import rounds_label, team_label
from tracker.text.narration import narrate
from tracker.text.narration.steps import command_of
from tracker.text.render.spans import Paragraph, Span


def _outcome_counts_text(state: State, counts: Counter[str]) -> str:
    outcomes = sorted(counts, key=outcome_order)
    return ", ".join(f"{outcome_label(outcome, state.scenario)} {counts[outcome]}" for outcome in outcomes)


def _result_line(state: State) -> Paragraph:
    teams = ", ".join(map(team_label, state.teams_standing())) or "—"
    text = _("{rounds}, {time}. Left standing: {sides}.")
    spans = [Span(text.format(rounds=rounds_label(state.round), time=clock_text(state.round), sides=teams))]
    if state.winner:
        spans.insert(0, Span(victory_text(state.winner, state.won_by) + " ", "strong"))
    return Paragraph(spans)


def _record_lines(state: State, who: int, record: CombatantRecord) -> Iterator[Paragraph]:
    actions = _("actions spent {spent}, wasted {wasted}").format(spent=record.spent, wasted=record.wasted)
    yield Paragraph([Span(state[who].name, "strong"), Span(f": {actions}", "dim")])
    if record.hits:
        hits = ", ".join(f"{state[victim].name} ×{count}" for victim, count in record.hits.most_common())
        yield Paragraph([Span(_("hits: "), "dim"), Span(hits)], 2)
    for name, counts in ((_("dealt: "), record.dealt), (_("taken: "), record.taken)):
        if counts:
            yield Paragraph([Span(name, "dim"), Span(_outcome_counts_text(state, counts))], 2)
    if state[who].sheet.player and record.stakes and record.faces:
        won = record.stakes_won
        expected = record.stakes_expected
        text = _("{won} of {count} went its way, where the odds gave {expected:.1f}; mean d20 {mean:.1f}")
        text = text.format(won=won, count=len(record.stakes), expected=expected, mean=record.mean_face)
        yield Paragraph([Span(_("luck: "), "dim"), Span(text, "good" if won >= expected else "warn")], 2)


def summary_of(history: History) -> list[Paragraph]:
    summary = Summary(history, command_of)
    state = summary.state
    lines = [_result_line(state), Paragraph([])]
    players_first = sorted(summary.records, key=lambda who: (not state[who].sheet.player, who))
    for who in players_first:
        lines += _record_lines(state, who, summary.records[who])
    if summary.least_likely is None:
        return lines
    chance, played, who, outcome = summary.least_likely
    template = _("The least likely moment, in round {round}. {name}: {outcome}, a chance of {chance}")
    text = template.format(
        round=played.before.round,
        name=state[who].noun,
        outcome=outcome_label(outcome, state.scenario),
        chance=percent(chance),
    )
    lines += [Paragraph([]), Paragraph([Span(text, "strong")])]
    lines += [Paragraph(line.spans, 2) for line in narrate(played)]
    return lines
