"""How two tellings of a fight differ, for the GM to see before a correction is made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import effect_text, field_text, wound_name
from tracker.text.describe.definitions import definition_summary, house_rules
from tracker.text.describe.situation import ability_stock, air_lines, coming_lines
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, item_label, label, weapon_label
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Paragraph, Span, capital, joined


def _harm(one: Combatant) -> str:
    if not one.in_play:
        return label(one.status)
    wounds = Counter(map(wound_name, one.wounds))
    parts = [
        *([] if one.standing else [label(one.condition)]),
        *(name + f" ×{count}" * (count > 1) for name, count in wounds.items()),
    ]
    return ", ".join(parts) or label("unharmed")


def _aspects(state: State, one: Combatant) -> Iterator[tuple[str, str]]:
    """Each thing about it that the GM may care about, under the words that lead into it."""
    scenario = state.scenario
    yield "", _harm(one)
    if not one.in_play:
        return
    yield f"{_('effects')} ", "; ".join(effect_text(scenario, effect) for effect in one.effects)
    yield f"{_('actions')} ", str(one.actions + one.auxiliary)
    yield f"{_('cover')} ", label(one.cover) if one.in_cover else ""
    yield f"{_('zone')} ", one.sheet.zone or ""
    yield f"{label('initiative')} ", "" if one.initiative is None else str(one.initiative)
    yield f"{label('hold')} ", ", ".join(map(label, one.holds))
    yield f"{_('marks')} ", ", ".join(map(label, one.marks))
    yield from ((f"{item_label(scenario, key)} ", str(count)) for key, count in one.items.items())
    yield from ((f"{weapon_label(scenario, key)} ", str(left)) for key, left in state.sheet_now(one).ammo.items())
    yield from ((f"{ability_label(scenario, key)} ", ability_stock(state, one, key)) for key in state.abilities(one))


def _change(lead: str, old: str, new: str) -> list[Span]:
    return [Span(f"{lead}{old or '—'} → "), Span(new or "—", "strong")]


def _of_one(before: State, old: Combatant, after: State, new: Combatant) -> list[list[Span]]:
    was = dict(_aspects(before, old))
    changed = [_change(lead, was[lead], text) for lead, text in _aspects(after, new) if was.get(lead, text) != text]
    if not changed and (old.sheet, old.wounds) != (new.sheet, new.wounds):
        return [[Span(_("details change"))]]
    return changed


def _of_the_fight(state: State) -> dict[str, str]:
    return {
        _("Round"): _("over") if state.ended else str(state.round),
        _("Turn"): "" if state.active is None else state[state.active].name,
        _("Fields"): ", ".join(field_text(kind, field) for kind, field in state.fields.items()),
        _("In the air"): "; ".join(air_lines(state)),
        _("Events fired"): ", ".join(name + f" ×{count}" * (count > 1) for name, count in Counter(state.fired).items()),
        _("House rules"): "; ".join(house_rules(state.rules, changed_only=True)),
    }


def _of_definitions(before: Scenario, after: Scenario) -> Iterator[list[Span]]:
    for kind in keywords.DEFINITION:
        old = getattr(before, kind)
        new = getattr(after, kind)
        for key in (key for key in old | new if old.get(key) != new.get(key)):
            texts = [
                definition_summary(each, kind, key) if key in getattr(each, kind) else "" for each in (before, after)
            ]
            yield _change(f"{capital(local_word(keywords.DEFINITION, kind))} {key}: ", *texts)


def changes(before: State, after: State) -> list[Paragraph]:
    """A line for each who would stand otherwise. They are matched by name, since ids may move."""
    old, new = ({one.name: one for one in state.everyone()} for state in (before, after))
    lines = []
    for name in {**old, **new}:
        if name not in old or name not in new:
            parts = [[Span(_("is in the fight") if name in new else _("is not in the fight"), "strong")]]
        else:
            parts = [] if old[name] == new[name] else _of_one(before, old[name], after, new[name])
        if parts:
            lines.append(Paragraph([Span(f"{name}: "), *joined(parts, "; ")]))
    lines += map(Paragraph, _of_definitions(before.scenario, after.scenario))
    was = _of_the_fight(before)
    lines += [
        Paragraph(_change(f"{lead}: ", was[lead], text))
        for lead, text in _of_the_fight(after).items()
        if was[lead] != text
    ]
    gone = _only_in(before, after)
    come = _only_in(after, before)
    if gone or come:
        return [*lines, Paragraph(_change(f"{_('Coming')}: ", gone, come))]
    return lines


class Mended(NamedTuple):
    """A command that today's rules decide otherwise, with the state after it then and now."""

    step: int
    command: str
    was: State
    now: State


def mended_lines(mended: Iterable[Mended]) -> list[Paragraph]:
    text = _("Not from this correction: a rule mended since then changes command {step} ({command}).")
    lines = []
    for each in mended:
        changed = changes(each.was, each.now)
        if changed:
            lines.append(Paragraph([Span(text.format(step=each.step, command=each.command), "warn")]))
            lines += [Paragraph(line.spans, 2) for line in changed]
    return lines


def _only_in(state: State, other: State) -> str:
    both = {line.text for line in coming_lines(other)}
    return "; ".join(line.text for line in coming_lines(state) if line.text not in both)
