"""A fight looked back on: who hurt whom, what became of the actions, and who was lucky."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.exact import odds_of
from tracker.analysis.odds.ranking import is_helpful, outcome_of_effect, worst_of_each
from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.facts import Fact, body, deeds, encounter, flow, scenes_of
from tracker.fight.history import History, Played
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.state import State
from tracker.rules.outcomes import is_untouched


def own_facts(facts: Sequence[Fact]) -> list[Fact]:
    """What the odds of a command speak of: not the events it set off, nor the turns that ended after this one."""
    return list(takewhile(lambda fact: not isinstance(fact, encounter.EventFired | flow.TurnEnded), facts))


def those_hit(before: State, facts: Sequence[Fact]) -> set[int]:
    """Whom an attack hit, or an ability got through to."""
    rolls = [fact for fact in facts if isinstance(fact, deeds.Rolled)]
    if not facts or not isinstance(used := facts[0], encounter.AbilityUsed):
        return {roll.who for roll in rolls if roll.kind == "damage" and roll.who is not None}
    if any(roll.kind == "check" and not roll.success for roll in rolls):
        return set()
    spared: set[int | None] = {fact.who for fact in facts if isinstance(fact, deeds.Sheltered)}
    spared |= {roll.who for roll in rolls if roll.kind == "resist" and roll.success}
    ability = before.scenario.ability[used.ability]
    return {who for who in used.targets if who not in spared and not is_untouched(before, before[who], ability)}


def came_to_pass(before: State, facts: Sequence[Fact], odds: Odds) -> dict[int, str]:
    """Which of its outcomes befell each one."""
    is_cast = bool(facts) and isinstance(facts[0], encounter.AbilityUsed)
    worst = worst_of_each((fact for fact in facts if not (is_cast and isinstance(fact, deeds.Rolled))), odds.helpful)
    if is_cast:
        hit = those_hit(before, facts)
        worst = {who: worst.get(who, "success" if who in hit else "failure") for who in odds.outcomes}
    befell = {who: worst.get(who, "unharmed") for who in odds.outcomes}
    return {
        who: "unharmed" if outcome in ("success", "failure") and outcome not in odds.outcomes[who] else outcome
        for who, outcome in befell.items()
    }


@dataclass
class CombatantRecord:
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
        self.records: dict[int, CombatantRecord] = defaultdict(CombatantRecord)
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
                case encounter.EventFired():
                    attacker = defender = None
                case encounter.AbilityUsed(is_attack=True):
                    self.records[fact.who].hits.update(sorted(those_hit(state, _deed(played.entry.facts, fact))))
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
        self._count_effects(played)

    def _count_effects(self, played: Played) -> None:
        """Those that an ability, a weapon, a condition or a failed hold inflicts. The GM's own are no harm dealt."""
        is_inflicted = is_kindly = False
        for fact in played.entry.facts:
            match fact:
                case encounter.AbilityUsed():
                    is_inflicted = True
                    is_kindly = not fact.is_attack
                case deeds.Attacked() | encounter.ConditionWorked() | body.HoldEnded(why="failed"):
                    is_inflicted = True
                    is_kindly = False
                case encounter.EventFired() | flow.TurnEnded() | deeds.Threw():
                    is_inflicted = False
                case body.EffectGained() if is_inflicted:
                    # The latest gaining comes last. A lost counter and a protocol's end are the rules' own doing.
                    run = fact.effect.each_run[-1]
                    is_own_doing = run.giver is None and run.name in (OFF_BALANCE, "depleted")
                    if not (run.in_air or is_own_doing or is_helpful(played.after.scenario, run, is_kindly)):
                        self._harm(fact.who, run.giver, outcome_of_effect(run.name))

    def _harm(self, victim: int, by: int | None, outcome: str) -> None:
        self.records[victim].taken[outcome] += 1
        if by is not None:
            self.records[by].dealt[outcome] += 1

    def _weigh(self, played: Played, odds: Odds) -> None:
        facts = own_facts(played.entry.facts)
        deed = next(iter(facts), None)
        hit = those_hit(played.before, facts)
        for who, outcome in came_to_pass(played.before, facts, odds).items():
            chances = odds.outcomes[who]
            if outcome in chances and (self.least_likely is None or chances[outcome] < self.least_likely.chance):
                self.least_likely = Moment(chances[outcome], played, who, outcome)
            good = {"success", "unharmed", *odds.helpful}
            stake = sum((chances[each] for each in good & set(chances)), Fraction()), outcome in good
            if isinstance(deed, encounter.AbilityUsed) and {"success", "failure"} & set(chances):
                # With no harm in it, it is the user's gamble, and the target's only if that resists.
                self._stake(deed.who, odds.hit[who], who in hit)
                if deed.is_attack and who != deed.who:
                    self._stake(who, 1 - odds.hit[who], who not in hit)
                continue
            self._stake(who, *stake)
            if isinstance(deed, deeds.Attacked) or (isinstance(deed, encounter.AbilityUsed) and who != deed.who):
                self._stake(deed.who, odds.hit.get(who, Fraction()), who in hit)

    def _stake(self, who: int, chance: Fraction, came_off: bool) -> None:
        if 0 < chance < 1:
            self.records[who].stakes.append((chance, came_off))


def _deed(facts: Sequence[Fact], first: Fact) -> list[Fact]:
    """The facts of one use of an ability, of which an event's lines may make several in a command."""
    start = next(place for place, fact in enumerate(facts) if fact is first)
    deeds_apart = encounter.AbilityUsed | deeds.Attacked | deeds.Checked
    return [first, *takewhile(lambda fact: not isinstance(fact, deeds_apart), own_facts(facts[start + 1 :]))]
