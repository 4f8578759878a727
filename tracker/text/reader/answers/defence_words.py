"""Find which defence some words speak for, and their dice."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tracker.dice import Called
from tracker.fight.commands import Defence
from tracker.fight.kinds import DefenceKind, RollKind
from tracker.fight.session_commands import Answer
from tracker.text.grammar.vocabulary.small_words import is_body_part
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.words import cues_in, word_set

# The defence that each cue speaks for, and its points. A defence's own name outweighs a description.
DEFENCE_CUES: dict[str, tuple[DefenceKind, int]] = {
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
_TAKING = word_set("принимать принять ловить take meet")
_BLOCKERS = word_set("kind:sword kind:knife kind:club kind:axe kind:spear kind:shield")
_ARMOUR = word_set("броня доспех armour armor")
_DIE_KINDS: tuple[RollKind, ...] = ("damage", "toughness")
# A die, with the kind of roll that the text gives it, if any.
KindedDie = tuple[Called, RollKind | None]


def says_take(fragment: Fragment) -> bool:
    return any(word.lexeme.lemmas & _TAKING for word in fragment.words)


def _puts_weapon_in_the_way(fragment: Fragment) -> bool:
    """«Принимаю удар на древко копья» is a block, though «принимаю удар» is no defence at all."""
    # «С ножом в руке» only says what is held.
    used = (word for word in fragment.words if word.previous != "с" and word.lexeme.lemmas.isdisjoint(_ARMOUR))
    return says_take(fragment) and any(word.things or word.cues & _BLOCKERS for word in used)


def _is_denial(fragment: Fragment) -> bool:
    return fragment.mood == "negated" and bool(fragment.cues & _DEFENDING)


def mark_counters(fragments: Sequence[Fragment]) -> None:
    """Mark a strike as a counter if it goes to meet the attack, or is struck in place of a defence that is denied."""
    for earlier, fragment in pairwise([Fragment(), *fragments]):
        if fragment.mood != "done":
            continue
        is_instead = _is_denial(earlier) and earlier.sentence == fragment.sentence and not fragment.is_next
        for word in fragment.words:
            is_own = word.verb == "first" or word.previous in ("i", "i'll", "but")
            if word.cues & _PHYSICAL_ATTACKS and ("to-meet" in fragment.cues or (is_instead and is_own)):
                word.cues |= {"counter"}


def defence_points(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
    points: Counter[DefenceKind] = Counter()
    for fragment in fragments:
        cues = fragment.cues
        if _is_denial(fragment):
            points["undefended"] = max(points["undefended"], 1)
        elif fragment.mood == "done" or (fragment.mood != "negated" and fragment.dice):
            for cue in cues & DEFENCE_CUES.keys():
                kind, weight = DEFENCE_CUES[cue]
                points[kind] += weight
            if _puts_weapon_in_the_way(fragment):
                points["block"] += 3
            elif says_take(fragment) and any(is_body_part(word.text) for word in fragment.words if not word.cues):
                points["undefended"] += 2
            if "defend" in cues:
                points["dodge"] += 1
    return points


def implied_defence(fragments: Sequence[Fragment]) -> Counter[DefenceKind]:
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


def dice_in(fragments: Sequence[Fragment]) -> list[KindedDie]:
    """List the dice. In «урон 9» one has a kind."""
    dice = []
    kind = None
    for fragment in fragments:
        if fragment.cues & DEFENCE_CUES.keys():
            kind = None
        for word in fragment.words:
            kind = next((named for named in _DIE_KINDS if named in word.cues), kind)
            if word.die:
                dice.append((word.die, kind))
        if fragment.mood != "done":
            kind = None
    # Those with no kind come first in an answer.
    return sorted(dice, key=lambda die: die[1] is not None)


def answer_of(who: int, defence: DefenceKind | None, dice: Sequence[KindedDie]) -> Answer:
    kinds = tuple(kind for _die, kind in dice)
    chosen = Defence(defence) if defence else None
    return Answer(chosen, tuple(die for die, _kind in dice), who, kinds=kinds if any(kinds) else ())
