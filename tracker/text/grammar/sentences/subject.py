"""Give the one who is named before the verb its role: it does the deed, or the command is about it."""

from tracker.errors import CommandError, Malformed
from tracker.text.grammar.reading.context import WhoParts
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.sentences.first_person import refuse_gm_verb, refuse_if_about_another, refuse_shout
from tracker.text.grammar.sentences.opening import Opening
from tracker.text.grammar.sentences.verb_meanings import choose_meaning
from tracker.text.grammar.vocabulary.small_words import BEHIND, SELF
from tracker.text.language.i18n import _

# These can only be the deed of the one whose turn it is.
_IN_OWN_TURN = ("next", "delay", "say")
# In the first person these are about the speaker, whoever else is named.
_ALWAYS_ABOUT_SPEAKER = ("surrender", "contest", "up")
# So many tokens after the verb are searched for a name.
_MOST_LOOKAHEAD = 8


def apply_opening(line: Line, opening: Opening) -> None:
    """Settle which verb is meant, and note it in `line.command` with its subject or its doer."""
    phrase = choose_meaning(line, opening.phrase, opening.subject)
    line.command.verb = phrase.verb
    line.command.hint = phrase.hint
    if opening.is_first_person:
        refuse_gm_verb(line, has_subject=bool(opening.subject))
    else:
        refuse_shout(line, phrase, opening.word, has_subject=bool(opening.subject))
    if phrase.is_about_subject:
        line.command.subject = opening.subject or _speaker_as_subject(line, opening)
    elif opening.subject:
        line.command.doer = _only_doer(line, opening.subject)


def _speaker_as_subject(line: Line, opening: Opening) -> WhoParts:
    """Return the one whose turn it is, if the line is about it. «проверяю ловкость» is, but not «проверяю Бориса»."""
    tokens = line.tokens
    verb = line.command.verb
    if not opening.is_first_person or verb == "answer" or line.state.active is None:
        return []
    names_someone = any(line.who.at(ahead) for ahead in range(min(tokens.remaining(), _MOST_LOOKAHEAD)))
    hides_behind = verb == "cover" and tokens.word() in BEHIND
    if not names_someone or hides_behind or verb in _ALWAYS_ABOUT_SPEAKER:
        return [line.state.active]
    if tokens.word() not in SELF:
        refuse_if_about_another(line)
    return []


def _only_doer(line: Line, subject: WhoParts) -> int:
    who = subject[0]
    if len(subject) > 1 or not isinstance(who, int):
        raise Malformed(_("Only one can act in a command. Give each its own."))
    if line.command.verb in _IN_OWN_TURN and who != line.state.active:
        reason = _("It is not {name}'s turn, and only the one whose turn it is can do that.")
        raise CommandError("not-your-turn", reason.format(name=line.state[who].noun))
    return who


def record_doer(line: Line, takes_by: bool) -> None:
    """Make the doer the command's `by`, or refuse the line. A name before the verb is never silently ignored."""
    doer = line.command.doer
    if doer is None or line.command.verb in (*_IN_OWN_TURN, "give"):
        return
    if not takes_by:
        reason = _("This command is the GM's own, so “{name}” cannot be the one who does it. Begin with the verb.")
        raise Malformed(reason.format(name=line.state[doer].name))
    if line.command.clauses.setdefault("by", doer) != doer:
        raise Malformed(_("Only one can act in a command. Give each its own."))
