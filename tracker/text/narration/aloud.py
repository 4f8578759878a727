"""Sum up a run of commands in a few lines that the GM can read to the table, with no dice and no secret name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeGuard

from tracker.fight.facts import Fact, body, bosses, deeds, encounter, facts_with_states, flow
from tracker.fight.history import Played
from tracker.fight.kinds import SEVERITIES, When
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.messages import noun
from tracker.rules.zones import hidden_zones
from tracker.text.describe.combatants import wound_name
from tracker.text.language.i18n import _
from tracker.text.language.inflection import fill
from tracker.text.language.labels import effect_noun, zone_noun
from tracker.text.narration.reactions import reaction_sentence
from tracker.text.narration.speech import (
    arrival_sentence,
    cloud_sentence,
    condition_clause,
    effect_clause,
    healed_clause,
    miss_sentence,
    move_sentence,
    sentence,
    subject_of,
    wounded_clause,
)
from tracker.text.render.spans import Paragraph, Span

# With more non-players than this to tell of, they are grouped by what happened to them.
_MOST_IN_FULL = 4
_SOMEONE = ("кто-то", "кого-то", "кому-то", "кого-то", "кем-то", "ком-то")
_CONDITIONS_WORST_FIRST = ("dead", "down", "surrendered", "ready")


@dataclass
class _Changes:
    """What happened to one combatant."""

    # Each wound, with whoever or whatever caused it.
    wounds: list[tuple[Wound, str]] = field(default_factory=list)
    # An ordered set of the effects' names.
    effects: dict[str, None] = field(default_factory=dict)
    is_healed: bool = False
    has_new_phase: bool = False
    # Its new condition, such as “down”, and the cause of that.
    condition: str | None = None
    felled_by: str = ""

    @property
    def worst_wound(self) -> Wound:
        return max((wound for wound, _cause in self.wounds), key=lambda wound: wound.rank)

    @property
    def group_key(self) -> tuple[int, str]:
        """A key that is the same for those who share a sentence. The worst sorts first."""
        if self.condition is not None:
            return _CONDITIONS_WORST_FIRST.index(self.condition), ""
        after_conditions = len(_CONDITIONS_WORST_FIRST) + len(SEVERITIES)
        if self.wounds:
            return after_conditions - self.worst_wound.rank, wound_name(self.worst_wound)
        return after_conditions + 1, next(iter(self.effects), "")


def _is_attack(fact: Fact) -> TypeGuard[deeds.Attacked | deeds.Threw | encounter.AbilityUsed]:
    if isinstance(fact, encounter.AbilityUsed):
        return fact.is_attack
    return isinstance(fact, deeds.Attacked | deeds.Threw)


class _Passage:
    """Collects what happens in some steps, and then tells it. Names are as they stand after the last step."""

    def __init__(self, final_state: State) -> None:
        self._state = final_state
        self._changes: dict[int, _Changes] = {}
        # Whether each attacker did any harm.
        self._did_harm: dict[int, bool] = {}
        self._arrivals: list[int] = []
        # Each stunt, with whether it came off.
        self._stunts: list[tuple[deeds.StuntTried, bool]] = []
        # An ordered set of those who reacted, each with what it answered.
        self._reactions: dict[tuple[int, When | None], None] = {}
        # An ordered set of zones, each with the condition that filled it.
        self._clouds: dict[tuple[str, str], None] = {}
        # Where each went before doing or suffering anything, and where it went afterwards.
        self._early_moves: dict[int, str] = {}
        self._late_moves: dict[int, str] = {}
        # The name of the effect that is doing harm just now, such as burning.
        self._working_effect = ""

    @property
    def _involved(self) -> set[int]:
        """Those who have done or suffered something besides a move."""
        involved = {who for who, changes in self._changes.items() if changes != _Changes()}
        involved.update(self._did_harm)
        involved.update(stunt.who for stunt, _has_come_off in self._stunts)
        involved.update(who for who, _when in self._reactions)
        return involved

    def has_place_for(self, played: Played) -> bool:
        """Say whether a step can be told in its order. It cannot if someone acts, moves, and is then in it again."""
        if not self._late_moves and not any(isinstance(fact, deeds.Moved) for fact in played.entry.facts):
            return True
        step = _Passage(self._state)
        step.add_step(played)
        movers = {*self._late_moves, *step._early_moves}
        return not (movers & self._involved & step._involved)

    def add_step(self, played: Played) -> None:
        self._working_effect = ""
        attacker = None
        stunt = None
        for fact, state in facts_with_states(played.before, played.entry.facts):
            if isinstance(fact, deeds.StuntTried):
                stunt = fact
            elif stunt is not None and isinstance(fact, deeds.Rolled):
                self._stunts.append((stunt, bool(fact.success)))
                stunt = None
            if isinstance(fact, deeds.Reacted):
                self._working_effect = ""
                self._reactions[fact.who, state.scenario.ability[fact.ability].when] = None
            if _is_attack(fact):
                attacker = fact.who
                self._did_harm.setdefault(attacker, False)
            self._add_fact(fact, state, attacker)

    def _add_fact(self, fact: Fact, state: State, attacker: int | None) -> None:
        match fact:
            case encounter.ConditionWorked(who=who, name=name):
                effect = state[who].effect(name)
                if effect is not None and effect.secret:
                    self._working_effect = ""
                else:
                    self._working_effect = effect_noun(self._state.scenario, name)
            case flow.TurnEnded() | encounter.EventFired():
                self._working_effect = ""
            case body.Wounded(who=who, by=by):
                self._credit_harm(by)
                self._changes_of(who).wounds.append((fact.wound, self._cause(by)))
            case body.ConditionSet(who=who, condition="surrendered") if state[who].condition == "down":
                # Nobody sees one who is down give up.
                pass
            case body.ConditionSet(who=who, by=by):
                self._credit_harm(by)
                changes = self._changes_of(who)
                changes.condition = fact.condition
                changes.felled_by = self._cause(by)
            case bosses.PhaseBegan(who=who, by=by):
                self._credit_harm(by)
                self._changes_of(who).has_new_phase = True
            case body.EffectGained(who=who, effect=effect) if not effect.in_air:
                if who != attacker:
                    self._credit_harm(attacker)
                changes = self._changes_of(who)
                if not effect.secret:
                    changes.effects[effect.name] = None
            case body.WoundChanged(who=who, wound=wound):
                changes = self._changes_of(who)
                if wound is None or wound.rank < state[who].wounds[fact.place].rank:
                    changes.is_healed = True
            case flow.Entered(who=who):
                self._arrivals.append(who)
            case flow.Joined(combatant=combatant) if not combatant.away:
                self._arrivals.append(combatant.id)
            case deeds.Moved(who=who, zone=str(zone)) if who in self._involved:
                self._late_moves[who] = zone
            case deeds.Moved(who=who, zone=str(zone)):
                self._early_moves[who] = zone
            case encounter.AirFilled(zone=zone, name=name) if not isinstance(fact, encounter.AirThinned):
                self._clouds[zone, name] = None
                self._credit_harm(attacker)

    def _changes_of(self, who: int) -> _Changes:
        return self._changes.setdefault(who, _Changes())

    def _credit_harm(self, attacker: int | None) -> None:
        if attacker in self._did_harm:
            self._did_harm[attacker] = True

    def _cause(self, by: int | None) -> str:
        if self._working_effect:
            return self._working_effect
        if by is None:
            return ""
        return self._name(by)

    def _name(self, who: int) -> str:
        combatant = self._state[who]
        if combatant.sheet.hidden:
            return noun(_("someone"), _SOMEONE, "character", "masculine")
        if combatant.sheet.alias:
            return noun(combatant.sheet.alias, kind=combatant.sheet.kind)
        return combatant.noun

    def _names_in_sight(self, ids: Iterable[int]) -> list[str]:
        return [self._name(who) for who in ids if not self._state[who].sheet.hidden]

    def lines(self) -> Iterator[Paragraph]:
        yield from self._scene_lines()
        yield from self._stunt_lines()
        for when in dict.fromkeys(when for _who, when in self._reactions):
            names = self._names_in_sight(who for who, answered in self._reactions if answered == when)
            if names:
                yield reaction_sentence(subject_of(names), when)
        yield from self._change_lines()
        # One who fell is left out: told after its fall, its miss would seem to have come after it.
        harmless = [who for who, did_harm in self._did_harm.items() if not did_harm and self._state[who].standing]
        names = self._names_in_sight(harmless)
        if names:
            yield miss_sentence(subject_of(names))
        yield from self._move_lines(self._late_moves)

    def _stunt_lines(self) -> Iterator[Paragraph]:
        for stunt, has_come_off in self._stunts:
            if self._state[stunt.who].sheet.hidden:
                continue
            if has_come_off:
                template = _("{name} pulls off a stunt: {text}.")
            else:
                template = _("{name} tries a stunt, and fails: {text}.")
            told = fill(template, name=self._name(stunt.who), text=stunt.text.rstrip("."))
            yield Paragraph.of(told)

    def _scene_lines(self) -> Iterator[Paragraph]:
        """Tell who arrived, who moved, and what filled the air."""
        scenario = self._state.scenario
        hidden = hidden_zones(self._state)
        arrivals = self._names_in_sight(self._arrivals)
        if arrivals:
            yield arrival_sentence(subject_of(arrivals))
        yield from self._move_lines(self._early_moves)
        for zone, name in self._clouds:
            if zone not in hidden:
                yield cloud_sentence(zone_noun(scenario, zone), effect_noun(scenario, name))

    def _move_lines(self, destinations: dict[int, str]) -> Iterator[Paragraph]:
        for zone in dict.fromkeys(destinations.values()):
            names = self._names_in_sight(who for who, destination in destinations.items() if destination == zone)
            if names and zone not in hidden_zones(self._state):
                yield move_sentence(subject_of(names), zone_noun(self._state.scenario, zone))

    def _change_lines(self) -> Iterator[Paragraph]:
        """Tell what happened to each of the players' own and to any boss that has changed, and then to the others."""
        players = []
        others = []
        for who, changes in self._changes.items():
            combatant = self._state[who]
            if combatant.sheet.hidden or changes == _Changes():
                continue
            if self._state.belongs_to_player(combatant) or changes.has_new_phase:
                players.append(who)
            else:
                others.append(who)
        yield from map(self._full_sentence, players)
        if len(others) <= _MOST_IN_FULL:
            yield from map(self._full_sentence, others)
        else:
            yield from self._grouped_sentences(others)

    def _full_sentence(self, who: int) -> Paragraph:
        """Tell all that happened to one combatant. Those who wounded it are named once, after the wounds."""
        subject = subject_of([self._name(who)])
        changes = self._changes[who]
        causes = [cause for _wound, cause in changes.wounds]
        clauses = []
        if changes.wounds:
            clauses.append(wounded_clause(subject, [wound for wound, _cause in changes.wounds], causes))
        if changes.has_new_phase:
            clauses.append(Span(_("changes instead of falling"), "warn"))
        if changes.is_healed:
            clauses.append(healed_clause(subject))
        if changes.condition in (None, "ready"):
            clauses += [effect_clause(subject, self._state.scenario, name) for name in changes.effects]
        if changes.condition is not None:
            new_cause = "" if changes.felled_by in causes else changes.felled_by
            clauses.append(condition_clause(subject, changes.condition, new_cause))
        return sentence(subject, clauses)

    def _grouped_sentences(self, ids: Sequence[int]) -> Iterator[Paragraph]:
        """Group combatants by the worst that happened to each, and give each group a sentence."""
        groups: dict[tuple[int, str], list[int]] = {}
        for who in ids:
            groups.setdefault(self._changes[who].group_key, []).append(who)
        for _key, group in sorted(groups.items()):
            subject = subject_of(self._names_in_sight(group))
            changes = self._changes[group[0]]
            if changes.condition is not None:
                clause = condition_clause(subject, changes.condition)
            elif changes.wounds:
                clause = wounded_clause(subject, [changes.worst_wound])
            elif changes.effects:
                clause = effect_clause(subject, self._state.scenario, next(iter(changes.effects)))
            else:
                clause = healed_clause(subject)
            yield sentence(subject, [clause])


def read_aloud(steps: Sequence[Played]) -> list[Paragraph]:
    """Tell who arrived and moved, who was hit, by whom and how badly, and who fell.

    Misses share a line. A move keeps its place among the mover's deeds and wounds, so there may be several parts.
    """
    if not steps:
        return []
    final_state = steps[-1].after
    parts = [_Passage(final_state)]
    for played in steps:
        if not parts[-1].has_place_for(played):
            parts.append(_Passage(final_state))
        parts[-1].add_step(played)
    lines = [line for part in parts for line in part.lines()]
    return lines or [Paragraph.of(_("Nobody takes a new wound."), "dim")]
