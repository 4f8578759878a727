"""Add to a deed's odds what the reactions that it sets off do to its doer.

Whether one fires is never worked out here: the deed is played through the real rules, one die at a time. Two things
keep that quick. Faces that mean the same are played once, as in `paths`. And two runs that stop at the same die, with
nothing between them that can still matter, share one future.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from tracker.analysis.odds.damage import Odds, chances_from
from tracker.analysis.odds.paths import D20, Faces
from tracker.analysis.odds.ranking import helpful_among, worst_of_each
from tracker.dice import NONE_GIVEN, DieRequest, DieWanted
from tracker.fight import commands as c
from tracker.fight.facts import Fact, body, deeds, encounter
from tracker.fight.kinds import SEVERITIES
from tracker.fight.schema.linking import overlay
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.rules.decide import carry_out
from tracker.rules.events import EndlessChain
from tracker.rules.phases import has_phase_to_come
from tracker.rules.provoking import bearers_of, reactions_of
from tracker.rules.rolls import penalised_wound
from tracker.rules.step import Step
from tracker.rules.tables import read_table, table_total
from tracker.rules.wounds import down_after

# Past either of these the reactions are only named, as when a grenade lands among six mines.
MOST_RUNS = 6000
MOST_DICE = 60

_NO_SHEET = Sheet()
_DEEDS = (deeds.Attacked, encounter.AbilityUsed)
# The rolls that open a part of a deed, and that later rolls are compared with.
_LEADING = ("attack", "check")
_OPPOSING = ("defence", "counter")


class _TooManyPaths(Exception):
    pass


class _GivenFaces:
    """Dice that show these faces, and then stop the rules."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = iter(faces)

    def face(self, request: DieRequest) -> int:
        face = next(self._faces, None)
        if face is None:
            raise DieWanted(request)
        return face


class _Deed(NamedTuple):
    """The attack or ability that a run has come to: the command's own, or a reaction's."""

    # Its place among the facts.
    start: int
    # All that could matter as its first die was rolled. Its terms were settled then.
    opening: Hashable


class _Walk:
    """Finds the chance of each worst outcome for the doer, and which reactions can fire."""

    def __init__(self, state: State, command: c.Command, doer: int | None, faces: Faces, helpful: set[str]) -> None:
        self._state = replace(state, scenario=replace(state.scenario, event=()))
        self._command = command
        self._doer = doer
        self._faces = faces
        self._helpful = helpful
        self._watched = _those_who_matter(state, command, doer)
        self._heals = any(ability.heal for ability in state.scenario.ability.values() if ability.when)
        self._grenade = None
        if isinstance(command, c.Throw | c.Blast):
            self._grenade = state.scenario.grenade[command.grenade].kind
        self._futures: dict[Hashable, dict[str, Fraction]] = {}
        self._runs = 0
        # As in `Odds.reactions`.
        self.reactions: dict[tuple[int, str], bool] = {}

    def chances_after(self, faces: tuple[int, ...] = (), deed: _Deed | None = None) -> dict[str, Fraction]:
        """Return the doer's chances, given the first faces. Raises _TooManyPaths."""
        self._runs += 1
        if self._runs > MOST_RUNS or len(faces) > MOST_DICE:
            raise _TooManyPaths
        step = Step(self._state, _GivenFaces(faces), self._command.force)
        request = None
        try:
            carry_out(step, self._command)
        except DieWanted as wanted:
            request = wanted.request
        self._note_reactions(step.facts)
        results = [fact for fact in step.facts if not isinstance(fact, deeds.Rolled)]
        worst = worst_of_each(results, self._helpful).get(-1 if self._doer is None else self._doer, "unharmed")
        if request is None:
            return {worst: Fraction(1)}

        summoned = step.state.roster[len(self._state.roster) :]
        combatants = tuple(self._key_of(step[who]) for who in self._watched)
        situation = worst, self._history(step.facts), combatants, msgpack.encode(summoned)
        start = max((place for place, fact in enumerate(step.facts) if isinstance(fact, _DEEDS)), default=0)
        if deed is None or deed.start != start:
            deed = _Deed(start, situation)
        key = situation, deed.opening, self._progress(step.facts[start:], request)
        if key not in self._futures:
            chances: dict[str, Fraction] = {}
            for face, share in self._forks(request):
                for outcome, chance in self.chances_after((*faces, face), deed).items():
                    chances[outcome] = chances.get(outcome, 0) + share * chance
            self._futures[key] = chances
        return self._futures[key]

    def _note_reactions(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if isinstance(fact, deeds.Reacted):
                key = fact.who, fact.ability
                self.reactions[key] = self.reactions.get(key, False) or self._doer in fact.targets

    def _history(self, facts: Sequence[Fact]) -> Hashable:
        """Sum up what has been set off so far, and what has fired."""
        provoking: set[Hashable] = set()
        in_order: list[Hashable] = []
        has_reacted = False
        for fact in facts:
            if isinstance(fact, deeds.Reacted):
                has_reacted = True
                in_order.append((fact.who, fact.ability))
            elif isinstance(fact, deeds.Moved):
                in_order.append(fact.zone)
            elif getattr(fact, "who", None) not in self._watched:
                continue
            elif isinstance(fact, body.ConditionSet):
                in_order.append(fact)
            elif isinstance(fact, body.Wounded) and not has_reacted:
                provoking.add(("wounded", fact.who))
            elif isinstance(fact, deeds.Rolled) and fact.kind == "damage" and not has_reacted:
                provoking.add(("hit", fact.who))
        return frozenset(provoking), tuple(in_order)

    def _key_of(self, combatant: Combatant) -> Hashable:
        """Sum up a combatant. Its new wounds count only as far as they bring it down or hinder it."""
        before = self._state[combatant.id]
        if combatant is before:
            return None
        if self._heals or combatant.sheet is not before.sheet:
            return msgpack.encode(combatant)
        new_wounds = combatant.wounds[len(before.wounds) :]
        ranks = map(SEVERITIES.index, down_after(self._state, combatant))
        counts = tuple(sum(wound.rank >= rank for wound in new_wounds) for rank in ranks)
        rest = msgpack.encode(replace(combatant, sheet=_NO_SHEET, wounds=()))
        return counts, penalised_wound(self._state.rules, combatant), rest

    def _progress(self, facts: Sequence[Fact], request: DieRequest) -> Hashable:
        """Say how far the present deed has come, and which of its totals later rolls will be compared with."""
        deed = facts[0]
        rolls = [fact for fact in facts if isinstance(fact, deeds.Rolled)]
        leads = [place for place, roll in enumerate(rolls) if roll.kind in _LEADING]
        attack = deed if isinstance(deed, deeds.Attacked) else None
        asked = request.who, request.kind, request.needs, len(leads), attack and attack.targets
        if request.kind == "attack" and not (attack and attack.aim):
            # A new strike owes nothing to the rolls of the last.
            return asked
        recent = rolls[leads[-1] :] if leads else rolls
        own = [roll for roll in recent if roll.who == request.who]
        strikes_taken = sum(roll.kind == "damage" for roll in own)
        is_toughened = bool(own) and own[-1].kind == "toughness" and own[-1].success
        is_on_spot = any(isinstance(fact, deeds.HitPrecisely) for fact in facts)
        compared: list[Hashable] = []
        if attack and attack.aim and request.kind == "defence" and own and self._needs_only_hits(attack):
            # Of the first pair of rolls it matters only whether it hit, and whether clearly (5.8).
            return asked, _defence_meaning(own[0].total, own[0].needs, is_aimed=True)
        has_several_targets = len(getattr(deed, "targets", ())) > 1
        is_contested = request.kind in ("attack", *_OPPOSING)
        if is_contested or has_several_targets or self._shares_total(attack, recent, request):
            compared += [rolls[place].total for place in leads[-2 if attack and attack.aim else -1 :]]
        if is_contested:
            compared += [roll.total for roll in own if roll.kind in _OPPOSING]
        return asked, strikes_taken, is_toughened, is_on_spot, tuple(compared)

    def _needs_only_hits(self, attack: deeds.Attacked) -> bool:
        """Tell whether an attack is a single strike at one who rolls no toughness against its total (8.3)."""
        if attack.strikes > 1 or len(attack.targets) > 1:
            return False
        return self._state.rules.toughness == "ranked" and self._state[attack.targets[0]].sheet.toughness_rank is None

    def _shares_total(self, attack: deeds.Attacked | None, rolls: list[deeds.Rolled], request: DieRequest) -> bool:
        """Tell whether several strikes roll toughness against one attack total (5.6)."""
        if attack is None or attack.strikes == 1 or not isinstance(self._command, c.Attack):
            return False
        kinds = {request.kind, *(roll.kind for roll in rolls)}
        is_one_roll = "counter" in kinds or (self._command.rolls or self._state.rules.multiple_rolls) == "once"
        return is_one_roll and "toughness" in kinds

    def _forks(self, request: DieRequest) -> Iterator[tuple[int, Fraction]]:
        """Yield one face for each meaning that the die can have, with the chance of that meaning."""
        sides = self._faces if request.sides == len(D20) else range(1, request.sides + 1)
        groups: dict[Hashable, list[int]] = {}
        for face in sides:
            groups.setdefault(self._meaning(request, face), []).append(face)
        for group in groups.values():
            yield group[0], Fraction(len(group), len(sides))

    def _meaning(self, request: DieRequest, face: int) -> Hashable:
        total = face + sum(request.terms.values())
        if request.kind == "damage":
            total = table_total(self._state.rules, face, total)
            return tuple(read_table(kind, total, tough) for kind in (None, self._grenade) for tough in (False, True))
        if request.kind == "defence":
            is_aimed = isinstance(self._command, c.Attack) and self._command.aim is not None
            return _defence_meaning(total, request.needs, is_aimed)
        if request.needs is None or request.kind in ("attack", "counter"):
            return face
        return total >= request.needs


# The doer's chances, or None if there were too many paths; and the reactions that were met.
_Result = tuple[dict[str, Fraction] | None, dict[tuple[int, str], bool]]


class _LatestWalk:
    """Keeps the result of the last walk. A form asks for the same odds again at every key that is typed."""

    def __init__(self) -> None:
        self._latest: tuple[State | None, object, _Result] = (None, None, (None, {}))

    def result(self, state: State, command: c.Command, doer: int | None, faces: Faces, helpful: set[str]) -> _Result:
        known_state, known_question, result = self._latest
        if known_state is state and known_question == (command, faces):
            return result
        walk = _Walk(state, command, doer, faces, helpful)
        try:
            result = walk.chances_after(), walk.reactions
        except (_TooManyPaths, EndlessChain):
            result = None, walk.reactions
        self._latest = state, (command, faces), result
        return result


_latest_walk = _LatestWalk()


def _defence_meaning(total: int, needs: int | None, is_aimed: bool) -> Hashable:
    if needs is None:
        return None
    # A tie matters to an aimed attack (5.8).
    return total >= needs, is_aimed and total >= needs - 1


def _targets_of(command: c.Command) -> c.Who:
    if isinstance(command, c.Hurt):
        return command.who
    if isinstance(command, c.Attack | c.Cast | c.Throw | c.Blast):
        return command.targets
    return ()


def _friends_who_react(state: State, fallen: Combatant) -> list[Combatant]:
    team = state.team(fallen)
    bearers = (other for other in bearers_of(state, "friend-falls") if other.standing)
    return [other for other in bearers if other.id != fallen.id and state.team(other) == team]


def _those_who_matter(state: State, command: c.Command, doer: int | None) -> list[int]:
    """List the doer, a lone target, all who react, and all whose fall changes anything. The rest are bystanders."""
    named = {doer}
    if len(_targets_of(command)) == 1:
        named.update(_targets_of(command))
    if state.has_boss_keys:
        for combatant in state.roster:
            named.add(combatant.owner)
            named.update(run.giver for effect in combatant.effects for run in effect.each_run)
    reacting_teams = {state.team(other) for other in bearers_of(state, "friend-falls")}
    found = []
    for combatant in state.lineup():
        is_active = combatant.sheet.phase or combatant.sheet.aura or reactions_of(state, combatant)
        if is_active or combatant.id in named or state.team(combatant) in reacting_teams:
            found.append(combatant.id)
    return found


def _now_and_next(combatant: Combatant) -> list[Combatant]:
    """List a combatant as it is, and as it will be if a blow begins its next phase."""
    if not has_phase_to_come(combatant):
        return [combatant]
    return [combatant, replace(combatant, sheet=overlay(combatant.sheet, combatant.sheet.phase[0].changes))]


def _first_reactions(state: State, command: c.Command, doer: int | None) -> list[tuple[int, str]]:
    """List the reactions that a deed might set off directly, going only by who has which."""
    victims = list(_targets_of(command))
    is_countered = isinstance(command, c.Attack) and any(made.kind == "counter" for made in command.defences.values())
    if doer is not None and (is_countered or not victims):
        victims.append(doer)
    found = []
    for who in victims:
        for when in ("hit", "wounded", "falls"):
            found += [(who, key) for bearer in _now_and_next(state[who]) for key in reactions_of(state, bearer, when)]
        for other in _friends_who_react(state, state[who]):
            found += [(other.id, key) for key in reactions_of(state, other, "friend-falls")]
    return found


def add_reactions(state: State, command: c.Command, odds: Odds, faces: Faces) -> None:
    """Name in a deed's odds the reactions that it may set off, and count in what they do to its doer.

    A player is supposed to take a reaction, and everyone to meet one with the sheet's defence.
    """
    if not isinstance(command, c.Attack | c.Cast | c.Throw | c.Blast | c.Hurt | c.Move):
        return
    doer = None if isinstance(command, c.Blast | c.Hurt) else actor_of(state, command).id
    candidates = _first_reactions(state, command, doer)
    if not candidates and not isinstance(command, c.Move):
        return
    helpful = set(odds.helpful)
    if doer is not None:
        effects = [ability.effect for ability in state.scenario.ability.values() if ability.when]
        helpful |= helpful_among(state.scenario, state[doer], effects)
    chances, reactions = _latest_walk.result(state, replace(command, given=NONE_GIVEN), doer, faces, helpful)
    if chances is None:
        odds.reactions = dict.fromkeys([*candidates, *reactions], False)
        return
    odds.reactions = dict(reactions)
    if doer is not None and any(reactions.values()):
        odds.outcomes[doer] = chances_from(chances.items(), helpful)
        odds.helpful |= helpful & chances.keys()
