"""A run of commands in a few lines that the GM can read to the table: no dice, and no name that is withheld."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tracker.fight.facts import Fact, body, deeds, encounter, flow, scenes_of
from tracker.fight.history import Played
from tracker.fight.kinds import SEVERITIES
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.messages import noun
from tracker.text.describe.combatants import wound_name
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_noun, zone_noun
from tracker.text.narration.speech import (
    Subject,
    affected,
    arrival,
    changed_stance,
    cloud,
    healed,
    misses,
    move,
    sentence,
    subject_of,
    wounded,
)
from tracker.text.render.spans import Paragraph, Span

# With more non-players than this to tell of, they are folded by what befell them.
_MOST_IN_FULL = 4
_SOMEONE = ("кто-то", "кого-то", "кому-то", "кого-то", "кем-то", "ком-то")
_STANCES = ("dead", "down", "surrendered", "ready")


@dataclass
class _Fate:
    """What befell one combatant. Each wound is kept with whoever or whatever dealt it."""

    wounds: list[tuple[Wound, str]] = field(default_factory=list)
    effects: dict[str, None] = field(default_factory=dict)
    is_healed: bool = False
    stance: str | None = None
    felled_by: str = ""

    @property
    def worst_wound(self) -> Wound:
        return max((wound for wound, _by in self.wounds), key=lambda wound: wound.rank)

    @property
    def worst(self) -> tuple[int, str]:
        """The same for those who share a sentence, and the lower the worse."""
        if self.stance is not None:
            return _STANCES.index(self.stance), ""
        if self.wounds:
            return len(_STANCES) + len(SEVERITIES) - self.worst_wound.rank, wound_name(self.worst_wound)
        return len(_STANCES) + len(SEVERITIES) + 1, next(iter(self.effects), "")


class _Account:
    def __init__(self, last: State) -> None:
        self._last = last
        self._fates: dict[int, _Fate] = {}
        # Whether each attacker did any harm.
        self._attackers: dict[int, bool] = {}
        self._arrivals: list[int] = []
        self._air: dict[tuple[str, str], None] = {}
        self._moves: dict[int, str] = {}
        self._condition = ""

    def _name(self, who: int | None) -> str:
        if who is None:
            return ""
        sheet = self._last[who].sheet
        if sheet.hidden:
            return noun(_("someone"), _SOMEONE, "character", "masculine")
        if sheet.alias:
            return noun(sheet.alias, kind=sheet.kind)
        return self._last[who].noun

    def _fate(self, who: int, by: int | None = None) -> _Fate:
        if by in self._attackers:
            self._attackers[by] = True
        return self._fates.setdefault(who, _Fate())

    def take(self, played: Played) -> None:
        self._condition = ""
        doer = None
        for fact, state in scenes_of(played.before, played.entry.facts):
            if isinstance(fact, deeds.Attacked | deeds.Threw) or (
                isinstance(fact, encounter.AbilityUsed) and fact.is_attack
            ):
                self._attackers.setdefault(doer := fact.who, False)
            self._note(fact, state, doer)

    def _note(self, fact: Fact, state: State, doer: int | None) -> None:
        match fact:
            case encounter.ConditionWorked(who=who, name=name):
                is_secret = (effect := state[who].effect(name)) is not None and effect.secret
                self._condition = "" if is_secret else effect_noun(self._last.scenario, name)
            case flow.TurnEnded() | encounter.EventFired():
                self._condition = ""
            case body.Wounded(who=who, by=by):
                self._fate(who, by).wounds.append((fact.wound, self._condition or self._name(by)))
            case body.ConditionSet(who=who, condition="surrendered") if state[who].condition == "down":
                # Nobody sees one who is down give up.
                pass
            case body.ConditionSet(who=who, by=by):
                fate = self._fate(who, by)
                fate.stance, fate.felled_by = fact.condition, self._condition or self._name(by)
            case body.EffectGained(who=who, effect=effect) if not effect.in_air:
                fate = self._fate(who, None if who == doer else doer)
                fate.effects |= {} if effect.secret else {effect.name: None}
            case body.WoundChanged(who=who, wound=wound):
                self._fate(who).is_healed |= wound is None or wound.rank < state[who].wounds[fact.place].rank
            case flow.Entered(who=who):
                self._arrivals.append(who)
            case flow.Joined(combatant=one) if not one.away:
                self._arrivals.append(one.id)
            case deeds.Moved(who=who, zone=str(zone)):
                self._moves[who] = zone
            case encounter.AirFilled(zone=zone, name=name) if not isinstance(fact, encounter.AirThinned):
                self._air[zone, name] = None
                self._attackers |= {} if doer is None else {doer: True}

    def _seen(self, ids: Iterable[int]) -> list[str]:
        return [self._name(who) for who in ids if not self._last[who].sheet.hidden]

    def _clauses(self, who: int, subject: Subject) -> Iterator[Span]:
        """All that befell it. Those who wounded it are named once, after the wounds."""
        fate = self._fates[who]
        dealers = [by for _wound, by in fate.wounds]
        if fate.wounds:
            yield wounded(subject, [wound for wound, _by in fate.wounds], dealers)
        if fate.is_healed:
            yield healed(subject)
        if fate.stance in (None, "ready"):
            yield from (affected(subject, self._last.scenario, name) for name in fate.effects)
        if fate.stance is not None:
            yield changed_stance(subject, fate.stance, "" if fate.felled_by in dealers else fate.felled_by)

    def _folded(self, ids: Sequence[int]) -> Iterator[Paragraph]:
        """A sentence for each fate, with the worst that befell each."""
        alike: dict[tuple[int, str], list[int]] = {}
        for who in ids:
            alike.setdefault(self._fates[who].worst, []).append(who)
        for _worst, group in sorted(alike.items()):
            subject = subject_of(self._seen(group))
            fate = self._fates[group[0]]
            if fate.stance is not None:
                clause = changed_stance(subject, fate.stance)
            elif fate.wounds:
                clause = wounded(subject, [fate.worst_wound])
            elif fate.effects:
                clause = affected(subject, self._last.scenario, next(iter(fate.effects)))
            else:
                clause = healed(subject)
            yield sentence(subject, [clause])

    def lines(self) -> Iterator[Paragraph]:
        scenario = self._last.scenario
        arrivals = self._seen(self._arrivals)
        if arrivals:
            yield arrival(subject_of(arrivals))
        for zone in dict.fromkeys(self._moves.values()):
            names = self._seen(who for who, there in self._moves.items() if there == zone)
            if names:
                yield move(subject_of(names), zone_noun(scenario, zone))
        yield from (cloud(zone_noun(scenario, zone), effect_noun(scenario, name)) for zone, name in self._air)
        seen = [who for who, fate in self._fates.items() if not self._last[who].sheet.hidden and fate != _Fate()]
        others = [who for who in seen if not self._last.belongs_to_player(self._last[who])]
        in_full = [who for who in seen if who not in others] + (others if len(others) <= _MOST_IN_FULL else [])
        for who in in_full:
            subject = subject_of([self._name(who)])
            yield sentence(subject, list(self._clauses(who, subject)))
        yield from self._folded([who for who in others if who not in in_full])
        # Told after its fall, a miss would seem to have come after it.
        idle = (who for who, did_harm in self._attackers.items() if not did_harm and self._last[who].standing)
        missed = self._seen(idle)
        if missed:
            yield misses(subject_of(missed))


def read_aloud(steps: Sequence[Played]) -> list[Paragraph]:
    """Who arrived and moved, who was hit, by whom and how badly, and who fell. All misses share a line."""
    if not steps:
        return []
    account = _Account(steps[-1].after)
    for played in steps:
        account.take(played)
    return list(account.lines()) or [Paragraph([Span(_("Nobody takes a new wound."), "dim")])]
