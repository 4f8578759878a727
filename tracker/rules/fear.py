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


def fear_terms(state: State, one: Combatant, mod: int = 0) -> Terms:
    return roll_terms(state, one, {"spirit": one.sheet.spirit, "mental_defence": one.sheet.mental_defence}, "fear", mod)


def is_blind(one: Combatant) -> bool:
    return any(map(one.effect, BLINDNESS))


def declare_fear(step: Step, command: Fear) -> list[int]:
    """Those who must roll. A group leaves out the blind and the source itself."""
    source = command.source and command.source.who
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
    """A failed spirit roll means one turn of panic, its form set by a d3."""
    if not step.check(who, "fear", fear_terms(step.state, step[who], mod)):
        form = PANIC_FORMS[step.roll(who, "panic", {}, sides=len(PANIC_FORMS)).total - 1]
        gain_effect(step, who, Effect(form, turns=1, source=source))


def frighten(step: Step, who: int, source: Source | None, mod: int = 0) -> None:
    """The fear of an ability, a weapon or a condition, which needs no sight."""
    if step.state.is_immune(step[who], "mental"):
        step.record(Immune(who, "mental"))
    elif source is None or source.who != who:
        _roll_fear(step, who, source, mod)


@rule
def face_fear(step: Step, command: Fear) -> None:
    for who in declare_fear(step, command):
        _roll_fear(step, who, command.source, command.mod)
