"""A player's answers to a volley: all their defences at once, and then their dice, a kind at a time.

Each answer is given to the session as it comes. Which dice are wanted tells how the attacks went, so a player who
could go back to the defences would have seen the future.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import Called
from tracker.fight.agenda import Question
from tracker.fight.commands import Defence
from tracker.fight.session_commands import Answer
from tracker.session.session import Session
from tracker.session.volleys.dice import label_of

_MOST_DICE_AT_ONCE = 10


def defences_answer(who: int, defences: Sequence[Defence]) -> Answer:
    return Answer(defences[0], who=who, later_defences=tuple(defences[1:]))


def with_the_rest_rolled(session: Session, answer: Answer) -> Answer:
    """Leave to the tracker every die that the player would be asked for after this answer. Raises CommandError."""
    draft, _die = session.next_volley_die(replace(answer, rest=True))
    return replace(draft, rest=False)


def dice_at_once(session: Session, who: int) -> tuple[list[Question | None], list[int | None]]:
    """List the player's next die and the later ones of its kind that even the best of luck would not spare them.

    None stands for one between them that cannot matter. The questions are not filtered.
    The second list has, for each question, the place of its command among those that wait.
    """
    draft, die, place = session.next_volley_step(Answer(who=who))
    if die is None:
        return [], []
    kind = label_of(die.kind)
    dice: list[Question | None] = []
    places = []
    while die is not None and sum(map(bool, dice)) < _MOST_DICE_AT_ONCE:
        if label_of(die.kind) == kind:
            dice += [None] * (draft.kinds.count(kind) - len(dice))
            dice.append(die)
            places.append(place)
        lucky = replace(draft, dice=(*draft.dice, Called(die.sides)), kinds=(*draft.kinds, label_of(die.kind)))
        draft, die, place = session.next_volley_step(lucky)
    return dice, places
