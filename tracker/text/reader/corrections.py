"""Apply an author's own corrections: “at the first, no wait, the second” is a deed against the second."""

from collections.abc import Sequence

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.words import PREPOSITIONS, Word

_CORRECTING = frozenset(("retract", "rather"))


def _part_named(word: Word) -> str | None:
    """Say which part of a deed a word gives."""
    if word.people or word.copy_number or word.zones:
        return "aim"
    return "means" if word.things and not word.verb else None


def _is_filler(word: Word) -> bool:
    is_small = word.text in PREPOSITIONS or word.text in ARTICLES or word.text in ("лучше", "one", "instead")
    return is_small or word.is_in_phrase or bool(word.die or word.cues & _CORRECTING)


def _only_corrects(fragment: Fragment) -> bool:
    first = fragment.words[0]
    is_sign = bool(first.cues & _CORRECTING) or first.text in ("нет", "не", "no", "wait", "sorry")
    return is_sign and all(word.is_in_phrase for word in fragment.words[1:])


def corrected(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Put the names that follow a correction in the place of those before it. A whole new deed is left as it is."""
    kept: list[Fragment] = []
    signs: list[Fragment] = []
    for fragment in fragments:
        if kept and _only_corrects(fragment):
            signs.append(fragment)
            continue
        parts = {_part_named(word) for word in fragment.words if not _is_filler(word)}
        is_correction = bool(signs or fragment.words[0].cues & _CORRECTING) and bool(parts) and None not in parts
        earlier = (other for other in reversed(kept[-3:]) if parts & set(map(_part_named, other.words)))
        wrong = next(earlier, None) if is_correction else None
        if wrong is None:
            # “No wait, scratch that” takes back one deed.
            kept += [*([sign for sign in signs if "retract" in sign.cues][:1] or signs), fragment]
        else:
            wrong.words = [word for word in wrong.words if _part_named(word) not in parts] + fragment.words
        signs = []
    return kept + signs
