"""A run of commands in a few lines that the GM can read to the table: no dice, and no name that is withheld."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tracker.fight.facts import Fact, body, deeds, encounter, flow, scenes_of
from tracker.fight.history import Played
from tracker.fight.kinds import SEVERITIES
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.messages import Noun, noun
from tracker.text.crowds import crowded
from tracker.text.describe import wound_name
from tracker.text.i18n import N_, _
from tracker.text.labels import effect_label, effect_noun, label, zone_noun
from tracker.text.narration.base import several
from tracker.text.spans import Paragraph, Span, Tone, capital, joined

_MOST_NAMES = 6
# With more non-players than this to tell of, they are folded by what befell them.
_MOST_IN_FULL = 4
# With more than this having wounded one victim, they are named once, after all the wounds.
_MOST_DEALERS = 2
_SOMEONE = ("кто-то", "кого-то", "кому-то", "кого-то", "кем-то", "ком-то")
_STANCES = {
    "dead": N_("dies"),
    "down": N_("falls"),
    "surrendered": N_("surrenders"),
    "ready": N_("back in the fight"),
}


@dataclass
class _Fate:
    """What befell one combatant. Each wound is kept with whoever or whatever dealt it."""

    wounds: list[tuple[Wound, str]] = field(default_factory=list)
    effects: dict[str, None] = field(default_factory=dict)
    is_healed: bool = False
    stance: str | None = None
    felled_by: str = ""


def _wound_word(wound: Wound) -> str:
    return wound_name(wound) if wound.rank else label("graze")


def _counted(words: Sequence[str]) -> list[str]:
    return [word if count == 1 else f"{word} ×{count}" for word, count in Counter(words).items()]


class _Account:
    def __init__(self, last: State) -> None:
        self._last = last
        self._fates: dict[int, _Fate] = {}
        # Whether each attacker did any harm.
        self._attackers: dict[int, bool] = {}
        self._arrivals: list[int] = []
        self._air: dict[str, None] = {}
        self._moves: dict[int, str] = {}
        self._condition = ""

    def _name(self, who: int | None) -> str:
        if who is None:
            return ""
        sheet = self._last[who].sheet
        if sheet.hidden:
            return noun(_("someone"), _SOMEONE, "character", "masculine")
        return noun(sheet.alias, kind=sheet.kind) if sheet.alias else self._last[who].noun

    def _fate(self, who: int, by: int | None = None) -> _Fate:
        if by in self._attackers:
            self._attackers[by] = True
        return self._fates.setdefault(who, _Fate())

    def take(self, played: Played) -> None:
        self._condition, doer = "", None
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
            case body.ConditionSet(who=who, by=by):
                fate = self._fate(who, by)
                fate.stance, fate.felled_by = fact.condition, self._condition or self._name(by)
            case body.EffectGained(who=who, effect=effect) if not effect.in_air:
                fate = self._fate(who, None if who == doer else doer)
                fate.effects |= {} if effect.secret else {effect_label(self._last.scenario, effect.name): None}
            case body.WoundChanged(who=who, wound=wound):
                self._fate(who).is_healed |= wound is None or wound.rank < state[who].wounds[fact.place].rank
            case flow.Entered(who=who):
                self._arrivals.append(who)
            case flow.Joined(combatant=one) if not one.away:
                self._arrivals.append(one.id)
            case deeds.Moved(who=who, zone=str(zone)):
                self._moves[who] = zone
            case encounter.AirFilled(zone=zone, name=name) if not isinstance(fact, encounter.AirThinned):
                self._air[f"{zone}: {effect_label(self._last.scenario, name)}"] = None
                self._attackers |= {} if doer is None else {doer: True}

    def _crowd(self, ids: Sequence[int]) -> str:
        named = [self._name(who) for who in ids if not self._last[who].sheet.hidden]
        return several(crowded(named), _MOST_NAMES) if named else ""

    def _told(self, who: int) -> Iterator[Span]:
        """The worst wounds first."""
        fate = self._fates[who]
        by_name: dict[str, list[tuple[Wound, str]]] = {}
        for wound, by in sorted(fate.wounds, key=lambda each: -each[0].rank):
            by_name.setdefault(_wound_word(wound), []).append((wound, by))
        dealers = [by for _wound, by in fate.wounds]
        for place, (name, alike) in enumerate(by_name.items(), start=1):
            causes = [by for _wound, by in alike]
            if len(set(dealers)) > _MOST_DEALERS:
                causes = dealers if place == len(by_name) else []
            tone: Tone = "bad" if alike[0][0].severity in ("medium", "severe") else "warn"
            yield Span(_with_cause(_counted([name] * len(alike))[0], causes), tone)
        if fate.is_healed:
            yield Span(_("heals"), "good")
        if fate.stance in (None, "ready"):
            yield from map(Span, fate.effects)
        if fate.stance is not None:
            causes = [] if fate.felled_by in (by for _wound, by in fate.wounds) else [fate.felled_by]
            stance = _(_STANCES[fate.stance]).format(name=self._name(who))
            yield Span(_with_cause(stance, causes, is_fall=True), "good" if fate.stance == "ready" else "bad")

    def _folded(self, ids: Sequence[int]) -> Iterator[Paragraph]:
        """A line for each fate, with the worst that befell each."""
        fates: dict[tuple[int, str], list[int]] = {}
        for who in ids:
            fate = self._fates[who]
            if fate.stance is not None:
                worst = list(_STANCES).index(fate.stance), label(fate.stance)
            elif fate.wounds:
                wound = max((wound for wound, _by in fate.wounds), key=lambda wound: wound.rank)
                worst = len(_STANCES) + len(SEVERITIES) - wound.rank, _wound_word(wound)
            else:
                worst = len(_STANCES) + len(SEVERITIES) + 1, next(iter(fate.effects), _("heals"))
            fates.setdefault(worst, []).append(who)
        for (_place, word), alike in sorted(fates.items()):
            names = several(_counted([self._name(who) for who in alike]), len(alike))
            stance = self._fates[alike[0]].stance
            lead = _("{fate}").format(fate=capital(word), stance=stance, names=several(map(self._name, alike)))
            yield Paragraph([Span(lead, "strong"), Span(f": {names}.")])

    def lines(self) -> Iterator[Paragraph]:
        if arrivals := self._crowd(self._arrivals):
            yield Paragraph([Span(_("Arriving: {names}.").format(names=arrivals), "accent")])
        for zone in dict.fromkeys(self._moves.values()):
            if names := self._crowd([who for who, there in self._moves.items() if there == zone]):
                move = _("{names} → {zone}.").format(names=names, zone=zone_noun(self._last.scenario, zone))
                yield Paragraph([Span(capital(move))])
        if self._air:
            yield Paragraph([Span(_("In the air: {what}.").format(what="; ".join(self._air)), "warn")])
        seen = [who for who in self._fates if not self._last[who].sheet.hidden and any(self._told(who))]
        others = [who for who in seen if not self._last.belongs_to_player(self._last[who])]
        in_full = [who for who in seen if who not in others] + (others if len(others) <= _MOST_IN_FULL else [])
        for who in in_full:
            parts = joined(self._told(who), ", ")
            name, fate = self._name(who), self._fates[who]
            first = "wound" if fate.wounds else "stance" if len(parts) == 1 and fate.stance else "other"
            yield Paragraph([Span(name, "strong"), Span(_(": ").format(name=name, first=first)), *parts, Span(".")])
        yield from self._folded([who for who in others if who not in in_full])
        if missed := self._crowd([who for who, did_harm in self._attackers.items() if not did_harm]):
            yield Paragraph([Span(_("Attacked to no effect: {names}.").format(names=missed), "dim")])


def _with_cause(text: str, causes: Sequence[str], is_fall: bool = False) -> str:
    named = list(dict.fromkeys(filter(None, causes)))
    if not named:
        return text
    by_hand = is_fall and all(isinstance(each, Noun) and each.kind in ("player", "character") for each in named)
    return _("{harm} ({causes})").format(harm=text, causes=several(crowded(named), _MOST_NAMES), by_hand=by_hand)


def read_aloud(steps: Sequence[Played]) -> list[Paragraph]:
    """Who arrived and moved, who was hit, by whom and how badly, and who fell. All misses share a line."""
    if not steps:
        return []
    account = _Account(steps[-1].after)
    for played in steps:
        account.take(played)
    return list(account.lines()) or [Paragraph([Span(_("Nobody is hurt."), "dim")])]
