"""What the GM must keep in mind just now: what effects demand, what hangs in the air, and what is coming."""

from tracker.fight.sheet import Effect
from tracker.fight.spelling import listed
from tracker.fight.state import Combatant, State
from tracker.rules.effects import is_only_in_air
from tracker.rules.events import coming, fallen_count, is_watching
from tracker.rules.upkeep import checked_by
from tracker.text.definitions import bans_parts, each_turn_text, shake_off_text
from tracker.text.describe import hanging_text
from tracker.text.i18n import _
from tracker.text.labels import effect_label, rounds_label, turns_label


def _demands(state: State, one: Combatant, effect: Effect) -> list[str]:
    scenario, rules = state.scenario, state.rules_of(one, effect)
    # The game's own bans have their own words on the turn panel.
    parts = bans_parts(rules) if rules.objection == "condition" else []
    if rules.each_turn and not rules.until_healed:
        if check := checked_by(one, rules):
            parts.append(_("stopped by {effect}").format(effect=effect_label(scenario, check.name)))
        else:
            parts.append(each_turn_text(scenario, rules.each_turn))
    if rules.shake_off and not is_only_in_air(effect):
        parts.append(shake_off_text(rules.shake_off))
    return [*parts, *([" ".join(rules.notes.split())] if rules.notes else [])]


def condition_demands(state: State, one: Combatant) -> list[str]:
    """A line for each of its effects that forbids something, works at the end of the turn or can be shaken off."""
    return [
        f"{effect_label(state.scenario, effect.name)}: {'; '.join(parts)}"
        for effect in one.effects
        if (parts := _demands(state, one, effect))
    ]


def ability_stock(state: State, one: Combatant, key: str) -> str:
    """“2/3, cooldown 1 turn”, or nothing for an ability that is always there."""
    uses = state.scenario.ability[key].uses
    parts = [] if uses is None else [f"{state.uses_left(one, key)}/{uses}"]
    if one.cooldowns.get(key):
        turns = state.cooldown(one, key)
        parts.append(_("cooldown {turns}").format(turns=turns_label(turns)) if turns else _("used this turn"))
    return ", ".join(parts)


def air_text(state: State, zone: str) -> str:
    """“smoke (2 rounds), gas”, or nothing where the air is clear."""
    return ", ".join(hanging_text(state.scenario, *each) for each in state.air.get(zone, {}).items())


def air_lines(state: State) -> list[str]:
    return [f"{zone}: {air_text(state, zone)}" for zone in state.air]


def coming_lines(state: State) -> list[str]:
    """Arrivals and events by their rounds, the soonest first, and then the events that wait for the fallen."""
    if state.ended:
        return []
    arrivals: dict[int, list[str]] = {}
    dated: list[tuple[int, str]] = []
    for due, event, who in coming(state):
        due = max(due, state.round + 1)
        if who is not None:
            arrivals.setdefault(due, []).append(state[who].name)
        elif event is not None:
            every = f" ({_('then every {rounds}').format(rounds=rounds_label(event.every))})" if event.every else ""
            dated.append((due, event.name + every))
    arriving = [
        (due, (_("{name} arrives") if len(names) == 1 else _("{name} arrive")).format(name=listed(names, most=4)))
        for due, names in arrivals.items()
    ]
    lines = [
        _("round {round}: {what}").format(round=due, what=what)
        for due, what in sorted([*arriving, *dated], key=lambda each: each[0])
    ]
    for event in state.scenario.event:
        if is_watching(state, event):
            fallen, needed = fallen_count(state, event)
            lines.append(_("{fallen} of {needed} fallen: {what}").format(fallen=fallen, needed=needed, what=event.name))
    return lines
