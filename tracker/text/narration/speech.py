"""The sentences and clauses of what is read aloud. They hold nothing that a voice cannot say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Wound
from tracker.messages import Noun, Phrase
from tracker.text.describe.combatants import several_wounds, wound_name
from tracker.text.language.crowds import crowded, in_words
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import effect_noun
from tracker.text.render.spans import Paragraph, Span, capital, joined

# English has “is blind” and “is burning”, but not “is gas”.
_ADJECTIVES = ("ed", "ing", "en", "blind", "deaf", "prone", "asleep", "unconscious", "invisible", "off-balance")
_STANCES = {
    "dead": (N_("dies"), N_("are killed")),
    "down": (N_("falls"), N_("fall")),
    "surrendered": (N_("surrenders"), N_("give themselves up")),
    "ready": (N_("is back in the fight"), N_("are back in the fight")),
}


class Subject(NamedTuple):
    names: str
    # 1 or 2, for the verb. Russian would take a count of 21 for a singular.
    number: int


def _and(parts: Sequence[str]) -> str:
    """It keeps its parts, for a language that declines each."""
    parts = [f"t{part[1:]}" if part.startswith("The ") else part for part in parts]
    if len(parts) == 1:
        return parts[0]
    whole = Phrase(_("{firsts} and {last}").format(firsts=", ".join(parts[:-1]), last=parts[-1]))
    whole.parts = tuple(parts)
    whole.separator = ", "
    return whole


def subject_of(names: Sequence[str]) -> Subject:
    return Subject(_and(crowded(names)), min(2, len(names)))


def sentence(subject: Subject, clauses: Sequence[Span]) -> Paragraph:
    *firsts, last = clauses
    lead = [*joined(firsts, ", "), Span(_(", and "))] if firsts else []
    return Paragraph([Span(capital(subject.names), "strong"), Span(" "), *lead, last, Span(".")])


def _so_many(wound: Wound, count: int) -> str:
    if count == 1:
        if wound.rank:
            return _("a {wound}").format(wound=wound_name(wound))
        return wound_name(wound)
    return several_wounds(wound, count, in_words(count))


def _with_causes(text: str, causes: Iterable[str]) -> str:
    named = list(dict.fromkeys(filter(None, causes)))
    if not named:
        return text
    return _("{harm} from {causes}").format(harm=text, causes=_and(crowded(named)))


def wounded(subject: Subject, wounds: Sequence[Wound], dealers: Iterable[str] = ()) -> Span:
    worst_first = sorted(wounds, key=lambda wound: -wound.rank)
    samples = {wound_name(wound): wound for wound in worst_first}
    counts = Counter(map(wound_name, wounds))
    what = _and([_so_many(wound, counts[name]) for name, wound in samples.items()])
    text = ngettext("takes {wounds}", "each take {wounds}", subject.number).format(wounds=what, names=subject.names)
    return Span(_with_causes(text, dealers), "bad" if worst_first[0].severity in ("medium", "severe") else "warn")


def healed(subject: Subject) -> Span:
    return Span(ngettext("is on the mend", "are on the mend", subject.number).format(names=subject.names), "good")


def affected(subject: Subject, scenario: Scenario, name: str) -> Span:
    effect = effect_noun(scenario, name)
    if effect.partition(" ")[0].endswith(_ADJECTIVES):
        text = ngettext("is {effect}", "are {effect}", subject.number)
    else:
        text = ngettext("is gripped by {effect}", "are gripped by {effect}", subject.number)
    return Span(text.format(effect=effect, key=name, names=subject.names))


def changed_stance(subject: Subject, stance: str, cause: str = "") -> Span:
    text = _(_STANCES[stance][subject.number - 1]).format(names=subject.names)
    if stance == "ready":
        return Span(text, "good")
    if isinstance(cause, Noun) and cause.kind in ("player", "character"):
        return Span(_("{fall} at the hands of {cause}").format(fall=text, cause=_and([cause])), "bad")
    return Span(_with_causes(text, [cause]), "bad")


def arrival(subject: Subject) -> Paragraph:
    text = ngettext("{names} arrives.", "{names} arrive.", subject.number)
    return Paragraph([Span(capital(text.format(names=subject.names)), "accent")])


def _article(zone: str) -> str:
    """“The street”, but “Gate 2” and “the far end” as they are."""
    if zone[:1].islower() and not zone.startswith("the ") and not zone[-1].isdigit():
        return "the "
    return ""


def move(subject: Subject, zone: Noun) -> Paragraph:
    text = ngettext("{names} moves to {the}{zone}.", "{names} move to {the}{zone}.", subject.number)
    return Paragraph([Span(capital(text.format(names=subject.names, the=_article(zone), zone=zone)))])


def cloud(zone: Noun, what: Noun) -> Paragraph:
    text = _("{the}{zone} fills with {what}.").format(what=what, the=_article(zone), zone=zone)
    return Paragraph([Span(capital(text), "warn")])


def misses(subject: Subject) -> Paragraph:
    text = ngettext("{names} attacks but does no harm.", "{names} attack but do no harm.", subject.number)
    return Paragraph([Span(capital(text.format(names=subject.names)), "dim")])
