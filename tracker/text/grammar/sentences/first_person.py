"""Keep a player's words from being taken for the GM's commands.

What is said in the first person is the speaker's own deed, and a shout is only speech.
"""

from tracker.errors import Malformed
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb_words
from tracker.text.grammar.vocabulary.verb_phrases import VerbPhrase
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.language.word_forms import is_imperative, is_statement

# What anyone may do or roll for. Every other verb settles something with no roll and at no cost.
_OPEN_TO_PLAYERS = {
    *("attack", "throw", "cast", "move", "act", "reload", "ready", "summon", "recall", "give", "use", "say"),
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "surrender", "next", "delay"),
    *("roll", "answer"),
}
# “I cover Anna” does not put her in cover, and “I fear the troll” asks no roll of it.
_ONLY_OF_ONESELF = ("cover", "uncover", "hold", "release")
# What one fighter may call on another to do.
_SHOUTED = ("kill", "down", "up", "surrender", "leave", "rest", "cover", "uncover", "heal", "treat")
HARMFUL = ("attack", "blast", "hurt", "wound", "down", "kill", "surrender", "leave", "remove", "drop", "end")


def kill_as_attack(line: Line, phrase: VerbPhrase, word: str, has_doer: bool) -> VerbPhrase:
    """Turn «убиваю Пса» and “Boris kills the dog” into attacks. `word` is the verb as it was typed."""
    is_narrated = has_doer or word == "kills" or is_statement(word)
    if phrase.verb != "kill" or phrase.is_about_subject or not is_narrated:
        return phrase
    line.command.is_sentence = True
    return VerbPhrase("attack")


def refuse_gm_verb(line: Line, has_subject: bool) -> None:
    """Refuse a GM's verb in the first person.

    The GM may speak so only in a non-player's turn, and then not of harm, since a player's post may come out of turn.
    """
    verb = line.command.verb
    if verb in _OPEN_TO_PLAYERS or not (has_subject or line.state.is_players_turn or verb in HARMFUL):
        return
    reason = _(
        "A player's own words do not give the GM's command “{verb}”. "
        "For a deed, write “move” or “act” and what is done. To rule it so, begin with “{verb}”."
    )
    raise _refusal(reason, verb)


def refuse_shout(line: Line, phrase: VerbPhrase, word: str, has_subject: bool) -> None:
    """Refuse «Сдавайтесь, бандиты» and “Kill the boss!”. `word` is the verb as it was typed."""
    if _is_shout(line, phrase, word, has_subject):
        reason = _("That is a shout. For speech, write “say” first. To rule it so, begin with “{verb}”, with no “!”.")
        raise _refusal(reason, phrase.verb)


def _is_shout(line: Line, phrase: VerbPhrase, word: str, has_subject: bool) -> bool:
    if phrase.verb not in _SHOUTED:
        return False
    is_sentence = line.command.is_sentence
    if is_sentence and phrase.is_about_subject and is_imperative(word):
        return True
    # In “Witch: Leave!” the name is the speaker's, and the verb is not told of her.
    is_told_of_subject = has_subject and ": " not in line.tokens.source
    # «уходите» can be a statement too, but only one that is addressed to somebody.
    is_narrated = is_told_of_subject or (is_sentence and is_statement(word) and not word.endswith(("те", "тесь")))
    return line.tokens.source.rstrip().endswith("!") and not is_narrated


def refuse_if_about_another(line: Line) -> None:
    """Refuse a first-person verb that has someone else's name after it, where that could mean two things."""
    verb = line.command.verb
    is_english_fear = verb == "fear" and line.tokens.word(-1) == "fear" and not line.command.is_sentence
    if verb in _ONLY_OF_ONESELF or is_english_fear:
        reason = _(
            "That could be the speaker's deed, or the GM's command about the one named. Write “act”, or “{verb}”."
        )
        raise _refusal(reason, verb)


def _refusal(reason: str, verb: str) -> Malformed:
    return Malformed(reason.format(verb=local_word(verb_words(), verb)), "first-person")
