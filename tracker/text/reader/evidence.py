"""Whether some words say enough to be a deed at all."""

from collections.abc import Sequence

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.features import Features
from tracker.text.reader.ranking import RankedOption
from tracker.text.reader.words import PREPOSITIONS, Word

AIMED = ("attack", "cast", "throw")
AIMED_OR_GIVEN = (*AIMED, "give")
# A fragment with one of these has a verb, in any language.
_VERB_CUES = frozenset(("idle", "go", "duck", "act", "try", "chatter", "wait"))


def is_unknown(word: Word) -> bool:
    """Tell whether a word carries a meaning that the reader does not know."""
    is_small = word.text in PREPOSITIONS | ARTICLES or word.lexeme.tags & {"PRCL", "NPRO", "NUMR", "Apro", "ADVB"}
    is_number = word.copy_number or word.count or word.die or not word.text.isalpha() or word.text in ("one", "too")
    return not (is_small or is_number or word.cues or word.is_name or word.is_in_phrase)


def has_verb(words: Sequence[Word]) -> bool:
    return any(word.verb not in ("", "gerund") or word.cues & _VERB_CUES for word in words)


def has_unknown_verb(words: Sequence[Word]) -> bool:
    """Tell whether the author does something that is more than a gesture. In English the verb comes first."""
    if any(word.cues & {"chatter", "die", "go", "duck", "wait"} for word in words):
        return False
    if any("try" in word.cues for word in words):
        return len(words) > 1
    if any("idle" in word.cues for word in words):
        return False
    if any(word.verb in ("first", "told") for word in words):
        return True
    rest = [word for word in words if not word.cues & {"me", "and", "then"}]
    if len(rest) < 2 or not rest[0].text.isascii() or not rest[0].text.isalpha() or rest[0].is_name:
        return False
    is_verb = rest[0].text not in PREPOSITIONS | ARTICLES and not rest[0].cues - {"throw", "use"}
    return is_verb and (rest[1].text in ARTICLES or bool(rest[1].people or rest[1].cues & {"him", "her"}))


def _is_attack(option: RankedOption, said: Features, is_story: bool) -> bool:
    is_idle = "idle" in said.cues and "order" not in said.cues
    if option.verb_points >= 2:
        if not is_story or option.is_named or option.thing_points > 0:
            return True
        is_burst = "burst" in said.cues and len(said.words) > 1
        is_told = any(word.verb in ("told", "first") for word in said.words)
        return bool(is_burst or is_told or said.count or said.has_pronoun) and not is_idle
    if said.is_handiwork:
        return False
    if option.thing_points and not is_idle:
        return _is_weapon_used(option, said, is_story)
    if is_story or not option.is_named or is_idle or said.cues & {"act", "try"}:
        return False
    needs_no_verb = option.offer.actor.sheet.is_companion or ("me" in said.cues and said.has_aim)
    if needs_no_verb and not has_verb(said.words):
        return True
    return option.verb_points >= 1 or bool(option.picks.aim or said.count) or has_unknown_verb(said.words)


def _is_weapon_used(option: RankedOption, said: Features, is_story: bool) -> bool:
    """Tell whether a weapon that is named with no clear verb is used, and not only mentioned."""
    others = (word for word in said.words if not word.things and not word.zones)
    names_person = option.is_named and any(word.people or word.copy_number or word.cues for word in others)
    if names_person or option.verb_points >= 1:
        return True
    is_wielded = any(word.things and "ablt" in word.lexeme.any_tags for word in said.words)
    if is_story:
        return is_wielded and bool(said.count or said.has_pronoun)
    return is_wielded or "again" in said.cues


def _is_cast(option: RankedOption, said: Features, is_story: bool) -> bool:
    is_idle = "idle" in said.cues
    if option.thing_points:
        is_only_mention = is_idle or (is_story and not has_verb(said.words) and not said.has_pronoun)
        return option.is_named or option.verb_points > 0 or not is_only_mention
    if option.verb_points >= 2.5:
        return not is_story or option.is_named or not is_idle
    is_thrown = "throw" in said.cues and any(map(is_unknown, said.words))
    if is_story or is_thrown or not option.is_named or said.cues & {"act", "try"}:
        return False
    return option.verb_points >= 1.5 or has_unknown_verb(said.words)


def is_deed(option: RankedOption, said: Features, is_story: bool) -> bool:
    """Tell whether the words say enough to be this deed."""
    is_idle = "idle" in said.cues
    match option.deed:
        case "attack":
            return _is_attack(option, said, is_story)
        case "cast":
            return _is_cast(option, said, is_story)
        case "throw":
            is_plain = option.is_named or not (is_story or has_verb(said.words))
            return option.thing_points > 0 and (option.verb_points > 0 or (is_plain and not is_idle))
        case "move":
            is_heading = (
                said.has_direction and not (is_idle or said.things) and (option.verb_points > 0 or not is_story)
            )
            return option.is_named and (option.verb_points >= 2 or is_heading)
        case "give" | "summon" | "recall" | "delay":
            return option.is_named or (option.verb_points >= 3 and not is_story)
        case "use":
            return option.thing_points > 0
        case "act":
            is_gesture = is_idle and not (said.has_prop and said.cues & {"act", "unarmed", "bash", "shoot"})
            is_told = said.has_prop and {word.verb for word in said.words} != {"", "gerund"}
            return not is_gesture and "chatter" not in said.cues and (not is_story or is_told)
    return True


def is_faint(option: RankedOption) -> bool:
    """Tell whether nothing but a vague verb speaks for a deed."""
    return option.deed in (*AIMED, "act") and option.evidence <= 2.5
