"""Gather what befalls each combatant in some public facts, and tell it in a sentence for each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tracker.fight.facts import Fact, body, bosses
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.text.exports.prose import Sentence
from tracker.text.language.crowds import count_in_words
from tracker.text.language.i18n import _, ngettext
from tracker.text.narration.speech import (
    Subject,
    condition_clause,
    effect_clause,
    sentence,
    subject_of,
    wounded_clause,
)
from tracker.text.render.spans import Paragraph, Span


@dataclass
class Fate:
    """What has befallen one combatant."""

    name: str
    scenario: Scenario
    # How many rolls of each kind or defence it has won, and whether it has lost a check.
    rolls_won: Counter[str] = field(default_factory=Counter)
    has_failed: bool = False
    has_succumbed: bool = False
    hits: int = 0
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

    def forget_cause(self, name: str) -> None:
        """Leave out a cause that has just been named."""
        self.wounded_by = ["" if cause == name else cause for cause in self.wounded_by]
        if self.felled_by == name:
            self.felled_by = ""

    def line(self, subject: Subject) -> Paragraph | None:
        """Tell all but its healing, if there is anything to tell."""
        rolls = []
        for verb, count in self._roll_verbs(subject.number):
            if count:
                rolls.append(Span(repeated(verb.format(names=subject.names), count)))
        is_struck = bool(self.hits or self.wounds)
        defences = list(self._defence_clauses(subject, is_struck))
        results = self._result_clauses(subject, has_defended=bool(defences))
        if defences and is_struck:
            return sentence(subject, defences, setbacks=[*rolls, *results])
        clauses = [*rolls, *defences, *results]
        return sentence(subject, clauses) if clauses else None

    def _result_clauses(self, subject: Subject, has_defended: bool) -> list[Span]:
        clauses = []
        hits = self._hits_text(subject, has_defended)
        if hits:
            clauses.append(Span(hits))
        if self.wounds:
            clauses.append(wounded_clause(subject, self.wounds, self.wounded_by))
        if self.has_new_phase:
            text = ngettext("does not fall but changes", "do not fall but change", subject.number)
            clauses.append(Span(text.format(names=subject.names), "bad"))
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

    def _defence_clauses(self, subject: Subject, is_struck: bool) -> Iterator[Span]:
        """Tell the defences that held. If others did not, say how many strikes they stopped."""
        number = subject.number
        if is_struck:
            dodge = ngettext("dodges {strikes}", "dodge {strikes}", number)
            block = ngettext("blocks {strikes}", "block {strikes}", number)
        else:
            dodge = ngettext("dodges", "dodge", number)
            block = ngettext("blocks", "block", number)
        for verb, count in ((dodge, self.rolls_won["dodge"]), (block, self.rolls_won["block"])):
            if count:
                text = verb.format(names=subject.names, strikes=_strikes_text(count), count=count)
                yield Span(text if is_struck else repeated(text, count))

    def _hits_text(self, subject: Subject, has_defended: bool) -> str:
        """Tell the hits that no wound or fall accounts for. A wound may be secret, or its roll still to come."""
        names = subject.names
        number = subject.number
        known_results = max(len(self.wounds), bool(self.condition or self.has_new_phase))
        is_harmless = self.is_unharmed and not known_results and not self.effects
        if is_harmless and self.hits <= 1 and not (self.hits and has_defended):
            return ngettext("comes to no harm", "come to no harm", number).format(names=names)
        if self.hits <= known_results:
            return ""
        if has_defended:
            text = ngettext("is hit by {count} more", "are hit by {count} more", number)
            text = text.format(names=names, count=_count_text(self.hits))
        else:
            text = repeated(ngettext("is hit", "are hit", number).format(names=names), self.hits)
        if is_harmless:
            return _("{hit}, though without a wound").format(hit=text, names=names)
        return text


def _count_text(count: int) -> str:
    return _("one") if count == 1 else count_in_words(count)


def _strikes_text(count: int) -> str:
    return ngettext("{count} strike", "{count} strikes", count).format(count=_count_text(count))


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
        line = fate.line(subject_of([fate.name]))
        if line is not None:
            _name, *predicate = line.spans
            groups.setdefault(tuple(predicate), []).append(fate)
    for group in groups.values():
        subject = subject_of([fate.name for fate in group])
        line = group[0].line(subject)
        assert line is not None
        yield Sentence(line, subject.names)
    healed = [fate.name for fate in fates if fate.is_healed]
    if healed:
        # It is no deed of theirs, so it is not joined to their deeds.
        text = _("The wounds of {names} begin to close.").format(names=subject_of(healed).names)
        yield Sentence(Paragraph.of(text, "good"))
