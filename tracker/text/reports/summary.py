"""A fight looked back on, in words."""

from collections import Counter
from collections.abc import Iterator

from tracker.analysis.odds.ranking import rank
from tracker.analysis.summary import CombatantRecord, Summary
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.text.describe.chances import outcome_label, percent
from tracker.text.describe.combatants import clock_text
from tracker.text.language.i18n import _, speaking
from tracker.text.language.labels import rounds_label, team_label
from tracker.text.narration import narrate
from tracker.text.narration.steps import command_of
from tracker.text.render.spans import Paragraph, Span


def _outcomes(state: State, counts: Counter[str]) -> str:
    return ", ".join(f"{outcome_label(each, state.scenario)} {counts[each]}" for each in sorted(counts, key=rank))


def _outcome_line(state: State) -> Paragraph:
    teams = ", ".join(map(team_label, state.teams_standing())) or "—"
    text = _("{rounds}, {time}. Left standing: {sides}.")
    return Paragraph([Span(text.format(rounds=rounds_label(state.round), time=clock_text(state.round), sides=teams))])


def _record_lines(state: State, who: int, record: CombatantRecord) -> Iterator[Paragraph]:
    actions = _("actions spent {spent}, wasted {wasted}").format(spent=record.spent, wasted=record.wasted)
    yield Paragraph([Span(state[who].name, "strong"), Span(f": {actions}", "dim")])
    if record.hits:
        hits = ", ".join(f"{state[victim].name} ×{count}" for victim, count in record.hits.most_common())
        yield Paragraph([Span(_("hits: "), "dim"), Span(hits)], 2)
    for name, counts in ((_("dealt: "), record.dealt), (_("taken: "), record.taken)):
        if counts:
            yield Paragraph([Span(name, "dim"), Span(_outcomes(state, counts))], 2)
    if state[who].sheet.player and record.stakes and record.faces:
        won = record.stakes_won
        expected = record.stakes_expected
        text = _("{won} of {count} went its way, where the odds gave {expected:.1f}; mean d20 {mean:.1f}")
        text = text.format(won=won, count=len(record.stakes), expected=expected, mean=record.mean_face)
        yield Paragraph([Span(_("luck: "), "dim"), Span(text, "good" if won >= expected else "warn")], 2)


def summary_of(history: History, language: str | None = None) -> list[Paragraph]:
    with speaking(language):
        return _in_words(Summary(history, command_of))


def _in_words(summary: Summary) -> list[Paragraph]:
    state = summary.state
    lines = [_outcome_line(state), Paragraph([])]
    for who in sorted(summary.records, key=lambda who: (not state[who].sheet.player, who)):
        lines += _record_lines(state, who, summary.records[who])
    if summary.least_likely is not None:
        chance, played, who, outcome = summary.least_likely
        text = _("The least likely moment, in round {round}. {name}: {outcome}, a chance of {chance}")
        text = text.format(
            round=played.before.round,
            name=state[who].noun,
            outcome=outcome_label(outcome, state.scenario),
            chance=percent(chance),
        )
        lines += [
            Paragraph([]),
            Paragraph([Span(text, "strong")]),
            *(Paragraph(each.spans, 2) for each in narrate(played)),
        ]
    return lines
