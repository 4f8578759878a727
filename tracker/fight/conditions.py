"""The game's own effects, in the vocabulary of a GM's conditions. Replication is a protocol in `builtin.toml`."""

from collections.abc import Mapping

from tracker.fight.definitions import Condition
from tracker.fight.kinds import OFF_BALANCE

BUILT_IN: Mapping[str, Condition] = {
    "paralysed": Condition(family="panic", forbids=("action", "defence"), objection="paralysed"),
    "hysteria": Condition(family="panic", only_at_source=True, objection="hysteria"),
    "fleeing": Condition(family="panic", forbids=("attack", "other"), leaves_cover=True, objection="fleeing"),
    OFF_BALANCE: Condition(forbids=("defence", "multiple"), actions=1, objection=OFF_BALANCE),
    "dazzled": Condition(family="sight", mod=-5),
    "blind": Condition(family="sight", mod=-10, blinds=True),
    "blind-for-life": Condition(family="sight", mod=-10, blinds=True),
    "depleted": Condition(mod=-5),
}
# The rules of an effect that has none.
LABEL = Condition()

PANICS = tuple(name for name, condition in BUILT_IN.items() if condition.family == "panic")
SIGHT_EFFECTS = tuple(name for name, condition in BUILT_IN.items() if condition.family == "sight")
BLINDNESS = tuple(name for name, condition in BUILT_IN.items() if condition.blinds)


def circle_from(key: str, conditions: Mapping[str, Condition]) -> list[str]:
    """The conditions by which one comes to give itself, from it back to it. Empty if it does not."""
    chain = [key]
    while (outcome := conditions.get(chain[-1], LABEL).each_turn) and outcome.effect:
        if outcome.effect.name in chain:
            return [*chain, key] if outcome.effect.name == key else []
        chain.append(outcome.effect.name)
    return []
