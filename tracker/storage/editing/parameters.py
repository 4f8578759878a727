"""The parameters of a scenario, which are the numbers that can be varied: list them, or find one by its name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import MERGED_KEYS, find_key, gear_definitions, in_every_phase
from tracker.fight.schema.readers import Invalid, KeyPath, Number, Reader, Table, invalid
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import normalise, suggestion
from tracker.messages import Message
from tracker.rules.summons import summoned_template
from tracker.storage.scenario.raw_tables import RawTable
from tracker.storage.scenario.reading import Reading
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS, ROOT

_SECTION_READERS = {"combatant": schema.SHEET, **DEFINITIONS, **EVENT_SECTIONS, "rules": schema.RULES}
_LISTED_THOUGH_UNSET = {"combatant": ("arrives", "actions"), "ability": ("uses",)}


class Holder(NamedTuple):
    """A table of the scenario, or of the library, that holds parameters."""

    section: str
    name: str
    # What the table was read as: a sheet, a weapon, an event and so on.
    thing: Any
    # For combatants: where they are written, and how many there are. `copies` is None for one copy out of several.
    origin: RawTable | None = None
    copies: int | None = None


@dataclass(frozen=True)
class Parameter:
    """One number of a scenario, such as a weapon's lethality or the count of guards."""

    section: str
    name: str
    # English keys and list indexes, from the holder down to the number.
    path: KeyPath
    reader: Number = field(compare=False)
    holder: Holder = field(compare=False)

    @property
    def value(self) -> int | None:
        """The number as the scenario has it, or None if it is not set."""
        if self.path == ("count",) and self.section in ("combatant", "template"):
            return self.holder.copies
        value = self.holder.thing
        for key in self.path:
            value = member_of(value, key)
        if value is None and self.path[0] in MERGED_KEYS:
            return 0
        number: int | None = value
        return number

    @property
    def is_of_one_copy(self) -> bool:
        """Whether it belongs to one combatant, such as “Guard 2”, out of several that share a table."""
        return self.section == "combatant" and self.holder.copies is None


def member_of(value: Any, key: str | int) -> Any:
    """Return a sequence's item, a mapping's value or a struct's field."""
    if isinstance(key, int):
        return value[key]
    if isinstance(value, Mapping):
        return value.get(key)
    return getattr(value, key, None)


def _combatant_holders(reading: Reading) -> Iterator[Holder]:
    """Yield one holder for each combatant's table, however many copies it makes."""
    sheets_by_table: dict[RawTable, list[Sheet]] = {}
    for sheet in reading.scenario.combatant:
        sheets_by_table.setdefault(reading.origins[sheet.name], []).append(sheet)
    for origin, sheets in sheets_by_table.items():
        name = sheets[0].name
        if len(sheets) > 1:
            name = name.removesuffix(" 1")
        yield Holder("combatant", name, sheets[0], origin, len(sheets))


def _holders(reading: Reading) -> Iterator[Holder]:
    scenario = reading.scenario
    yield from _combatant_holders(reading)
    for section in DEFINITIONS:
        definitions = getattr(scenario, section)
        if section == "template":
            definitions = {**scenario.library, **definitions}
        for key, definition in definitions.items():
            yield Holder(section, key, definition)
    for event in scenario.event:
        yield Holder("goal" if event.side else "event", event.name, event)
    yield Holder("rules", "", scenario.rules)


def definitions_in_use(scenario: Scenario) -> set[tuple[str, str]]:
    """Return the section and key of each definition that can affect the fight."""
    used: set[tuple[str, str]] = set()
    sheets = list(scenario.combatant)
    commands = [line.command for event in scenario.event for line in event.do]
    for command in commands:
        added_sheet = getattr(command, "sheet", None)
        if added_sheet:
            sheets.append(added_sheet)
        for section in ("grenade", "weapon", "ability"):
            key = getattr(command, section, None)
            if key:
                used.add((section, key))
    for sheet in sheets:
        for version in in_every_phase(sheet):
            for section, key in _definitions_of(version, scenario):
                if section == "ability" and (section, key) not in used:
                    # The list grows as it is walked, since the summoned may summon too.
                    sheets += filter(None, [summoned_template(scenario, scenario.ability[key])])
                used.add((section, key))
    conditions = list(scenario.condition)
    for section, key in used:
        if section != "template":
            conditions += effects_named(getattr(scenario, section).get(key))
    return used | {("condition", key) for key in conditions}


def _definitions_of(sheet: Sheet, scenario: Scenario) -> list[tuple[str, str]]:
    granted = [ability for key in sheet.artifacts for ability in scenario.artifact[key].abilities]
    keys_by_section = {
        "template": sheet.templates,
        "weapon": sheet.weapons or (UNARMED,),
        "grenade": tuple(sheet.grenades),
        "artifact": sheet.artifacts,
        "ability": (*sheet.abilities, *granted),
    }
    return [(section, key) for section, keys in keys_by_section.items() for key in keys]


def _is_rolled(outcome: Any) -> bool:
    return any(member_of(outcome, key) for key in ("resist", "resist_skill")) or hasattr(outcome, "spends")


def _numbers_in(reader: Reader, value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Number]]:
    """Yield the path and the reader of every number that this value has or could have."""
    if isinstance(reader.number_reader, Number) and not isinstance(value, tuple):
        yield path, reader.number_reader
    for key, member in reader.inner_items(value):
        # `needs` is a roll's target number, and means nothing where nothing is rolled.
        if key == "needs" and key in reader.key_words and not _is_rolled(value):
            continue
        yield from _numbers_in(reader.inner(key), member, (*path, key))


def _is_worth_listing(parameter: Parameter) -> bool:
    if parameter.section == "combatant" and parameter.path == ("count",):
        return not parameter.holder.thing.player
    if parameter.section in EVENT_SECTIONS and parameter.path == ("count",):
        return parameter.value is not None or bool(parameter.holder.thing.wounded)
    return parameter.value is not None or parameter.path[0] in _LISTED_THOUGH_UNSET.get(parameter.section, ())


def list_parameters(reading: Reading) -> list[Parameter]:
    """List the parameters of everything that takes part in the fight."""
    used = definitions_in_use(reading.scenario)
    parameters = []
    for holder in _holders(reading):
        if holder.section in DEFINITIONS and (holder.section, holder.name) not in used:
            continue
        for path, reader in _numbers_in(_SECTION_READERS[holder.section], holder.thing, ()):
            parameters.append(Parameter(holder.section, holder.name, path, reader, holder))
    return list(filter(_is_worth_listing, parameters))


def _not_a_number(key: str) -> Invalid:
    message = Message("“{key}” is not a number. Name one, such as Guard.count or Guard.skills.dodge.", key=key)
    return invalid(message)


def _known_spelling(name: str, entries: Mapping[str, Any] | None, gear: Mapping[str, Any] | None) -> str:
    """Return a map's key as the scenario spells it. `gear` is given if the key must name some. Raises Invalid."""
    if gear is not None:
        return find_key(name, gear)
    return next((known for known in entries or () if normalise(known) == normalise(name)), name)


def _parameter_in(reading: Reading, holder: Holder, words: list[str]) -> Parameter:
    """Follow the keys that the GM typed down from a holder. Raises Invalid."""
    reader: Reader = _SECTION_READERS[holder.section]
    is_sheet = reader is schema.SHEET
    value = holder.thing
    path: list[str | int] = []
    for word in words:
        if value is None and isinstance(reader, Table):
            raise invalid(Message("“{key}” is not set. Give it a value in the scenario first.", key=path[-1]))
        key = reader.read_key(word)
        if key is None:
            raise _not_a_number(".".join(words))
        if reader.typed_as == "pairs":
            gear = gear_definitions(reading.scenario).get(str(path[0])) if is_sheet else None
            key = _known_spelling(str(key), value, gear)
        if isinstance(key, int) and key not in dict(reader.inner_items(value)):
            raise _not_a_number(".".join(words))
        reader = reader.inner(key)
        if value is not None:
            value = member_of(value, key)
        path.append(key)
    is_count_of_one_copy = path == ["count"] and holder.origin and holder.copies is None
    if not isinstance(reader.number_reader, Number) or is_count_of_one_copy or isinstance(value, tuple):
        raise _not_a_number(".".join(words) or holder.name)
    return Parameter(holder.section, holder.name, tuple(path), reader.number_reader, holder)


def _names_of(holder: Holder) -> list[str]:
    """A definition answers to the name that it shows, as well as to its key. A sheet does not."""
    shown_name = getattr(holder.thing, "name", None)
    if holder.origin or holder.section == "template" or not isinstance(shown_name, str):
        return [holder.name]
    return [holder.name, shown_name]


def _holders_named(holders: list[Holder], words: list[str]) -> Iterator[tuple[Holder, list[str]]]:
    """Yield each holder that the first words name, with the remaining words."""
    # A name may have dots of its own, so the longest is tried first.
    for length in range(len(words), -1, -1):
        name = normalise(".".join(words[:length]))
        for holder in holders:
            if name in map(normalise, _names_of(holder)):
                yield holder, words[length:]


def find_parameter(reading: Reading, written: str) -> Parameter:
    """Find `[KIND.]NAME.KEY[.PART]`. With no KIND a combatant comes first, then a template, then gear."""
    words = written.split(".")
    holders = list(_holders(reading))
    # Each copy can be named alone, as in “Guard 2”.
    for sheet in reading.scenario.combatant:
        holders.append(Holder("combatant", sheet.name, sheet, reading.origins[sheet.name]))
    section = ROOT.words.get(words[0])
    in_section = [holder for holder in holders if holder.section == section]
    # The house rules have no name, so they count only if the first word is one of their keys.
    in_any_section = [holder for holder in holders if holder.name or schema.RULES.words.get(words[0])]
    faults = []
    for holder, keys in (*_holders_named(in_section, words[1:]), *_holders_named(in_any_section, words)):
        try:
            return _parameter_in(reading, holder, keys)
        except Invalid as error:
            faults.append(error.first_message)
    if faults:
        raise TrackerError(faults[0])
    name = words[1] if in_section and len(words) > 1 else words[0]
    hint = _suggest_holder(name, in_section or holders)
    raise TrackerError(Message("Nothing is called “{name}”. {hint}", name=name, hint=hint))


def _suggest_holder(name: str, holders: list[Holder]) -> str:
    # Of two names that differ only in case, the first is the one that would be found.
    names: dict[str, str] = {}
    for holder in holders:
        names.setdefault(normalise(holder.name), holder.name)
    return suggestion(name, filter(None, names.values()))


def parameter_words(parameter: Parameter, is_russian: bool) -> list[str]:
    """Return a parameter's keys as the GM would write them."""
    reader: Reader = _SECTION_READERS[parameter.section]
    words = []
    for key in parameter.path:
        lexicon = keywords.SKILL if reader is schema.SHEET.inner("skills") else reader.key_words
        if isinstance(key, int):
            words.append(str(key + (2 if reader.editor_kind == "numbered tables" else 1)))
        elif is_russian and key in lexicon:
            words.append(lexicon.twin(key))
        else:
            words.append(key)
        reader = reader.inner(key)
    return words
