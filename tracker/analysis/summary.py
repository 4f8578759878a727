"""A fight looked back on: who hurt whom, what became of the actions, and who was lucky."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from tracker.analysis.blows import WORST_FIRST, Odds
from tracker.analysis.odds import odds_of
from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.facts import Fact, body, deeds, flow, scenes_of
from tracker.fight.history import History, Played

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

    @property
    def stakes_won(self) -> int:
        return sum(came_off for _chance, came_off in self.stakes)

    @property
    def stakes_expected(self) -> float:
        return float(sum(chance for chance, _came_off in self.stakes))

    @property
    def mean_face(self) -> float:
        return sum(self.faces) / len(self.faces)


class Moment(NamedTuple):
    """What befell someone in one command, and how likely that was."""

    chance: Fraction
    played: Played
    who: int
    outcome: str


class Summary:
    def __init__(self, history: History, command_of: Callable[[Played], Command]) -> None:
        self.state = history.state
        self.records: dict[int, Record] = defaultdict(Record)
        self.least_likely: Moment | None = None
        for played in history.steps:
            self._count(played)
            if played.entry.dice:
                # An old save may hold a command that today's rules would refuse.
                with suppress(CommandError):
                    self._weigh(played, odds_of(played.before, command_of(played)))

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
            if outcome in chances and (self.least_likely is None or chances[outcome] < self.least_likely.chance):
                self.least_likely = Moment(chances[outcome], played, who, outcome)
            good = "success" if {"success", "failure"} & set(chances) else "unharmed"
            if 0 < chances.get(good, 0) < 1:
                self.records[who].stakes.append((chances[good], outcome == good))
            if 0 < odds.hit.get(who, 0) < 1 and isinstance(facts[0], deeds.Attacked):
                self.records[facts[0].who].stakes.append((odds.hit[who], who in struck))
