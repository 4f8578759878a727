"""List a scenario and its definitions as they were understood, for `check` and `library`."""

from collections.abc import Iterable, Iterator
from functools import partial

from tracker.fight import schema
from tracker.fight.commands import Group
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Event, Scenario
from tracker.fight.schema.references import effects_named
from tracker.storage.scenario.reading import library
from tracker.storage.scenario.sections import ROOT
from tracker.text.describe.definitions import definition_summary, house_rules, sheet_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import combatants_label, label, team_label
from tracker.text.language.translation import local_word


def definition_lines(scenario: Scenario, kind: DefinitionKind, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        yield f"{key}: {definition_summary(scenario, kind, key)}"
        notes = getattr(getattr(scenario, kind)[key], "notes", None) or ""
        yield from (f"    {line}" for line in notes.splitlines())


def _zone_lines(scenario: Scenario) -> Iterator[str]:
    for key, zone in scenario.zone.items():
        values = {"next_to": ", ".join(zone.next_to), "effect": zone.effect}
        named = [f"{local_word(schema.ZONE.words, name)}: {value}" for name, value in values.items() if value]
        if zone.hidden:
            named.append(local_word(schema.ZONE.words, "hidden"))
        yield " · ".join([key, *named])


def _watched_text(scenario: Scenario, part: int | Group) -> str:
    """Name a combatant or a group that an event watches."""
    if not isinstance(part, Group):
        return scenario.combatant[part].name
    if part.name:
        return f"{local_word(schema.SHEET.words, part.kind)}:{part.name}"
    return _("all")


def _event_lines(scenario: Scenario, event: Event) -> Iterator[str]:
    name_of = partial(local_word, (schema.GOAL if event.side else schema.EVENT).words)
    values: dict[str, object] = {"round": event.round, "every": event.every, "enters": event.enters}
    for key in ("who", "fallen", "wounded"):
        values[key] = ", ".join(_watched_text(scenario, part) for part in getattr(event, key))
    values["severity"] = event.severity and label(event.severity)
    values |= {"count": event.count, "after": event.after, "rounds": event.rounds}
    when = [f"{name_of(key)}: {value}" for key, value in values.items() if value]
    if not when:
        when = [_("only when triggered")]
    if event.side:
        when.append(f"{name_of('side')}: {team_label(event.side)}")
    when += [name_of(key) for key in ("repeat", "secret") if getattr(event, key)]
    yield " · ".join([event.name, *when])
    if event.note:
        yield f"    {name_of('note')}: {' '.join(event.note.split())}"
    yield from (f"    {line.text}" for line in event.do)


def _keys_worth_listing(scenario: Scenario, kind: DefinitionKind) -> Iterator[str]:
    """Yield the keys of the weapons, grenades or abilities that need a line of their own.

    Of the library, only what someone has is listed. The sheets have shown their own abilities, and plain grenades.
    """
    in_use = {key for sheet in scenario.combatant for key in (*sheet.weapons, *sheet.grenades)}
    in_use |= {key for artifact in scenario.artifact.values() for key in artifact.abilities}
    abilities_on_sheets = {key for sheet in scenario.combatant for key in sheet.abilities}
    from_library = getattr(library(), kind)
    for key, definition in getattr(scenario, kind).items():
        if key not in in_use and definition == from_library.get(key):
            continue
        if kind == "ability" and key in abilities_on_sheets:
            continue
        if kind == "grenade" and not any(effects_named(definition)):
            continue
        yield key


def _sections(scenario: Scenario) -> dict[str, Iterable[str]]:
    def lines(kind: DefinitionKind) -> Iterator[str]:
        return definition_lines(scenario, kind, _keys_worth_listing(scenario, kind))

    return {
        "weapon": lines("weapon"),
        "grenade": lines("grenade"),
        "ability": lines("ability"),
        "condition": definition_lines(scenario, "condition", scenario.condition),
        "zone": _zone_lines(scenario),
        "event": (line for event in scenario.event if not event.side for line in _event_lines(scenario, event)),
        "goal": (line for goal in scenario.goal for line in _event_lines(scenario, goal)),
    }


def scenario_text(scenario: Scenario) -> str:
    size = combatants_label(len(scenario.combatant))
    lines = [f"{scenario.title} · {size}"]
    rules = house_rules(scenario.rules, changed_only=True)
    if rules:
        lines.append(f"{_('House rules')}: {'; '.join(rules)}")
    if scenario.allies:
        lines.append(f"{_('Allies')}: {', '.join(scenario.allies)}")
    for sheet in scenario.combatant:
        heading, *details = sheet_summary(scenario, sheet)
        lines += [f"  {heading}", *(f"      {detail}" for detail in details)]
    for section, section_lines in _sections(scenario).items():
        indented = [f"  {line}" for line in section_lines]
        if indented:
            lines += [f"[{local_word(ROOT.words, section)}]", *indented]
    return "\n".join(lines)
