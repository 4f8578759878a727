"""Section 9: fear and panic."""

from tracker.fight.commands import Fear
from tracker.fight.conditions import BLINDNESS
from tracker.fight.facts.body import Frightened, Immune
from tracker.fight.kinds import Terms
from tracker.fight.sheet import Effect, Source
from tracker.fight.state import Combatant, State
from tracker.rules.effects import gain_effect
from tracker.rules.rolls import roll_terms
from tracker.rules.step import Step, rule
from tracker.rules.tables import PANIC_FORMS


def fear_terms(state: State, combatant: Combatant, mod: int = 0) -> Terms:
    """Return the terms of a fear roll: spirit and mental defence (9.1)."""
    own = {"spirit": combatant.sheet.spirit, "mental_defence": combatant.sheet.mental_defence}
    return roll_terms(state, combatant, own, "fear", mod)


def is_blind(combatant: Combatant) -> bool:
    return any(map(combatant.effect, BLINDNESS))


def declare_fear(step: Step, command: Fear) -> list[int]:
    """Record a horror and return those who must roll. A group leaves out the blind and the source (9.1)."""
    source = command.source.who if command.source else None
    seeing = tuple(who for who in command.who if who in command.named or (who != source and not is_blind(step[who])))
    step.record(Frightened(seeing, command.source))
    step.require_in_play(*seeing)
    rolling = []
    for who in seeing:
        if step.state.is_immune(step[who], "mental"):
            step.record(Immune(who, "mental"))
        else:
            rolling.append(who)
    return rolling


def _roll_fear(step: Step, who: int, source: Source | None, mod: int) -> None:
    """Roll against fear. A failure means one turn of panic, whose form a d3 picks (9.2)."""
    if not step.check(who, "fear", fear_terms(step.state, step[who], mod)):
        roll = step.roll(who, "panic", {}, sides=len(PANIC_FORMS))
        gain_effect(step, who, Effect(PANIC_FORMS[roll.total - 1], turns=1, source=source))


def frighten(step: Step, who: int, source: Source | None, mod: int = 0) -> None:
    """Roll against the fear of an ability, a weapon or a condition, which needs no sight."""
    if step.state.is_immune(step[who], "mental"):
        step.record(Immune(who, "mental"))
    elif source is None or source.who != who:
        _roll_fear(step, who, source, mod)


@rule
def face_fear(step: Step, command: Fear) -> None:
    """Make those who see a horror roll against fear (9.1)."""
    for who in declare_fear(step, command):
        _roll_fear(step, who, command.source, command.mod)
