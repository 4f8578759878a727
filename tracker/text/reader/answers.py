"""Read a text as the answer to what its author is asked: a defence, a reaction, a die, or all of a volley."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from tracker.dice import Called
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Question
from tracker.fight.commands import Defence
from tracker.fight.history import History
from tracker.fight.kinds import DefenceKind, RollKind
from tracker.fight.session_commands import Answer
from tracker.fight.state import Combatant
from tracker.text.grammar import parse
from tracker.text.grammar.vocabulary.small_words import is_body_part
from tracker.text.reader.attack_places import (
    AGAINST,
    OpenAttack,
    count_in,
    mark_attack_numbers,
    mark_named_attacks,
    mixes_names_and_numbers,
    places_in,
    says_others,
    says_which,
)
from tracker.text.reader.evidence import has_verb, is_unknown
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.readings import Reading
from tracker.text.reader.words import Word, cues_in, word_set

# The defence that each cue speaks for, and its points. A defence's own name outweighs a description.
_DEFENCE_CUES: dict[str, tuple[DefenceKind, int]] = {
    "dodge": ("dodge", 3),
    "sidestep": ("dodge", 1),
    "duck": ("dodge", 1),
    "block": ("block", 3),
    "deflect": ("block", 2),
    "counter": ("counter", 3),
    "undefended": ("undefended", 2),
}
_STRIKING = word_set("attack strike cut stab bash cast use")
_PHYSICAL_ATTACKS = word_set("attack strike cut stab bash")
_DEFENDING = word_set("dodge block deflect defend sidestep protect")
_ONWARD = word_set("дальше далее больше more anymore further")
_HANDING_OVER = word_set("за-меня for-me сами трекер tracker you")
_TAKING = word_set("принимать принять ловить take meet")
_BLOCKERS = word_set("kind:sword kind:knife kind:club kind:axe kind:spear kind:shield")
_ARMOUR = word_set("броня доспех armour armor")
_KINDS: tuple[DefenceKind, ...] = ("dodge", "block", "undefended", "counter")
_DIE_KINDS: tuple[RollKind, ...] = ("damage", "toughness")
# A die, with the kind of roll that the text gives it, if any.
_KindedDie = tuple[Called, RollKind | None]


def exact_answer(text: str, who: int, history: History) -> Answer | None:
    """Read an answer that is written as the grammar has it, such as the line that a post gives to copy."""
    for line in (text, f"answer {text}"):
        with suppress(CommandError):
            answer = parse(line, history.state, history).command
            if not isinstance(answer, Answer) or answer.force:
                continue
            if answer.who in (None, who) and _names_only_known(answer, history.state[who]):
                return replace(answer, who=who)
    return None


def _names_only_known(answer: Answer, defender: Combatant) -> bool:
    """The grammar takes any words for a skill, even those of “dodge the last two”."""
    defences = (answer.defence, *answer.later_defences, answer.rest_defence)
    known = (None, *defender.sheet.skills, *defender.sheet.arsenal)
    return all(defence.using in known for defence in defences if defence)


def _says_take(fragment: Fragment) -> bool:
    return any(word.lexeme.lemmas & _TAKING for word in fragment.words)


def _puts_weapon_in_the_way(fragment: Fragment) -> bool:
    """«Принимаю удар на древко копья» is a block, though «принимаю удар» is no defence at all."""
    # «С ножом в руке» only says what is held.
    used = (word for word in fragment.words if word.previous != "с" and word.lexeme.lemmas.isdisjoint(_ARMOUR))
    return _says_take(fragment) and any(word.things or word.cues & _BLOCKERS for word in used)


def _is_denial(fragment: Fragment) -> bool:
    return fragment.mood == "negated" and bool(fragment.cues & _DEFENDING)


def _mark_counters(fragments: Sequence[Fragment]) -> None:
    """Mark a strike as a counter if it goes to meet the attack, or is struck in place of a defence that is denied."""
    for earlier, fragment in pairwise([Fragment(), *fragments]):
        if fragment.mood != "done":
            continue
        is_instead = _is_denial(earlier) and earlier.sentence == fragment.sentence and not fragment.is_next
        for word in fragment.words:
            is_own = word.verb == "first" or word.previous in ("i", "i'll", "but")
            if word.cues & _PHYSICAL_ATTACKS and ("to-meet" in fragment.cues or (is_instead and is_own)):
                word.cues |= {"counter"}


def _defence_points(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
    points: Counter[DefenceKind] = Counter()
    for fragment in fragments:
        cues = fragment.cues
        if _is_denial(fragment):
            points["undefended"] = max(points["undefended"], 1)
        elif fragment.mood == "done" or (fragment.mood != "negated" and fragment.dice):
            for cue in cues & _DEFENCE_CUES.keys():
                kind, weight = _DEFENCE_CUES[cue]
                points[kind] += weight
            if _puts_weapon_in_the_way(fragment):
                points["block"] += 3
            elif _says_take(fragment) and any(is_body_part(word.text) for word in fragment.words if not word.cues):
                points["undefended"] += 2
            if "defend" in cues:
                points["dodge"] += 1
    return points


def _implied_defence(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
    """With a die and no place to go to, any movement is a dodge, and a weapon that strikes nobody is a block."""
    words = [word for fragment in fragments if fragment.mood == "done" for word in fragment.words]
    cues = cues_in(words)
    if not any(word.die for word in words) or any(word.zones or word.people for word in words):
        return Counter()
    if cues & {"go", "cover"}:
        return Counter(["dodge"])
    if cues & {"kind:sword", "kind:club", "kind:axe", "kind:spear", "kind:shield"} and cues.isdisjoint(_STRIKING):
        return Counter(["block"])
    return Counter()


def _dice_in(fragments: Sequence[Fragment]) -> list[_KindedDie]:
    """List the dice. In «урон 9» one has a kind."""
    dice = []
    kind = None
    for fragment in fragments:
        if fragment.cues & _DEFENCE_CUES.keys():
            kind = None
        for word in fragment.words:
            kind = next((named for named in _DIE_KINDS if named in word.cues), kind)
            if word.die:
                dice.append((word.die, kind))
        if fragment.mood != "done":
            kind = None
    # Those with no kind come first in an answer.
    return sorted(dice, key=lambda die: die[1] is not None)


def _answer(who: int, defence: DefenceKind | None, dice: Sequence[_KindedDie]) -> Answer:
    kinds = tuple(kind for _die, kind in dice)
    chosen = Defence(defence) if defence else None
    return Answer(chosen, tuple(die for die, _kind in dice), who, kinds=kinds if any(kinds) else ())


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
        return [die for die, kind in _dice_in(self.fragments) if kind is None]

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
        points = _defence_points([fragment])
        has_place = says_which(fragment.words)
        is_taken = fragment.cues & {"no", "not"} or _says_take(fragment)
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


def _volley_answer(who: int, fragments: Sequence[Fragment], rolls: Sequence[int]) -> Reading | None:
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
    called: list[_KindedDie] = [
        (die, "defence" if place else None) for place in listed for die in shares.get(place, ())
    ]
    called += [(die, kind) for die, kind in _dice_in(fragments) if kind]
    later_dice = tuple(len(shares.get(place, ())) for place in listed[1:])
    answer = replace(
        _answer(who, first, called),
        later_defences=tuple(Defence(kind) for kind in later),
        later_dice=later_dice if any(later_dice) else (),
        rest_defence=Defence("undefended") if takes_rest and len(listed) < attacks else None,
    )
    skips_one = len(owners) < len(listed) and not takes_rest
    return Reading(answer, is_guess=skips_one or _is_in_doubt(defences, attacks))


def _reacts(fragments: Sequence[Fragment], ability: str | None) -> bool | None:
    """Go by the first words that say yes or no: in “yes, no mercy” the rest is colour."""
    for fragment in fragments:
        cues = fragment.cues
        is_named = any(ability in word.things for word in fragment.words)
        if fragment.has_question_mark:
            continue
        if cues & {"no", "not", "unreal"}:
            return False
        if is_named or cues & {"yes", "attack", "strike", "shoot", "cut", "stab", "counter"}:
            return True
    return None


def _is_question(fragment: Fragment) -> bool:
    has_words = any(word.text.isalpha() for word in fragment.words)
    return "question" in fragment.cues or (has_words and fragment.has_question_mark)


def _hands_dice_over(fragment: Fragment) -> bool:
    """Tell whether a fragment asks the GM to roll: «урон киньте за меня», “roll the damage for me”."""
    texts = {text for word in fragment.words for text in (word.text, f"{word.previous}-{word.text}")}
    is_asked = texts & _HANDING_OVER or any(word.verb == "order" and "throw" in word.cues for word in fragment.words)
    is_own = "first" in fragment.verbs or fragment.cues & {"not", "question"}
    return bool(is_asked and fragment.cues & {"die", "throw", "damage"}) and not is_own and not fragment.dice


def answers_in(fragments: Sequence[Fragment], question: Question, attacks: Sequence[OpenAttack]) -> list[Reading]:
    """List what the fragments may answer, best first."""
    requests = [fragment for fragment in fragments if _hands_dice_over(fragment)]
    stated = [part for part in fragments if part not in requests or part.cues & {"dodge", "block", "undefended"}]
    readings = _stated_answers(stated, question, attacks)
    if not requests or question.kind == REACTION:
        return readings
    if not readings and question.is_die and not attacks:
        readings = [Reading(Answer(who=question.who))]
    is_only_damage = all("damage" in request.cues for request in requests)
    handed_over = []
    for reading in readings:
        answer = reading.command
        assert isinstance(answer, Answer)
        # The tracker will roll a missing defence die too, which may be more than was asked.
        defences = [defence for defence in (answer.defence, *answer.later_defences) if defence]
        needed = sum(defence.kind != "undefended" for defence in defences) or question.kind == "defence"
        is_guess = reading.is_guess or (is_only_damage and len(answer.dice) < needed)
        handed_over.append(Reading(replace(answer, rest=True), is_guess=is_guess))
    return handed_over


def _stated_answers(fragments: Sequence[Fragment], question: Question, attacks: Sequence[OpenAttack]) -> list[Reading]:
    who = question.who
    if question.kind == REACTION:
        reacts = _reacts(fragments, question.ability)
        if reacts is None:
            return []
        yes = replace(_answer(who, None, _dice_in(fragments)), reacts=True)
        no = Answer(who=who, reacts=False)
        return [Reading(yes), Reading(no)] if reacts else [Reading(no), Reading(yes)]
    if not attacks and question.kind != CHOICE:
        asking = {part.sentence for part in fragments if _is_question(part)}
        stated = [part for part in fragments if part.mood != "talk" or part.sentence not in asking]
        answer = _answer(who, None, _dice_in(stated))
        return [Reading(answer)] if answer.dice else []
    return _defence_readings(who, fragments, attacks)


def _may_name_attacks(fragment: Fragment) -> bool:
    """Tell «от кикиморы» and «выстрелы терплю» from colour, such as «кикимора прыгает»."""
    if _defence_points([fragment]) or fragment.cues & {"no", "not"} or _says_take(fragment):
        return True
    words = fragment.words
    is_plain = any(word.text in AGAINST for word in words) or not any(map(is_unknown, words))
    return is_plain and not has_verb(words)


def _mark_headed_defences(fragments: Sequence[Fragment]) -> None:
    """In «Мельник: блок» the defence is the author's, though the name stands as a subject would."""
    for name, fragment in pairwise(fragments):
        is_bare = all(word.people or word.copy_number for word in name.words) and name.sentence == fragment.sentence
        is_told = "told" in fragment.verbs or fragment.has_question_mark
        if is_bare and not is_told and fragment.mood == "talk" and fragment.cues & _DEFENCE_CUES.keys():
            fragment.mood = "negated" if "not" in fragment.cues else "done"


def _defence_readings(who: int, fragments: Sequence[Fragment], attacks: Sequence[OpenAttack]) -> list[Reading]:
    """List every defence, after the answer to a whole volley if the words give one."""
    _mark_headed_defences(fragments)
    _mark_counters(fragments)
    words = [word for fragment in fragments for word in fragment.words]
    rolls = [attack.rolls for attack in attacks]
    whole_volley = None
    doubts = []
    if len(rolls) > 1:
        mark_attack_numbers(words, len(rolls))
        doubts = [mark_named_attacks(part.words, attacks) for part in fragments if _may_name_attacks(part)]
        doubts.append(max(places_in(words, len(rolls)), default=0) >= len(rolls))
        whole_volley = _volley_answer(who, fragments, rolls)
    points = _defence_points(fragments) or _implied_defence(fragments)
    if not points and not (whole_volley and any(map(_says_take, fragments))):
        return []
    readings = [whole_volley] if whole_volley else []
    dice = _dice_in(fragments)
    for kind in sorted(_KINDS, key=lambda kind: -points[kind]):
        # With no defence, a die that was rolled for one would be taken for damage.
        kept = [(die, roll) for die, roll in dice if roll or kind != "undefended"]
        readings.append(Reading(_answer(who, kind, kept)))
    return [reading._replace(is_guess=reading.is_guess or any(doubts)) for reading in readings]
