"""Keep the dice that are written after a defence to that defence's attack."""

from tracker.errors import CommandError
from tracker.fight.agenda import Offered
from tracker.fight.commands import Defence
from tracker.fight.session_commands import Answer
from tracker.fight.volley import Threat
from tracker.messages import Message


def dice_wanted(threat: Threat, defence: Defence | None) -> int:
    """Count the defence dice that an attack takes. A counter meets a whole burst with one roll."""
    if defence is not None and defence.kind == "undefended":
        return 0
    if defence is not None and defence.kind == "counter":
        return min(1, threat.defence_dice)
    return threat.defence_dice


def _written_counts(answer: Answer) -> list[int]:
    assert answer.defence is not None
    first = answer.kinds.count(None) if answer.kinds else len(answer.dice)
    if answer.defence.kind == "undefended":
        first = 0
    return [first, *answer.later_dice]


def in_order_of_attacks(
    answer: Answer, dice: list[Offered], threats: list[Threat], choices: dict[int, Defence]
) -> list[Offered]:
    """Put the defence dice in the order in which they will be rolled. Those labelled “defence” fill the gaps.

    Raises CommandError if a die that was written for one attack would go to another.
    """
    counts = _written_counts(answer)
    wanted = [dice_wanted(threat, choices.get(threat.place)) for threat in threats]
    is_one_list = max(counts) == sum(counts) == sum(wanted)
    if is_one_list or not any(wanted):
        return dice
    loose = [die for die in dice if die.kind == "defence"]
    own_dice = {}
    for place, count in zip(choices, counts, strict=False):
        own_dice[place] = loose[:count]
        del loose[:count]
    ordered = []
    for index, threat in enumerate(threats):
        own = own_dice.pop(threat.place, [])
        while loose and len(own) < wanted[index]:
            own.append(loose.pop(0))
        takes_a_later_die = len(own) < wanted[index] and any(own_dice.values())
        leaves_a_die = len(own) > wanted[index] and any(wanted[index + 1 :])
        if takes_a_later_die or leaves_a_die:
            reason = Message(
                "Defence dice against attack {number}: it takes {wanted}, and the answer has {given}. "
                "Write each defence with its own dice, or ? for one that the tracker rolls."
            )
            raise CommandError("bad-die", reason.filled(number=index + 1, wanted=wanted[index], given=len(own)))
        ordered += own
    return [*ordered, *loose, *(die for die in dice if die.kind != "defence")]
