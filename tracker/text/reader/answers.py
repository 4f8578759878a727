"""Read a text as the answer to what its author is asked: a defence, a reaction, a die, or all of a volley."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from msgspec.structs import replace

from tracker.dice import Called
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Question
from tracker.fight.commands import Defence
from tracker.fight.history import History
from tracker.fight.kinds import DefenceKind, RollKind
from tracker.fight.session_commands import Answer
from tracker.text.grammar import parse
from tracker.text.grammar.vocabulary.small_words import NUMBERS, ordinal
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.readings import MOST_READINGS, Reading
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
_TAKING = word_set("принимать принять ловить take meet")
_KINDS: tuple[DefenceKind, ...] = ("dodge", "block", "undefended", "counter")
_DIE_KINDS: tuple[RollKind, ...] = ("damage", "toughness")
# A die, with the kind of roll that the text gives it, if any.
_KindedDie = tuple[Called, RollKind | None]


def exact_answer(text: str, who: int, history: History) -> Answer | None:
    """Read an answer that is written as the grammar has it, such as the line that a post gives to copy."""
    for line in (text, f"answer {text}"):
        with suppress(CommandError):
            answer = parse(line, history.state, history).command
            if isinstance(answer, Answer) and answer.who in (None, who) and not answer.force:
                return replace(answer, who=who)
    return None


def _says_take(fragment: Fragment) -> bool:
    return any(word.lexeme.lemmas & _TAKING for word in fragment.words)


def _puts_weapon_in_the_way(fragment: Fragment) -> bool:
    """«Принимаю удар на древко копья» is a block, though «принимаю удар» is no defence at all."""
    return _says_take(fragment) and any(word.things or "kind:shield" in word.cues for word in fragment.words)


def _defence_points(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
    points: Counter[DefenceKind] = Counter()
    for fragment in fragments:
        cues = fragment.cues
        if fragment.mood == "negated" and cues & {"dodge", "block", "defend", "sidestep", "protect"}:
            points["undefended"] = max(points["undefended"], 1)
        elif fragment.mood == "done" or (fragment.mood != "negated" and fragment.dice):
            for cue in cues & _DEFENCE_CUES.keys():
                kind, weight = _DEFENCE_CUES[cue]
                points[kind] += weight
            if _puts_weapon_in_the_way(fragment):
                points["block"] += 3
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


def _number(word: Word) -> int | None:
    return next(filter(None, map(NUMBERS.get, word.lexeme.lemmas)), None)


@dataclass
class _StatedDefence:
    """One defence in the answer to a volley, and the words about it."""

    kind: DefenceKind
    fragments: list[Fragment]

    def places(self, attacks: int) -> list[int]:
        """List the attacks that it names, counting from 0: “the first and the third”, “the last two”."""
        words = [word for fragment in self.fragments for word in fragment.words]
        named = [attacks if "last" in word.cues else ordinal(word.text) for word in words]
        places = [place - 1 for place in named if place and place <= attacks]
        if len(places) == 1 and self.count > 1:
            start = max(0, min(places[0], attacks - self.count))
            return list(range(start, start + self.count))
        return places

    @property
    def count(self) -> int:
        spelt = (word.count or _number(word) for word in self.fragments[0].words if not word.die)
        return next(filter(None, spelt), 1)


def _defences_in(fragments: Sequence[Fragment]) -> list[_StatedDefence]:
    """Part an answer at its defences. A fragment with none goes with the one before it."""
    defences: list[_StatedDefence] = []
    opening: list[Fragment] = []
    for fragment in fragments:
        points = _defence_points([fragment])
        says_which = any(ordinal(word.text) or word.cues & {"last", "rest"} for word in fragment.words)
        is_taken = fragment.cues & {"no", "not"} or _says_take(fragment)
        if points or (says_which and is_taken):
            kind: DefenceKind = points.most_common(1)[0][0] if points else "undefended"
            defences.append(_StatedDefence(kind, [*opening, fragment]))
            opening = []
        elif defences and not opening and (not says_which or fragment.words[0].cues & {"and", "if"}):
            defences[-1].fragments.append(fragment)
        else:
            # «Вторая — уворот».
            opening.append(fragment)
    if defences:
        defences[-1].fragments += opening
    return defences


def _volley_answer(who: int, fragments: Sequence[Fragment], attacks: int) -> Answer | None:
    """Read a defence for each attack. One that names no attack takes the first that is left."""
    defences = _defences_in(fragments)
    cues = {cue for fragment in fragments for cue in fragment.cues}
    rest: DefenceKind | None = None
    if "only" in cues or ({defence.kind for defence in defences} == {"undefended"} and not defences[0].places(attacks)):
        rest = "undefended"
    slots: dict[int, tuple[DefenceKind, list[Called]]] = {}
    for defence in sorted(defences, key=lambda defence: not defence.places(attacks)):
        free = [place for place in range(attacks) if place not in slots]
        places = defence.places(attacks) or free[: defence.count]
        if any(fragment.cues & {"rest", "both"} for fragment in defence.fragments):
            rest = defence.kind
            places = free
        dice = [die for die, kind in _dice_in(defence.fragments) if kind is None]
        share = ceil(len(dice) / max(1, len(places)))
        for number, place in enumerate(places):
            slots[place] = (defence.kind, dice[number * share : (number + 1) * share])
    if not slots or (rest is None and max(slots) == 0):
        return None
    (first_kind, first_dice), *later = (slots.get(place, (rest or "undefended", [])) for place in range(max(slots) + 1))
    called: list[_KindedDie] = [(die, None) for die in first_dice]
    called += [(die, "defence") for _kind, dice in later for die in dice]
    called += [(die, kind) for die, kind in _dice_in(fragments) if kind]
    later_dice = tuple(len(dice) for _kind, dice in later)
    return replace(
        _answer(who, first_kind, called),
        later_defences=tuple(Defence(kind) for kind, _dice in later),
        later_dice=later_dice if any(later_dice) else (),
        rest_defence=Defence(rest) if rest and len(later) + 1 < attacks else None,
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


def answers_in(fragments: Sequence[Fragment], question: Question, attacks: int) -> list[Reading]:
    """List what the fragments may answer, best first. `attacks` is how many wait for a choice of defence."""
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
    points = _defence_points(fragments) or _implied_defence(fragments)
    if not points:
        return []
    ranked = sorted(_KINDS, key=lambda kind: -points[kind])
    dice = _dice_in(fragments)
    answers = [_without_needless_dice(_answer(who, kind, dice)) for kind in ranked]
    whole_volley = _volley_answer(who, fragments, attacks) if attacks > 1 else None
    if whole_volley:
        answers.insert(0, whole_volley)
    return [Reading(answer) for answer in answers[:MOST_READINGS]]


def _without_needless_dice(answer: Answer) -> Answer:
    """Drop the dice for a defence that the answer does not make."""
    if answer.defence == Defence("undefended") and not answer.kinds:
        return replace(answer, dice=())
    return answer
