"""Cut a passage into fragments, at commas, “and” and “then”."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tracker.text.reader.words import Word, cues_in, word_set

# “talk” is a question, a wish, a reason or someone else's deed. A “condition” is “if…” with what is then to be done.
Mood = Literal["done", "negated", "talk", "condition"]

_SENTENCE_ENDS = frozenset(".!?\n;")
_PAUSES = frozenset(",:()[]+/|→>&")
_OPENERS = frozenset(("and", "then", "why", "if", "when", "proviso"))
# The cues of a blow, a shot, a throw or a move.
ACTION_CUES = word_set("attack shoot burst strike cut stab bash throw go")


@dataclass(eq=False)
class Fragment:
    """The words between two pauses."""

    words: list[Word] = field(default_factory=list)
    sentence: int = 0
    # It follows “then” or a list's number, so it does not restate the deed before it.
    is_next: bool = False
    mood: Mood = "done"
    actor: int = 0
    # It names the companion that is to act.
    is_order: bool = False

    @property
    def cues(self) -> set[str]:
        return cues_in(self.words)

    @property
    def dice(self) -> list[Word]:
        return [word for word in self.words if word.die]

    @property
    def has_question_mark(self) -> bool:
        return self.words[-1].text == "?"

    @property
    def verbs(self) -> set[str]:
        """The forms of its Russian verbs."""
        return {word.verb for word in self.words if word.verb}


def _is_pause(word: Word, previous: Word | None) -> bool:
    if word.text == "-":
        # A hyphen joins, and a dash parts.
        return previous is None or previous.end < word.start
    return word.text in _PAUSES


def _is_bracketed_count(words: Sequence[Word], place: int) -> bool:
    three = words[place : place + 3] if words[place].text == "(" else words[max(0, place - 2) : place + 1]
    return [word.text for word in three[::2]] == ["(", ")"] and bool(three[1].count)


def _is_dash_for_verb(words: Sequence[Word], place: int) -> bool:
    if words[place].text != "-" or not 0 < place < len(words) - 1:
        return False
    taker = words[place + 1]
    return bool(words[place - 1].things and taker.people) and "datv" in taker.lexeme.any_tags


def _begins_fragment(word: Word, fragment: Fragment) -> bool:
    """Tell whether a word opens a new fragment with no mark before it, as a second verb does in a hurried line."""
    if word.is_in_phrase or ("if" in word.cues and word.verb and fragment.cues & {"if", "when"}):
        return False
    if word.cues & _OPENERS or (word.text == "before" and "die" not in fragment.cues):
        return True
    if fragment.words and "retract" in fragment.words[0].cues:
        return True
    finite = ("first", "told")
    return word.verb in finite and bool(word.cues) and any(earlier.verb in finite for earlier in fragment.words)


def cut_into_fragments(words: Sequence[Word]) -> list[Fragment]:
    fragments = [Fragment()]
    previous = None
    for place, word in enumerate(words):
        current = fragments[-1]
        if word.text[-1] in _SENTENCE_ENDS:
            if word.text == "?":
                current.words.append(word)
            fragments.append(Fragment(sentence=current.sentence + 1, is_next=word.text == ";"))
        elif (word.text in "()" and _is_bracketed_count(words, place)) or _is_dash_for_verb(words, place):
            # «Очередь (3) по псу» is one fragment, and so is «аптечку — Лиде».
            continue
        elif _is_pause(word, previous) or _begins_fragment(word, current):
            is_next = "then" in word.cues or (current.is_next and _is_only_link(current))
            fragments.append(Fragment(sentence=current.sentence, is_next=is_next))
            if current.words and current.words[-1].text == "не" and word.verb:
                # A denial stays with its verb.
                fragments[-1].words.append(current.words.pop())
        if not word.is_mark:
            fragments[-1].words.append(word)
        previous = word
    return [fragment for fragment in fragments if not _is_only_link(fragment)]


def _is_only_link(fragment: Fragment) -> bool:
    return all(word.is_link or word.is_in_phrase for word in fragment.words)
