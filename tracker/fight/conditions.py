"""The game's own effects, written as a GM's conditions are. Replication is a protocol in `builtin.toml`."""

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
# The empty rules, for an effect that is only a label.
LABEL = Condition()

PANICS = tuple(name for name, condition in BUILT_IN.items() if condition.family == "panic")
SIGHT_EFFECTS = tuple(name for name, condition in BUILT_IN.items() if condition.family == "sight")
BLINDNESS = tuple(name for name, condition in BUILT_IN.items() if condition.blinds)


def find_condition_cycle(key: str, conditions: Mapping[str, Condition]) -> list[str]:
    """Return the chain by which a condition gives itself, with `key` at both ends. It is empty if there is none."""
    chain = [key]
    while True:
        outcome = conditions.get(chain[-1], LABEL).each_turn
        if outcome is None or outcome.effect is None:
            return []
        given = outcome.effect.name
        if given == key:
            return [*chain, key]
        if given in chain:
            return []
        chain.append(given)
