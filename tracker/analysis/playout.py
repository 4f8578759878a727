"""One simulated fight through the real rules, and the tally of many."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracker.analysis.tactics import Tactician
from tracker.dice import StreamDice
from tracker.fight import commands as c
from tracker.fight.conditions import PANICS
from tracker.fight.facts.body import EffectGained, Wounded
from tracker.fight.kinds import Severity
from tracker.fight.sheet import Source
from tracker.fight.state import State
from tracker.rules.decide import decide
from tracker.rules.fear import is_blind
from tracker.rules.step import Step

USUAL_DOWN_AFTER: dict[Severity, int] = {"severe": 1, "medium": 3}
MOST_ROUNDS = 50
# A fight in which nobody has attacked for this many rounds is a stalemate.
QUIET_ROUNDS = 3
RISKS = ("death", "severe", "blind", "panic")
# Results that are no side's name, since a side is never empty and holds no line break.
STALEMATE, NOBODY = "\nstalemate", "\nnobody"


@dataclass
class Tally:
    """Whole numbers only, so that tallies add up the same in any order."""

    fights: int = 0
    dice: int = 0
    results: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    risks: Counter[tuple[int, str]] = field(default_factory=Counter)
    # The first fight with each result.
    examples: dict[str, int] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        both = [*self.examples.items(), *other.examples.items()]
        return Tally(
            self.fights + other.fights,
            self.dice + other.dice,
            self.results + other.results,
            self.rounds + other.rounds,
            self.risks + other.risks,
            dict(sorted(both, key=lambda example: -example[1])),
        )


def needs_dropping_out(state: State) -> c.Who:
    """Those whom no wound would ever stop."""
    if state.rules.down_after:
        return ()
    return tuple(one.id for one in state.everyone() if one.sheet.down_after is None)


class Playout:
    def __init__(self, state: State, dice: StreamDice) -> None:
        self.state, self._dice = state, dice
        self._tactician = Tactician(state, dice.pick)
        self.result = STALEMATE

    def _do(self, command: c.Command) -> tuple[c.Command, Step]:
        step = decide(self.state, command, self._dice)
        self.state = step.state
        return command, step

    def _fears(self, sources: list[int]) -> Iterator[tuple[c.Command, Step]]:
        """Each sees the first frightening enemy, and one fright is all that a sight can give."""
        frightened: set[int] = set()
        for source in sources:
            if self.state[source].sheet.frightening and self.state[source].standing:
                enemies = self._tactician.enemies(self.state, source)
                seeing = tuple(one.id for one in enemies if one.id not in frightened and not is_blind(one))
                if seeing:
                    frightened.update(seeing)
                    yield self._do(c.Fear(seeing, seeing, Source(source)))

    def _is_decided(self) -> bool:
        teams = self._tactician.teams
        standing = {teams[one.id] for one in self.state.roster if one.condition == "ready" and not one.away}
        if len(standing) < 2:
            self.result = standing.pop() if standing else NOBODY
        return self.result != STALEMATE

    def steps(self) -> Iterator[tuple[c.Command, Step]]:
        if tireless := needs_dropping_out(self.state):
            yield self._do(c.Edit(tireless, {"down_after": USUAL_DOWN_AFTER}))
        if not self.state.started:
            yield self._do(c.Start())
            yield from self._fears(list(range(len(self.state.roster))))
        first_round = last_blow = self.state.round
        is_over, choose = self._is_decided(), self._tactician.choose
        while not is_over and self.state.round < min(first_round + MOST_ROUNDS, last_blow + QUIET_ROUNDS + 1):
            command = choose(self.state)
            yield self._do(command)
            if isinstance(command, c.Attack | c.Throw):
                last_blow, is_over = self.state.round, self._is_decided()
            elif isinstance(command, c.Summon):
                yield from self._fears([command.who])


def fight_dice(seed: int, number: int, keeps_faces: bool = False) -> StreamDice:
    return StreamDice(f"{seed}/{number}", keeps_faces)


def play_many(state: State, seed: int, numbers: range) -> Tally:
    """Each fight's dice depend on its number alone, so it does not matter which worker plays it."""
    tally = Tally(len(numbers))
    for number in numbers:
        dice = fight_dice(seed, number)
        playout, suffered = Playout(state, dice), set()
        for _command, step in playout.steps():
            for fact in step.facts:
                if type(fact) is Wounded:
                    if fact.wound.severity == "severe":
                        suffered.add((fact.who, "severe"))
                elif type(fact) is EffectGained and fact.effect.name in (*PANICS, "blind-for-life"):
                    suffered.add((fact.who, "panic" if fact.effect.name in PANICS else "blind"))
        tally.risks.update(suffered)
        tally.risks.update((one.id, "death") for one in playout.state.roster if one.condition == "dead")
        tally.dice += dice.rolled
        tally.results[playout.result] += 1
        tally.examples.setdefault(playout.result, number)
        tally.rounds[playout.state.round - max(1, state.round) + 1] += 1
    return tally
