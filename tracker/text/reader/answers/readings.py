"""Read a text as the answer to what its author is asked: a defence, a reaction, a die, or all of a volley."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Question
from tracker.fight.history import History
from tracker.fight.kinds import DefenceKind
from tracker.fight.session_commands import Answer
from tracker.fight.state import Combatant
from tracker.text.grammar import parse
from tracker.text.reader.answers.attack_places import (
    AGAINST,
    OpenAttack,
    mark_attack_numbers,
    mark_named_attacks,
    places_in,
)
from tracker.text.reader.answers.defence_words import (
    DEFENCE_CUES,
    answer_of,
    defence_points,
    dice_in,
    implied_defence,
    mark_counters,
    says_take,
)
from tracker.text.reader.answers.volley import volley_answer
from tracker.text.reader.evidence import has_verb, is_unknown
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.readings import Reading
from tracker.text.reader.words import word_set

_HANDING_OVER = word_set("за-меня for-me сами трекер tracker you")
_KINDS: tuple[DefenceKind, ...] = ("dodge", "block", "undefended", "counter")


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
        yes = replace(answer_of(who, None, dice_in(fragments)), reacts=True)
        no = Answer(who=who, reacts=False)
        return [Reading(yes), Reading(no)] if reacts else [Reading(no), Reading(yes)]
    if not attacks and question.kind != CHOICE:
        asking = {part.sentence for part in fragments if _is_question(part)}
        stated = [part for part in fragments if part.mood != "talk" or part.sentence not in asking]
        answer = answer_of(who, None, dice_in(stated))
        return [Reading(answer)] if answer.dice else []
    return _defence_readings(who, fragments, attacks)


def _may_name_attacks(fragment: Fragment) -> bool:
    """Tell «от кикиморы» and «выстрелы терплю» from colour, such as «кикимора прыгает»."""
    if defence_points([fragment]) or fragment.cues & {"no", "not"} or says_take(fragment):
        return True
    words = fragment.words
    is_plain = any(word.text in AGAINST for word in words) or not any(map(is_unknown, words))
    return is_plain and not has_verb(words)


def _mark_headed_defences(fragments: Sequence[Fragment]) -> None:
    """In «Мельник: блок» the defence is the author's, though the name stands as a subject would."""
    for name, fragment in pairwise(fragments):
        is_bare = all(word.people or word.copy_number for word in name.words) and name.sentence == fragment.sentence
        is_told = "told" in fragment.verbs or fragment.has_question_mark
        if is_bare and not is_told and fragment.mood == "talk" and fragment.cues & DEFENCE_CUES.keys():
            fragment.mood = "negated" if "not" in fragment.cues else "done"


def _defence_readings(who: int, fragments: Sequence[Fragment], attacks: Sequence[OpenAttack]) -> list[Reading]:
    """List every defence, after the answer to a whole volley if the words give one."""
    _mark_headed_defences(fragments)
    mark_counters(fragments)
    words = [word for fragment in fragments for word in fragment.words]
    rolls = [attack.rolls for attack in attacks]
    whole_volley = None
    doubts = []
    if len(rolls) > 1:
        mark_attack_numbers(words, len(rolls))
        doubts = [mark_named_attacks(part.words, attacks) for part in fragments if _may_name_attacks(part)]
        doubts.append(max(places_in(words, len(rolls)), default=0) >= len(rolls))
        whole_volley = volley_answer(who, fragments, rolls)
    points = defence_points(fragments) or implied_defence(fragments)
    if not points and not (whole_volley and any(map(says_take, fragments))):
        return []
    readings = [whole_volley] if whole_volley else []
    dice = dice_in(fragments)
    for kind in sorted(_KINDS, key=lambda kind: -points[kind]):
        # With no defence, a die that was rolled for one would be taken for damage.
        kept = [(die, roll) for die, roll in dice if roll or kind != "undefended"]
        readings.append(Reading(answer_of(who, kind, kept)))
    return [reading._replace(is_guess=reading.is_guess or any(doubts)) for reading in readings]
