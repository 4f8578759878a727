"""Gather what befalls each combatant in some public facts, and tell it in a sentence for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracker.fight.facts import Fact, body, bosses
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.text.exports.prose import Sentence
from tracker.text.language.i18n import _, ngettext
from tracker.text.narration.speech import (
    Subject,
    condition_clause,
    effect_clause,
    healed_clause,
    sentence,
    subject_of,
    wounded_clause,
)
from tracker.text.render.spans import Span


@dataclass
class Fate:
    """What has befallen one combatant."""

    name: str
    scenario: Scenario
    # How many rolls of each kind or defence it has won, and whether it has lost a check.
    rolls_won: Counter[str] = field(default_factory=Counter)
    has_failed: bool = False
    has_succumbed: bool = False
    is_hit: bool = False
    is_unharmed: bool = False
    wounds: list[Wound] = field(default_factory=list)
    wounded_by: list[str] = field(default_factory=list)
    has_new_phase: bool = False
    is_healed: bool = False
    # An ordered set of the effects' names.
    effects: dict[str, None] = field(default_factory=dict)
    # Its new condition, such as “down”, and the cause of that.
    condition: str | None = None
    felled_by: str = ""

    def take(self, fact: Fact, state: State, cause: str) -> bool:
        """Note a fact about it. Return False for one that has no clause here."""
        match fact:
            case body.Wounded():
                self.wounds.append(fact.wound)
                self.wounded_by.append(cause)
            case body.Unharmed():
                self.is_unharmed = True
            case body.ConditionSet() if fact.condition != "surrendered" or state[fact.who].condition != "down":
                self.condition = fact.condition
                self.felled_by = cause
            case bosses.PhaseBegan():
                self.has_new_phase = True
            case body.EffectGained():
                self.effects[fact.effect.name] = None
            case body.WoundChanged() if fact.wound is None or fact.wound.rank < state[fact.who].wounds[fact.place].rank:
                self.is_healed = True
            case _:
                return False
        return True

    def clauses(self, subject: Subject) -> list[Span]:
        clauses = []
        for verb, count in self._roll_verbs(subject.number):
            if count:
                clauses.append(Span(repeated(verb.format(names=subject.names), count)))
        is_struck = bool(self.is_hit or self.wounds)
        for verb, count in self._defence_verbs(subject.number):
            if count:
                clauses.append(Span(repeated(verb.format(names=subject.names), count, is_struck)))
        if self.wounds:
            clauses.append(wounded_clause(subject, self.wounds, self.wounded_by))
        elif not (self.condition or self.has_new_phase):
            clauses += [Span(text.format(names=subject.names)) for text in self._woundless_texts(subject.number)]
        if self.has_new_phase:
            text = ngettext("does not fall but changes", "do not fall but change", subject.number)
            clauses.append(Span(text.format(names=subject.names), "bad"))
        if self.is_healed:
            clauses.append(healed_clause(subject))
        if self.condition in (None, "ready"):
            clauses += [effect_clause(subject, self.scenario, name) for name in self.effects]
        if self.condition is not None:
            new_cause = "" if self.felled_by in self.wounded_by else self.felled_by
            clauses.append(condition_clause(subject, self.condition, new_cause))
        return clauses

    def _roll_verbs(self, number: int) -> list[tuple[str, int]]:
        """List the verbs for its rolls, each with how often it applies."""
        return [
            (ngettext("succeeds", "succeed", number), self.rolls_won["check"]),
            (ngettext("fails", "fail", number), self.has_failed),
            (ngettext("gives way", "give way", number), self.has_succumbed),
            (ngettext("holds out", "hold out", number), self.rolls_won["resist"]),
            (ngettext("masters the fear", "master the fear", number), self.rolls_won["fear"]),
        ]

    def _defence_verbs(self, number: int) -> list[tuple[str, int]]:
        return [
            (ngettext("dodges", "dodge", number), self.rolls_won["dodge"]),
            (ngettext("blocks", "block", number), self.rolls_won["block"]),
        ]

    def _woundless_texts(self, number: int) -> Iterator[str]:
        if self.is_unharmed and not self.effects:
            yield ngettext("comes to no harm", "come to no harm", number)
        elif self.is_hit and not self.is_unharmed:
            # Its wounds are secret, or the roll for them is still to come.
            yield ngettext("is hit", "are hit", number)


def repeated(deed: str, count: int, is_among_others: bool = False) -> str:
    """Say how often a thing was done. “Once” is said only where other tries ended otherwise."""
    if count == 1:
        return _("{deed} once").format(deed=deed) if is_among_others else deed
    if count == 2:
        return _("{deed} twice").format(deed=deed)
    return ngettext("{deed} {count} time", "{deed} {count} times", count).format(deed=deed, count=count)


def fate_sentences(fates: list[Fate]) -> Iterator[Sentence]:
    """Tell each fate. Those who fared alike share a sentence."""
    groups: dict[tuple[Span, ...], list[Fate]] = {}
    for fate in fates:
        clauses = tuple(fate.clauses(subject_of([fate.name])))
        if clauses:
            groups.setdefault(clauses, []).append(fate)
    for group in groups.values():
        subject = subject_of([fate.name for fate in group])
        yield Sentence(sentence(subject, group[0].clauses(subject)), subject.names)
