"""A fight looked back on: who hurt whom, what became of the actions, and who was lucky."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from tracker.analysis.blows import WORST_FIRST, Odds
from tracker.analysis.odds import odds_of
from tracker.errors import CommandError
from tracker.fight.facts import Fact, body, deeds, flow
from tracker.fight.history import History, Played
from tracker.fight.state import State
from tracker.text.chances import percent
from tracker.text.describe import clock_text
from tracker.text.grammar import parse
from tracker.text.i18n import _
from tracker.text.labels import label, rounds_label, team_label
from tracker.text.narration import narrate, scenes_of
from tracker.text.spans import Paragraph, Span

_TESTS = ("check", "strength", "hold")


def worst_of_each(facts: Iterable[Fact]) -> dict[int, str]:
    """What happened to each, in the words in which the odds speak."""
    happened = defaultdict(list)
    for fact in facts:
        match fact:
            case body.Wounded():
                happened[fact.who].append(str(fact.wound.severity))
            case body.ConditionSet(condition="dead"):
                happened[fact.who].append("death")
            case body.EffectGained(effect=effect) if effect.name in WORST_FIRST:
                happened[fact.who].append(effect.name)
            case body.EffectOutlasted() if fact.name in WORST_FIRST:
                happened[fact.who].append(fact.name)
            case deeds.Rolled(who=int(who)) if fact.kind in _TESTS:
                happened[who].append("success" if fact.success else "failure")
    return {who: "failure" if "failure" in each else min(each, key=WORST_FIRST.index) for who, each in happened.items()}


@dataclass
class Record:
    dealt: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    hits: Counter[int] = field(default_factory=Counter)
    spent: int = 0
    wasted: int = 0
    faces: list[int] = field(default_factory=list)
    # Each time it stood to gain or lose: its chance, and whether it came off.
    stakes: list[tuple[Fraction, bool]] = field(default_factory=list)


class Summary:
    def __init__(self, history: History) -> None:
        self.state = history.state
        self.records: dict[int, Record] = defaultdict(Record)
        self.least_likely: tuple[Fraction, Played, int, str] | None = None
        for played in history.steps:
            self._count(played)
            if played.entry.dice:
                # An old save may hold a command that today's rules would refuse.
                with suppress(CommandError):
                    self._weigh(played, odds_of(played.before, parse(played.entry.command, played.before).command))

    def _count(self, played: Played) -> None:
        attacker = defender = None
        is_wait = any(isinstance(fact, flow.TimePassed) for fact in played.entry.facts[:1])
        for fact, state in scenes_of(played.before, played.entry.facts):
            match fact:
                case deeds.Attacked() | deeds.Threw():
                    attacker = fact.who
                case deeds.Countered(success=True):
                    defender = fact.who
                case deeds.Rolled(who=int(who), sides=20):
                    self.records[who].faces.append(fact.die)
                    if fact.kind == "damage" and attacker is not None:
                        self.records[attacker if defender is None else defender].hits[who] += 1
                case body.Wounded():
                    self._harm(fact.who, fact.by, fact.wound.severity)
                case body.ConditionSet(condition="dead"):
                    self._harm(fact.who, fact.by, "death")
                case deeds.Spent():
                    # Taking a readied action spends nothing more.
                    self.records[fact.who].spent += (
                        fact.readied + fact.readied_auxiliary
                        >= state[fact.who].readied + state[fact.who].readied_auxiliary
                    )
                case flow.TurnEnded() if state[fact.who].standing and not is_wait:
                    self.records[fact.who].wasted += state[fact.who].actions

    def _harm(self, victim: int, by: int | None, outcome: str) -> None:
        self.records[victim].taken[outcome] += 1
        if by is not None:
            self.records[by].dealt[outcome] += 1

    def _weigh(self, played: Played, odds: Odds) -> None:
        facts = played.entry.facts
        worst = worst_of_each(facts)
        struck = {fact.who for fact in facts if isinstance(fact, deeds.Rolled) and fact.kind == "damage"}
        for who, chances in odds.outcomes.items():
            outcome = worst.get(who, "unharmed")
            if outcome in chances and (self.least_likely is None or chances[outcome] < self.least_likely[0]):
                self.least_likely = chances[outcome], played, who, outcome
            good = "success" if {"success", "failure"} & set(chances) else "unharmed"
            if 0 < chances.get(good, 0) < 1:
                self.records[who].stakes.append((chances[good], outcome == good))
            if 0 < odds.hit.get(who, 0) < 1 and isinstance(facts[0], deeds.Attacked):
                self.records[facts[0].who].stakes.append((odds.hit[who], who in struck))


def _outcomes(counts: Counter[str]) -> str:
    return ", ".join(f"{label(outcome)} {counts[outcome]}" for outcome in WORST_FIRST if counts[outcome]) or "—"


def _outcome_line(state: State) -> Paragraph:
    teams = ", ".join(map(team_label, state.teams_standing())) or "—"
    text = _("{rounds}, {time}. Left standing: {sides}.")
    return Paragraph([Span(text.format(rounds=rounds_label(state.round), time=clock_text(state.round), sides=teams))])


def _record_lines(state: State, who: int, record: Record) -> Iterator[Paragraph]:
    actions = _("actions spent {spent}, wasted {wasted}").format(spent=record.spent, wasted=record.wasted)
    yield Paragraph([Span(state[who].name, "strong"), Span(f": {actions}", "dim")])
    if record.hits:
        hits = ", ".join(f"{state[victim].name} ×{count}" for victim, count in record.hits.most_common())
        yield Paragraph([Span(_("hits: "), "dim"), Span(hits)], 2)
    for name, counts in ((_("dealt: "), record.dealt), (_("taken: "), record.taken)):
        if counts:
            yield Paragraph([Span(name, "dim"), Span(_outcomes(counts))], 2)
    if state[who].sheet.player and record.stakes and record.faces:
        won, expected = (
            sum(came_off for _chance, came_off in record.stakes),
            float(sum(chance for chance, _ in record.stakes)),
        )
        text = _("{won} of {count} went its way, where the odds gave {expected:.1f}; mean d20 {mean:.1f}")
        text = text.format(
            won=won, count=len(record.stakes), expected=expected, mean=sum(record.faces) / len(record.faces)
        )
        yield Paragraph([Span(_("luck: "), "dim"), Span(text, "good" if won >= expected else "warn")], 2)


def summary_of(history: History) -> list[Paragraph]:
    summary = Summary(history)
    state = summary.state
    lines = [_outcome_line(state), Paragraph([])]
    for who in sorted(summary.records, key=lambda who: (not state[who].sheet.player, who)):
        lines += _record_lines(state, who, summary.records[who])
    if summary.least_likely is not None:
        chance, played, who, outcome = summary.least_likely
        text = _("The least likely moment, in round {round}. {name}: {outcome}, a chance of {chance}")
        text = text.format(
            round=played.before.round, name=state[who].name, outcome=label(outcome), chance=percent(chance)
        )
        lines += [
            Paragraph([]),
            Paragraph([Span(text, "strong")]),
            *(Paragraph(each.spans, 2) for each in narrate(played)),
        ]
    return lines
