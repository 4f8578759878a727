"""Section 14: wards, and the fields that hinder magic and psionics."""

from tracker.fight.commands import SetField
from tracker.fight.facts.flow import FieldSet
from tracker.fight.kinds import Nature
from tracker.fight.state import Combatant, State, SuppressionField
from tracker.rules.step import Step, rule


def is_suppressed(state: State, nature: Nature) -> bool:
    return nature == "magic" and "antimagic" in state.fields


def interference(state: State, nature: Nature) -> int:
    if nature == "psionic" and "em" in state.fields:
        return state.fields["em"].strength
    return 0


def ward_of(state: State, one: Combatant) -> int:
    """Its own ward and its artifacts', unless antimagic has switched them off."""
    if "antimagic" in state.fields:
        return 0
    ward = one.sheet.ward
    for key in one.sheet.artifacts:
        ward += state.scenario.artifact[key].ward
    return ward


@rule
def set_field(step: Step, command: SetField) -> None:
    step.record(
        FieldSet(command.kind, SuppressionField(command.strength, command.rounds) if command.strength else None)
    )


def tick_fields(step: Step, rounds: int) -> None:
    """A field of N rounds ends when N rounds have, counting the one in which it was raised."""
    for kind, field in step.state.fields.items():
        if field.rounds is not None:
            left = field.rounds - rounds
            step.record(FieldSet(kind, SuppressionField(field.strength, left) if left > 0 else None))
