"""What the GM must keep in mind just now: what is left of an ability, what hangs in the air, and what is coming."""

from collections.abc import Sequence
from itertools import groupby

from tracker.fight.commands import Blast, Command, Throw
from tracker.fight.scenario import Event
from tracker.fight.spelling import listed, name_parts
from tracker.fight.state import Combatant, State
from tracker.rules.events import coming, fallen_count, is_watching, next_round_of
from tracker.text.describe.combatants import hanging_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import turns_label
from tracker.text.render.spans import Span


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


def arrival_text(names: Sequence[str], most: int) -> str:
    """Copies are counted, so that the verb is not what a narrow panel cuts."""
    copies: dict[str, list[str]] = {}
    for name in names:
        copies.setdefault(name_parts(name)[0], []).append(name)
    counted = [alike[0] if len(alike) == 1 else f"{stem} ×{len(alike)}" for stem, alike in copies.items()]
    return ngettext("{names} arrives", "{names} arrive", min(2, len(names))).format(names=listed(counted, most))


def _fallen_text(state: State, event: Event) -> str:
    match event.fallen:
        case (int(who),) if who < len(state.roster):
            return _("if {name} falls").format(name=state[who].noun)
    fallen, needed = fallen_count(state, event)
    return _("{fallen} of {needed} fallen").format(fallen=fallen, needed=needed)


def when_text(state: State, event: Event) -> str:
    parts = []
    due = next_round_of(state, event)
    if due is not None:
        parts.append(_("round {round}").format(round=due))
        parts += [_("then every {count}").format(count=event.every)] if event.every else []
    if is_watching(state, event):
        parts.append(_fallen_text(state, event))
    if event.name in state.fired:
        parts.append(_("has fired"))
    return ", ".join(parts) or (_("skipped") if state.firings.get(event.name) else _("when you fire it"))


def coming_lines(state: State) -> list[Span]:
    """A line to a round, the soonest first, and then the events that count the fallen."""
    if state.ended:
        return []
    lines = []
    for due, group in groupby(coming(state), key=lambda each: each.round):
        alike = list(group)
        names = [state[each.who].name for each in alike if each.who is not None]
        what = [*([arrival_text(names, most=2)] if names else []), *(each.event.name for each in alike if each.event)]
        text = f"{_('round {round}').format(round=due)}: {'; '.join(what)}"
        lines.append(Span(text, "plain" if due <= state.round + 1 else "dim"))
    watching = [event for event in state.scenario.event if is_watching(state, event)]
    counts = [Span(f"{_fallen_text(state, event)}: {event.name}", "dim") for event in watching]
    return [*lines[:1], *counts[:1], *lines[1:], *counts[1:]]


def bystanders(state: State, command: Command | None) -> list[str]:
    """A grenade catches those who are named. Where that is one, the GM may have meant all who stand there."""
    if not isinstance(command, Throw | Blast) or len(command.targets) != 1 or command.groups:
        return []
    grenade = state.scenario.grenade[command.grenade]
    target = state[command.targets[0]]
    thrower = None if isinstance(command, Blast) else state.active if command.by is None else command.by
    there = [one for one in state.lineup() if one.in_play and one.sheet.zone == target.sheet.zone]
    names = [one.name for one in there if one.id not in (target.id, thrower)]
    if grenade.kind in ("shaped", "cloud") or target.sheet.zone is None or not names:
        return []
    text = _("In the same zone, and not caught: {names}. To catch them all, aim it at zone:{zone}")
    return [text.format(names=listed(names, most=6), zone=target.sheet.zone)]
