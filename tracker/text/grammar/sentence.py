"""How a line opens: with a verb, or as a sentence does, with who acts and what it does."""

from typing import Any, NamedTuple

from tracker.errors import CommandError, Malformed
from tracker.fight import keywords
from tracker.fight.spelling import Lexicon, nearest
from tracker.text.grammar import small_words as small
from tracker.text.grammar.line import Line
from tracker.text.grammar.names import Names, ability_names, event_names, protocol_names
from tracker.text.grammar.phrases import DEFENDS, PHRASES, USUAL, Phrase, opened_by
from tracker.text.grammar.who_cursor import Said
from tracker.text.i18n import _, language
from tracker.text.translation import translated

# After a name, these are about the one named.
_ABOUT_SUBJECT = {
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "use", "effect", "wound"),
    *("down", "up", "surrender", "enter", "leave", "rest", "init"),
}
# These can only be the deed of the one whose turn it is.
_IN_OWN_TURN = ("next", "delay", "say")
_SPELLED = [*(" ".join(phrase.words) for phrase in PHRASES), *USUAL["ru"].split(", ")]


class Opening(NamedTuple):
    subject: Said
    phrase: Phrase


def _length(line: Line, phrase: Phrase) -> int:
    """How many of the next words say it, articles included. 0 if they do not."""
    ahead = 1
    for word in phrase.words[1:]:
        ahead += line.word(ahead) in small.ARTICLES
        if line.word(ahead) != word:
            return 0
        ahead += 1
    return ahead


def _verb(line: Line, verbs: Lexicon[str]) -> Phrase | None:
    """Takes the verb, in one word or several."""
    name = verbs.get(line.bare())
    # A verb's own word means that verb, unless the words after it make a phrase.
    if name is not None and (line.peek(1) is None or line.at_name(line.everyone, 1)):
        phrases = []
    else:
        phrases = [each for each in opened_by(line.word(), name is not None) if name is None or len(each.words) > 1]
    for phrase in phrases:
        if length := _length(line, phrase):
            line.place += length
            line.is_sentence = True
            return phrase
    if name is None:
        return Phrase((), "answer", True) if line.phrase_in(DEFENDS) else None
    line.place += 1
    return Phrase((), name, name in _ABOUT_SUBJECT)


def _subject(line: Line) -> Said:
    line.only_nominative, line.prepositions = True, ()
    try:
        return line.said() if line.at_who() else []
    finally:
        line.only_nominative, line.prepositions = False, small.TOWARDS
        line.clauses.pop("groups", None)


def read_opening(line: Line, verbs: Lexicon[str], actor_first: bool) -> Opening:
    start = line.place
    line.expect_names(line.everyone.shown.values)
    # “Fire Elemental attacks” opens with a name, though “fire” is a verb.
    if (actor_first or verbs.get(line.bare()) is None) and (subject := _subject(line)):
        after_subject = line.place
        line.mark(":")
        line.expect(lambda: USUAL[language()].split(", "))
        line.repeats = small.REPEATS.get(line.word())
        line.place += line.repeats is not None
        if phrase := _verb(line, verbs):
            return Opening(subject, phrase)
        stuck, line.place = line.place, start
        if (phrase := _verb(line, verbs)) is None or line.place < after_subject:
            line.place = stuck
            raise _no_verb(line, verbs) if line.peek() else line.lacks(_("a command"))
        return Opening([], phrase)
    if phrase := _verb(line, verbs):
        return Opening([], phrase)
    if line.at_name(line.everyone):
        raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))
    raise _no_verb(line, verbs)


def _no_verb(line: Line, verbs: Lexicon[str]) -> Malformed:
    token = line.peek()
    word = token.text[:40] if token else ""
    known = [*verbs.forms(), *_SPELLED]
    near = nearest(word, [*known, *line.everyone.shown.values()] if not line.place else known)
    if near is None:
        hint = _("Tab lists the commands; for any other deed there is “act”.")
    else:
        hint = translated(verbs.suggest(word)) if verbs.get(near) else _("Did you mean “{word}”?").format(word=near)
    return Malformed(_("“{word}” is not a command. {hint}").format(word=word, hint=hint))


def _by_object(line: Line, opening: Opening) -> Phrase:
    """One verb may stand for several commands: «применяет» an ability, a weapon or a protocol."""
    phrase, scenario = opening.phrase, line.state.scenario
    name = phrase.verb
    if name in ("use", "throw", "effect") and not phrase.hint and (name != "effect" or opening.subject):
        own: Names[Any] = line.grenades if name == "throw" else line.everyone
        if (name != "effect" or not phrase.is_about_subject) and not line.at_start_of(own):
            if name == "use" and line.at_name(protocol_names(scenario)):
                return phrase
            if line.at_name(ability_names(scenario)):
                return Phrase((), "cast", False)
            if name != "effect" and line.at_name(line.weapons):
                return Phrase((), "attack", False)
            if name == "use" and line.at_name(line.grenades):
                return Phrase((), "throw", False)
    if name == "cast" and not line.at_start_of(ability_names(scenario)) and line.at_name(line.weapons):
        return Phrase((), "attack", False)
    if name == "trigger" and not line.at_start_of(event_names(scenario)) and line.at_name(protocol_names(scenario)):
        return Phrase((), "use", True)
    if name in ("move", "leave", "enter") and line.word() in small.INSIDE:
        is_zone = line.at_name(line.places("zone"), 1)
        if not is_zone and line.phrase("to cover", "into cover", "в укрытие", "к укрытию"):
            if line.at_stop() or line.at_keyword("force") or line.at_keyword("by"):
                return Phrase((), "cover", True)
            line.place -= 2
        elif is_zone and (opening.subject or name == "move"):
            return Phrase((), "move", False)
    has_wound = name == "give" and any(line.word(ahead) in ("wound", "рану", "ранение") for ahead in range(1, 8))
    if has_wound and not opening.subject and line.at_name(line.everyone):
        return Phrase((), "wound", True)
    if phrase.hint == "gets":
        ahead = line.word() in small.ARTICLES
        if line.declined_in(keywords.SEVERITY, ahead) or line.word(ahead) in ("wound", "рану", "ранение"):
            return Phrase((), "wound", True)
        if line.phrase("damage", "урон"):
            return Phrase((), "hurt", True)
    return phrase


def verb_of(line: Line, opening: Opening) -> str:
    """The command that is meant, with the one named first put in its place."""
    phrase = _by_object(line, opening)
    line.verb_name, line.hint = phrase.verb, phrase.hint
    if phrase.is_about_subject:
        line.subject = opening.subject
    elif opening.subject:
        line.doer = _doer(line, opening.subject)
    return phrase.verb


def _doer(line: Line, subject: Said) -> int:
    if len(subject) > 1 or not isinstance(who := subject[0], int):
        raise Malformed(_("Only one can act in a command. Give each its own."))
    if line.verb_name in _IN_OWN_TURN and who != line.state.active:
        reason = _("It is not {name}'s turn, and only the one whose turn it is can do that.")
        raise CommandError("not-your-turn", reason.format(name=line.state[who].name))
    return who


def check_doer(line: Line, takes_by: bool) -> None:
    """Nobody who is named first is passed over in silence."""
    if line.doer is None or line.verb_name in (*_IN_OWN_TURN, "give"):
        return
    if not takes_by:
        reason = _("This command is the GM's own, so “{name}” cannot be the one who does it. Begin with the verb.")
        raise Malformed(reason.format(name=line.state[line.doer].name))
    if line.clauses.setdefault("by", line.doer) != line.doer:
        raise Malformed(_("Only one can act in a command. Give each its own."))
