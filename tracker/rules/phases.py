"""Rule 23.3: taking the next phase in place of falling."""

from tracker.fight.facts.bosses import PhaseBegan
from tracker.fight.state import Combatant
from tracker.rules.newcomers import new_names
from tracker.rules.sheet_edits import edit_sheet
from tracker.rules.step import Step


def has_phase_to_come(combatant: Combatant) -> bool:
    """Tell whether what would fell a combatant begins its next phase. One who has fallen already has none."""
    return bool(combatant.sheet.phase) and combatant.condition == "ready"


def begin_phase(step: Step, who: int, by: int | None) -> None:
    combatant = step[who]
    phase, *later = combatant.sheet.phase
    changes = phase.changes | {"phase": tuple(later)}
    if phase.name and phase.name != combatant.name:
        # Copies share their phases, and cannot share a name. The old name's cases are of no more use.
        changes["name"] = new_names(step.state, phase.name, 1)[0]
        changes.setdefault("forms", ())
    step.record(PhaseBegan(who, by, phase.note))
    edit_sheet(step, step[who], changes)
