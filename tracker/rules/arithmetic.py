"""The `+=` and `-=` of `set`. They are worked out when the command is decided, so they hold after a correction."""

from typing import Any

from tracker.errors import CommandError
from tracker.fight import schema
from tracker.fight.schema.readers import Invalid, Reader
from tracker.fight.state import Combatant, State
from tracker.messages import Message, keyword
from tracker.rules.gaining import change_count
from tracker.rules.sheet_edits import edit_sheet
from tracker.rules.step import Step
from tracker.rules.things import ThingKind
from tracker.rules.wounds import down_after

_COUNTED: dict[str, ThingKind] = {"items": "item", "grenades": "grenade"}


def _value_now(state: State, combatant: Combatant, key: str) -> Any:
    match key:
        case "actions_left":
            return combatant.actions
        case "actions":
            return combatant.sheet.full_actions
        case "turns":
            return combatant.sheet.turn_count
        case "initiative":
            return combatant.initiative
        case "uses":
            return {ability: state.uses_left(combatant, ability) for ability in state.abilities(combatant)}
        case "down_after":
            return down_after(state, combatant)
    return getattr(state.sheet_now(combatant), key)


def _total(combatant: Combatant, key: str, reader: Reader, old: int | None, amount: int) -> Any:
    word = keyword(key, schema.SHEET.words.twin(key)) if key in schema.SHEET.keys else key
    if old is None:
        reason = Message("{name}: “{key}” has no value to add to. Set it with a plain =.")
        raise CommandError("malformed", reason.filled(name=combatant.noun, key=word))
    try:
        return reader.read(old + amount)
    except Invalid as error:
        reason = Message("{name}: “{key}” would be {total}. {reason}")
        reason = reason.filled(name=combatant.noun, key=word, total=old + amount, reason=error.first_message)
        raise CommandError("malformed", reason) from None


def _new_value(state: State, combatant: Combatant, key: str, amount: Any) -> Any:
    reader = schema.COUNT if key == "actions_left" else schema.SHEET.inner(key)
    old = _value_now(state, combatant, key)
    if not isinstance(amount, dict):
        return _total(combatant, key, reader, old, amount)
    # Only `down_after` is replaced whole. The other tables are merged.
    new = dict(old) if key == "down_after" else {}
    for name, number in amount.items():
        old_number = old.get(name, 0 if key == "skills" else None)
        new[name] = _total(combatant, key, reader.inner(name), old_number, number)
    return new


def add_to_sheet(step: Step, who: int, added: dict[str, Any]) -> None:
    """Add to a combatant's numbers. A change to its counted things is a gain or a loss like any other."""
    changes = {}
    for key, amount in added.items():
        if key not in _COUNTED:
            changes[key] = _new_value(step.state, step[who], key, amount)
            continue
        for name, count in amount.items():
            if count:
                change_count(step, who, name, count, _COUNTED[key])
    if changes:
        edit_sheet(step, step[who], changes)
