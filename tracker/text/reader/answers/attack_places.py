"""Tell which of a volley's attacks some words speak of: “the first two”, “all but the last”, “the miller's shots”."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tracker.dice import Called
from tracker.text.grammar.vocabulary.small_words import ARTICLES, NUMBERS, ordinal
from tracker.text.reader.names import OF_ITS_KIND, Names
from tracker.text.reader.words import Word, cues_in, word_set

_BEFORE_PLACE = ("от", "против", "against", "attack", "attacks", "#", "№")
_DICE_NAMES = word_set("урон стойкость куб кубик кость бросок damage toughness die roll")
AGAINST = ("от", "против", "against", "from")
_ANY_ATTACK = word_set("rest both following times shots attack strike shoot burst")
_SHOTS = word_set("выстрел очередь пуля стрела стрельба shot burst bullet arrow gunfire shooting")
_BLOWS = word_set("удар укус укол выпад замах blow swing strike bite stab slash melee")
# After these comes what the defender uses: «на меч», “with my axe”.
_BEFORE_OWN = ("на", "с", "with", "on", "using", "i")


class OpenAttack(NamedTuple):
    """An attack that waits for the author's choice of defence."""

    # How many defence dice it takes.
    rolls: int
    attacker: int | None = None
    copy_number: int | None = None
    weapon_names: tuple[str, ...] = ()
    is_ranged: bool | None = None


def _ordinal(word: Word) -> int | None:
    return next(filter(None, (ordinal(lemma.replace("-", "")) for lemma in sorted(word.lexeme.lemmas))), None)


def _count(word: Word) -> int | None:
    if word.die or word.attacks or _ordinal(word):
        return None
    if word.lexeme.lemmas & {"couple", "пара", "оба", "both"}:
        return 2
    return word.count or next(filter(None, map(NUMBERS.get, word.lexeme.lemmas)), None)


def _place(word: Word, attacks: int) -> int | None:
    if word.attacks:
        return None
    if "last" in word.cues:
        return attacks
    if "last-but-one" in word.cues:
        return attacks - 1
    return _ordinal(word) or word.copy_number


def says_which(words: Sequence[Word]) -> bool:
    # With two attacks, even “last but one” has a place.
    return any(word.attacks or _place(word, attacks=2) or word.cues & {"rest", "following"} for word in words)


def says_others(words: Sequence[Word]) -> bool:
    return any(word.lexeme.lemmas & {"остальной", "остальное", "rest", "others"} for word in words)


def mixes_names_and_numbers(words: Sequence[Word]) -> bool:
    return any(word.attacks for word in words) and any(_place(word, attacks=2) for word in words)


def _only_counts(word: Word) -> bool:
    """Tell whether a word speaks of attacks with no hint of whose they are: «первой», «всех», «удара»."""
    return bool(_place(word, attacks=2) or _count(word) or word.cues & _ANY_ATTACK or word.text in ARTICLES)


def _by_attacker(words: Sequence[Word], attacks: Sequence[OpenAttack]) -> tuple[set[int], list[Word]]:
    """Find the attacks of those whom the words name. Return too the words that only say which copy: «второго»."""
    places = set()
    numbers = []
    for index, word in enumerate(words):
        sureness = [word.people.get(attack.attacker, 0) if attack.attacker is not None else 0 for attack in attacks]
        if not any(sureness) or max(sureness) < max(word.people.values()):
            continue
        named = [place for place, sure in enumerate(sureness) if sure == max(sureness)]
        beside = [other for other in words[max(0, index - 1) : index + 2] if other.copy_number]
        if beside and any(attacks[place].copy_number for place in named):
            named = [place for place in named if attacks[place].copy_number == beside[-1].copy_number]
            numbers.append(beside[-1])
        places.update(named)
    return places, numbers


def _by_weapon(words: Sequence[Word], attacks: Sequence[OpenAttack]) -> set[int]:
    """Find the attacks whose weapon the words name, or whose manner: “the claws”, “the shots”."""
    weapons: Names[int] = Names()
    for place, attack in enumerate(attacks):
        weapons.add(place, attack.weapon_names)
    places: set[int] = set()
    for word in words:
        is_own = word.previous in _BEFORE_OWN or "ablt" in word.lexeme.tags or word.cues & {"counter", "label"}
        if is_own or word.verb or word.people or not word.text.isalpha():
            continue
        named = weapons.named_by(word)
        lemmas = word.lexeme.lemmas
        if named and max(named.values()) >= OF_ITS_KIND:
            places.update(place for place, sureness in named.items() if sureness == max(named.values()))
        elif lemmas & (_SHOTS | _BLOWS):
            alike = {place for place, attack in enumerate(attacks) if attack.is_ranged == bool(lemmas & _SHOTS)}
            # «Удар» is any attack, unless several are set against shots.
            is_plural = "plur" in word.lexeme.tags or word.text.endswith("s")
            if len(alike) < len(attacks) and (is_plural or lemmas & _SHOTS or word.previous in AGAINST):
                places |= alike
    return places


def mark_named_attacks(words: Sequence[Word], attacks: Sequence[OpenAttack]) -> bool:
    """Note the attacks that a fragment names by attacker or weapon. Return whether that is in doubt."""
    by_attacker, numbers = _by_attacker(words, attacks)
    by_weapon = _by_weapon(words, attacks)
    group = sorted(by_attacker & by_weapon or by_attacker or by_weapon)
    if not group:
        # It may name someone who does not attack, or use a word that is not known here.
        is_strange = any(word.previous in AGAINST and not _only_counts(word) for word in words)
        return bool(numbers) or (is_strange and len({attack[1:] for attack in attacks}) > 1)
    cut = next((index for index, word in enumerate(words) if _is_exception(words, index)), -1)
    if not (_by_attacker(words[: cut + 1], attacks)[0] or _by_weapon(words[: cut + 1], attacks)):
        # “All but the miller's”.
        words = words[cut + 1 :]
    if len(group) == len(attacks) and says_others(words):
        return False
    # «Вторая атака кикиморы» is the second of hers, unless she has no second.
    counting = [word for word in words if word not in numbers]
    within = places_in(counting, len(group))
    overall = places_in(counting, len(attacks))
    count = None if "both" in cues_in(words) else count_in(counting)
    if not within:
        places = group[:count]
    elif max(within) < len(group):
        places = [group[place] for place in within]
    else:
        places = overall
    for word in words:
        word.attacks = tuple(places)
    is_at_odds = bool(by_attacker and by_weapon and not by_attacker & by_weapon) or not set(places) <= set(group)
    return is_at_odds or (bool(overall) and overall != places and set(overall) <= set(group))


def mark_attack_numbers(words: Sequence[Word], attacks: int) -> None:
    """Take back the dice that are none: a count in “the first 2”, and the attacks' numbers in «от 1 и 3»."""
    for word in words:
        if "label" in word.cues and word.text.isdecimal() and word.previous not in _DICE_NAMES:
            word.copy_number = word.label
    lists_places = False
    for previous, word in pairwise(words):
        if word.is_link or "label" in word.cues:
            continue
        number = word.die.number if word.die else _count(word) or 0
        is_small = 0 < number <= attacks
        is_beside = word.start - previous.end <= 1
        may_be_several = previous.text.isascii() or "plur" in previous.lexeme.tags
        opens_count = _ordinal(previous) == 1 or previous.cues & {"last", "following"}
        follows_place = previous.text in _BEFORE_PLACE or (lists_places and word.start - previous.end <= 2)
        lists_places = is_small and follows_place and word.text.isdecimal()
        if lists_places:
            word.copy_number = number
            word.die = None
        elif previous.cues & {"rest", "both"} and word.text.isdecimal():
            # In “all 5 6 7” the first number is a die, unless it is that of the attacks.
            if word.count and word.count != attacks:
                word.die = Called(word.count)
                word.count = None
        elif is_small and is_beside and may_be_several and (opens_count or previous.cues & {"rest", "both"}):
            word.count = number
            word.die = None


def count_in(words: Sequence[Word]) -> int | None:
    return next(filter(None, map(_count, words)), None)


def _is_exception(words: Sequence[Word], index: int) -> bool:
    word = words[index]
    return "except" in word.cues or (word.text == "but" and "rest" in cues_in(words[:index]))


def places_in(words: Sequence[Word], attacks: int) -> list[int]:
    """List the attacks that the words name, counting from 0. One may lie past the last attack."""
    for cut, word in enumerate(words):
        if _is_exception(words, cut) and not word.attacks:
            excepted = places_in(words[cut + 1 :], attacks)
            if excepted:
                among = places_in(words[:cut], attacks) or range(attacks)
                return [place for place in among if place not in excepted]
    places = [place for word in words for place in word.attacks]
    for word in words:
        number = _place(word, attacks)
        if number is None:
            continue
        if places and word.previous in ("по", "до", "to", "through"):
            places += range(places[-1] + 1, number - 1)
        places.append(number - 1)
    count = count_in(words) or 1
    if len(places) == 1 and count > 1 and not any(word.attacks for word in words):
        start = max(0, min(places[0], attacks - count))
        return list(range(start, start + count))
    return list(dict.fromkeys(places))
