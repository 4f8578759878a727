"""Rule 20.4: things that come from nowhere or go to nowhere, such as a reward or a purchase."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Gain, Lose
from tracker.fight.facts.things import ThingGained
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.step import Step, rule
from tracker.rules.things import (
    ThingKind,
    belongings,
    count_held,
    has_one_already,
    outfit,
    require_held,
    thing_title,
    with_more,
    without_artifact,
    without_weapon,
)


def _kind_of(state: State, combatant: Combatant, key: str) -> ThingKind:
    """Return what a key means to a combatant. What nobody has defined is a plain item."""
    scenario = state.scenario
    if key in combatant.sheet.items:
        return "item"
    held = belongings(combatant).get(key)
    if held:
        return held
    if key in scenario.weapon:
        return "weapon"
    if key in scenario.artifact:
        return "artifact"
    return "grenade" if key in scenario.grenade else "item"


def _with_gear(state: State, combatant: Combatant, key: str, kind: ThingKind, count: int) -> Combatant:
    """Return a combatant with a new weapon or artifact, which is full."""
    sheet = combatant.sheet
    if count_held(combatant, key):
        raise has_one_already(state, combatant, key)
    if count > 1:
        raise CommandError("malformed", Message("Nobody can have more than one: {item}.", item=thing_title(state, key)))
    if kind == "weapon":
        return replace(combatant, sheet=replace(sheet, weapons=(*sheet.weapons, key)))
    items = dict(combatant.items)
    charges = state.scenario.artifact[key].charges
    if charges is not None:
        items[key] = charges
    return replace(combatant, sheet=replace(sheet, artifacts=(*sheet.artifacts, key)), items=items)


def change_count(step: Step, who: int, key: str, count: int, kind: ThingKind | None = None) -> None:
    """Give a combatant so many of a thing, or take them away if the count is negative."""
    state = step.state
    combatant = state[who]
    kind = kind or _kind_of(state, combatant, key)
    if count < 0:
        require_held(state, combatant, key, -count)
    if kind in ("grenade", "item"):
        changed = with_more(state, combatant, key, kind, count)
    elif count > 0:
        changed = _with_gear(state, combatant, key, kind, count)
    elif kind == "weapon":
        changed = without_weapon(combatant, key)
    else:
        changed = without_artifact(combatant, key)
    step.record(ThingGained(who, key, count, kind == "weapon"))
    outfit(step, changed)


@rule
def gain(step: Step, command: Gain) -> None:
    for who in command.who:
        change_count(step, who, command.thing, command.count)


@rule
def lose(step: Step, command: Lose) -> None:
    for who in command.who:
        change_count(step, who, command.thing, -command.count)
