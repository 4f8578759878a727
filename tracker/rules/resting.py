"""Rules 20.3 and 20.7: a rest, and days of recovery."""

from msgspec.structs import replace

from tracker.fight.commands import Recover, Rest
from tracker.fight.definitions import HEALING_DAYS
from tracker.fight.facts.body import BleedingStopped, EffectEnded, EffectTicked, WoundChanged
from tracker.fight.facts.encounter import CooldownsSet
from tracker.fight.facts.things import Outfitted, Recovered, Rested
from tracker.fight.kinds import SEVERITIES
from tracker.fight.sheet import Wound, combine_runs
from tracker.fight.state import Combatant, State
from tracker.rules.step import Step, rule
from tracker.rules.time_passing import wait_out
from tracker.rules.wounds import set_condition


@rule
def rest(step: Step, command: Rest) -> None:
    step.record(Rested(command.who))
    for who in command.who:
        _rest(step, who)


@rule
def recover(step: Step, command: Recover) -> None:
    """Let days pass: bleeding stops, a healing protocol runs its course, wounds heal, and it is a full rest."""
    step.record(Recovered(command.who, command.days))
    for who in command.who:
        wounds = step[who].wounds
        if any(wound.bleeding for wound in wounds):
            step.record(BleedingStopped(who))
        for name, (_artifact, protocol) in step.state.protocols(step[who]).items():
            if protocol.heals_every and step[who].effect(name):
                finish_protocol(step, who, name)
        # From the last, since a wound that closes moves those after it.
        for place, wound in reversed(list(enumerate(step[who].wounds))):
            healed = wound_after(step.state, wound, command.days)
            if healed != wound:
                step.record(WoundChanged(who, place, healed))
        _rest(step, who)


def finish_protocol(step: Step, who: int, name: str) -> None:
    """Let a bearer wait until a healing protocol and its aftermath are over."""
    bearer = step[who]
    _artifact, protocol = step.state.protocols(bearer)[name]
    running = bearer.effect(name)
    turns_a_step = (running and running.every) or 1
    steps = sum(wound.rank + 1 for wound in bearer.wounds)
    turns = 1 + steps * turns_a_step
    if protocol.aftermath:
        turns += 1 + (protocol.aftermath.turns or 0)
    wait_out(step, who, turns)


def wound_after(state: State, wound: Wound, days: int) -> Wound | None:
    """Return a wound as it is after so many days, or None if it has closed."""
    days_a_step = HEALING_DAYS | state.rules.healing_days
    for severity in reversed(SEVERITIES[: wound.rank + 1]):
        if days < days_a_step[severity]:
            return replace(wound, severity=severity)
        days -= days_a_step[severity]
    return None


def _rest(step: Step, who: int) -> None:
    """Restore supplies, end cooldowns and timed effects, and stand up one who is down. Wounds stay."""
    if step[who].condition == "dead":
        step.forbid("dead", who)
    combatant = step[who]
    _restore_supplies(step, combatant)
    if combatant.cooldowns:
        step.record(CooldownsSet(who, {}))
    _end_timed_effects(step, combatant)
    if combatant.condition == "down":
        set_condition(step, who, "ready")


def _restore_supplies(step: Step, combatant: Combatant) -> None:
    """Restore charges, ammunition and uses. Grenades and plain items stay spent."""
    items = dict(combatant.items)
    for key in combatant.sheet.artifacts:
        charges = step.state.scenario.artifact[key].charges
        if charges is not None:
            items[key] = charges
    # The fact's defaults are no shots fired and no abilities used.
    step.record(Outfitted(combatant.id, combatant.sheet, items))


def _end_timed_effects(step: Step, combatant: Combatant) -> None:
    for effect in combatant.effects:
        lasting = [run for run in effect.each_run if run.turns is None]
        if not lasting:
            step.record(EffectEnded(combatant.id, effect.name))
        elif len(lasting) < len(effect.each_run):
            step.record(EffectTicked(combatant.id, combine_runs(lasting)))
