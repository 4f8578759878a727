"""Translate the messages and keywords of the lower layers into the reader's language."""

from tracker.fight.spelling import Lexicon, Word
from tracker.messages import EffectKey, GearKey, Keyword, Message, Phrase, noun
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import gear_label, label
from tracker.text.language.library_names import local_key


def translated(message: object) -> str:
    """Translate an error, a fault or a message. What a user wrote passes through as it is."""
    text = str(message)
    match text:
        case Message(values=values) if values:
            return _(text.template).format(**{name: _translated_value(value) for name, value in values.items()})
        case Message():
            return _(text.template)
        case Phrase():
            return text.separator.join(map(translated, text.parts))
        case Keyword():
            return text.twin if language() == "ru" else text
        case GearKey():
            key = local_key("item", local_key("weapon", text))
            return noun(gear_label(key))
        case EffectKey():
            return noun(label(local_key("condition", text)))
    return text


def _translated_value(value: object) -> object:
    return translated(value) if isinstance(value, str) else value


def local_word(words: Lexicon[Word], word: Word) -> str:
    """Return a keyword as the GM would type it in the present language."""
    return words.twin(word) if language() == "ru" else word


def key_title(words: Lexicon[Word], word: Word) -> str:
    """Return a file's key for use in running text. In English that is the key itself."""
    if language() != "ru":
        return word
    return words.twin(word).replace("_", " ")
