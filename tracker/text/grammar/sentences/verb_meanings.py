"""One verb may stand for several commands, and what follows it tells which."""

import re
from collections.abc import Sequence
from typing import Any

from tracker.errors import Ambiguous, Malformed
from tracker.fight.commands import Group
from tracker.fight.schema import keywords
from tracker.fight.spelling import normalise
from tracker.text.grammar.cursor import TIME_UNITS
from tracker.text.grammar.line import Line
from tracker.text.grammar.reading.who import Said
from tracker.text.grammar.sentences.ability_verbs import care_of
from tracker.text.grammar.vocabulary import small_words as small
from tracker.text.grammar.vocabulary.name_index import (
    Fit,
    Names,
    ability_names,
    effect_names,
    event_names,
    protocol_names,
    thing_names,
)
from tracker.text.grammar.vocabulary.verb_phrases import VerbPhrase
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import infinitives, is_russian, name_in

_FORMULA = re.compile("[0-9]*[dдк][0-9]+(?:[+-][0-9]+)?")
_WOUND = ("wound", "рану", "ранение")


def meant_by(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase:
    """The verb has just been taken."""
    return next(filter(None, (meaning(line, phrase, subject) for meaning in _MEANINGS)), phrase)


def _at_dative(line: Line, ahead: int = 0) -> bool:
    """«Борису»."""
    match = line.match(line.everyone, ahead)
    if match is None or not is_russian(line.bare(ahead)):
        return False
    sheet = line.state[match.found[0]].sheet
    word = line.word(ahead)
    return word not in normalise(sheet.name).split() and word in normalise(name_in(sheet, "datv")).split()


def _for_someone(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """What is thrown to someone is not thrown at them, and to surrender to someone is not their surrender."""
    if phrase.verb == "surrender" and _at_dative(line):
        raise Malformed(_("Name only who surrenders, and not to whom."))
    if phrase.verb != "throw" or (not line.is_sentence and line.at_start_of(line.grenades)):
        return None
    things = thing_names(line.state)
    ahead = int(line.word() in small.ARTICLES)
    if _at_dative(line):
        if _at_enemy(line, subject, 0):
            return None
        return VerbPhrase((), "give", False)
    thing = line.match(things, ahead)
    if not (thing or line.word(ahead) in small.GRENADE):
        return None
    is_grenade = thing is None or any(key in line.state.scenario.grenade for key in thing.found)
    ahead += thing.length if thing else 0
    ahead += line.word(ahead) in small.GRENADE
    is_towards = line.word(ahead) in ("to", "к", "ко") and line.at_name(line.everyone, ahead + 1)
    if not (is_towards or _at_dative(line, ahead)):
        return None
    # Nobody hands an enemy a grenade.
    is_at = is_grenade and _at_enemy(line, subject, ahead + is_towards)
    if not is_at and is_grenade and line.word(ahead) in ("к", "ко"):
        raise Ambiguous(_("That could hand the grenade over or set it off. Write “give”, or “throw” and “at”."))
    return None if is_at else VerbPhrase((), "give", False)


def _at_enemy(line: Line, subject: Said, ahead: int) -> bool:
    doer = line.state[subject[0]] if subject and isinstance(subject[0], int) else line.actor
    match = line.match(line.everyone, ahead + (line.word(ahead) in small.ARTICLES))
    return bool(doer and match and line.state.team(line.state[match.found[0]]) != line.state.team(doer))


def _own_care(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """«перевязывает Анну» uses its own ability, at its cost."""
    if phrase.verb != "treat" or not _is_deed(line, subject):
        return None
    who = subject[0] if subject else line.state.active
    key = care_of(line.state, line.state[who], line.word(-1)) if isinstance(who, int) else None
    if key is None:
        return None
    return VerbPhrase((), "cast", False, key)


def _way_of_waiting(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """Time passes by a count. One who only «ждёт» has not said how."""
    is_deed = subject or line.is_sentence or (line.place > 1 and line.word(-2) in small.SPEAKER)
    if phrase.verb == "wait" and is_deed and not line.at_count(line.word() == "for"):
        raise Ambiguous(
            _("To wait could be “ready” (keep an action), “delay after NAME” (go later) or “next” (end the turn).")
        )
    return None


def _is_deed(line: Line, subject: Said) -> bool:
    """«накладываю» is someone's deed, and «наложить» the GM's order."""
    says_i = line.place > 1 and line.word(-2) in small.SPEAKER
    return bool(subject) or says_i or (line.is_sentence and bool(infinitives(line.word(-1)) - {line.word(-1)}))


def _thing_used(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """«применяет» an ability, a weapon or a protocol."""
    name = phrase.verb
    scenario = line.state.scenario
    if name == "effect" and not phrase.is_about_subject and _is_deed(line, subject):
        is_own = subject or line.at_name(_own_abilities(line))
        if is_own and line.at_name(ability_names(scenario)) and not line.at_start_of(line.everyone):
            return VerbPhrase((), "cast", False)
    own: Names[Any] = line.grenades if name == "throw" else line.everyone
    if name in ("use", "throw") and not line.at_start_of(own):
        if name == "use" and line.at_name(protocol_names(scenario)):
            return phrase
        if line.at_name(ability_names(scenario)):
            return VerbPhrase((), "cast", False)
        if line.at_name(line.weapons):
            return VerbPhrase((), "attack", False)
        if name == "use" and line.at_name(line.grenades):
            return VerbPhrase((), "throw", False)
    if name == "cast" and not line.at_start_of(ability_names(scenario)) and line.at_name(line.weapons):
        return VerbPhrase((), "attack", False)
    if name == "trigger" and not line.at_start_of(event_names(scenario)) and line.at_name(protocol_names(scenario)):
        return VerbPhrase((), "use", True)
    return None


def _own_abilities(line: Line, subject: Sequence[int | Group] = ()) -> Names[str]:
    doer = line.state[subject[0]] if subject and isinstance(subject[0], int) else line.actor
    return ability_names(line.state.scenario, line.state.abilities(doer) if doer else (), only_those=True)


def _ability_after_target(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """«бьёт Марфу ледяной иглой», «накладывает на себя оберег»."""
    name = phrase.verb
    if name not in ("attack", "treat", "heal", "use", "effect", "throw") or not line.is_sentence:
        return None
    if not line.state.scenario.ability or (name == "effect" and (phrase.hint or not _is_deed(line, subject))):
        return None
    ahead = int(line.word() in small.TOWARDS)
    target = line.match(line.everyone, ahead)
    ahead += target.length if target else line.word(ahead) in small.SELF
    ahead += line.at_phrase(*small.BY_MEANS_OF, ahead=ahead)
    ahead += line.word(ahead) in small.ARTICLES
    abilities = _own_abilities(line) if name == "effect" and not subject else ability_names(line.state.scenario)
    ability = line.match(abilities, ahead)
    others: tuple[Names[Any], ...] = (line.weapons, line.grenades, protocol_names(line.state.scenario))
    if ability is None or any(line.at_name(names, ahead) for names in others):
        return None
    # «щит» is enough for one's own «магический щит», where the verb can only be about such a thing.
    is_own = name in ("effect", "use") and line.at_name(_own_abilities(line, subject), ahead)
    if ability.fit != Fit.WHOLE and not is_own:
        return None
    if line.phrase_in(keywords.DEFENCE, ahead):
        return None
    return VerbPhrase((), "cast", False)


def _way_of_going(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    name = phrase.verb
    if phrase.hint == "passes" and not subject and line.at_count() and TIME_UNITS.get(line.bare(1)):
        return VerbPhrase((), "wait", False)
    if name not in ("move", "leave", "enter") or line.word() not in small.INSIDE:
        return None
    if line.at_name(line.places("zone"), 1):
        if name == "move" or subject or line.is_sentence:
            return VerbPhrase((), "move", False)
        return None
    if phrase.hint == "rush" and line.word() in ("at", "на") and line.at_who(1):
        return VerbPhrase((), "attack", False, "melee")
    if name == "move" and line.is_sentence and line.word(1) in small.CHARGES:
        hint = "melee" if line.word(1) in ("melee", "рукопашную") else ""
        line.place += 2
        line.phrase("with", "against", "с", "со", "против")
        return VerbPhrase((), "attack", False, hint)
    if line.phrase("to cover", "into cover", "в укрытие", "к укрытию"):
        if line.at_stop() or line.at_keyword("force") or line.at_keyword("by"):
            return VerbPhrase((), "cover", True)
        line.place -= 2
    return None


def _what_is_rolled(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """«бросает» a grenade, dice, or a check."""
    if phrase.verb not in ("throw", "roll") or line.at_name(line.grenades):
        return None
    if line.declined_in(keywords.STAT, line.word() in ("на", "for")):
        return VerbPhrase((), "check", True)
    if not _FORMULA.fullmatch(line.word()):
        return None
    return VerbPhrase((), "roll", False)


def _what_is_dealt(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    has_wound = phrase.verb == "give" and any(line.word(ahead) in _WOUND for ahead in range(1, 8))
    if has_wound and not subject and line.at_name(line.everyone):
        return VerbPhrase((), "wound", True)
    if phrase.hint == "gets":
        ahead = line.word() in small.ARTICLES
        if line.declined_in(keywords.SEVERITY, ahead) or line.word(ahead) in _WOUND:
            return VerbPhrase((), "wound", True)
        if line.phrase("damage", "урон"):
            return VerbPhrase((), "hurt", True)
    return None


def _what_is_ended(line: Line, phrase: VerbPhrase, subject: Said) -> VerbPhrase | None:
    """«отменить» a plan, «убрать» an effect."""
    if phrase.verb == "undo" and line.word() in ("plan", "план"):
        return VerbPhrase((), "cancel", False)
    if phrase.verb == "remove" and not line.at_start_of(line.everyone):
        borne = [effect.name for one in line.state.everyone() for effect in one.effects]
        if line.at_name(effect_names(line.state.scenario, borne)):
            return VerbPhrase((), "clear", False)
    return None


_MEANINGS = (
    *(_for_someone, _thing_used, _ability_after_target, _own_care),
    *(_way_of_going, _way_of_waiting, _what_is_rolled, _what_is_dealt, _what_is_ended),
)
