"""What is said in the first person is the speaker's deed, and a shout is speech. Neither is the GM's command."""

from tracker.errors import Malformed
from tracker.text.grammar.line import Line
from tracker.text.grammar.vocabulary.verb_phrases import VerbPhrase
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import is_imperative, is_statement

# What anyone may do or roll for. Every other verb settles something with no roll and at no cost.
_ANYONES = {
    *("attack", "throw", "cast", "move", "act", "reload", "ready", "summon", "recall", "give", "use", "say"),
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "surrender", "next", "delay"),
    *("roll", "answer"),
}
# “I cover Anna” does not put her in cover, and “I fear the troll” asks no roll of it.
_ONLY_OF_ONESELF = ("cover", "uncover", "hold", "release")
# What one fighter may call on another to do.
_SHOUTED = ("kill", "down", "up", "surrender", "leave", "rest", "cover", "uncover", "heal", "treat")
HARMFUL = ("attack", "blast", "hurt", "wound", "down", "kill", "surrender", "leave", "remove", "drop", "end")


def as_attempt(line: Line, phrase: VerbPhrase, word: str, has_doer: bool) -> VerbPhrase:
    """«убиваю Пса» and “Boris kills the dog” are attacks. `word` is the verb as it was said."""
    is_told = has_doer or word == "kills" or is_statement(word)
    if phrase.verb != "kill" or phrase.is_about_subject or not is_told:
        return phrase
    line.is_sentence = True
    return VerbPhrase((), "attack", False)


def require_anyones(line: Line, verb: str, word: str, has_subject: bool) -> None:
    """Only in a non-player's turn may the GM speak so, and then not of harm, since a post may come out of turn.

    `word` is the verb as the GM would type it.
    """
    state = line.state
    is_players_turn = state.active is not None and state.belongs_to_player(state[state.active])
    if verb in _ANYONES or not (has_subject or is_players_turn or verb in HARMFUL):
        return
    reason = _(
        "A player's own words do not give the GM's command “{verb}”. "
        "For a deed, write “move” or “act” and what is done. To rule it so, begin with “{verb}”."
    )
    raise Malformed(reason.format(verb=word), "first-person")


def is_shout(line: Line, phrase: VerbPhrase, word: str, has_subject: bool) -> bool:
    """«Сдавайтесь, бандиты» and “Kill the boss!” are called out to someone. `word` is the verb as it was said."""
    if phrase.verb not in _SHOUTED:
        return False
    if line.is_sentence and phrase.is_about_subject and is_imperative(word):
        return True
    is_told = has_subject or (line.is_sentence and is_statement(word))
    return line.line.rstrip().endswith("!") and not is_told


def shout_refusal(word: str) -> Malformed:
    """`word` is the verb as the GM would type it."""
    reason = _("That is a shout. For speech, write “say” first. To rule it so, begin with “{verb}”, with no “!”.")
    return Malformed(reason.format(verb=word), "first-person")


def require_of_oneself(line: Line, verb: str, word: str) -> None:
    """Someone else is named next."""
    is_english_fear = verb == "fear" and line.word(-1) == "fear" and not line.is_sentence
    if verb in _ONLY_OF_ONESELF or is_english_fear:
        reason = _(
            "That could be the speaker's deed, or the GM's command about the one named. Write “act”, or “{verb}”."
        )
        raise Malformed(reason.format(verb=word), "first-person")
