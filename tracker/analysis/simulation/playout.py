"""Play one simulated fight through the real rules, and tally many."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.sides import is_decided
from tracker.analysis.simulation.losses import FightNotes, Losses, group_name
from tracker.analysis.tactics.choice import choose
from tracker.dice import NoDice, StreamDice
from tracker.fight import commands as c
from tracker.fight.conditions import PANICS
from tracker.fight.facts.body import ConditionSet, EffectGained, Wounded
from tracker.fight.facts.bosses import Dismissed, PhaseBegan
from tracker.fight.facts.deeds import Attacked, Moved, Reacted, Spent, Threw
from tracker.fight.facts.encounter import AbilityUsed, EventFired
from tracker.fight.facts.flow import Entered, Joined
from tracker.fight.kinds import Severity
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules.decide import carry_out, decide
from tracker.rules.fear import is_blind
from tracker.rules.queries import enemies
from tracker.rules.step import SilentStep
from tracker.rules.summons import summonable_by
from tracker.rules.triggers import due_items, next_round_of

USUAL_DOWN_AFTER: dict[Severity, int] = {"severe": 1, "medium": 3}
MOST_ROUNDS = 50
# A fight in which nothing has happened for this many rounds, and nothing is due, is a stalemate.
QUIET_ROUNDS = 3
RISKS = ("death", "severe", "blind", "panic")
# Results that are no side's name, since a side is never empty and holds no line break.
STALEMATE = "\nstalemate"
NOBODY = "\nnobody"
# An event ended the fight, and named no winner.
ENDED = "\nended"
NO_WINNER = (NOBODY, ENDED, STALEMATE)


# The facts that a playout looks at: those that show activity, bring someone in, or may decide the fight.
_ACTIVITY = frozenset((Attacked, Threw, AbilityUsed, Reacted, Wounded, Moved))
_ARRIVALS = frozenset((Entered, Joined))
_MAY_DECIDE = frozenset((ConditionSet, EventFired, Dismissed, PhaseBegan, *_ARRIVALS))
_NOTABLE = frozenset((EffectGained, Spent, *_ACTIVITY, *_MAY_DECIDE))
_RISK_OF_EFFECT = dict.fromkeys(PANICS, "panic") | {"blind-for-life": "blind"}


class Fighter(NamedTuple):
    """A combatant as a forecast lists it."""

    # Its id, or its name if it is added on the way, since its id then differs from fight to fight.
    key: int | str
    name: str
    team: str
    tactics: str
    # What it shares with its copies: their name, and their template.
    group: tuple[str, ...] = ()


def fighter_of(state: State, combatant: Combatant, key: int | str) -> Fighter:
    group = (group_name(combatant), *combatant.sheet.templates)
    return Fighter(key, combatant.name, state.team(combatant), combatant.sheet.tactics, group)


@dataclass
class Tally:
    """The counts of many fights. They are whole numbers only, so that tallies add up the same in any order."""

    fights: int = 0
    dice: int = 0
    # Fights by their winning team, or by one of `NO_WINNER`.
    results: Counter[str] = field(default_factory=Counter)
    # Fights by their length.
    rounds: Counter[int] = field(default_factory=Counter)
    # Fights by a fighter's key and one of the `RISKS` that it met.
    risks: Counter[tuple[int | str, str]] = field(default_factory=Counter)
    # The first fight with each result.
    examples: dict[str, int] = field(default_factory=dict)
    # Those who entered or were added in any fight.
    joined: set[Fighter] = field(default_factory=set)
    # Fights by the name of each who was added in them.
    added: Counter[str] = field(default_factory=Counter)
    # Fights by the goal that won them.
    goals: Counter[str] = field(default_factory=Counter)
    losses: Losses = field(default_factory=Losses)

    def __add__(self, other: "Tally") -> "Tally":
        # The lowest number comes last, so it is the one that the dictionary keeps.
        examples = sorted([*self.examples.items(), *other.examples.items()], key=lambda example: -example[1])
        return Tally(
            self.fights + other.fights,
            self.dice + other.dice,
            self.results + other.results,
            self.rounds + other.rounds,
            self.risks + other.risks,
            dict(examples),
            self.joined | other.joined,
            self.added + other.added,
            self.goals + other.goals,
            self.losses + other.losses,
        )


def needs_down_after(state: State) -> bool:
    """Tell whether there is anyone whom no wound would ever put down, so that a simulation must assume a limit."""
    if state.rules.down_after:
        return False
    sheets = [combatant.sheet for combatant in state.everyone()]
    for event in state.scenario.event:
        sheets += [line.command.sheet for line in event.do if type(line.command) is c.Add]
    sheets += summonable_by(state.scenario, sheets)
    return any(sheet.down_after is None for sheet in sheets)


def assumed_rules(state: State) -> c.Command | None:
    """Return the command that adds to the house rules what a simulation assumes, if it assumes anything."""
    if not needs_down_after(state):
        return None
    return c.SetRules(replace(state.rules, down_after=USUAL_DOWN_AFTER), ("down_after",))


def as_simulated(state: State) -> State:
    """Return the state with the assumed house rules."""
    rules = assumed_rules(state)
    if rules is None:
        return state
    return decide(state, rules, NoDice()).state


def _has_goal_due(state: State) -> bool:
    """Tell whether a round to come will decide the fight, so that it is no stalemate however long it is."""
    return any(next_round_of(state, goal) for goal in state.scenario.goal)


class Playout:
    """One fight in which tactics play everyone. It adds nothing to play at the table but fear on first sight."""

    def __init__(self, state: State, dice: StreamDice) -> None:
        self.state = state
        self._dice = dice
        # Who has met which of the risks, death aside.
        self.suffered: set[tuple[int, str]] = set()
        self.notes = FightNotes()
        self._last_active_round = state.round
        # Facts set these, so that the slower checks are made only after a command that could matter to them.
        self._may_be_decided = False
        self._has_arrivals = False

    @property
    def result(self) -> str:
        """The winning team, or one of `NO_WINNER`."""
        if self.state.winner:
            return self.state.scenario.team_of(self.state.winner)
        standing = self.state.teams_standing()
        if len(standing) > 1 and self.state.ended:
            return ENDED
        if len(standing) > 1 or not is_decided(self.state):
            return STALEMATE
        return standing[0] if standing else NOBODY

    def _carry_out(self, command: c.Command) -> c.Command:
        """Carry out a command, take note of its facts, and return it."""
        before = self.state
        step = SilentStep(before, self._dice)
        carry_out(step, command)
        self.state = step.state
        # The targets of the attack that is being declared. What they spend goes on their defence.
        defenders: c.Who = ()
        for fact in step.facts:
            kind = type(fact)
            if kind not in _NOTABLE:
                continue
            if type(fact) is Spent:
                if fact.who in defenders:
                    self.notes.defences[fact.who] += 1
            elif kind in _ACTIVITY:
                self._last_active_round = step.state.round
                defenders = ()
                if type(fact) is Wounded and fact.wound.severity == "severe":
                    self.suffered.add((fact.who, "severe"))
                elif type(fact) is Attacked:
                    defenders = fact.targets
            elif type(fact) is EffectGained:
                risk = _RISK_OF_EFFECT.get(fact.effect.name)
                if risk:
                    self.suffered.add((fact.who, risk))
                if risk == "panic":
                    self.notes.panicked.add(fact.who)
            else:
                self._may_be_decided = True
                self._has_arrivals |= kind in _ARRIVALS
                if type(fact) is ConditionSet:
                    self.notes.note_fall(fact, step.facts, before.round)
        return command

    def _frighten(self, before: State | None) -> Iterator[c.Command]:
        """Have enemies roll fear of frightening combatants who were not there `before`.

        Each enemy rolls once, however many it sees.
        """
        frightened: set[int] = set()
        for source in self.state.roster:
            if not (source.sheet.frightening and source.standing) or self.state.ended:
                continue
            if before is None or source.id >= len(before.roster) or before[source.id].away:
                rivals = enemies(self.state, source)
                seeing = tuple(rival.id for rival in rivals if rival.id not in frightened and not is_blind(rival))
                if seeing:
                    frightened.update(seeing)
                    yield self._carry_out(c.Fear(seeing, seeing, Source(source.id)))

    def commands(self) -> Iterator[c.Command]:
        """Play the fight, and yield each command once it has been carried out."""
        if not self.state.started:
            yield self._carry_out(c.Start())
            yield from self._frighten(None)
        last_round = self.state.round + MOST_ROUNDS
        self._last_active_round = self.state.round
        self._may_be_decided = True
        self._has_arrivals = False
        while self.state.round < last_round or _has_goal_due(self.state):
            before = self.state
            if self._may_be_decided and is_decided(before):
                return
            if before.round > self._last_active_round + QUIET_ROUNDS and not due_items(before):
                return
            self._may_be_decided = False
            yield self._carry_out(choose(before, for_players=True))
            if self._has_arrivals:
                self._last_active_round = self.state.round
                yield from self._frighten(before)
                self._has_arrivals = False


def fight_dice(seed: int, number: int) -> StreamDice:
    return StreamDice(f"{seed}/{number}")


def _play_and_count(tally: Tally, playout: Playout, number: int) -> None:
    first = playout.state
    for _command in playout.commands():
        pass
    last = playout.state
    # Those with a higher id were added on the way, and go by name.
    known = len(first.roster)
    suffered = playout.suffered
    for combatant in last.roster:
        if combatant.condition == "dead":
            suffered.add((combatant.id, "death"))
        if combatant.id >= known:
            tally.joined.add(fighter_of(last, combatant, combatant.name))
            tally.added[combatant.name] += 1
        elif first.roster[combatant.id].away and (combatant.last_turn or not combatant.away):
            tally.joined.add(fighter_of(last, combatant, combatant.id))
    risks: Iterable[tuple[int | str, str]] = suffered
    if len(last.roster) > known:
        risks = {(who if who < known else last[who].name, risk) for who, risk in suffered}
    for risk in risks:
        tally.risks[risk] += 1
    result = playout.result
    tally.results[result] += 1
    if last.won_by:
        tally.goals[last.won_by] += 1
    if result not in NO_WINNER:
        tally.losses.count(last, result, playout.notes)
    tally.examples.setdefault(result, number)
    tally.rounds[last.round - max(1, first.round) + 1] += 1


def play_many(state: State, seed: int, numbers: range) -> Tally:
    """Play the fights with these numbers. A fight's dice depend on its number, and not on who plays it."""
    tally = Tally(len(numbers))
    state = as_simulated(state)
    for number in numbers:
        dice = fight_dice(seed, number)
        _play_and_count(tally, Playout(state, dice), number)
        tally.dice += len(dice.faces)
    return tally
