"""Choose among the commands that one verb may stand for, by what follows it.

Each rule in `_RULES` is called just after the verb was taken. It returns the verb that is meant, or None to leave
the choice to the next rule.
"""

import re
from collections.abc import Sequence
from typing import Any

from tracker.errors import Ambiguous, Malformed
from tracker.fight.commands import Group
from tracker.fight.schema import keywords
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant
from tracker.text.grammar.reading.context import WhoParts
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.sentences.ability_verbs import healing_ability
from tracker.text.grammar.vocabulary import small_words as small
from tracker.text.grammar.vocabulary.command_keywords import TIME_UNITS
from tracker.text.grammar.vocabulary.fight_names import (
    ability_names,
    effect_names,
    event_names,
    protocol_names,
    thing_names,
)
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.verb_phrases import VerbPhrase
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import infinitives, is_russian, name_in

_DICE_FORMULA = re.compile("[0-9]*[dдк][0-9]+(?:[+-][0-9]+)?")
_WOUND = ("wound", "рану", "ранение")


def choose_meaning(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase:
    for rule in _RULES:
        meaning = rule(line, phrase, subject)
        if meaning:
            return meaning
    return phrase


def _doer(line: Line, subject: Sequence[int | Group]) -> Combatant | None:
    if subject and isinstance(subject[0], int):
        return line.state[subject[0]]
    return line.command.actor


def _own_abilities(line: Line, subject: Sequence[int | Group] = ()) -> NameIndex[str]:
    doer = _doer(line, subject)
    keys = line.state.abilities(doer) if doer else ()
    return ability_names(line.state.scenario, keys, only_those=True)


def _says_i(line: Line) -> bool:
    return line.tokens.position > 1 and line.tokens.word(-2) in small.SPEAKER


def _is_deed(line: Line, subject: WhoParts) -> bool:
    """Whether the verb is someone's deed, as «накладываю» is, and not the GM's order, as «наложить» is."""
    if subject or _says_i(line):
        return True
    verb_word = line.tokens.word(-1)
    return line.command.is_sentence and bool(infinitives(verb_word) - {verb_word})


def _at_dative(line: Line, ahead: int = 0) -> bool:
    """Whether a name in the dative comes next: «Борису», to Boris."""
    match = line.names.find(line.known.combatants, ahead)
    if match is None or not is_russian(line.tokens.bare(ahead)):
        return False
    sheet = line.state[match.found[0]].sheet
    word = line.tokens.word(ahead)
    return word not in normalise(sheet.name).split() and word in normalise(name_in(sheet, "datv")).split()


def _at_enemy(line: Line, subject: WhoParts, ahead: int) -> bool:
    doer = _doer(line, subject)
    match = line.names.find(line.known.combatants, line.tokens.offset_past(small.ARTICLES, ahead))
    if doer is None or match is None:
        return False
    return line.state.team(line.state[match.found[0]]) != line.state.team(doer)


def _refuse_surrender_to(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """Refuse a surrender to someone, which would be read as theirs."""
    if phrase.verb == "surrender" and _at_dative(line):
        raise Malformed(_("Name only who surrenders, and not to whom."))
    return None


def _throw_as_give(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """What is thrown to someone is given, and not thrown at them."""
    tokens = line.tokens
    if phrase.verb != "throw" or (not line.command.is_sentence and line.names.at_start(line.known.grenades)):
        return None
    if _at_dative(line):
        return None if _at_enemy(line, subject, 0) else VerbPhrase("give")
    ahead = tokens.offset_past(small.ARTICLES)
    thing = line.names.find(thing_names(line.state), ahead)
    if thing:
        is_grenade = any(key in line.state.scenario.grenade for key in thing.found)
        ahead += thing.length
    elif tokens.word(ahead) in small.GRENADE:
        is_grenade = True
    else:
        return None
    ahead = tokens.offset_past(small.GRENADE, ahead)
    if tokens.word(ahead) in ("to", "к", "ко") and line.names.at(line.known.combatants, ahead + 1):
        receiver = ahead + 1
    elif _at_dative(line, ahead):
        receiver = ahead
    else:
        return None
    # Nobody hands an enemy a grenade.
    if is_grenade and _at_enemy(line, subject, receiver):
        return None
    if is_grenade and tokens.word(ahead) in ("к", "ко"):
        raise Ambiguous(_("That could hand the grenade over or set it off. Write “give”, or “throw” and “at”."))
    return VerbPhrase("give")


def _by_thing_used(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """One «применяет» an ability, a weapon, a grenade or a protocol, and each is another command."""
    verb = phrase.verb
    names = line.names
    known = line.known
    scenario = line.state.scenario
    if verb == "effect" and not phrase.is_about_subject and _is_deed(line, subject):
        is_own = subject or names.at(_own_abilities(line))
        if is_own and names.at(ability_names(scenario)) and not names.at_start(known.combatants):
            return VerbPhrase("cast")
    usual_objects: NameIndex[Any] = known.grenades if verb == "throw" else known.combatants
    if verb in ("use", "throw") and not names.at_start(usual_objects):
        if verb == "use" and names.at(protocol_names(scenario)):
            return phrase
        if names.at(ability_names(scenario)):
            return VerbPhrase("cast")
        if names.at(known.weapons):
            return VerbPhrase("attack")
        if verb == "use" and names.at(known.grenades):
            return VerbPhrase("throw")
    if verb == "cast" and not names.at_start(ability_names(scenario)) and names.at(known.weapons):
        return VerbPhrase("attack")
    if verb == "trigger" and not names.at_start(event_names(scenario)) and names.at(protocol_names(scenario)):
        return VerbPhrase("use", is_about_subject=True)
    return None


def _by_ability_after_target(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """An ability after the target makes it a `cast`: «бьёт Марфу ледяной иглой», «накладывает на себя оберег»."""
    verb = phrase.verb
    scenario = line.state.scenario
    if verb not in ("attack", "treat", "heal", "use", "effect", "throw") or not line.command.is_sentence:
        return None
    if not scenario.ability or (verb == "effect" and (phrase.hint or not _is_deed(line, subject))):
        return None
    ahead = _offset_past_target(line)
    if verb == "effect" and not subject:
        abilities = _own_abilities(line)
    else:
        abilities = ability_names(scenario)
    ability = line.names.find(abilities, ahead)
    other_things = (line.known.weapons, line.known.grenades, protocol_names(scenario))
    if ability is None or any(line.names.at(index, ahead) for index in other_things):
        return None
    # «щит» is enough for one's own «магический щит», where the verb can only be about such a thing.
    is_own = verb in ("effect", "use") and line.names.at(_own_abilities(line, subject), ahead)
    if ability.fit != Fit.WHOLE and not is_own:
        return None
    if line.tokens.find_in(keywords.DEFENCE, ahead):
        return None
    return VerbPhrase("cast")


def _offset_past_target(line: Line) -> int:
    """Return the offset after “at Anna with the”, any part of which may be missing."""
    tokens = line.tokens
    ahead = tokens.offset_past(small.TOWARDS)
    target = line.names.find(line.known.combatants, ahead)
    if target:
        ahead += target.length
    else:
        ahead = tokens.offset_past(small.SELF, ahead)
    ahead += tokens.phrase_length(*small.BY_MEANS_OF, ahead=ahead)
    return tokens.offset_past(small.ARTICLES, ahead)


def _treat_as_own_ability(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """One who «перевязывает Анну» uses its own healing ability, and pays its cost."""
    if phrase.verb != "treat" or not _is_deed(line, subject):
        return None
    who = subject[0] if subject else line.state.active
    if not isinstance(who, int):
        return None
    ability = healing_ability(line.state, line.state[who], line.tokens.word(-1))
    if ability is None:
        return None
    return VerbPhrase("cast", hint=ability)


def _by_destination(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """One goes to a zone, at an enemy or into cover, and time goes by."""
    tokens = line.tokens
    verb = phrase.verb
    if phrase.hint == "passes" and not subject and tokens.at_count() and TIME_UNITS.get(tokens.bare(1)):
        return VerbPhrase("wait")
    if verb not in ("move", "leave", "enter") or tokens.word() not in small.INSIDE:
        return None
    if line.names.at(line.known.zones, 1):
        if verb == "move" or subject or line.command.is_sentence:
            return VerbPhrase("move")
        return None
    if phrase.hint == "rush" and tokens.word() in ("at", "на") and line.who.at(1):
        return VerbPhrase("attack", hint="melee")
    if verb == "move" and line.command.is_sentence and tokens.word(1) in small.CHARGES:
        hint = "melee" if tokens.word(1) in ("melee", "рукопашную") else ""
        tokens.skip(2)
        tokens.take_phrase("with", "against", "с", "со", "против")
        return VerbPhrase("attack", hint=hint)
    start = tokens.position
    if tokens.take_phrase("to cover", "into cover", "в укрытие", "к укрытию"):
        if line.stops.at() or tokens.at_keyword("force") or tokens.at_keyword("by"):
            return VerbPhrase("cover", is_about_subject=True)
        tokens.position = start
    return None


def _refuse_vague_wait(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """Refuse a deed of only «ждёт». The command `wait` needs a length of time."""
    tokens = line.tokens
    is_deed = subject or line.command.is_sentence or _says_i(line)
    if phrase.verb == "wait" and is_deed and not tokens.at_count(tokens.offset_past(("for",))):
        raise Ambiguous(
            _("To wait could be “ready” (keep an action), “delay after NAME” (go later) or “next” (end the turn).")
        )
    return None


def _by_thing_rolled(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """One «бросает» a grenade, dice, or a check."""
    tokens = line.tokens
    if phrase.verb not in ("throw", "roll") or line.names.at(line.known.grenades):
        return None
    if tokens.find_declined_in(keywords.STAT, tokens.offset_past(("на", "for"))):
        return VerbPhrase("check", is_about_subject=True)
    if _DICE_FORMULA.fullmatch(tokens.word()):
        return VerbPhrase("roll")
    return None


def _by_thing_received(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """One is given, or gets, a wound or damage as well as a thing or an effect."""
    tokens = line.tokens
    gives_wound = phrase.verb == "give" and any(tokens.word(ahead) in _WOUND for ahead in range(1, 8))
    if gives_wound and not subject and line.names.at(line.known.combatants):
        return VerbPhrase("wound", is_about_subject=True)
    if phrase.hint == "gets":
        ahead = tokens.offset_past(small.ARTICLES)
        if tokens.find_declined_in(keywords.SEVERITY, ahead) or tokens.word(ahead) in _WOUND:
            return VerbPhrase("wound", is_about_subject=True)
        if tokens.take_phrase("damage", "урон"):
            return VerbPhrase("hurt", is_about_subject=True)
    return None


def _by_thing_removed(line: Line, phrase: VerbPhrase, subject: WhoParts) -> VerbPhrase | None:
    """To «отменить» a plan is `cancel`, and to «убрать» an effect is `clear`."""
    if phrase.verb == "undo" and line.tokens.word() in ("plan", "план"):
        return VerbPhrase("cancel")
    if phrase.verb == "remove" and not line.names.at_start(line.known.combatants):
        effects = effect_names(line.state.scenario, line.state.active_effects())
        if line.names.at(effects):
            return VerbPhrase("clear")
    return None


_RULES = (
    _refuse_surrender_to,
    _throw_as_give,
    _by_thing_used,
    _by_ability_after_target,
    _treat_as_own_ability,
    _by_destination,
    _refuse_vague_wait,
    _by_thing_rolled,
    _by_thing_received,
    _by_thing_removed,
)
