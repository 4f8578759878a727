"""Show how two states of a fight differ, for the GM to see before a correction is made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import effect_text, field_text, wound_name
from tracker.text.describe.definitions import definition_summary, house_rules
from tracker.text.describe.situation import ability_uses_text, air_lines, coming_lines
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, item_label, label, team_label, weapon_label, with_count
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Paragraph, Span, capital, joined


def _counted(names: Iterable[str]) -> list[str]:
    return [with_count(name, count) for name, count in Counter(names).items()]


def _health_text(combatant: Combatant) -> str:
    if not combatant.in_play:
        return label(combatant.status)
    parts = []
    if not combatant.standing:
        parts.append(label(combatant.condition))
    parts += _counted(map(wound_name, combatant.wounds))
    return ", ".join(parts) or label("unharmed")


def _combatant_aspects(state: State, combatant: Combatant) -> Iterator[tuple[str, str]]:
    """Yield each thing about a combatant that the GM may care about, as a prefix and a value."""
    scenario = state.scenario
    yield "", _health_text(combatant)
    if not combatant.in_play:
        return
    yield f"{_('effects')} ", "; ".join(effect_text(scenario, effect) for effect in combatant.effects)
    yield f"{_('actions')} ", str(combatant.actions + combatant.auxiliary)
    yield f"{_('cover')} ", label(combatant.cover) if combatant.in_cover else ""
    yield f"{_('zone')} ", combatant.sheet.zone or ""
    yield f"{label('initiative')} ", "" if combatant.initiative is None else str(combatant.initiative)
    yield f"{label('hold')} ", ", ".join(map(label, combatant.holds))
    yield f"{_('marks')} ", ", ".join(map(label, combatant.marks))
    for key, count in combatant.items.items():
        yield f"{item_label(scenario, key)} ", str(count)
    for key, ammo in state.sheet_now(combatant).ammo.items():
        yield f"{weapon_label(scenario, key)} ", str(ammo)
    for key in state.abilities(combatant):
        yield f"{ability_label(scenario, key)} ", ability_uses_text(state, combatant, key)


def _change(prefix: str, old: str, new: str) -> list[Span]:
    return [Span(f"{prefix}{old or '—'} → "), Span(new or "—", "strong")]


def _combatant_changes(before: State, old: Combatant | None, after: State, new: Combatant | None) -> list[list[Span]]:
    if old is None:
        return [[Span(_("is in the fight"), "strong")]]
    if new is None:
        return [[Span(_("is not in the fight"), "strong")]]
    if old == new:
        return []
    old_values = dict(_combatant_aspects(before, old))
    changed = []
    for prefix, value in _combatant_aspects(after, new):
        if prefix in old_values and old_values[prefix] != value:
            changed.append(_change(prefix, old_values[prefix], value))
    if not changed and (old.sheet != new.sheet or old.wounds != new.wounds):
        return [[Span(_("details change"))]]
    return changed


def _fight_aspects(state: State) -> dict[str, str]:
    return {
        _("Round"): _("over") if state.ended else str(state.round),
        _("Turn"): "" if state.active is None else state[state.active].name,
        _("Fields"): ", ".join(field_text(kind, field) for kind, field in state.fields.items()),
        _("In the air"): "; ".join(air_lines(state)),
        _("Events fired"): ", ".join(_counted(state.fired)),
        _("Events stopped"): ", ".join(state.stopped),
        _("Winner"): team_label(state.winner or ""),
        _("House rules"): "; ".join(house_rules(state.rules, changed_only=True)),
    }


def _definition_changes(before: Scenario, after: Scenario) -> Iterator[list[Span]]:
    for kind in keywords.DEFINITION:
        old = getattr(before, kind)
        new = getattr(after, kind)
        for key in old | new:
            if old.get(key) == new.get(key):
                continue
            old_text = definition_summary(before, kind, key) if key in old else ""
            new_text = definition_summary(after, kind, key) if key in new else ""
            yield _change(f"{capital(local_word(keywords.DEFINITION, kind))} {key}: ", old_text, new_text)


def _fight_changes(before: State, after: State) -> Iterator[list[Span]]:
    old_values = _fight_aspects(before)
    for title, value in _fight_aspects(after).items():
        if old_values[title] != value:
            yield _change(f"{title}: ", old_values[title], value)
    no_longer_coming = _coming_only_in(before, after)
    newly_coming = _coming_only_in(after, before)
    if no_longer_coming or newly_coming:
        yield _change(f"{_('Coming')}: ", no_longer_coming, newly_coming)


def _coming_only_in(state: State, other: State) -> str:
    in_other = {line.text for line in coming_lines(other)}
    return "; ".join(line.text for line in coming_lines(state) if line.text not in in_other)


def changes(before: State, after: State) -> list[Paragraph]:
    """List what differs: a line for each combatant, each definition and each aspect of the fight as a whole."""
    # Combatants are matched by name, since a correction may move their ids.
    old = {combatant.name: combatant for combatant in before.everyone()}
    new = {combatant.name: combatant for combatant in after.everyone()}
    lines = []
    for name in old | new:
        parts = _combatant_changes(before, old.get(name), after, new.get(name))
        if parts:
            lines.append(Paragraph([Span(f"{name}: "), *joined(parts, "; ")]))
    lines += map(Paragraph, _definition_changes(before.scenario, after.scenario))
    lines += map(Paragraph, _fight_changes(before, after))
    return lines


class Mended(NamedTuple):
    """A command that today's rules decide otherwise, with the state after it then and now."""

    step: int
    command: str
    was: State
    now: State


def mended_lines(mended: Iterable[Mended]) -> list[Paragraph]:
    """Explain the changes that come from a rule fixed since the fight was played, not from the correction."""
    text = _("Not from this correction: a rule mended since then changes command {step} ({command}).")
    lines = []
    for redecided in mended:
        changed = changes(redecided.was, redecided.now)
        if changed:
            lines.append(Paragraph([Span(text.format(step=redecided.step, command=redecided.command), "warn")]))
            lines += [Paragraph(line.spans, 2) for line in changed]
    return lines
