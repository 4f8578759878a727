"""Note in each simulated fight who felled whom and who had to dodge, and sum up why a team loses."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeVar

from tracker.fight.facts import Fact
from tracker.fight.facts.body import ConditionSet
from tracker.fight.facts.deeds import Attacked, Countered, Exploded, Reacted, Threw
from tracker.fight.facts.encounter import AbilityUsed, ConditionWorked, EventFired
from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State

T = TypeVar("T")


class Means(NamedTuple):
    """What felled someone."""

    # "weapon", "grenade", "ability", "condition" or "event".
    kind: str
    key: str


class Fall(NamedTuple):
    """How someone of a team fell in a fight that the team lost."""

    team: str
    # The name that the feller shares with its copies. It is empty if nobody did it.
    by: str
    means: Means
    round: int


def group_name(combatant: Combatant) -> str:
    """Return the name that a combatant shares with its copies."""
    if combatant.sheet.player:
        return combatant.name
    return _name_without_number(combatant.name)


@lru_cache(maxsize=4096)
def _name_without_number(name: str) -> str:
    return name_parts(name)[0]


# The facts that begin something that can fell, each with its kind of means and the field that has the key.
_DEEDS: dict[type[Fact], tuple[str, str]] = {
    Attacked: ("weapon", "weapon"),
    Countered: ("weapon", "weapon"),
    Threw: ("grenade", "grenade"),
    Exploded: ("grenade", "grenade"),
    AbilityUsed: ("ability", "ability"),
    Reacted: ("ability", "ability"),
    ConditionWorked: ("condition", "name"),
    EventFired: ("event", "name"),
}


def _means_of(fall: ConditionSet, facts: Sequence[Fact]) -> Means | None:
    """Return the means of the last deed before a fall, which is among these facts."""
    deed = None
    for fact in facts:
        if fact is fall:
            break
        if type(fact) in _DEEDS and (type(fact) is not Countered or fact.success):
            deed = fact
    if deed is None:
        return None
    kind, key_field = _DEEDS[type(deed)]
    return Means(kind, getattr(deed, key_field))


class FightNotes:
    """The falls, the defences and the panics of one fight."""

    def __init__(self) -> None:
        # By the fallen: its fall, the facts of that command, and the round. Only the losers' are looked into.
        self.falls: dict[int, tuple[ConditionSet, Sequence[Fact], int]] = {}
        # By the defender, the actions that were spent on defences.
        self.defences: defaultdict[int, int] = defaultdict(int)
        self.panicked: set[int] = set()

    def note_fall(self, fall: ConditionSet, facts: Sequence[Fact], round_number: int) -> None:
        """Note a combatant's first fall, which is among these facts."""
        if fall.condition in ("down", "dead") and fall.who not in self.falls:
            self.falls[fall.who] = (fall, facts, round_number or 1)


@dataclass
class Losses:
    """The counts of the fights that each team lost."""

    fights: Counter[str] = field(default_factory=Counter)
    # By the team, the goal that it lost to, and the round.
    goals: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    falls: Counter[Fall] = field(default_factory=Counter)
    # Actions spent on defence, by the team and by how many actions make the defender's turn.
    defences: Counter[tuple[str, int]] = field(default_factory=Counter)
    # By the team, how many of it took part, and how many of those panicked.
    members: Counter[str] = field(default_factory=Counter)
    panics: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Losses") -> "Losses":
        return Losses(
            self.fights + other.fights,
            self.goals + other.goals,
            self.falls + other.falls,
            self.defences + other.defences,
            self.members + other.members,
            self.panics + other.panics,
        )

    def count(self, last: State, winner: str, notes: FightNotes) -> None:
        """Count one fight that a team has won against all the others."""
        teams = list(map(last.team, last.roster))
        for team in set(teams) - {winner}:
            self.fights[team] += 1
            if last.won_by:
                self.goals[team, last.won_by, max(1, last.round)] += 1
        for combatant, team in zip(last.roster, teams, strict=True):
            has_panicked = combatant.id in notes.panicked
            if team != winner and (has_panicked or not combatant.away):
                self.members[team] += 1
                self.panics[team] += has_panicked
        for who, (fall, facts, round_number) in notes.falls.items():
            means = None if teams[who] == winner else _means_of(fall, facts)
            if means is not None:
                feller = "" if fall.by is None else group_name(last.roster[fall.by])
                self.falls[Fall(teams[who], feller, means, round_number)] += 1
        for who, actions in notes.defences.items():
            if teams[who] != winner:
                self.defences[teams[who], last.roster[who].sheet.full_actions or 1] += actions


class WhyLost(NamedTuple):
    """Why a team loses. The shares and means are of the fights that it lost."""

    fights: int
    # The goal that it lost to most, with the share of its losses.
    goal: str | None
    goal_share: float
    # Who felled most of it, with the share of its falls; with what most often, and in which round most often.
    felled_by: str | None
    share: float
    means: Means | None
    round: int | None
    turns_defending: float
    # The round in which that goal is most often met.
    goal_round: int | None = None
    # The share of its members who panic.
    panic_share: float = 0.0


def _commonest(counts: Counter[T]) -> T:
    """Of equals the least wins, so that the order in which tallies were added does not matter."""
    return min(counts, key=lambda key: (-counts[key], str(key)))


def why_lost(losses: Losses, team: str) -> WhyLost | None:
    """Sum up a team's losses, if it has any."""
    fights = losses.fights[team]
    if not fights:
        return None
    turns = sum(count / actions for (owner, actions), count in sorted(losses.defences.items()) if owner == team)
    why = WhyLost(fights, None, 0.0, None, 0.0, None, None, turns / fights)
    why = why._replace(panic_share=losses.panics[team] / max(1, losses.members[team]))
    goals: Counter[str] = Counter()
    for (loser, goal, _round), count in losses.goals.items():
        if loser == team:
            goals[goal] += count
    if goals:
        goal = _commonest(goals)
        met = Counter({key[2]: count for key, count in losses.goals.items() if key[:2] == (team, goal)})
        why = why._replace(goal=goal, goal_share=goals[goal] / fights, goal_round=_commonest(met))
    falls = {fall: count for fall, count in losses.falls.items() if fall.team == team}
    if not falls:
        return why
    fellers: Counter[str] = Counter()
    for fall, count in falls.items():
        fellers[fall.by] += count
    feller = _commonest(fellers)
    means: Counter[Means] = Counter()
    rounds: Counter[int] = Counter()
    for fall, count in falls.items():
        if fall.by == feller:
            means[fall.means] += count
            rounds[fall.round] += count
    share = fellers[feller] / fellers.total()
    return why._replace(felled_by=feller or None, share=share, means=_commonest(means), round=_commonest(rounds))
