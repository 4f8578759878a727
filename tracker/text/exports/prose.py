"""Run sentences together, so that one name does not open several in a row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tracker.messages import Noun
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Paragraph, Span, capital

# In running text only these stand out.
_KEPT_TONES = ("bad", "good", "accent")
_MOST_CLAUSES = 3
_PRONOUNS = {"masculine": N_("He"), "feminine": N_("She")}


class Sentence(NamedTuple):
    line: Paragraph
    # The name that opens it as its subject. Without one it is never joined to another.
    subject: str = ""
    # Whether its predicate begins with a verb that need not be said twice: “moves to the yard, then to the mill”.
    may_share_verb: bool = False

    @property
    def opening(self) -> str:
        return capital(self.subject) + " "

    @property
    def has_subject(self) -> bool:
        return bool(self.subject) and self.line.text.startswith(self.opening)

    @property
    def verb(self) -> str:
        return self.line.text.removeprefix(self.opening).partition(" ")[0]

    def predicate(self, skipping: str = "") -> list[Span]:
        """Return what follows the subject, without the full stop."""
        spans = []
        start = len(self.opening + skipping)
        end = len(self.line.text.removesuffix("."))
        for span in self.line.spans:
            spans.append(Span(span.text[max(0, start) : max(0, end)], span.tone))
            start -= len(span.text)
            end -= len(span.text)
        return [span for span in spans if span.text]


def _has_same_subject(first: Sentence, second: Sentence) -> bool:
    return first.has_subject and second.has_subject and first.opening == second.opening


def _chains(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Group the sentences that can be one. An “and”, a “but” or a colon inside a sentence ends its group."""
    chain: list[Sentence] = []
    for sentence in sentences:
        if chain:
            last = chain[-1]
            has_link = any(link in last.line.text for link in (_(", and "), _(", but "), ": "))
            is_closed = len(chain) == _MOST_CLAUSES or has_link
            if is_closed or not _has_same_subject(last, sentence):
                yield chain
                chain = []
        chain.append(sentence)
    if chain:
        yield chain


def _joined(chain: Sequence[Sentence], opening: str) -> list[Span]:
    spans = [Span(opening), *chain[0].predicate()]
    for previous, sentence in pairwise(chain):
        words = sentence.predicate()
        if previous.may_share_verb and sentence.may_share_verb and previous.verb == sentence.verb:
            link = _(", then ")
            words = sentence.predicate(skipping=f"{sentence.verb} ")
        elif sentence is chain[-1] and _(", and ") not in sentence.line.text.partition(": ")[0]:
            link = _(", and ")
        else:
            link = ", "
        spans += [Span(link), *words]
    if chain[-1].line.text.endswith("."):
        spans.append(Span("."))
    return spans


def paragraph_of(sentences: Sequence[Sentence]) -> Paragraph:
    """Join one subject's deeds. If more of them follow, a pronoun is used where the sheet gives a gender."""
    spans: list[Span] = []
    previous = None
    for chain in _chains(sentences):
        first = chain[0]
        if previous:
            spans.append(Span(" "))
        gender = first.subject.gender if isinstance(first.subject, Noun) else None
        if not first.has_subject:
            spans += first.line.spans
        elif previous and _has_same_subject(previous, first) and gender in _PRONOUNS:
            spans += _joined(chain, _(_PRONOUNS[gender]) + " ")
        else:
            spans += _joined(chain, first.opening)
        previous = first
    return Paragraph([span if span.tone in _KEPT_TONES else Span(span.text) for span in spans])
