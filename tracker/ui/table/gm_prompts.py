"""The GM's calls: what the last few commands invite. They are read off the history, so undo keeps them right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.fight.facts.body import Wounded
from tracker.fight.facts.deeds import Complicated, Rolled
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.history import Played
from tracker.text.grammar import quoted
from tracker.text.i18n import _

_STEPS_REMEMBERED = 8


class Call(NamedTuple):
    action: str
    question: str
    line: str = ""


def _calls(steps: Sequence[Played]) -> Iterator[Call]:
    state = steps[-1].after
    is_complicated = False
    for fact in (fact for played in reversed(steps[-_STEPS_REMEMBERED:]) for fact in reversed(played.entry.facts)):
        if isinstance(fact, TurnStarted):
            break
        is_complicated |= isinstance(fact, Complicated)
        if isinstance(fact, Rolled) and fact.critical and fact.who is not None and not is_complicated:
            yield Call("complicate", _("{name}: a complication?").format(name=state[fact.who].name))
        if isinstance(fact, Wounded) and fact.wound.severity == "severe" and (one := state[fact.who]).in_play:
            if one.standing:
                yield Call("call-down", _("{name}: down?").format(name=one.name), f"down {quoted(one.name)}")
            if fact.wound.part is None and fact.wound in one.wounds:
                number = len(one.wounds) - one.wounds[::-1].index(fact.wound)
                yield Call(
                    "call-limb",
                    _("{name}: a limb lost?").format(name=one.name),
                    f"amend {quoted(one.name)} {number} limb",
                )
    if state.started and not state.ended and len(state.teams_standing()) <= 1 < len(set(map(state.team, state.roster))):
        yield Call("end", _("One side is left. End the fight?"))


def open_calls(steps: Sequence[Played]) -> list[Call]:
    """The latest call of each kind. Answering it brings up the one before."""
    latest: dict[str, Call] = {}
    for call in _calls(steps) if steps and not steps[-1].after.ended else ():
        latest.setdefault(call.action, call)
    return list(latest.values())
