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
from tracker.text.reader.attack_places import count_in, mark_attack_numbers, places_in, says_which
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
    return fragment.mood == "negated" and bool(fragment.cues & {"dodge", "block", "defend", "sidestep", "protect"})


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
        if places or _is_for_rest(defence):
            continue
        free = [place for place in range(attacks) if place not in owners]
        count = count_in(defence.words) or 1
        all_have_dice = defence.kind != "undefended" and all(other.dice for other in _needing_dice(defences))
        while all_have_dice and count < len(free) and sum(rolls[place] for place in free[:count]) < len(defence.dice):
            count += 1
        owners.update((place, defence) for place in free[:count])
    for defence, places in zip(defences, named, strict=True):
        if not places and _is_for_rest(defence):
            owners = dict.fromkeys(range(attacks), defence) | owners
    return dict(sorted(owners.items()))


def _is_for_rest(defence: _StatedDefence) -> bool:
    return bool(cues_in(defence.words) & {"rest", "both"})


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


def _volley_answer(who: int, fragments: Sequence[Fragment], rolls: Sequence[int]) -> Answer | None:
    """Read a defence for each attack. One that the words skip is undefended."""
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
    return replace(
        _answer(who, first, called),
        later_defences=tuple(Defence(kind) for kind in later),
        later_dice=later_dice if any(later_dice) else (),
        rest_defence=Defence("undefended") if takes_rest and len(listed) < attacks else None,
    )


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


def answers_in(fragments: Sequence[Fragment], question: Question, rolls: Sequence[int]) -> list[Reading]:
    """List what the fragments may answer, best first. `rolls` has the defence dice of each open attack."""
    who = question.who
    if question.kind == REACTION:
        reacts = _reacts(fragments, question.ability)
        if reacts is None:
            return []
        yes = replace(_answer(who, None, _dice_in(fragments)), reacts=True)
        no = Answer(who=who, reacts=False)
        return [Reading(yes), Reading(no)] if reacts else [Reading(no), Reading(yes)]
    if not rolls and question.kind != CHOICE:
        asking = {part.sentence for part in fragments if _is_question(part)}
        stated = [part for part in fragments if part.mood != "talk" or part.sentence not in asking]
        answer = _answer(who, None, _dice_in(stated))
        return [Reading(answer)] if answer.dice else []
    return _defence_readings(who, fragments, rolls)


def _defence_readings(who: int, fragments: Sequence[Fragment], rolls: Sequence[int]) -> list[Reading]:
    """List every defence, after the answer to a whole volley if the words give one."""
    _mark_counters(fragments)
    words = [word for fragment in fragments for word in fragment.words]
    whole_volley = None
    if len(rolls) > 1:
        mark_attack_numbers(words, len(rolls))
        whole_volley = _volley_answer(who, fragments, rolls)
    points = _defence_points(fragments) or _implied_defence(fragments)
    if not points and not (whole_volley and any(map(_says_take, fragments))):
        return []
    answers = [whole_volley] if whole_volley else []
    dice = _dice_in(fragments)
    for kind in sorted(_KINDS, key=lambda kind: -points[kind]):
        # With no defence, a die that was rolled for one would be taken for damage.
        kept = [(die, roll) for die, roll in dice if roll or kind != "undefended"]
        answers.append(_answer(who, kind, kept))
    names_missing_attack = len(rolls) > 1 and max(places_in(words, len(rolls)), default=0) >= len(rolls)
    return [Reading(answer, is_guess=names_missing_attack) for answer in answers]
