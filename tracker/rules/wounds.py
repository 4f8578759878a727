"""Section 8.4: wounds, going down and dying, by the dice or by the GM's hand."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Amend, Heal, SetCondition, SetWound, Treat
from tracker.fight.facts.body import BleedingStopped, ConditionSet, MarksSet, Treated, WoundChanged, Wounded
from tracker.fight.kinds import SEVERITIES, GrenadeKind, Part, Severity, Stance
from tracker.fight.schema import bleeds
from tracker.fight.sheet import Wound
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.holds import end_holds
from tracker.rules.phases import begin_phase, has_phase_to_come
from tracker.rules.provoking import provoke, provoke_by_fall
from tracker.rules.step import Step, rule

# Each severity, with all the lighter ones.
_REACHED_BY = {severity: SEVERITIES[: rank + 1] for rank, severity in enumerate(SEVERITIES)}
# The mark that treatment removes (13.4).
_MENDED_BY_CARE = "deformed-organ"


def _is_bleeding_stopped(state: State, combatant: Combatant) -> bool:
    return any(state.rules_of(combatant, effect).stops_bleeding for effect in combatant.effects)


def _with_bleeding(state: State, combatant: Combatant, wound: Wound) -> Wound:
    """Return a wound with `bleeding` set as it should be on this combatant (8.4)."""
    bleeding = bleeds(wound.severity, wound.burn) and combatant.sheet.kind != "device"
    if bleeding and combatant.effects:
        bleeding = not _is_bleeding_stopped(state, combatant)
    if bleeding is wound.bleeding:
        return wound
    return replace(wound, bleeding=bleeding)


def take_wound(step: Step, who: int, wound: Wound, by: int | None = None, grenade: GrenadeKind | None = None) -> None:
    """Record a wound. It is for the caller to see whether the combatant goes down."""
    target = step.state.roster[who]
    step.record(Wounded(who, _with_bleeding(step.state, target, wound), by, grenade))
    if target.sheet.may_have_abilities:
        provoke(step, who, "wounded", by)


def _count_reaching(wounds: Sequence[Wound], severity: Severity) -> int:
    """Count the wounds of this severity or worse."""
    count = 0
    for wound in wounds:
        count += severity in _REACHED_BY[wound.severity]
    return count


def down_after(state: State, combatant: Combatant) -> dict[Severity, int]:
    """Return how many wounds of each severity or worse put a combatant down: by its sheet, or by house rule."""
    if combatant.sheet.down_after is None:
        return state.rules.down_after
    return combatant.sheet.down_after


def is_too_wounded(state: State, combatant: Combatant) -> bool:
    """Tell whether a combatant has enough wounds to put it down."""
    limits = down_after(state, combatant).items()
    return any(_count_reaching(combatant.counted_wounds, severity) >= limit for severity, limit in limits)


def is_badly_hurt(state: State, combatant: Combatant) -> bool:
    """Tell whether a combatant has a severe wound, or would go down with one more like those it has."""
    limits = down_after(state, combatant).items()
    wounds = combatant.counted_wounds
    is_near = any(_count_reaching(wounds, severity) >= max(1, limit - 1) for severity, limit in limits)
    return is_near or _count_reaching(wounds, "severe") > 0


def wounds_towards_limits(state: State, combatant: Combatant) -> tuple[int, ...]:
    """Count a combatant's wounds towards each of its `down_after` limits."""
    return tuple(_count_reaching(combatant.counted_wounds, severity) for severity in down_after(state, combatant))


def is_felled_by(state: State, target: Combatant, new_wounds: Sequence[Wound]) -> bool:
    """Tell whether the wounds that a combatant has just taken bring it to a `down_after` limit.

    One who was stood up falls again only to a wound that counts towards a limit.
    """
    if target.condition != "ready":
        return False
    reached: tuple[Severity, ...] = ()
    for wound in new_wounds:
        reached += _REACHED_BY[wound.severity]
    wounds = target.counted_wounds if target.old_wounds else target.wounds
    for severity, limit in down_after(state, target).items():
        if severity in reached and len(wounds) >= limit and _count_reaching(wounds, severity) >= limit:
            return True
    return False


def fall_if_too_wounded(step: Step, who: int, new_wounds: Sequence[Wound], by: int | None = None) -> None:
    if is_felled_by(step.state, step.state.roster[who], new_wounds):
        fell(step, who, "down", by)


def fell(step: Step, who: int, condition: Stance, by: int | None) -> None:
    """Put a combatant down or kill it, unless it has a phase to take in place of that (23.3)."""
    target = step.state.roster[who]
    if target.sheet.phase and has_phase_to_come(target):
        begin_phase(step, who, by)
    else:
        set_condition(step, who, condition, by)


def set_condition(step: Step, who: int, condition: Stance, by: int | None = None) -> None:
    """Make a combatant ready, down, dead or surrendered. All but ready end its holds (10.2)."""
    if condition in ("down", "dead"):
        provoke_by_fall(step, who, by)
    step.record(ConditionSet(who, condition, by))
    if condition != "ready" and step.state.roster[who].holds:
        end_holds(step, who)


def worst_wound_index(combatant: Combatant) -> int:
    """Return the index of the worst wound, the oldest among equals."""
    return max(range(len(combatant.wounds)), key=lambda place: combatant.wounds[place].rank)


def heal_a_step(step: Step, who: int, marks: Mapping[Part, str]) -> None:
    """Make the worst wound one step lighter. One that closes leaves the mark for its part (13.3, 13.4)."""
    combatant = step[who]
    place = worst_wound_index(combatant)
    wound = combatant.wounds[place]
    if wound.rank:
        lighter = SEVERITIES[wound.rank - 1]
        still_bleeding = wound.bleeding and lighter == "medium"
        step.record(WoundChanged(who, place, replace(wound, severity=lighter, bleeding=still_bleeding)))
        return
    step.record(WoundChanged(who, place))
    if wound.part is not None and wound.part in marks:
        step.record(MarksSet(who, (*combatant.marks, marks[wound.part])))


def _numbered_wound(combatant: Combatant, number: int | None) -> int:
    """Return the index of the wound with this number, which counts from 1, or else of the worst."""
    if not combatant.wounds:
        raise CommandError("no-such-wound", Message("{name} has no wounds.", name=combatant.noun))
    if number is not None and number > len(combatant.wounds):
        reason = Message("{name}: the wounds are numbered 1 to {last}, the oldest first.")
        raise CommandError("no-such-wound", reason.filled(name=combatant.noun, last=len(combatant.wounds)))
    return worst_wound_index(combatant) if number is None else number - 1


@rule
def set_wound(step: Step, command: SetWound) -> None:
    wound = Wound(command.severity, command.spot, command.part)
    take_wound(step, command.who, wound)
    fall_if_too_wounded(step, command.who, [wound])


@rule
def amend(step: Step, command: Amend) -> None:
    combatant = step[command.who]
    place = _numbered_wound(combatant, command.number)
    wound = combatant.wounds[place]
    wound = replace(wound, part=command.part or wound.part, spot=command.spot or wound.spot)
    if command.severity not in (None, wound.severity):
        wound = _with_bleeding(step.state, combatant, replace(wound, severity=command.severity))
    step.record(WoundChanged(combatant.id, place, wound))


@rule
def heal(step: Step, command: Heal) -> None:
    combatant = step[command.who]
    if command.everything and combatant.wounds:
        # Closing the first wound moves the next into its place.
        for _wound in combatant.wounds:
            step.record(WoundChanged(combatant.id, 0))
    else:
        step.record(WoundChanged(combatant.id, _numbered_wound(combatant, command.number)))


@rule
def treat(step: Step, command: Treat) -> None:
    step.record(Treated(command.who))
    treat_wounds(step, command.who)


def treat_wounds(step: Step, who: int) -> None:
    """Stop a combatant's bleeding, and mend a deformed organ (13.4)."""
    combatant = step[who]
    if any(wound.bleeding for wound in combatant.wounds):
        step.record(BleedingStopped(combatant.id))
    if _MENDED_BY_CARE in combatant.marks:
        step.record(MarksSet(combatant.id, tuple(mark for mark in combatant.marks if mark != _MENDED_BY_CARE)))


@rule
def change_condition(step: Step, command: SetCondition) -> None:
    """Make combatants ready, down, dead or surrendered. Only force makes the dead down or surrendered."""
    for who in command.who:
        if command.condition in ("down", "surrendered") and step[who].condition == "dead":
            step.forbid("dead", who)
        set_condition(step, who, command.condition)
