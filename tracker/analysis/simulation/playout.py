"""One simulated fight through the real rules, and the tally of many."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.sides import is_decided
from tracker.analysis.tactics.choice import choose
from tracker.dice import NoDice, StreamDice
from tracker.fight import commands as c
from tracker.fight.conditions import PANICS
from tracker.fight.facts.body import ConditionSet, EffectGained, Wounded
from tracker.fight.facts.deeds import Attacked, Moved, Threw
from tracker.fight.facts.encounter import AbilityUsed, EventFired
from tracker.fight.facts.flow import Entered, Joined
from tracker.fight.kinds import Severity
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules.decide import carry_out, decide
from tracker.rules.events import coming
from tracker.rules.fear import is_blind
from tracker.rules.queries import enemies
from tracker.rules.step import SilentStep

USUAL_DOWN_AFTER: dict[Severity, int] = {"severe": 1, "medium": 3}
MOST_ROUNDS = 50
# A fight in which nothing has stirred for this many rounds, and nothing is due, is a stalemate.
QUIET_ROUNDS = 3
RISKS = ("death", "severe", "blind", "panic")
# Results that are no side's name, since a side is never empty and holds no line break.
STALEMATE = "\nstalemate"
NOBODY = "\nnobody"


_STIRS = frozenset((Attacked, Threw, AbilityUsed, Wounded, Moved))
_ARRIVALS = frozenset((Entered, Joined))
_MAY_DECIDE = frozenset((ConditionSet, EventFired, *_ARRIVALS))
_NOTABLE = frozenset((EffectGained, *_STIRS, *_MAY_DECIDE))
_RISK_OF_EFFECT = dict.fromkeys(PANICS, "panic") | {"blind-for-life": "blind"}


class Fighter(NamedTuple):
    # Its id, or its name if it is added on the way, since its id then differs from fight to fight.
    key: int | str
    name: str
    team: str
    tactics: str


def fighter(state: State, one: Combatant, key: int | str) -> Fighter:
    return Fighter(key, one.name, state.team(one), one.sheet.tactics)


@dataclass
class Tally:
    """Whole numbers only, so that tallies add up the same in any order."""

    fights: int = 0
    dice: int = 0
    results: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    risks: Counter[tuple[int | str, str]] = field(default_factory=Counter)
    # The first fight with each result.
    examples: dict[str, int] = field(default_factory=dict)
    # Those who entered or were added in any fight.
    joined: set[Fighter] = field(default_factory=set)

    def __add__(self, other: "Tally") -> "Tally":
        both = [*self.examples.items(), *other.examples.items()]
        return Tally(
            self.fights + other.fights,
            self.dice + other.dice,
            self.results + other.results,
            self.rounds + other.rounds,
            self.risks + other.risks,
            dict(sorted(both, key=lambda example: -example[1])),
            self.joined | other.joined,
        )


def needs_dropping_out(state: State) -> bool:
    """Whether there is anyone whom no wound would ever stop."""
    added = (line.command.sheet for event in state.scenario.event for line in event.do if type(line.command) is c.Add)
    sheets = (*(one.sheet for one in state.everyone()), *added)
    return not state.rules.down_after and any(sheet.down_after is None for sheet in sheets)


def assumed_rules(state: State) -> c.Command | None:
    """What a simulation adds to the house rules."""
    if not needs_dropping_out(state):
        return None
    return c.SetRules(replace(state.rules, down_after=USUAL_DOWN_AFTER), ("down_after",))


def as_simulated(state: State) -> State:
    rules = assumed_rules(state)
    if rules is None:
        return state
    return decide(state, rules, NoDice()).state


class Playout:
    """Tactics play everyone, and nothing else happens that would not at the table, but for fear on first sight."""

    def __init__(self, state: State, dice: StreamDice) -> None:
        self.state = state
        self._dice = dice
        # Who has met which of the risks, death aside.
        self.suffered: set[tuple[int, str]] = set()
        self._last_stir = state.round
        self._may_be_decided = self._has_arrivals = False

    @property
    def result(self) -> str:
        standing = self.state.teams_standing()
        if len(standing) > 1 or not is_decided(self.state):
            return STALEMATE
        return standing[0] if standing else NOBODY

    def _do(self, command: c.Command) -> c.Command:
        carry_out(step := SilentStep(self.state, self._dice), command)
        self.state = step.state
        for fact in step.facts:
            kind = type(fact)
            if kind not in _NOTABLE:
                continue
            if kind in _STIRS:
                self._last_stir = step.state.round
                if type(fact) is Wounded and fact.wound.severity == "severe":
                    self.suffered.add((fact.who, "severe"))
            elif type(fact) is not EffectGained:
                self._may_be_decided = True
                self._has_arrivals |= kind in _ARRIVALS
            elif risk := _RISK_OF_EFFECT.get(fact.effect.name):
                self.suffered.add((fact.who, risk))
        return command

    def _fears(self, before: State | None) -> Iterator[c.Command]:
        """Of those who were not there before. One fright is all that a sight can give, however many it shows."""
        frightened: set[int] = set()
        for source in self.state.roster:
            if not (source.sheet.frightening and source.standing) or self.state.ended:
                continue
            if before is None or source.id >= len(before.roster) or before[source.id].away:
                rivals = enemies(self.state, source)
                seeing = tuple(one.id for one in rivals if one.id not in frightened and not is_blind(one))
                if seeing:
                    frightened.update(seeing)
                    yield self._do(c.Fear(seeing, seeing, Source(source.id)))

    def commands(self) -> Iterator[c.Command]:
        """Each, once it has been carried out."""
        if not self.state.started:
            yield self._do(c.Start())
            yield from self._fears(None)
        last_round = self.state.round + MOST_ROUNDS
        self._last_stir = self.state.round
        self._may_be_decided = True
        self._has_arrivals = False
        while (before := self.state).round < last_round:
            if self._may_be_decided and is_decided(before):
                return
            if before.round > self._last_stir + QUIET_ROUNDS and not coming(before):
                return
            self._may_be_decided = False
            yield self._do(choose(before, (), True))
            if self._has_arrivals:
                self._last_stir = self.state.round
                yield from self._fears(before)
                self._has_arrivals = False


def fight_dice(seed: int, number: int) -> StreamDice:
    return StreamDice(f"{seed}/{number}")


def _newcomers_by_name(state: State, known: int, suffered: set[tuple[int, str]]) -> set[tuple[int | str, str]]:
    return {(who if who < known else state[who].name, risk) for who, risk in suffered}


def _count_fight(tally: Tally, playout: Playout, number: int) -> None:
    first = playout.state
    deque(playout.commands(), maxlen=0)
    suffered = playout.suffered
    last = playout.state
    known = len(first.roster)
    for one in last.roster:
        if one.condition == "dead":
            suffered.add((one.id, "death"))
        if one.id >= known or (first.roster[one.id].away and (one.last_turn or not one.away)):
            tally.joined.add(fighter(last, one, one.id if one.id < known else one.name))
    for risk in suffered if len(last.roster) == known else _newcomers_by_name(last, known, suffered):
        tally.risks[risk] += 1
    tally.results[result := playout.result] += 1
    tally.examples.setdefault(result, number)
    tally.rounds[last.round - max(1, first.round) + 1] += 1


def play_many(state: State, seed: int, numbers: range) -> Tally:
    """Each fight's dice depend on its number alone, so it does not matter which worker plays it."""
    tally = Tally(len(numbers))
    state = as_simulated(state)
    for number in numbers:
        _count_fight(tally, Playout(state, dice := fight_dice(seed, number)), number)
        tally.dice += len(dice.faces)
    return tally
