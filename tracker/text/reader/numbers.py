"""Tell what each number in a text is: a copy's number, a count of shots or times, or a die."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile

from tracker.dice import Called
from tracker.text.grammar.vocabulary.small_words import NUMBERS, REPEATS, ordinal
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in, word_set

_SIDES = 20
_HIGHEST_TOTAL = 60
# So small a number, written as a word, is a die only where the text says so.
_LARGEST_COUNT = 3
_LONGEST_BURST = 10
# How many characters around a number can say what it is.
_NEARBY = 30
# The most letters in a name such as «АК-47».
_LONGEST_MODEL = 3
_MOST_COPIES = 6
_BURSTS = ("очереди", "очередями", "bursts")
_NUMBER_SIGNS = ("no", "#", "№", "номер", "number")
# The cues of the words that a label may number.
_LABELLED = word_set("attack strike shoot burst times shots die throw dodge block defend damage toughness measure")
_FACES = (
    "один/единица/единичка/one два/двойка/two три/тройка/three четыре/четверка/four "
    "пять/пятерка/five шесть/шестерка/six "
    "семь/семерка/seven восемь/восьмерка/eight девять/девятка/nine десять/десятка/ten одиннадцать/eleven "
    "двенадцать/twelve тринадцать/thirteen четырнадцать/fourteen пятнадцать/пятнашка/fifteen шестнадцать/sixteen "
    "семнадцать/seventeen восемнадцать/eighteen девятнадцать/nineteen двадцать/двадцатка/twenty"
)
_FACE_WORDS = {word: face for face, words in enumerate(_FACES.split(), start=1) for word in words.split("/")}
_COUNT_WORDS = NUMBERS | {"пара": 2, "пару": 2, "парой": 2, "парочку": 2, "couple": 2, "обе": 2, "оба": 2, "both": 2}
_BEFORE_MODIFIER = re.compile(
    r"(?:\+ ?|\d[-−]|[(\s][-−](?=$)|\b(?:мод|модификатор|бонус|штраф|mod|плюс|plus|минус):? )$"
)
_WITH_MODIFIERS = r"(?:с|со|with|after) (?:учетом |all |my )?(?:мод|бонус|навык|штраф|mod|bonus)\w*"
_BEFORE_TOTAL = re.compile(rf"(?:{_WITH_MODIFIERS}|итого?|всего|сумм\w+|total(?: of)?|[-+] ?\d+[)\]]? ?=)[ :=—-]*$")
_AFTER_TOTAL = re.compile(rf" ?(?:{_WITH_MODIFIERS}|total|в сумме|\((?:\d+ ?[-+]|на куб|куб|чист|нат|nat|die|[dдк]20))")
_AFTER_FORMULA = re.compile(r"[dдк]20 ?([-+] ?\d+)[\])]? ?[=:→>—-]* ?$")


def _value(word: Word) -> int | None:
    if word.text.isdecimal():
        return int(word.text)
    if word.is_in_phrase or ordinal(word.text):
        return None
    return _COUNT_WORDS.get(word.text) or next(filter(None, map(_FACE_WORDS.get, word.lexeme.lemmas)), None)


def _is_counted(word: Word) -> bool:
    """Tell whether a number before this word counts shots, blows or things."""
    return bool(word.things or {"times", "shots", "kind:grenade"} & word.cues or word.text in _BURSTS)


def _counts_people(word: Word, previous: Word) -> bool:
    return "Coll" in word.lexeme.tags or previous.text in ("the", "those", "these", "at", "тех", "этих")


def _is_followed_by_noun(following: Word) -> bool:
    """Tell whether a number counts something that is no concern of ours, as in “eleven years”."""
    if "measure" in following.cues:
        return True
    return {"NOUN", "gent"} <= following.lexeme.tags and not following.lexeme.is_strange and not following.cues


def _is_plain_word(following: Word, number: Word) -> bool:
    """Tell whether an English number that is spelt out goes on to what it counts: “four separate curses”."""
    is_english = following is not number and following.text.isascii() and following.text.isalpha()
    return is_english and not following.cues & {"and", "then", "die"} and following.text not in PREPOSITIONS


def _mark_dice(text: str, numbers: Sequence[tuple[Word, int]]) -> None:
    """Keep the faces. A modifier is dropped, and so is a total unless no face is written near it."""
    totals = []
    for word, number in numbers:
        before = text[max(0, word.start - _NEARBY) : word.start].lower().replace("ё", "е")
        after = text[word.end : word.end + _NEARBY].lower()
        formula = _AFTER_FORMULA.search(before)
        if _BEFORE_MODIFIER.search(before) and not re.search(r"[^\d\s(] -$", before):
            continue
        if formula and not re.match(r" ?\+", after):
            face = number - int(formula[1].replace(" ", ""))
            totals.append((word, Called(face if face > 0 else number)))
        elif number > _SIDES or _BEFORE_TOTAL.search(before) or _AFTER_TOTAL.match(after):
            totals.append((word, Called(number, is_total=True)))
        elif number:
            word.die = Called(number)
    faces = [word.start for word, _number in numbers if word.die]
    for word, called in totals:
        if called.number <= _HIGHEST_TOTAL and all(abs(word.start - start) > _NEARBY for start in faces):
            word.die = called


def _mark_ordinal(word: Word, place_in_row: int, following: Word) -> None:
    """“The second” is a copy's number, and “a second shot” does the deed again."""
    counts_something = _is_counted(following) or "measure" in following.cues
    # In «второго ножом» the two words do not agree, so the first stands alone.
    stands_alone = following.text.endswith(("ом", "ой")) or word.text.endswith(("го", "му"))
    if stands_alone or not counts_something:
        word.copy_number = place_in_row
    elif place_in_row > 1:
        word.cues |= {"again"}


def _goes_on_counting(words: Sequence[Word], place: int) -> bool:
    """Tell whether an ordinal is the next blow, and no copy: «первый удар по псу, второй тоже»."""
    word = words[place]
    if word.text not in ("второй", "третий", "second", "third") or word.previous not in (",", "и", "а", "and"):
        return False
    earlier = pairwise(words[max(0, place - _NEARBY // 2) : place])
    has_first = any(one.text in ("первый", "один", "first", "one") and _is_counted(noun) for one, noun in earlier)
    return has_first and not _word_after(words, place).people


def _is_count(number: int, previous: Word, following: Word) -> bool:
    """Tell whether a number counts shots or times: “3 rounds”, “a burst of 3”, “all 3”."""
    if previous.previous in ("burst", "очередь", "очередью") and previous.text in PREPOSITIONS:
        longest = _LONGEST_BURST if previous.text in ("из", "of", "в") else _LARGEST_COUNT
        if number <= longest:
            return True
    has_noun = _is_counted(following) and "die" not in previous.cues and "label" not in following.cues
    return number < 10 and (has_noun or previous.text in ("все", "all"))


def _is_burst_length(words: Sequence[Word], place: int) -> bool:
    """Tell whether a small number stands alone after a burst, as in «очередь (3)». A burst's dice come several."""
    before = [word for word in words[max(0, place - 2) : place] if not word.is_mark]
    after = [word for word in words[place + 1 : place + 3] if not word.is_link and word.text not in ",/"]
    has_more = bool(after) and (after[0].text.isdecimal() or after[0].text == "+")
    return bool(before) and "burst" in before[-1].cues and words[place].text in ("2", "3") and not has_more


def joined_to(words: Sequence[Word], place: int) -> Word | None:
    """Return the word that a number is written in one with: «Б2», «бандита-2», “AK-47”."""
    start = place - 2 if place > 1 and words[place - 1].text == "-" else place - 1
    is_joined = start >= 0 and all(word.end == later.start for word, later in pairwise(words[start : place + 1]))
    return words[start] if is_joined and words[start].text.isalpha() else None


def _name_before(words: Sequence[Word], place: int) -> Word:
    """Return the word whose copy a number may be. In “bandits 1 and 2” both numbers are of the bandits."""
    if place > 2 and words[place - 1].is_link and words[place - 2].copy_number:
        return words[place - 3]
    return joined_to(words, place) or words[max(0, place - 1)]


def _is_part_of_name(words: Sequence[Word], place: int) -> bool:
    """Tell whether a number belongs to a word such as «РГД-5». In «нат20» and «стреляю-17» it does not."""
    word = joined_to(words, place)
    if word is None or "die" in word.cues or word.text in ("d", "д", "к"):
        return False
    return len(word.text) <= _LONGEST_MODEL and not word.people


def _word_after(words: Sequence[Word], place: int) -> Word:
    """Return the next word, past the hyphen of “a 3-round burst”. The last word is followed by itself."""
    following = words[min(place + 1, len(words) - 1)]
    if following.text == "-" and place + 2 < len(words) and following.start == words[place].end:
        return words[place + 2]
    return following


def _label_at(words: Sequence[Word], place: int) -> tuple[int, int, int] | None:
    """Return the number of what looks like a label, such as «Атака 1», «1-й удар» or “2”, with its start and end."""
    word = words[place]
    place_in_row = ordinal(word.text.replace("-", ""))
    if place_in_row and _word_after(words, place).cues & _LABELLED and word.previous not in PREPOSITIONS:
        return place_in_row, place, place + 2
    if not re.fullmatch("[1-9]", word.text):
        return None
    if not place or words[place - 1].text in "\n;.,":
        return int(word.text), place, place + 1
    start = place - 2 if place > 1 and words[place - 1].text in _NUMBER_SIGNS else place - 1
    is_numbered = words[start].cues & _LABELLED and not words[start].verb and not words[start].people
    return (int(word.text), start, place + 1) if is_numbered else None


def _mark_labels(words: Sequence[Word]) -> None:
    """Find the labels of a list. A lone «атака 5: мимо» or «очередь 3: 14, 6, 17» is none."""
    found = filter(None, (_label_at(words, place) for place in range(len(words))))
    labels = [label for label in found if label[2] < len(words) and words[label[2]].text in ":-=("]
    numbers = {number for number, _start, _end in labels}
    for number, start, end in labels:
        after = takewhile(lambda word: word.text not in "\n;." and word.label is None, words[end + 1 :])
        figures = list(takewhile(lambda word: not word.text.isalpha() or word.cues & {"and", "die"}, after))
        has_dice = any(word.text.isdecimal() for word in figures)
        is_ordinal = not words[end - 1].text.isdecimal()
        is_in_list = numbers >= {1, 2, number - 1 or 1}
        is_burst = "burst" in words[start].cues and number > 1
        is_face = not has_dice and (number > 2 or "die" in words[start].cues)
        is_clear = words[end].text == ":" and not is_burst and not is_face and (number <= 2 or end - start > 1)
        has_sign = end - start > 2
        if (is_ordinal and has_dice) or (not is_ordinal and (is_in_list or is_clear or has_sign)):
            is_attack = cues_in(words[start:end]).isdisjoint(("damage", "toughness", "dodge", "block", "defend"))
            if is_attack:
                for word in figures:
                    word.label = number
            for word in words[start:end]:
                word.label = number
                word.cues = (word.cues - {"not"}) | {"label"}


def mark_numbers(text: str, words: Sequence[Word], is_copy: Callable[[Word, int], bool]) -> None:
    """Set each number's `copy`, `count` or `die`. `is_copy` tells whether a word names one who has that number."""
    _mark_labels(words)
    dice: list[tuple[Word, int]] = []
    for place, word in enumerate(words):
        previous = words[max(0, place - 1)]
        following = _word_after(words, place)
        number = _value(word)
        place_in_row = ordinal(word.text.replace("-", ""))
        if "label" in word.cues:
            continue
        if re.fullmatch(r"[xх×]\d|\d[xх×]", word.text):
            word.count = int(word.text.strip("xх×"))
        elif word.text in REPEATS:
            word.count = REPEATS[word.text]
            word.cues |= {"times"}
        elif word.text in ("второй", "second") and dice and following.text.isdecimal():
            # «15, второй 8» is the second die.
            continue
        elif place_in_row and _goes_on_counting(words, place):
            word.cues |= {"again"}
        elif place_in_row and not word.is_in_phrase and not word.cues - {"measure"}:
            _mark_ordinal(word, place_in_row, following)
        elif number is None:
            continue
        elif previous.text in _NUMBER_SIGNS or is_copy(_name_before(words, place), number):
            word.copy_number = number
        elif _is_part_of_name(words, place):
            continue
        elif _is_count(number, previous, following) or _is_burst_length(words, place):
            word.count = number
        elif not word.text.isdecimal() and number > _LARGEST_COUNT and _is_plain_word(following, word):
            continue
        elif word.text.isdecimal() and is_copy(following, number):
            word.copy_number = number
        elif previous.text in ("лет", "минут", "метров", "шагов"):
            # «Лет двадцать назад».
            continue
        elif _is_followed_by_noun(following) or (word.cues and "die" not in previous.cues):
            continue
        elif word.text.isdecimal() and number <= _MOST_COPIES and previous.text in ("в", "во", "по", "at"):
            # «Стреляю в 2».
            word.copy_number = number
        elif word.text.isdecimal() or number > _LARGEST_COUNT or "die" in previous.cues:
            dice.append((word, number))
        elif number > 1 and following.text in PREPOSITIONS and not _counts_people(word, previous):
            # “two into the dog”.
            word.count = number
    _mark_dice(text, dice)
