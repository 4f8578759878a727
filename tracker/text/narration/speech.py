"""Build the sentences and clauses that `aloud` reads to the table. They hold nothing that a voice cannot say."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Wound
from tracker.messages import Noun, Phrase
from tracker.text.describe.combatants import several_wounds, wound_name
from tracker.text.language.crowds import count_in_words, group_copies
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import effect_noun
from tracker.text.render.spans import Paragraph, Span, capital, joined

# English has “is blind” and “is burning”, but not “is gas”.
_ADJECTIVE_ENDINGS = ("ed", "ing", "en", "blind", "deaf", "prone", "asleep", "unconscious", "invisible", "off-balance")
# For one, and for several.
_CONDITIONS = {
    "dead": (N_("dies"), N_("are killed")),
    "down": (N_("falls"), N_("fall")),
    "surrendered": (N_("surrenders"), N_("give themselves up")),
    "ready": (N_("is back in the fight"), N_("are back in the fight")),
}


class Subject(NamedTuple):
    """Those whom a sentence is about."""

    names: str
    # 1 or 2, for the verb. Russian would take a count of 21 for a singular.
    number: int


def join_with_and(parts: Sequence[str]) -> str:
    """Join parts as “a, b and c”. The result keeps its parts, for a language that declines each."""
    parts = [_lower_article(part) for part in parts]
    if len(parts) == 1:
        return parts[0]
    whole = Phrase(_("{firsts} and {last}").format(firsts=", ".join(parts[:-1]), last=parts[-1]))
    whole.parts = tuple(parts)
    whole.separator = ", "
    return whole


def _lower_article(name: str) -> str:
    if name.startswith("The ") or re.match("An? [a-z]", name):
        return name[0].lower() + name[1:]
    return name


def subject_of(names: Sequence[str]) -> Subject:
    return Subject(join_with_and(group_copies(names)), min(2, len(names)))


def _listed(clauses: Sequence[Span]) -> list[Span]:
    *earlier, last = clauses
    if not earlier:
        return [last]
    return [*joined(earlier, ", "), Span(_(", and ")), last]


def sentence(subject: Subject, clauses: Sequence[Span], setbacks: Sequence[Span] = ()) -> Paragraph:
    """Say the clauses of a subject. Any `setbacks` follow a “but”."""
    spans = [Span(capital(subject.names), "strong"), Span(" "), *_listed(clauses)]
    if setbacks:
        spans += [Span(_(", but ")), *_listed(setbacks)]
    return Paragraph([*spans, Span(".")])


def _counted_wounds(wound: Wound, count: int) -> str:
    if count != 1:
        return several_wounds(wound, count, count_in_words(count))
    if wound.rank:
        return _("a {wound}").format(wound=wound_name(wound))
    # The name of a graze has its article already.
    return wound_name(wound)


def _with_causes(text: str, causes: Iterable[str]) -> str:
    named = list(dict.fromkeys(filter(None, causes)))
    if not named:
        return text
    return _("{harm} from {causes}").format(harm=text, causes=join_with_and(group_copies(named)))


def wounds_text(wounds: Sequence[Wound]) -> str:
    """List wounds, the worst first, as the object of a verb."""
    worst_first = sorted(wounds, key=lambda wound: -wound.rank)
    by_name = {wound_name(wound): wound for wound in worst_first}
    counts = Counter(map(wound_name, wounds))
    return join_with_and([_counted_wounds(wound, counts[name]) for name, wound in by_name.items()])


def wounded_clause(subject: Subject, wounds: Sequence[Wound], causes: Iterable[str] = ()) -> Span:
    template = ngettext("takes {wounds}", "each take {wounds}", subject.number)
    text = _with_causes(template.format(wounds=wounds_text(wounds), names=subject.names), causes)
    is_grave = any(wound.severity in ("medium", "severe") for wound in wounds)
    return Span(text, "bad" if is_grave else "warn")


def healed_clause(subject: Subject) -> Span:
    return Span(ngettext("is on the mend", "are on the mend", subject.number).format(names=subject.names), "good")


def effect_clause(subject: Subject, scenario: Scenario, name: str) -> Span:
    effect = effect_noun(scenario, name)
    if effect.partition(" ")[0].endswith(_ADJECTIVE_ENDINGS):
        text = ngettext("is {effect}", "are {effect}", subject.number)
    else:
        text = ngettext("is gripped by {effect}", "are gripped by {effect}", subject.number)
    return Span(text.format(effect=effect, key=name, names=subject.names))


def condition_clause(subject: Subject, condition: str, cause: str = "") -> Span:
    """Say that the subject dies, falls, surrenders or gets up."""
    text = _(_CONDITIONS[condition][subject.number - 1]).format(names=subject.names)
    if condition == "ready":
        return Span(text, "good")
    if isinstance(cause, Noun) and cause.kind in ("player", "character"):
        return Span(_("{fall} at the hands of {cause}").format(fall=text, cause=join_with_and([cause])), "bad")
    return Span(_with_causes(text, [cause]), "bad")


def arrival_sentence(subject: Subject) -> Paragraph:
    text = ngettext("{names} arrives.", "{names} arrive.", subject.number)
    return Paragraph.of(capital(text.format(names=subject.names)), "accent")


def zone_article(zone: str) -> str:
    """Return the article that a zone's name needs: “the street”, but “Gate 2” and “the far end” as they are."""
    if zone[:1].islower() and not zone.startswith("the ") and not zone[-1].isdigit():
        return "the "
    return ""


def move_sentence(subject: Subject, zone: Noun) -> Paragraph:
    text = ngettext("{names} moves to {the}{zone}.", "{names} move to {the}{zone}.", subject.number)
    return Paragraph.of(capital(text.format(names=subject.names, the=zone_article(zone), zone=zone)))


def cloud_sentence(zone: Noun, what: Noun) -> Paragraph:
    text = _("{the}{zone} fills with {what}.").format(what=what, the=zone_article(zone), zone=zone)
    return Paragraph.of(capital(text), "warn")


def miss_sentence(subject: Subject) -> Paragraph:
    text = ngettext("{names} attacks but does no harm.", "{names} attack but do no harm.", subject.number)
    return Paragraph.of(capital(text.format(names=subject.names)), "dim")
