"""A verb may name one of the doer's own abilities: «оглушает» is «оглушение», and “heals” is whatever heals."""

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


def _plain_verbs(word: str) -> set[str]:
    """«лечится» is to heal too, but «замедляется» is not a deed."""
    if word.isascii():
        return {word, word.removesuffix("s"), word.removesuffix("es")}
    return {bare if (bare := verb.removesuffix("ся")) in _HEALS else verb for verb in infinitives(word)}


def _root(stem: str) -> str:
    """Less the vowel that alternates, as in «поджигать» and «поджог»."""
    if len(stem) >= _LONG_ROOT:
        return re.sub("[аоеи](?=[^аоеи]*$)", "о", stem)
    return stem


def _is_akin(verb: str, name: str) -> bool:
    if verb.isascii():
        return name in (verb, f"{verb}ing", f"{verb[:-1]}ing", f"{verb}{verb[-1:]}ing")
    stem = _VERB_ENDING.sub("", verb)
    roots = {_root(stem), _root(stem.removeprefix("по"))}
    return stem != verb and not roots.isdisjoint({_root(name), _root(_NOUN_ENDING.sub("", name))})


def _only(state: State, keys: list[str]) -> str | None:
    if len(keys) > 1:
        names = listed([ability_label(state.scenario, key) for key in keys])
        raise Ambiguous(_("That could be any of these abilities: {names}. Name one.").format(names=names))
    return next(iter(keys), None)


def care_of(state: State, one: Combatant, word: str) -> str | None:
    """Its one healing ability. Among several, to heal someone is not to spend one that is for a whole area."""
    known = state.scenario.ability
    keys = [key for key in state.abilities(one) if known[key].treat or known[key].heal]
    is_healing = not _HEALS.isdisjoint(_plain_verbs(word))
    single = [key for key in keys if not known[key].area and (known[key].heal if is_healing else known[key].treat)]
    return _only(state, single or keys)


def ability_said_by(state: State, one: Combatant, word: str) -> str | None:
    verbs = _plain_verbs(word)
    names = {key: {normalise(key), normalise(ability_label(state.scenario, key))} for key in state.abilities(one)}
    akin = [key for key, its in names.items() if any(_is_akin(verb, name) for verb in verbs for name in its)]
    return _only(state, akin) or (None if _HEALS.isdisjoint(verbs) else care_of(state, one, word))
