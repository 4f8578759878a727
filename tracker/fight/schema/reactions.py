"""Check that the keys of a reaction go together."""

from collections.abc import Iterator

from msgspec.structs import fields

from tracker.fight.definitions import Ability, Outcome
from tracker.messages import Message

_NO_OUTCOME = Ability()
# A strike is rolled as its weapon says, so these would do nothing beside it.
_REPLACED_BY_STRIKE = (*(field.name for field in fields(Outcome)), "stat", "skill", "ignores_cover")


def reaction_faults(ability: Ability) -> Iterator[tuple[str, Message]]:
    """Yield each key that makes a reaction impossible, with the reason."""
    if ability.strike is None:
        return
    if ability.when is None:
        yield "strike", Message("Only a reaction has a strike. Say when it is used, or attack with the weapon.")
    if ability.range == "self":
        yield "range", Message("A strike is not made at oneself. Take out the range or the strike.")
    for key in _REPLACED_BY_STRIKE:
        if getattr(ability, key) != getattr(_NO_OUTCOME, key):
            yield key, Message("A strike does what its weapon does. Put this on the weapon, or take out the strike.")
