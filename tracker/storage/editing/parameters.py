"""The numbers of a scenario that can be varied: listed to pick from, or found by what the GM wrote."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key, gear_for
from tracker.fight.schema.readers import Invalid, KeyPath, ListOf, MapOf, Number, Reader, Table, invalid
from tracker.fight.schema.references import effects_named
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.storage.scenario.raw_tables import RawTable
from tracker.storage.scenario.reading import DEFINITIONS, ROOT, Reading

TABLES = {"combatant": schema.SHEET, **DEFINITIONS, "event": schema.EVENT, "rules": schema.RULES}
# Worth offering though they are not set.
_USEFUL = {"combatant": ("arrives", "actions"), "ability": ("uses",)}


class Holder(NamedTuple):
    """A table of the scenario, or of the library."""

    section: str
    name: str
    thing: Any
    # Of combatants: where they are written, and how many there are. None for one copy out of several.
    origin: RawTable | None = None
    copies: int | None = None


@dataclass(frozen=True)
class Knob:
    section: str
    name: str
    # English keys, and places in lists.
    path: KeyPath
    reader: Number = field(compare=False)
    holder: Holder = field(compare=False)

    @property
    def value(self) -> int | None:
        """As the scenario has it now."""
        if self.path == ("count",) and self.section != "event":
            return self.holder.copies
        value = self.holder.thing
        for part in self.path:
            value = inside(value, part)
        if value is None and self.path[0] in ("skills", "grenades", "items"):
            return 0
        number: int | None = value
        return number


def inside(value: Any, part: str | int) -> Any:
    if isinstance(part, int):
        return value[part]
    if isinstance(value, Mapping):
        return value.get(part)
    return getattr(value, part, None)


def _groups(reading: Reading) -> Iterator[Holder]:
    tables: dict[RawTable, list[Any]] = {}
    for sheet in reading.scenario.combatant:
        tables.setdefault(reading.origins[sheet.name], []).append(sheet)
    for origin, (first, *others) in tables.items():
        yield Holder("combatant", first.name.removesuffix(" 1" if others else ""), first, origin, 1 + len(others))


def _holders(reading: Reading) -> Iterator[Holder]:
    scenario = reading.scenario
    yield from _groups(reading)
    for section in DEFINITIONS:
        things = {**(scenario.library if section == "template" else {}), **getattr(scenario, section)}
        yield from (Holder(section, key, thing) for key, thing in things.items())
    yield from (Holder("event", event.name, event) for event in scenario.event)
    yield Holder("rules", "", scenario.rules)


def in_use(scenario: Scenario) -> set[tuple[str, str]]:
    """The section and key of each definition that bears on the fight."""
    added = (getattr(line.command, "sheet", None) for event in scenario.event for line in event.do)
    lines = (line.command for event in scenario.event for line in event.do)
    used = {
        (kind, key) for each in lines for kind in ("grenade", "weapon", "ability") if (key := getattr(each, kind, None))
    }
    for sheet in (*scenario.combatant, *filter(None, added)):
        granted = (key for each in sheet.artifacts for key in scenario.artifact[each].abilities)
        listed = (
            sheet.templates,
            sheet.weapons or (UNARMED,),
            sheet.grenades,
            sheet.artifacts,
            (*sheet.abilities, *granted),
        )
        for section, keys in zip(("template", "weapon", "grenade", "artifact", "ability"), listed, strict=True):
            used.update((section, key) for key in keys)
    things = [getattr(scenario, section).get(key) for section, key in used if section != "template"]
    return used | {("condition", key) for key in (*scenario.condition, *(n for t in things for n in effects_named(t)))}


def _number(reader: Reader) -> Number | None:
    if isinstance(reader, Number):
        return reader
    if not isinstance(reader, schema.SkillValue):
        return None
    return schema.NUMBER


def _numbers_in(reader: Reader, value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Number]]:
    number = _number(reader)
    if number:
        yield path, number
    elif isinstance(reader, Table) and value is not None:
        is_rolled = any(inside(value, key) for key in ("resist", "resist_skill")) or hasattr(value, "spends")
        for key, (_spellings, inner) in reader.keys.items():
            if key != "needs" or is_rolled:
                yield from _numbers_in(inner, inside(value, key), (*path, key))
    elif isinstance(reader, MapOf):
        for key, each in (value or {}).items():
            yield from _numbers_in(reader.value, each, (*path, key))
    elif isinstance(reader, ListOf) and reader.length:
        for place, each in enumerate(value):
            yield from _numbers_in(reader.item, each, (*path, place))


def _is_worth_listing(knob: Knob) -> bool:
    if knob.section == "combatant" and knob.path == ("count",):
        return not knob.holder.thing.player
    return knob.value is not None or knob.path[0] in _USEFUL.get(knob.section, ())


def knobs_of(reading: Reading) -> list[Knob]:
    """Those of everything that takes part in the fight."""
    used = in_use(reading.scenario)
    knobs = (
        Knob(holder.section, holder.name, path, number, holder)
        for holder in _holders(reading)
        if holder.section not in DEFINITIONS or (holder.section, holder.name) in used
        for path, number in _numbers_in(TABLES[holder.section], holder.thing, ())
    )
    return list(filter(_is_worth_listing, knobs))


def _not_a_number(key: str) -> Invalid:
    message = Message("“{key}” is not a number. Name one, such as Guard.count or Guard.skills.dodge.", key=key)
    return invalid(message)


def _knob_in(reading: Reading, holder: Holder, parts: list[str]) -> Knob:
    """Raises Invalid."""
    reader: Reader = TABLES[holder.section]
    value = holder.thing
    path = list[str | int]()
    for typed in parts:
        part: str | int
        if isinstance(reader, Table):
            if value is None:
                raise invalid(Message("“{key}” is not set. Give it a value in the scenario first.", key=path[-1]))
            key = reader.words.get(typed)
            if key is None:
                raise invalid(Message("Unknown key {key}. {hint}", key=f"“{typed}”", hint=reader.words.suggest(typed)))
            part = key
            reader = reader.keys[key][1]
        elif isinstance(reader, MapOf):
            gear = gear_for(reading.scenario).get(str(path[0])) if TABLES[holder.section] is schema.SHEET else None
            key = reader.key.read(typed)
            own = (each for each in value or () if normalise(each) == normalise(key))
            part = next(own, key) if gear is None else find_key(key, gear)
            reader = reader.value
        elif isinstance(reader, ListOf) and reader.length:
            part = Number(1, reader.length).read(typed) - 1
            reader = reader.item
        else:
            raise _not_a_number(".".join(parts))
        value = None if value is None else inside(value, part)
        path.append(part)
    number = _number(reader)
    if number is None or (path == ["count"] and holder.origin and holder.copies is None):
        raise _not_a_number(".".join(parts) or holder.name)
    return Knob(holder.section, holder.name, tuple(path), number, holder)


def _named(holders: list[Holder], parts: list[str]) -> Iterator[tuple[Holder, list[str]]]:
    """A name may have dots of its own, so the longest comes first."""
    for length in range(len(parts), -1, -1):
        name = normalise(".".join(parts[:length]))
        for holder in holders:
            titles = (holder.name, holder.section != "template" and getattr(holder.thing, "name", None))
            if name in (normalise(title) for title in titles[: 1 if holder.origin else 2] if isinstance(title, str)):
                yield holder, parts[length:]


def find_knob(reading: Reading, written: str) -> Knob:
    """`[KIND.]NAME.KEY[.PART]`. With no KIND a combatant comes first, then a template, then gear."""
    parts = written.split(".")
    holders = list(_holders(reading))
    holders += (Holder("combatant", each.name, each, reading.origins[each.name]) for each in reading.scenario.combatant)
    section = ROOT.words.get(parts[0])
    of_kind = [holder for holder in holders if holder.section == section]
    named = [holder for holder in holders if holder.name or schema.RULES.words.get(parts[0])]
    faults = []
    for holder, rest in (*_named(of_kind, parts[1:]), *_named(named, parts)):
        try:
            return _knob_in(reading, holder, rest)
        except Invalid as error:
            faults.append(error.problems[0][1])
    typed = parts[bool(of_kind and parts[1:])]
    # Of two that differ only in case, the first is the one that would be found.
    names: dict[str, str] = {}
    for holder in of_kind or holders:
        names.setdefault(normalise(holder.name), holder.name)
    hint = suggestion(typed, filter(None, names.values()))
    raise TrackerError(faults[0] if faults else Message("Nothing is called “{name}”. {hint}", name=typed, hint=hint))


def words_of(knob: Knob, is_russian: bool) -> list[str]:
    """Its keys as the GM would write them."""
    reader: Any = TABLES[knob.section]
    words = []
    for part in knob.path:
        if isinstance(part, int):
            words.append(str(part + 1))
            reader = reader.item
            continue
        keys = reader if isinstance(reader, Table) else reader.key
        lexicon: Any = keywords.SKILL if keys is schema.SKILL else getattr(keys, "words", ())
        words.append(lexicon.twin(part) if is_russian and part in list(lexicon) else part)
        reader = reader.keys[part][1] if isinstance(reader, Table) else reader.value
    return words
