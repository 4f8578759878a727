"""Sum up a fight afterwards: who hurt whom, what became of the actions, and who was lucky.

Luck is measured in stakes. A stake is one time that a combatant stood to gain or lose by the dice. One who won 3
stakes with a chance of 1/4 each was expected to win 0.75, and so was lucky.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.exact import own_odds
from tracker.analysis.odds.ranking import is_helpful, outcome_of_effect, worst_of_each
from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.facts import Fact, apply_facts, body, deeds, encounter, facts_with_states, flow
from tracker.fight.history import History, Played
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.state import State
from tracker.rules.outcomes import is_mentally_immune


def own_facts(facts: Sequence[Fact]) -> list[Fact]:
    """Keep the facts that a command's own odds are about: not what it set off, nor later turns' ends."""
    follow_up = encounter.EventFired | flow.TurnEnded | deeds.Reacted
    return list(takewhile(lambda fact: not isinstance(fact, follow_up), facts))


def split_stunt(facts: Sequence[Fact]) -> tuple[Sequence[Fact], Sequence[Fact]]:
    """Split a stunt's facts into those up to its check, and those of its consequence."""
    check = next(place for place, fact in enumerate(facts) if isinstance(fact, deeds.Rolled))
    return facts[: check + 1], facts[check + 1 :]


def targets_hit(before: State, facts: Sequence[Fact]) -> set[int]:
    """Find whom an attack hit, or an ability got through to."""
    rolls = [fact for fact in facts if isinstance(fact, deeds.Rolled)]
    use = facts[0] if facts else None
    if not isinstance(use, encounter.AbilityUsed):
        return {roll.who for roll in rolls if roll.kind == "damage" and roll.who is not None}
    if any(roll.kind == "check" and not roll.success for roll in rolls):
        return set()
    spared: set[int | None] = {fact.who for fact in facts if isinstance(fact, deeds.Sheltered)}
    spared |= {roll.who for roll in rolls if roll.kind == "resist" and roll.success}
    ability = before.scenario.ability[use.ability]
    return {who for who in use.targets if who not in spared and not is_mentally_immune(before, before[who], ability)}


def actual_outcomes(before: State, facts: Sequence[Fact], odds: Odds) -> dict[int, str]:
    """Find which of the outcomes in the odds happened to each combatant."""
    if facts and isinstance(facts[0], encounter.AbilityUsed):
        # An ability's success is whether it got through, and not how any one roll went.
        worst = worst_of_each((fact for fact in facts if not isinstance(fact, deeds.Rolled)), odds.helpful)
        hit = targets_hit(before, facts)
        for who in odds.outcomes:
            worst.setdefault(who, "success" if who in hit else "failure")
    else:
        worst = worst_of_each(facts, odds.helpful)
    outcomes = {}
    for who, chances in odds.outcomes.items():
        outcome = worst.get(who, "unharmed")
        if outcome in ("success", "failure") and outcome not in chances:
            outcome = "unharmed"
        outcomes[who] = outcome
    return outcomes


@dataclass
class CombatantRecord:
    """What one combatant did and suffered in the whole fight."""

    # Wounds, deaths and harmful effects, by outcome.
    dealt: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    # By target.
    hits: Counter[int] = field(default_factory=Counter)
    # Actions that it used, and those still unused when its turn ended.
    spent: int = 0
    wasted: int = 0
    # Of every d20 that it rolled.
    faces: list[int] = field(default_factory=list)
    # Each time it stood to gain or lose: its chance, and whether it won.
    stakes: list[tuple[Fraction, bool]] = field(default_factory=list)

    @property
    def stakes_won(self) -> int:
        return sum(won for _chance, won in self.stakes)

    @property
    def stakes_expected(self) -> float:
        return float(sum(chance for chance, _won in self.stakes))

    @property
    def mean_face(self) -> float:
        return sum(self.faces) / len(self.faces)


class Moment(NamedTuple):
    """What happened to one combatant in one command, and how likely that was."""

    chance: Fraction
    played: Played
    who: int
    outcome: str


class Summary:
    """Goes through a history, and keeps each combatant's record and the least likely moment."""

    def __init__(self, history: History, command_of: Callable[[Played], Command]) -> None:
        self.state = history.state
        self.records: dict[int, CombatantRecord] = defaultdict(CombatantRecord)
        self.least_likely: Moment | None = None
        for played in history.steps:
            self._count_actions(played)
            self._count_effects(played)
            if played.entry.dice:
                # An old save may hold a command that today's rules would refuse.
                with suppress(CommandError):
                    self._weigh_command(played, own_odds(played.before, command_of(played)))

    def _count_actions(self, played: Played) -> None:
        """Count one command's hits, dice, wounds, deaths and actions."""
        facts = played.entry.facts
        attacker = None
        # A successful counter makes the damage roll the defender's hit.
        counterer = None
        # Harm to others that has no doer of its own counts for the one whose stunt brought it.
        stunt_doer = None
        is_wait = bool(facts) and isinstance(facts[0], flow.TimePassed)
        for fact, state in facts_with_states(played.before, facts):
            if isinstance(fact, deeds.Reacted):
                attacker = counterer = stunt_doer = None
            match fact:
                case deeds.Attacked() | deeds.Threw():
                    attacker = fact.who
                case deeds.StuntTried():
                    stunt_doer = fact.who
                case encounter.EventFired():
                    attacker = counterer = stunt_doer = None
                case encounter.ConditionWorked():
                    stunt_doer = None
                case encounter.AbilityUsed(is_attack=True):
                    hit = targets_hit(state, _facts_of_use(facts, fact))
                    self.records[fact.who].hits.update(sorted(hit))
                case deeds.Countered(success=True):
                    counterer = fact.who
                case deeds.Rolled(who=int(who), sides=20):
                    self.records[who].faces.append(fact.die)
                    if fact.kind == "damage" and attacker is not None:
                        striker = attacker if counterer is None else counterer
                        self.records[striker].hits[who] += 1
                case body.Wounded():
                    self._add_harm(fact.who, _harmed_by(fact, stunt_doer), fact.wound.severity)
                case body.ConditionSet(condition="dead"):
                    self._add_harm(fact.who, _harmed_by(fact, stunt_doer), "death")
                case deeds.Spent():
                    record = self.records[fact.who]
                    readied_before = state[fact.who].readied + state[fact.who].readied_auxiliary
                    # Taking a readied action spends nothing more.
                    if fact.readied + fact.readied_auxiliary >= readied_before:
                        record.spent += 1
                case flow.TurnEnded() if state[fact.who].standing and not is_wait:
                    self.records[fact.who].wasted += state[fact.who].actions

    def _count_effects(self, played: Played) -> None:
        """Count the effects of abilities, weapons, conditions and failed holds, but not the GM's own."""
        is_inflicted = is_aid = False
        for fact in played.entry.facts:
            match fact:
                case encounter.AbilityUsed():
                    is_inflicted = True
                    is_aid = not fact.is_attack
                case deeds.Attacked() | encounter.ConditionWorked() | body.HoldEnded(why="failed"):
                    is_inflicted = True
                    is_aid = False
                case encounter.EventFired() | flow.TurnEnded() | deeds.Threw():
                    is_inflicted = False
                case body.EffectGained() if is_inflicted:
                    # The latest gaining comes last. A lost counter and a protocol's end are the rules' own doing.
                    run = fact.effect.each_run[-1]
                    is_own_doing = run.giver is None and run.name in (OFF_BALANCE, "depleted")
                    if not (run.in_air or is_own_doing or is_helpful(played.after.scenario, run, is_aid)):
                        self._add_harm(fact.who, run.giver, outcome_of_effect(run.name))

    def _add_harm(self, victim: int, by: int | None, outcome: str) -> None:
        self.records[victim].taken[outcome] += 1
        if by is not None:
            self.records[by].dealt[outcome] += 1

    def _weigh_command(self, played: Played, odds: Odds) -> None:
        """Compare what one command did with its odds. A stunt's check and its consequence are weighed apart."""
        facts = own_facts(played.entry.facts)
        if not facts or not isinstance(facts[0], deeds.StuntTried):
            self._weigh_luck(played, played.before, facts, odds)
            return
        attempt, consequence = split_stunt(facts)
        self._weigh_luck(played, played.before, attempt, odds)
        if odds.then is not None and any(isinstance(fact, deeds.Rolled) for fact in consequence):
            self._weigh_luck(played, apply_facts(played.before, attempt), consequence, odds.then)

    def _weigh_luck(self, played: Played, before: State, facts: Sequence[Fact], odds: Odds) -> None:
        deed = facts[0] if facts else None
        hit = targets_hit(before, facts)
        good_outcomes = {"success", "unharmed", *odds.helpful}
        for who, outcome in actual_outcomes(before, facts, odds).items():
            chances = odds.outcomes[who]
            if outcome in chances and (self.least_likely is None or chances[outcome] < self.least_likely.chance):
                self.least_likely = Moment(chances[outcome], played, who, outcome)
            if isinstance(deed, encounter.AbilityUsed) and ("success" in chances or "failure" in chances):
                # A harmless ability is the user's stake, and the target's only if the target resists.
                self._add_stake(deed.who, odds.hit[who], who in hit)
                if deed.is_attack and who != deed.who:
                    self._add_stake(who, 1 - odds.hit[who], who not in hit)
                continue
            good_chance = sum((chance for name, chance in chances.items() if name in good_outcomes), Fraction())
            self._add_stake(who, good_chance, outcome in good_outcomes)
            if isinstance(deed, deeds.Attacked) or (isinstance(deed, encounter.AbilityUsed) and who != deed.who):
                self._add_stake(deed.who, odds.hit.get(who, Fraction()), who in hit)

    def _add_stake(self, who: int, chance: Fraction, won: bool) -> None:
        if 0 < chance < 1:
            self.records[who].stakes.append((chance, won))


def _harmed_by(harm: body.Wounded | body.ConditionSet, stunt_doer: int | None) -> int | None:
    if harm.by is None and harm.who != stunt_doer:
        return stunt_doer
    return harm.by


def _facts_of_use(facts: Sequence[Fact], use: Fact) -> list[Fact]:
    """Pick out the facts of one use of an ability. An event's lines may make several uses in one command."""
    start = next(place for place, fact in enumerate(facts) if fact is use)
    next_deed = encounter.AbilityUsed | deeds.Attacked | deeds.Checked | deeds.StuntTried
    following = own_facts(facts[start + 1 :])
    return [use, *takewhile(lambda fact: not isinstance(fact, next_deed), following)]
