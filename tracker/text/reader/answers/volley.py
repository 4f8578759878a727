"""Share the defences and dice of one text among the attacks of a volley."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from tracker.dice import Called
from tracker.fight.commands import Defence
from tracker.fight.kinds import DefenceKind
from tracker.text.reader.answers.attack_places import (
    count_in,
    mixes_names_and_numbers,
    places_in,
    says_others,
    says_which,
)
from tracker.text.reader.answers.defence_words import KindedDie, answer_of, defence_points, dice_in, says_take
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.readings import Reading
from tracker.text.reader.words import Word, cues_in, word_set

_ONWARD = word_set("дальше далее больше more anymore further")


@dataclass
class _StatedDefence:
    """One defence in the answer to a volley, and the words about it."""

    kind: DefenceKind
    fragments: list[Fragment]

    @property
    def words(self) -> list[Word]:
        return [word for fragment in self.fragments for word in fragment.words]

    @property
    def dice(self) -> list[Called]:
        return [die for die, kind in dice_in(self.fragments) if kind is None]

    def is_replaced_by(self, fragment: Fragment) -> bool:
        """Tell whether it is only the first half of «не блокирую, а уворачиваюсь»."""
        last = self.fragments[-1]
        return last.mood == "negated" and last.sentence == fragment.sentence and not says_which(fragment.words)


def _defences_in(fragments: Sequence[Fragment]) -> list[_StatedDefence]:
    """Part an answer at its defences. A fragment with none goes with the one before it."""
    defences: list[_StatedDefence] = []
    opening: list[Fragment] = []
    for fragment in fragments:
        if opening and defences and _ends_sentence_of(opening, defences[-1], fragment):
            defences[-1].fragments += opening
            opening = []
        points = defence_points([fragment])
        has_place = says_which(fragment.words)
        is_taken = fragment.cues & {"no", "not"} or says_take(fragment)
        if points or (has_place and is_taken):
            kind: DefenceKind = points.most_common(1)[0][0] if points else "undefended"
            if defences and not opening and defences[-1].is_replaced_by(fragment):
                opening = defences.pop().fragments
            defences.append(_StatedDefence(kind, [*opening, fragment]))
            opening = []
        elif defences and not opening and (not has_place or _adds_place(fragment, defences[-1])):
            defences[-1].fragments.append(fragment)
        elif has_place or opening or fragment.dice:
            # «Вторая — уворот».
            opening.append(fragment)
    if defences:
        defences[-1].fragments += opening
    return defences


def _ends_sentence_of(opening: Sequence[Fragment], defence: _StatedDefence, following: Fragment) -> bool:
    """Tell whether a place is that of the defence before it: «Уворот 14, от кикиморы. Выстрелы терплю»."""
    is_last = defence.fragments[-1].sentence == opening[-1].sentence != following.sentence
    return is_last and not says_which(defence.words)


def _adds_place(fragment: Fragment, defence: _StatedDefence) -> bool:
    """Tell “dodge the first and the third” from “dodge the first, 15, and the third — block”."""
    if "except" in fragment.cues:
        return True
    is_linked = bool(fragment.words[0].cues & {"and", "if"}) and fragment.words[0].text != "а"
    return is_linked and (not defence.dice or bool(fragment.dice))


def _share_attacks(defences: Sequence[_StatedDefence], rolls: Sequence[int]) -> dict[int, _StatedDefence]:
    """Give each defence the attacks that it names. One that names none takes the next, as far as its dice reach."""
    attacks = len(rolls)
    owners: dict[int, _StatedDefence] = {}
    named = [places_in(defence.words, attacks) for defence in defences]
    # “The second” outweighs “all but the last”.
    for defence, places in sorted(zip(defences, named, strict=True), key=lambda pair: -len(pair[1])):
        owners.update((place, defence) for place in places if place < attacks)
    for defence, places in zip(defences, named, strict=True):
        if places or _is_for_rest(defence, defences):
            continue
        free = [place for place in range(attacks) if place not in owners]
        count = count_in(defence.words) or 1
        all_have_dice = defence.kind != "undefended" and all(other.dice for other in _needing_dice(defences))
        while all_have_dice and count < len(free) and sum(rolls[place] for place in free[:count]) < len(defence.dice):
            count += 1
        owners.update((place, defence) for place in free[:count])
    for defence, places in zip(defences, named, strict=True):
        if not places and _is_for_rest(defence, defences):
            owners = dict.fromkeys(range(attacks), defence) | owners
    return dict(sorted(owners.items()))


def _is_for_rest(defence: _StatedDefence, defences: Sequence[_StatedDefence]) -> bool:
    """Tell whether a defence is for all that is left: «остальные терплю», or a closing «дальше не дёргаюсь»."""
    cues = cues_in(defence.words)
    if cues & {"rest", "both"}:
        return True
    goes_on = any(word.text in _ONWARD for word in defence.words) or ("then" in cues and defence.kind == "undefended")
    return goes_on and defence is defences[-1] and not count_in(defence.words)


def _is_in_doubt(defences: Sequence[_StatedDefence], attacks: int) -> bool:
    """Tell whether the defences may be meant for other attacks than they have been given."""
    words = [word for defence in defences for word in defence.words]
    if len(defences) == 1 and says_others(words):
        # The words about the first attacks were not understood.
        return True
    if not any(word.attacks for word in words):
        return False
    named = [places_in(defence.words, attacks) for defence in defences]
    for defence, places in zip(defences, named, strict=True):
        if places and (named.count(places) > 1 or 0 < len(defence.dice) < len(places)):
            return True
        if not places and not _is_for_rest(defence, defences):
            return True
    # In «от первого батрака…, от второго…» the number may be a copy's.
    return mixes_names_and_numbers(words)


def _needing_dice(defences: Sequence[_StatedDefence]) -> list[_StatedDefence]:
    return [defence for defence in defences if defence.kind != "undefended"]


def _share_dice(
    defences: Sequence[_StatedDefence], owners: dict[int, _StatedDefence], rolls: Sequence[int]
) -> dict[int, list[Called]]:
    """Deal each defence's dice to its attacks. One list at the end, too long for the last defence, is for them all."""
    # How many dice each attack needs.
    wanted = {}
    for place, defence in owners.items():
        if defence.kind != "undefended":
            wanted[place] = 1 if defence.kind == "counter" else rolls[place]
    deals = [(defence.dice, [place for place in wanted if owners[place] is defence]) for defence in defences]
    last_dice, last_places = deals[-1]
    if not any(dice for dice, _places in deals[:-1]) and len(last_dice) > sum(wanted[place] for place in last_places):
        deals = [(last_dice, list(wanted))]
    shares = {}
    for dice, places in deals:
        is_one_each = len(dice) == len(places)
        for place in places:
            count = 1 if is_one_each else wanted[place]
            # A spare die stays in sight, with the last attack.
            shares[place] = dice if place == places[-1] else dice[:count]
            dice = dice[count:]
    return shares


def volley_answer(who: int, fragments: Sequence[Fragment], rolls: Sequence[int]) -> Reading | None:
    """Read a defence for each attack. One that the words skip is undefended, as a guess."""
    attacks = len(rolls)
    defences = _defences_in(fragments)
    owners = _share_attacks(defences, rolls)
    words = [word for defence in defences for word in defence.words]
    takes_all = not _needing_dice(defences) and not says_which(words) and not count_in(words)
    takes_rest = takes_all or bool(cues_in(words) & {"only", "except"})
    if not owners or (max(owners) == 0 and not takes_rest):
        return None
    shares = _share_dice(defences, owners, rolls)
    listed = range(max(owners) + 1)
    first, *later = (owners[place].kind if place in owners else "undefended" for place in listed)
    called: list[KindedDie] = [(die, "defence" if place else None) for place in listed for die in shares.get(place, ())]
    called += [(die, kind) for die, kind in dice_in(fragments) if kind]
    later_dice = tuple(len(shares.get(place, ())) for place in listed[1:])
    answer = replace(
        answer_of(who, first, called),
        later_defences=tuple(Defence(kind) for kind in later),
        later_dice=later_dice if any(later_dice) else (),
        rest_defence=Defence("undefended") if takes_rest and len(listed) < attacks else None,
    )
    skips_one = len(owners) < len(listed) and not takes_rest
    return Reading(answer, is_guess=skips_one or _is_in_doubt(defences, attacks))
