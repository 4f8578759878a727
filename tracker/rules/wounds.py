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
from tracker.rules.step import Step, rule

# Each severity, with all the lighter ones.
_REACHED_BY = {severity: SEVERITIES[: rank + 1] for rank, severity in enumerate(SEVERITIES)}
_MENDED_BY_CARE = "deformed-organ"


def _is_stanched(state: State, one: Combatant) -> bool:
    return any(state.rules_of(one, effect).stops_bleeding for effect in one.effects)


def _with_bleeding(state: State, one: Combatant, wound: Wound) -> Wound:
    bleeding = bleeds(wound.severity, wound.burn) and one.sheet.kind != "device"
    if bleeding and one.effects:
        bleeding = not _is_stanched(state, one)
    if bleeding is wound.bleeding:
        return wound
    return replace(wound, bleeding=bleeding)


def take_wound(step: Step, who: int, wound: Wound, by: int | None = None, grenade: GrenadeKind | None = None) -> None:
    step.record(Wounded(who, _with_bleeding(step.state, step.state.roster[who], wound), by, grenade))


def _count_reaching(wounds: Sequence[Wound], severity: Severity) -> int:
    count = 0
    for wound in wounds:
        count += severity in _REACHED_BY[wound.severity]
    return count


def down_after(state: State, one: Combatant) -> dict[Severity, int]:
    if one.sheet.down_after is None:
        return state.rules.down_after
    return one.sheet.down_after


def is_spent(state: State, one: Combatant) -> bool:
    """Whether it has the wounds that put one down."""
    return any(_count_reaching(one.wounds, severity) >= limit for severity, limit in down_after(state, one).items())


def is_badly_hurt(state: State, one: Combatant) -> bool:
    """It has a severe wound, or one more like those it has would put it down."""
    limits = down_after(state, one).items()
    is_near = any(_count_reaching(one.wounds, severity) >= max(1, limit - 1) for severity, limit in limits)
    return is_near or _count_reaching(one.wounds, "severe") > 0


def fall_if_spent(step: Step, who: int, new_wounds: Sequence[Wound], by: int | None = None) -> None:
    """So many wounds of a severity or worse put one down. One who was stood up falls only to a wound that counts."""
    one = step.state.roster[who]
    limits = down_after(step.state, one)
    if one.condition != "ready" or not (new_wounds and limits):
        return
    reached: tuple[Severity, ...] = ()
    for wound in new_wounds:
        reached += _REACHED_BY[wound.severity]
    for severity, limit in limits.items():
        if severity in reached and len(one.wounds) >= limit and _count_reaching(one.wounds, severity) >= limit:
            set_condition(step, who, "down", by)
            return


def set_condition(step: Step, who: int, condition: Stance, by: int | None = None) -> None:
    step.record(ConditionSet(who, condition, by))
    if condition != "ready" and step.state.roster[who].holds:
        end_holds(step, who)


def worst_wound(one: Combatant) -> int:
    """The place of the worst wound, the oldest among equals."""
    return max(range(len(one.wounds)), key=lambda place: one.wounds[place].rank)


def heal_a_step(step: Step, who: int, marks: Mapping[Part, str]) -> None:
    """The worst wound becomes one step lighter. One that closes leaves the mark of its part."""
    one = step[who]
    wound = one.wounds[place := worst_wound(one)]
    if wound.rank:
        lighter = SEVERITIES[wound.rank - 1]
        still_bleeding = wound.bleeding and lighter == "medium"
        step.record(WoundChanged(who, place, replace(wound, severity=lighter, bleeding=still_bleeding)))
        return
    step.record(WoundChanged(who, place))
    if wound.part is not None and wound.part in marks:
        step.record(MarksSet(who, (*one.marks, marks[wound.part])))


def _numbered_wound(one: Combatant, number: int | None) -> int:
    if not one.wounds:
        raise CommandError("no-such-wound", Message("{name} has no wounds.", name=one.noun))
    if number is not None and number > len(one.wounds):
        reason = Message("{name}: the wounds are numbered 1 to {last}, the oldest first.")
        raise CommandError("no-such-wound", reason.filled(name=one.noun, last=len(one.wounds)))
    return worst_wound(one) if number is None else number - 1


@rule
def set_wound(step: Step, command: SetWound) -> None:
    take_wound(step, command.who, wound := Wound(command.severity, command.spot, command.part))
    fall_if_spent(step, command.who, [wound])


@rule
def amend(step: Step, command: Amend) -> None:
    one = step[command.who]
    place = _numbered_wound(one, command.number)
    wound = one.wounds[place]
    wound = replace(wound, part=command.part or wound.part, spot=command.spot or wound.spot)
    if command.severity not in (None, wound.severity):
        wound = _with_bleeding(step.state, one, replace(wound, severity=command.severity))
    step.record(WoundChanged(one.id, place, wound))


@rule
def heal(step: Step, command: Heal) -> None:
    one = step[command.who]
    for place in [0] * len(one.wounds) if command.everything and one.wounds else [_numbered_wound(one, command.number)]:
        step.record(WoundChanged(one.id, place))


@rule
def treat(step: Step, command: Treat) -> None:
    step.record(Treated(command.who))
    give_care(step, command.who)


def give_care(step: Step, who: int) -> None:
    one = step[who]
    if any(wound.bleeding for wound in one.wounds):
        step.record(BleedingStopped(one.id))
    if _MENDED_BY_CARE in one.marks:
        step.record(MarksSet(one.id, tuple(mark for mark in one.marks if mark != _MENDED_BY_CARE)))


@rule
def change_condition(step: Step, command: SetCondition) -> None:
    for who in command.who:
        if command.condition in ("down", "surrendered") and step[who].condition == "dead":
            step.forbid("dead", who)
        set_condition(step, who, command.condition)
