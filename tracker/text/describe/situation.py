"""Describe what the GM must keep in mind just now: what is left of an ability, what is in the air, what is coming."""

from collections.abc import Sequence
from itertools import groupby

from tracker.fight.commands import Blast, Command, Throw
from tracker.fight.scenario import Event
from tracker.fight.spelling import listed, name_parts
from tracker.fight.state import Combatant, State
from tracker.rules.triggers import due_items, is_watching, next_round_of
from tracker.text.describe.combatants import air_condition_text
from tracker.text.describe.goals import after_text, watch_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import team_label, turns_label, with_count
from tracker.text.render.spans import Span


def ability_uses_text(state: State, combatant: Combatant, key: str) -> str:
    """Say what is left of an ability: “2/3, cooldown 1 turn”. One that is always available gives an empty text."""
    parts = []
    uses = state.scenario.ability[key].uses
    if uses is not None:
        parts.append(f"{state.uses_left(combatant, key)}/{uses}")
    if combatant.cooldowns.get(key):
        turns = state.cooldown(combatant, key)
        if turns:
            parts.append(_("cooldown {turns}").format(turns=turns_label(turns)))
        else:
            parts.append(_("used this turn"))
    return ", ".join(parts)


def air_text(state: State, zone: str) -> str:
    """Say what is in a zone's air: “smoke (2 rounds), gas”. Clear air gives an empty text."""
    conditions = state.air.get(zone, {})
    return ", ".join(air_condition_text(state.scenario, name, rounds) for name, rounds in conditions.items())


def air_lines(state: State) -> list[str]:
    return [f"{zone}: {air_text(state, zone)}" for zone in state.air]


def arrival_text(names: Sequence[str], most: int) -> str:
    """Say who arrives. Copies are counted, so that a narrow panel does not cut off the verb."""
    copies_by_stem: dict[str, list[str]] = {}
    for name in names:
        copies_by_stem.setdefault(name_parts(name)[0], []).append(name)
    counted = []
    for stem, copies in copies_by_stem.items():
        if len(copies) == 1:
            counted.append(copies[0])
        else:
            counted.append(with_count(stem, len(copies)))
    template = ngettext("{names} arrives", "{names} arrive", min(2, len(names)))
    return template.format(names=listed(counted, most))


def when_text(state: State, event: Event) -> str:
    """Say when an event will fire, and whether it has already. For a goal, say whose it is too."""
    if event.side is None:
        return _trigger_text(state, event)
    if state.won_by == event.name:
        parts = [_("met")]
    elif state.winner:
        parts = [_("not met")]
    else:
        parts = [_trigger_text(state, event)]
    parts.append(_("a win for: {side}").format(side=team_label(event.side)))
    if event.secret:
        parts.append(_("kept from the players"))
    return " · ".join(parts)


def _trigger_text(state: State, event: Event) -> str:
    if event.name in state.stopped:
        return _("stopped")
    parts = []
    due = next_round_of(state, event)
    if due is not None:
        parts.append(_("round {round}").format(round=due))
    is_awaiting = event.after and event.after not in state.first_fired and not state.firings.get(event.name)
    if is_awaiting:
        parts.append(after_text(event))
    if parts and event.every:
        parts.append(_("then every {count}").format(count=event.every))
    if is_watching(state, event):
        parts.append(watch_text(state, event))
        if event.repeat:
            parts.append(_("repeats"))
    if event.name in state.fired:
        parts.append(_("has fired"))
    if parts:
        return ", ".join(parts)
    if state.firings.get(event.name):
        return _("skipped")
    return _("when you fire it")


def coming_lines(state: State) -> list[Span]:
    """List what is coming: a line for each round, the soonest first. Goals have lines of their own."""
    if state.ended:
        return []
    due_now = [item for item in due_items(state) if not (item.event and item.event.side)]
    round_lines = []
    for due, group in groupby(due_now, key=lambda item: item.round):
        items = list(group)
        parts = []
        arrivals = [state[item.who].name for item in items if item.who is not None]
        if arrivals:
            parts.append(arrival_text(arrivals, most=2))
        parts += [item.event.name for item in items if item.event]
        when = _("round {round}").format(round=due)
        is_soon = due <= state.round + 1
        round_lines.append(Span(f"{when}: {'; '.join(parts)}", "plain" if is_soon else "dim"))
    return round_lines


def bystander_warnings(state: State, command: Command | None) -> list[str]:
    """Warn of those who share a zone with a grenade's only target.

    A grenade catches only those who are named, but the GM may have meant all who stand there.
    """
    if not isinstance(command, Throw | Blast) or len(command.targets) != 1 or command.groups:
        return []
    grenade = state.scenario.grenade[command.grenade]
    target = state[command.targets[0]]
    zone = target.sheet.zone
    if grenade.kind in ("shaped", "cloud") or zone is None:
        return []
    thrower = None
    if not isinstance(command, Blast):
        thrower = state.active if command.by is None else command.by
    in_zone = [combatant for combatant in state.lineup() if combatant.in_play and combatant.sheet.zone == zone]
    names = [combatant.name for combatant in in_zone if combatant.id not in (target.id, thrower)]
    if not names:
        return []
    text = _("In the same zone, and not caught: {names}. To catch them all, aim it at zone:{zone}")
    return [text.format(names=listed(names, most=6), zone=zone)]
