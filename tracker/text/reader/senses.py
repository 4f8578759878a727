"""Settle the words whose sense depends on their neighbours, before a text is cut into fragments."""

from collections.abc import Sequence

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in

_BEFORE_THAT = ("прежде", "перед", "тем", "\n", ".")


def _is_to_come(words: Sequence[Word]) -> bool:
    return any(word.is_future or "if" in word.cues for word in words)


def _sense_of(word: Word, before: Sequence[Word], after: Sequence[Word]) -> str | None:
    """Return the one cue that a word has here, if it is not the usual one."""
    follows_word = bool(before) and not before[-1].is_mark and "and" not in before[-1].cues
    match word.text:
        case "пока" if len(after) > 1 and after[0].text == "не" and after[1].verb == "first":
            # «Пока не стреляю» denies, and «пока не ушёл» gives a reason.
            return "not" if after[1].text == "буду" or not _is_to_come(after[:2]) else None
        case "потом" if follows_word and before[-1].verb and (not after or after[0].text in ".,!"):
            # «Перезаряжусь потом».
            return "unreal"
        case "следом" if follows_word and (not after or after[0].is_mark or after[0].text in ("за", "и")):
            return "follow"
        case "кто" if "someone" in cues_in(before[-2:]) and not _is_to_come([word, *after]):
            return "which"
        case "все" if not follows_word and all(later.text in ".!)" for later in after):
            return "end"
        case "потом" if before and before[-1].text == "я" and any(later.is_future for later in after):
            return "unreal"
        case "что" if [earlier.text for earlier in before] == ["так", ","]:
            return "why"
        case "хочу" | "i" if "why" in word.cues and all(earlier.text == "я" for earlier in before):
            # A wish that opens the text declares. After a deed it gives the reason.
            return "me" if word.text == "i" else "idle"
        case "по" if len(after) > 1 and after[0].things and after[1].people and "datv" in after[1].lexeme.any_tags:
            # «По аптечке Борису и Лиде».
            return "give"
        case "чем" | "как" if word.previous in ("прежде", "тем") and after and after[0].verb == "infinitive":
            return "before" if all(earlier.text in _BEFORE_THAT for earlier in before) else "and"
        case "before" if after and after[0].text.endswith("ing") and (not before or before[-1].text in ".!\n"):
            return "before"
        case "чем" if word.previous in PREPOSITIONS:
            return "someone"
        case "once" if follows_word:
            # “Fire once at him” counts, and “fire once he moves” waits.
            counts = not after or after[0].is_mark or after[0].is_link or after[0].text in PREPOSITIONS
            return "times" if counts else None
        case "cut" | "cuts" if after and after[0].text in ("through", "across") and any(later.zones for later in after):
            return "go"
        case _ if "throw" in word.cues and word.verb == "told" and after and after[0].die:
            # «Кинула 16».
            return "die"
        case "сек":
            return "chatter"
        case "head" if before and before[-1].text in ARTICLES:
            return "spot"
    return None


def settle_senses(words: Sequence[Word]) -> None:
    for place, word in enumerate(words):
        if word.text in ("давай", "нибудь"):
            # These look like orders, and order nothing.
            word.verb = ""
            word.cues -= {"give"}
        sense = _sense_of(word, words[max(0, place - 2) : place], words[place + 1 : place + 5])
        if sense and not word.is_in_phrase:
            word.cues = frozenset([sense])
