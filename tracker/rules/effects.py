"""Sections 4 and 17.1: gaining effects, and losing them on time."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Clear, SetEffect
from tracker.fight.definitions import Condition, Definition
from tracker.fight.facts.body import EffectEnded, EffectGained, EffectOutlasted, EffectTicked, Immune
from tracker.fight.facts.deeds import ActionsSet, ActionsUnseen, CoverSet
from tracker.fight.facts.encounter import Defined
from tracker.fight.objections import effect_name
from tracker.fight.sheet import Effect, combine_runs
from tracker.fight.spelling import normalise
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.step import Step, rule


def adopt_condition(step: Step, name: str) -> None:
    """Bring in the library's rules for an effect, if the fight has none of its own."""
    scenario = step.state.scenario
    if name in scenario.library_condition and name not in scenario.condition:
        step.record(Defined(name, Definition(condition=scenario.library_condition[name]), from_library=True))


def gain_effect(step: Step, who: int, effect: Effect, after_ticking: bool = False) -> None:
    """Give an effect, unless the combatant is immune to it."""
    if step.state.is_immune(step[who], effect.name):
        step.record(Immune(who, effect.name))
    else:
        impose_effect(step, who, effect, after_ticking)


def _outdoes(run: Effect, other: Effect, rules: Condition) -> bool:
    """Tell whether one run of an effect makes another needless: it is at least as long, as strong and as wide.

    A run from the air may go at any step, so it neither replaces another nor is replaced. Nor do runs that
    follow different givers.
    """
    return (
        not (run.in_air or other.in_air)
        and (run.source == other.source or not rules.follows_giver)
        and run.turn_ends_left >= other.turn_ends_left
        and abs(run.mod) >= abs(other.mod)
        and (run.on in (None, other.on) or not other.mod)
    )


def are_apart(one: Combatant, other: Combatant) -> bool:
    """Tell whether two are in different zones. One who has no zone is within reach of all (18.3)."""
    zones = {one.sheet.zone, other.sheet.zone}
    return len(zones) > 1 and None not in zones


def _clock_of(state: State, bearer: int, run: Effect) -> int:
    """Return whose turns a run counts: its giver's if its condition says so, while the giver has any (23.10)."""
    giver = run.giver
    if giver is not None and state.scenario.rules_for(run.name).clock == "source" and state[giver].in_play:
        return giver
    return bearer


def impose_effect(step: Step, who: int, effect: Effect, after_ticking: bool = False) -> None:
    """Give an effect, immune or not. One that is gained again runs beside the first (4.1).

    `after_ticking` says that the bearer's effects have already ticked for the turn that is ending.
    """
    state = step.state
    bearer = step[who]
    rules = state.rules_of(bearer, effect)
    running = bearer.effect(effect.name)
    in_own_turn = who == state.active and bearer.last_turn < state.round and not after_ticking
    # What cuts actions always costs the next turn, however early in this one it came.
    is_late = (in_own_turn and (state.acted or rules.actions is not None)) or who == step.turn_ending
    if state.has_boss_keys and effect.source and effect.source.who is not None:
        if rules.bound == "reach" and are_apart(bearer, state[effect.source.who]):
            effect = replace(effect, source=replace(effect.source, is_distant=True))
        clock = _clock_of(state, who, effect)
        if clock != who:
            is_late = clock == step.turn_ending or (clock == state.active and state[clock].last_turn < state.round)
    if is_late and (effect.turns or effect.every):
        effect = replace(effect, fresh=True)

    if rules.family == "panic":
        # A new panic replaces the old (9.2).
        if bearer.panic and not running:
            step.record(EffectEnded(who, bearer.panic.name))
    elif running:
        kept_runs = []
        for run in running.each_run:
            # An earlier run still has its outcome in a turn that does not count for the new one.
            works_sooner = rules.each_turn and effect.fresh and not run.fresh
            if works_sooner or not _outdoes(effect, run, rules):
                kept_runs.append(run)
        if any(_outdoes(run, effect, rules) for run in kept_runs):
            step.record(EffectOutlasted(who, effect.name))
            return
        effect = combine_runs([*kept_runs, effect])

    step.record(EffectGained(who, effect))
    if rules.leaves_cover and bearer.in_cover:
        step.record(CoverSet(who, False))
    if rules.actions is not None:
        # The limit holds from the bearer's next turn (17.2).
        limit = bearer.actions if in_own_turn else rules.actions
        _cut_actions(step, who, limit, effect.each_run[-1].secret)


def _cut_actions(step: Step, who: int, limit: int, is_secret: bool) -> None:
    """Cut a combatant's actions to a limit and take its auxiliary. Note what a secret effect took."""
    combatant = step[who]
    left = min(limit, combatant.actions)
    step.record(ActionsSet(who, left))
    unseen, unseen_auxiliary = combatant.unseen_actions
    if is_secret:
        step.record(ActionsUnseen(who, unseen + combatant.actions - left, unseen_auxiliary + combatant.auxiliary))
    elif unseen or unseen_auxiliary:
        step.record(ActionsUnseen(who, min(unseen, limit - left)))


def limit_actions(step: Step, who: int) -> None:
    """Apply the action limits of effects that came with no command: from the sheet or the air (17.2).

    A combatant whose turn it is keeps its actions until that turn ends.
    """
    state = step.state
    if who == state.active and state[who].last_turn < state.round:
        return
    for effect in state[who].effects:
        limit = state.scenario.rules_for(effect.name).actions
        if limit is not None and (step[who].actions > limit or step[who].auxiliary):
            _cut_actions(step, who, limit, effect.secret)


def is_only_in_air(effect: Effect) -> bool:
    return all(run.in_air for run in effect.each_run)


def end_effect(step: Step, who: int, name: str, after_ticking: bool = False) -> None:
    """End an effect, and give its aftermath if it has one (13.5). A run from the air stays (18.4)."""
    effect = step[who].effect(name)
    if effect is None or is_only_in_air(effect):
        return
    aftermath = step.state.rules_of(step[who], effect).aftermath
    in_air = [run for run in effect.runs if run.in_air]
    if in_air:
        step.record(EffectTicked(who, combine_runs(in_air)))
    else:
        step.record(EffectEnded(who, name))
    if aftermath is not None:
        gain_effect(step, who, aftermath, after_ticking)


def _ticked(run: Effect, turns: int) -> Effect | None:
    """Return a run as it is after so many turns have ended, or None if it has run out."""
    if run.turns is None:
        return replace(run, fresh=False) if run.fresh else run
    counted = turns
    if run.fresh and turns > 0:
        counted -= 1
    if run.turns > counted:
        return replace(run, turns=run.turns - counted, fresh=False)
    return None


def tick_effects(step: Step, who: int, turns: int = 1, is_waiting: bool = False) -> None:
    """Count turns off a combatant's effects, and end those that run out (4.1).

    Those on a giver's clock are left alone, except in a wait, where time passes alike for all.
    """
    clock = who if step.state.has_boss_keys and not is_waiting else None
    _tick(step, who, turns, clock)


def tick_given_effects(step: Step, giver: int) -> None:
    """Count a turn off the effects that others bear on this combatant's clock (23.10)."""
    conditions = step.state.scenario.condition
    for bearer in step.state.roster:
        for effect in bearer.effects:
            if effect.name in conditions and conditions[effect.name].clock == "source" and bearer.id != giver:
                _tick(step, bearer.id, 1, giver)
                break


def _tick(step: Step, who: int, turns: int, clock: int | None) -> None:
    """Count turns off the runs that are on this combatant's clock, or with None off all of them."""
    for effect in step[who].effects:
        # An aftermath may have replaced an effect further down the list.
        if step[who].effect(effect.name) is not effect:
            continue
        runs = []
        for run in effect.each_run:
            is_counted = clock is None or clock == _clock_of(step.state, who, run)
            ticked_run = _ticked(run, turns) if is_counted else run
            if ticked_run is not None:
                runs.append(ticked_run)
        keep_runs(step, who, effect, runs)


def keep_runs(step: Step, who: int, effect: Effect, runs: list[Effect]) -> None:
    """Leave only these runs of an effect. With none, it ends."""
    if not runs:
        end_effect(step, who, effect.name, after_ticking=True)
        return
    kept = combine_runs(runs)
    if kept != effect:
        step.record(EffectTicked(who, kept))


def find_effect(combatant: Combatant, name: str) -> Effect | None:
    """Find a combatant's effect by its name, however that is spelt."""
    return next((effect for effect in combatant.effects if normalise(effect.name) == normalise(name)), None)


@rule
def set_effect(step: Step, command: SetEffect) -> None:
    """Give the effect that the GM names, with its condition's defaults (4.3). Force gets past immunity."""
    given = command.effect
    if command.with_rules:
        adopt_condition(step, given.name)
    rules = step.state.scenario.rules_for(given.name)
    given = replace(given, turns=given.turns or rules.turns, on=given.on or rules.on)
    for who in command.who:
        effect = given
        running = find_effect(step[who], given.name)
        if running:
            # The same spelling makes it another run of that effect.
            effect = replace(effect, name=running.name)
        protocols = step.state.protocols(step[who])
        if effect.name in protocols:
            _artifact_key, protocol = protocols[effect.name]
            effect = replace(effect, every=protocol.heals_every)
        if step.force and step.state.is_immune(step[who], effect.name):
            step.forbid("immune", who)
            impose_effect(step, who, effect)
        else:
            gain_effect(step, who, effect)


@rule
def clear(step: Step, command: Clear) -> None:
    """End an effect on each of those named who has it. It is refused if that changes nothing."""
    found = [(who, find_effect(step[who], command.name)) for who in command.who]
    for who, effect in found:
        if effect:
            end_effect(step, who, effect.name)
    # A hold that has ended with its holder may still be cleared by hand, as scripts did before holds were bound.
    freed = [normalise(name) for who in command.who for name in step[who].freed_from]
    if step.facts or normalise(command.name) in freed:
        return
    name = effect_name(step.state.scenario, command.name)
    if any(effect for _who, effect in found):
        raise CommandError("in-the-air", Message("{effect}: it hangs in the zone. Use vent, or move out.", effect=name))
    raise CommandError("no-such-effect", Message("Nobody named has this effect: {effect}", effect=name))
