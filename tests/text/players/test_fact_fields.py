"""The players' filter finds a fact's combatants by the names of its fields, so a new name must be a choice."""

from msgspec.structs import fields

from tracker.fight.facts import FACT_TYPES
from tracker.fight.facts.base import Fact

# The filter drops or masks a fact by these.
COMBATANTS = {
    *("who", "attacker", "after", "opponent", "taker", "parties", "targets", "winners"),
    *("by", "summoned_by", "recalled_by", "owner", "order", "turn_order"),
}
PLAIN_NUMBERS = {
    *("place", "turns", "actions", "auxiliary", "strikes", "shots_fired", "items", "times_used", "cooldowns"),
    *("round", "initiative", "die", "total", "sides", "terms", "needs", "readied", "readied_auxiliary"),
    *("lethality", "scores", "faces", "numbers", "rounds", "firings", "line", "seconds", "count", "later"),
    "days",
}


def unknown_fields(kind):
    numbers = {field.name for field in fields(kind) if "int" in str(field.type)}
    return numbers - COMBATANTS - PLAIN_NUMBERS


def test_every_number_in_a_fact_is_known_to_be_a_combatant_or_not():
    unknown = {kind.__name__: unknown_fields(kind) for kind in FACT_TYPES if unknown_fields(kind)}
    assert not unknown, "Name a combatant's field as `essential_ids` does, or add a plain number to PLAIN_NUMBERS."


def test_a_combatant_under_a_new_name_is_noticed():
    class Taunted(Fact, frozen=True):
        who: int
        target: int

    assert unknown_fields(Taunted) == {"target"}
