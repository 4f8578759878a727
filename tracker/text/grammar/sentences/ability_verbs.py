"""Find the doer's own ability that a verb names: «оглушает» is «оглушение», and “heals” is whatever heals."""

import re

from tracker.errors import Ambiguous
from tracker.fight.spelling import listed, normalise
from tracker.fight.state import Combatant, State
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label
from tracker.text.language.word_forms import infinitives

_HEALS = {"heal", "cure", "лечить", "вылечить", "подлечить", "подлечивать", "залечивать", "исцелять", "исцелить"}
_VERB_ENDING = re.compile("(?:[иы]вать|нуть|[аяие]ть)$")
_NOUN_ENDING = re.compile("(?:(?:[иы]ва|[ае])ние|ка|[аь])$")
# A shorter root is another word if its vowel differs, as «тешить» and «тушить» are.
_LONG_ROOT = 5


def _base_forms(word: str) -> set[str]:
    """Return what the verb could be in a dictionary."""
    if word.isascii():
        return {word, word.removesuffix("s"), word.removesuffix("es")}
    forms = set()
    for verb in infinitives(word):
        # «лечится» is to heal too, but «замедляется» is not a deed.
        not_reflexive = verb.removesuffix("ся")
        forms.add(not_reflexive if not_reflexive in _HEALS else verb)
    return forms


def _root(stem: str) -> str:
    """Make the last vowel of a long stem «о», since it alternates, as in «поджигать» and «поджог»."""
    if len(stem) >= _LONG_ROOT:
        return re.sub("[аоеи](?=[^аоеи]*$)", "о", stem)
    return stem


def _share_root(verb: str, name: str) -> bool:
    if verb.isascii():
        return name in (verb, f"{verb}ing", f"{verb[:-1]}ing", f"{verb}{verb[-1:]}ing")
    stem = _VERB_ENDING.sub("", verb)
    verb_roots = {_root(stem), _root(stem.removeprefix("по"))}
    name_roots = {_root(name), _root(_NOUN_ENDING.sub("", name))}
    return stem != verb and not verb_roots.isdisjoint(name_roots)


def _at_most_one(state: State, abilities: list[str]) -> str | None:
    if len(abilities) > 1:
        names = listed([ability_label(state.scenario, key) for key in abilities])
        raise Ambiguous(_("That could be any of these abilities: {names}. Name one.").format(names=names))
    return next(iter(abilities), None)


def healing_ability(state: State, healer: Combatant, word: str) -> str | None:
    """Return the ability with which the combatant heals or treats. Among several, one for a single target wins."""
    abilities = state.scenario.ability
    keys = [key for key in state.abilities(healer) if abilities[key].treat or abilities[key].heal]
    if _HEALS.isdisjoint(_base_forms(word)):
        fitting = [key for key in keys if abilities[key].treat]
    else:
        fitting = [key for key in keys if abilities[key].heal]
    single_target = [key for key in fitting if not abilities[key].area]
    return _at_most_one(state, single_target or keys)


def ability_named_by_verb(state: State, doer: Combatant, word: str) -> str | None:
    verbs = _base_forms(word)
    related = []
    for key in dict.fromkeys(state.abilities(doer)):
        names = {normalise(key), normalise(ability_label(state.scenario, key))}
        if any(_share_root(verb, name) for verb in verbs for name in names):
            related.append(key)
    ability = _at_most_one(state, related)
    if ability:
        return ability
    if _HEALS.isdisjoint(verbs):
        return None
    return healing_ability(state, doer, word)
