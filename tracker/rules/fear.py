"""Section 9: fear and panic."""

from tracker.fight.commands import Fear, Who
from tracker.fight.facts.body import Frightened, Immune
from tracker.fight.kinds import BLINDNESS, Deed, Terms
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.effects import gain_effect, is_immune
from tracker.rules.rolls import roll_terms
from tracker.rules.step import Objection, Step, rule
from tracker.rules.tables import PANIC_FORMS


def fear_terms(state: State, one: Combatant, mod: int = 0) -> Terms:
    return roll_terms(state, one, {"spirit": one.sheet.spirit, "mental_defence": one.sheet.mental_defence}, "fear", mod)


def is_blind(one: Combatant) -> bool:
    return any(map(one.has, BLINDNESS))


def declare_fear(step: Step, command: Fear) -> list[int]:
    """Those who must roll. A group leaves out the blind and the source itself."""
    source = command.source and command.source.who
    seeing = tuple(who for who in command.who if who in command.named or (who != source and not is_blind(step[who])))
    step.record(Frightened(seeing, command.source))
    step.require_in_play(*seeing)
    rolling = []
    for who in seeing:
        if is_immune(step.state, step[who], "mental"):
            step.record(Immune(who, "mental"))
        else:
            rolling.append(who)
    return rolling


@rule
def face_fear(step: Step, command: Fear) -> None:
    """A failed spirit roll means one turn of panic, its form set by a d3."""
    for who in declare_fear(step, command):
        if not step.check(who, "fear", fear_terms(step.state, step[who], command.mod)):
            form = PANIC_FORMS[step.roll(who, "panic", {}, sides=len(PANIC_FORMS)).total - 1]
            gain_effect(step, who, Effect(form, turns=1, source=command.source))


def hysteria_target(state: State, one: Combatant) -> Combatant | None:
    """The combatant it must attack, if there is one."""
    panic = one.panic
    if panic is None or panic.name != "hysteria" or panic.source is None or panic.source.who is None:
        return None
    source = state[panic.source.who]
    return source if source.in_play else None


def panic_objection(state: State, one: Combatant, deed: Deed, targets: Who = ()) -> Objection | None:
    """The paralysed do nothing, the fleeing only move, and hysteria moves or attacks its source."""
    panic = one.panic
    if panic is None:
        return None
    if panic.name == "paralysed":
        return Objection("paralysed", one.id)
    if deed == "move":
        return None
    if panic.name == "fleeing":
        return Objection("fleeing", one.id)
    if panic.source is None:
        # The GM named no source, so only the GM can tell what an attack on it is.
        allowed = deed in ("attack", "direct")
    elif source := hysteria_target(state, one):
        allowed = deed == "attack" and source.id in targets
    else:
        allowed = deed == "direct"
    return None if allowed else Objection("hysteria", one.id)
