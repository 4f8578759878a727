"""The scenario as the GM follows it: its notes, what is coming, and what has just happened."""

from collections.abc import Sequence
from itertools import groupby

from tracker.fight.facts.encounter import EventFired, EventLineRefused
from tracker.fight.facts.flow import Entered
from tracker.fight.history import Played
from tracker.fight.scenario import Event
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.rules import events
from tracker.text.definitions import house_rules
from tracker.text.i18n import _, ngettext
from tracker.text.narration import tell
from tracker.text.spans import Span
from tracker.ui.fight.pointing import name_parts
from tracker.ui.router.rows import Row, prose, wrap

_STEPS_IN_A_TURN = 40


def _arrival(names: Sequence[str], most: int) -> str:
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
    fallen, needed = events.fallen_count(state, event)
    return _("{fallen} of {needed} fallen").format(fallen=fallen, needed=needed)


def when_text(state: State, event: Event) -> str:
    parts = []
    if (due := events.next_round_of(state, event)) is not None:
        parts.append(_("round {round}").format(round=due))
        parts += [_("then every {count}").format(count=event.every)] if event.every else []
    if events.is_watching(state, event):
        parts.append(_fallen_text(state, event))
    if event.name in state.fired:
        parts.append(_("has fired"))
    return ", ".join(parts) or (_("skipped") if state.firings.get(event.name) else _("when you fire it"))


def coming_lines(state: State) -> list[Span]:
    """A line to a round, the soonest first, and then the events that count the fallen."""
    if state.ended:
        return []
    lines = []
    for due, group in groupby(events.coming(state), key=lambda each: each.round):
        coming = list(group)
        names = [state[each.who].name for each in coming if each.who is not None]
        what = [*([_arrival(names, most=2)] if names else []), *(each.event.name for each in coming if each.event)]
        text = f"{_('round {round}').format(round=due)}: {'; '.join(what)}"
        lines.append(Span(text, "plain" if due <= state.round + 1 else "dim"))
    watching = [event for event in state.scenario.event if events.is_watching(state, event)]
    counts = [Span(f"{_fallen_text(state, event)}: {event.name}", "dim") for event in watching]
    return [*lines[:1], *counts[:1], *lines[1:], *counts[1:]]


def _this_turn(steps: Sequence[Played]) -> Sequence[Played]:
    recent = steps[-_STEPS_IN_A_TURN:]
    began = (
        place
        for place, played in enumerate(recent)
        if (played.before.round, played.before.active) != (played.after.round, played.after.active)
    )
    return recent[max(began, default=0) :]


def news_lines(steps: Sequence[Played]) -> list[list[Span]]:
    """Who has arrived and what has fired since this turn began, with any line that the rules refused."""
    lines: list[list[Span]] = []
    for played in _this_turn(steps):
        state, arrived = played.after, []
        for fact in played.entry.facts:
            if isinstance(fact, EventFired):
                note = " ".join((state.scenario.event_named(fact.name).note or "").split())
                lines.append([Span(f"» {fact.name}", "accent"), *([Span(f": {note}")] if note else [])])
            elif isinstance(fact, EventLineRefused):
                lines += [[Span(paragraph.text.strip(), "bad")] for paragraph in tell([(fact, state)])]
            elif isinstance(fact, Entered) and played.before.round != state.round:
                arrived.append(state[fact.who].name)
        if arrived:
            lines.append([Span(f"» {_arrival(arrived, most=4)}", "accent")])
    return lines


def event_rows(event: Event, width: int, indent: int = 0) -> list[Row]:
    rows = prose(event.note, width, "plain", indent) if event.note else []
    return rows + [row for line in event.do for row in wrap([Span(f"· {line.text}", "dim")], width, indent, hang=2)]


def notes_rows(state: State, width: int) -> list[Row]:
    scenario = state.scenario
    parts = [prose(scenario.notes, width)] if scenario.notes else []
    parts.append([row for line in coming_lines(state) for row in wrap([line], width, hang=2)])
    for event in scenario.event:
        heading = [Span(event.name, "accent"), Span(f" · {when_text(state, event)}", "dim")]
        parts.append([*wrap(heading, width), *event_rows(event, width, indent=2)])
    bearers: dict[str, list[str]] = {}
    for one in state.everyone():
        if one.sheet.notes:
            bearers.setdefault(one.sheet.notes, []).append(one.name)
    for notes, names in bearers.items():
        parts.append([*prose(listed(names, most=4), width, "strong"), *prose(notes, width, "plain", 2)])
    if rules := house_rules(scenario.rules, changed_only=True):
        parts.append(prose(f"{_('House rules')}: {'; '.join(rules)}", width, "dim"))
    rows = [row for part in parts if part for row in (Row(), *part)]
    return rows[1:] or prose(_("This scenario has no notes."), width, "dim")
