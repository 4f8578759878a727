"""Section 14: wards, and the fields that hinder magic and psionics."""

from tracker.fight.commands import SetField
from tracker.fight.facts.flow import FieldSet
from tracker.fight.kinds import Nature
from tracker.fight.state import Combatant, State, SuppressionField
from tracker.rules.step import Step, rule


def is_suppressed(state: State, nature: Nature) -> bool:
    """Tell whether an antimagic field stops things of this nature (14.1)."""
    return nature == "magic" and "antimagic" in state.fields


def interference(state: State, nature: Nature) -> int:
    """Return what an electromagnetic field takes from rolls of this nature (14.2)."""
    if nature == "psionic" and "em" in state.fields:
        return state.fields["em"].strength
    return 0


def ward_of(state: State, combatant: Combatant) -> int:
    """Return a combatant's own ward plus its artifacts', or 0 in an antimagic field (14.1)."""
    if "antimagic" in state.fields:
        return 0
    ward = combatant.sheet.ward
    for key in combatant.sheet.artifacts:
        ward += state.scenario.artifact[key].ward
    return ward


@rule
def set_field(step: Step, command: SetField) -> None:
    """Raise a field, or end it with a strength of 0."""
    field = None
    if command.strength:
        field = SuppressionField(command.strength, command.rounds)
    step.record(FieldSet(command.kind, field))


def tick_fields(step: Step, rounds: int) -> None:
    """Count rounds off the fields. One of N rounds ends with the Nth, counting the one it was raised in (14.2)."""
    for kind, field in step.state.fields.items():
        if field.rounds is None:
            continue
        left = field.rounds - rounds
        if left > 0:
            step.record(FieldSet(kind, SuppressionField(field.strength, left)))
        else:
            step.record(FieldSet(kind, None))
