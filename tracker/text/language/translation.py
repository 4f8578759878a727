"""Putting what the lower layers say into the reader's language."""

from tracker.fight.spelling import Lexicon, Word
from tracker.messages import EffectKey, GearKey, Keyword, Message, Phrase, noun
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import gear_label, label
from tracker.text.language.library_names import local_key


def translated(said: object) -> str:
    """An error, a fault or a message. What a user wrote passes through as it is."""
    match text := str(said):
        case Message(values=values) if values:
            parts = {name: translated(each) if isinstance(each, str) else each for name, each in values.items()}
            return _(text.template).format(**parts)
        case Message():
            return _(text.template)
        case Phrase():
            return text.separator.join(map(translated, text.parts))
        case Keyword():
            return text.twin if language() == "ru" else text
        case GearKey():
            return noun(gear_label(local_key("item", local_key("weapon", text))))
        case EffectKey():
            return noun(label(local_key("condition", text)))
    return text


def local_word(words: Lexicon[Word], word: Word) -> str:
    """A keyword as the GM would type it in the present language."""
    return words.twin(word) if language() == "ru" else word


def key_title(words: Lexicon[Word], word: Word) -> str:
    """A file's key in running text. The English is the key itself."""
    if language() != "ru":
        return word
    return words.twin(word).replace("_", " ")
