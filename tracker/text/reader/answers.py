"""Read a text as the answer to what its author is asked: a defence, a reaction, a die, or all of a volley."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from tracker.dice import Called
from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Question
from tracker.fight.commands import Defence
from tracker.fight.history import History
from tracker.fight.kinds import DefenceKind, RollKind
from tracker.fight.session_commands import Answer
from tracker.text.grammar import parse
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.readings import MOST_READINGS, Reading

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
_KINDS: tuple[DefenceKind, ...] = ("dodge", "block", "undefended", "counter")
_DIE_KINDS: tuple[RollKind, ...] = ("damage", "toughness")


def exact_answer(text: str, who: int, history: History) -> Answer | None:
    """Read an answer that is written as the grammar has it, such as the line that a post gives to copy."""
    for line in (text, f"answer {text}"):
        with suppress(CommandError):
            answer = parse(line, history.state, history).command
            if isinstance(answer, Answer) and answer.who in (None, who) and not answer.force:
                return replace(answer, who=who)
    return None


def _defence_points(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
    points: Counter[DefenceKind] = Counter()
    for fragment in fragments:
        cues = fragment.cues
        if fragment.mood == "negated" and cues & {"dodge", "block", "defend", "sidestep", "protect"}:
            points["undefended"] = max(points["undefended"], 1)
        elif fragment.mood == "done" or (fragment.mood != "negated" and any(word.die for word in fragment.words)):
            for cue in cues & _DEFENCE_CUES.keys():
                kind, weight = _DEFENCE_CUES[cue]
                points[kind] += weight
            if "defend" in cues:
                points["dodge"] += 1
    return points


def _dice_in(fragments: Sequence[Fragment]) -> list[tuple[Called, RollKind | None]]:
    """List the dice, each with the kind that it is called, if any: «урон 9»."""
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


def _answer(who: int, defence: DefenceKind | None, fragments: Sequence[Fragment]) -> Answer:
    dice = _dice_in(fragments)
    kinds = tuple(kind for _die, kind in dice)
    chosen = Defence(defence) if defence else None
    return Answer(chosen, tuple(die for die, _kind in dice), who, kinds=kinds if any(kinds) else ())


def _volley_answer(who: int, fragments: Sequence[Fragment]) -> Answer | None:
    """Read a defence for each attack in turn. A fragment with no defence belongs to the one before it."""
    runs: list[tuple[DefenceKind, list[Fragment]]] = []
    rest = None
    for fragment in fragments:
        points = _defence_points([fragment])
        if not points:
            if runs:
                runs[-1][1].append(fragment)
            continue
        kind = points.most_common(1)[0][0]
        count = next((word.count for word in fragment.words if word.count), 1)
        if fragment.cues & {"rest", "both"}:
            rest = Defence(kind)
        runs += [(kind, [fragment]), *((kind, []) for _more in range(count - 1))]
    if not runs or (len(runs) == 1 and rest is None):
        return None
    if rest is not None and len(runs) > 1:
        runs, rest_run = runs[:-1], runs[-1]
        runs[-1][1].extend(rest_run[1])
    own_dice = [[die for die, kind in _dice_in(run) if kind is None] for _kind, run in runs]
    dice: list[tuple[Called, RollKind | None]] = [(die, None) for die in own_dice[0]]
    dice += [(die, "defence") for later in own_dice[1:] for die in later]
    dice += [(die, kind) for die, kind in _dice_in(fragments) if kind]
    kinds = tuple(kind for _die, kind in dice)
    return Answer(
        Defence(runs[0][0]),
        tuple(die for die, _kind in dice),
        who,
        kinds=kinds if any(kinds) else (),
        later_defences=tuple(Defence(kind) for kind, _run in runs[1:]),
        later_dice=tuple(map(len, own_dice[1:])) if any(own_dice[1:]) else (),
        rest_defence=rest,
    )


def answers_in(fragments: Sequence[Fragment], question: Question, attacks: int) -> list[Reading]:
    """List what the fragments may answer, best first. `attacks` is how many wait for a choice of defence."""
    who = question.who
    cues = {cue for fragment in fragments if fragment.mood != "talk" for cue in fragment.cues}
    if question.kind == REACTION:
        refuses = "no" in cues or "not" in cues
        if not refuses and not cues & {"yes", "attack", "strike", "shoot", "cut", "stab", "counter"}:
            return []
        yes = replace(_answer(who, None, fragments), reacts=True)
        no = Answer(who=who, reacts=False)
        return [Reading(no), Reading(yes)] if refuses else [Reading(yes), Reading(no)]
    if not attacks and question.kind != CHOICE:
        answer = _answer(who, None, fragments)
        return [Reading(answer)] if answer.dice else []
    points = _defence_points(fragments)
    if not points:
        return []
    ranked = sorted(_KINDS, key=lambda kind: -points[kind])
    answers = [_answer(who, kind, fragments) for kind in ranked]
    answers = [Answer(answer.defence, who=who) if _is_needless(answer) else answer for answer in answers]
    whole_volley = _volley_answer(who, fragments) if attacks > 1 else None
    if whole_volley:
        answers.insert(0, whole_volley)
    return [Reading(answer) for answer in answers[:MOST_READINGS]]


def _is_needless(answer: Answer) -> bool:
    """Tell whether an answer has a die for a defence that it does not make."""
    return answer.defence == Defence("undefended") and not answer.kinds
