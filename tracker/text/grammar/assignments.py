"""The KEY=VALUE parts of `add` and `set`, read by the same readers as a scenario's sheets."""

import re
from typing import Any

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.commands import Who
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Invalid, MapOf, Number, Reader, Table, invalid
from tracker.fight.spelling import plain
from tracker.text.grammar.cursor import Token
from tracker.text.grammar.key_values.syntax import is_nothing, read_whole, take_key, take_value, text_of
from tracker.text.grammar.line import Line
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word, translated

_ONLY_WHEN_NEW = ("template", "count", "wounds", "effects")
NEW = schema.SHEET
EXISTING = Table(
    {
        **{key: entry for key, entry in NEW.keys.items() if key not in _ONLY_WHEN_NEW},
        "actions_left": ("осталось_действий", schema.COUNT),
    }
)
# The lists whose entries have keys of their own, as in `wounds.1.spot=knee`.
DETAILS = {"wounds": schema.WOUND, "effects": schema.EFFECT}


def read_assignments(line: Line, who: Who, is_new: bool) -> dict[str, Any]:
    table = NEW if is_new else EXISTING
    changes: dict[str, Any] = {}
    while True:
        line.expect(lambda: (f"{local_word(table.words, key)}=" for key in table.words))
        written = take_key(line)
        if written is None:
            return changes
        if written[0].endswith("+") and table.words.get(written[0][:-1]) == "notes" and not written[1]:
            changes["notes"] = _longer_notes(line, who, changes)
            continue
        if plain(line.bare(-2))[-1:] in ("+", "-", "*", "/"):
            raise Malformed(_("A value is set, not added to. Write the new total after a plain =."))
        key, inner = _resolve(line, table, who, *written)
        value: Any
        try:
            if inner and key in DETAILS:
                value = _detailed(line, DETAILS[key], changes.get(key) or (), inner)
            else:
                value = _linked(line, key, _value(line, table, key, inner))
        except Invalid as error:
            raise Malformed(f"{written[0]}: {translated(error.problems[0][1])}") from None
        if key == "down_after" and inner and who:
            value = {**(line.state[who[0]].sheet.down_after or line.state.rules.down_after), **value}
        both_tables = isinstance(value, dict) and isinstance(changes.get(key), dict)
        changes[key] = {**changes[key], **value} if both_tables else value


def _longer_notes(line: Line, who: Who, changes: dict[str, Any]) -> str:
    """`notes+=` adds a line, since a command cannot hold a line break."""
    if "notes" not in changes and len(who) != 1:
        raise Malformed(_("Write notes= first, and then notes+= for each further line."))
    notes = changes["notes"] if "notes" in changes else line.state[who[0]].sheet.notes
    added = text_of(line, take_value(line))
    return f"{notes}\n{added}" if notes else added


def _detailed(line: Line, table: Table, entries: tuple[Any, ...], inner: str) -> tuple[Any, ...]:
    number, _dot, written = inner.partition(".")
    if number not in map(str, range(1, len(entries) + 1)):
        raise invalid(_("List them first, then give the number of one, as in wounds=light wounds.1.spot=knee."))
    values = Table(table.keys, may_be_empty=()).read({written: text_of(line, take_value(line))})
    place = int(number) - 1
    changed = {"bleeding": False, **values} if values.get("burn") else values
    return (*entries[:place], replace(entries[place], **changed), *entries[place + 1 :])


def _resolve(line: Line, table: Table, who: Who, written: str, inner: str) -> tuple[str, str]:
    key = table.words.get(written)
    if key:
        if inner and key not in DETAILS and not isinstance(table.keys[key][1], MapOf):
            raise Malformed(_("“{key}” has no parts. Write it without the dot.").format(key=written))
        return key, inner
    if NEW.words.get(written):
        raise Malformed(_("“{key}” is only for add. Use wound, heal, effect or clear.").format(key=written))
    skills = {skill for each in who for skill in line.state[each].sheet.skills}
    skills |= {weapon.skill for weapon in line.state.scenario.weapon.values() if weapon.skill}
    if keywords.SKILL.get(written) or keywords.skill_key(written) in skills:
        return "skills", written
    if line.grenades.exactly(written):
        return "grenades", written
    if any(plain(written) == plain(item) for each in who for item in line.state[each].sheet.items):
        return "items", written
    raise Malformed(
        _("Unknown key {key}. {hint}").format(key=f"“{written}”", hint=translated(table.words.suggest(written)))
    )


def _value(line: Line, table: Table, key: str, inner: str) -> Any:
    """None stands for `none` or no value, which restores the default."""
    reader = table.keys[key][1]
    tokens = take_value(line)
    text = text_of(line, tokens)
    if reader is schema.NAME:
        _refuse_swallowed(line, table, len(tokens))
    if table is EXISTING:
        _refuse_signed_count(reader, tokens)
    is_none = key != "name" and is_nothing(line, tokens)
    if isinstance(reader, MapOf) and inner:
        if key != "down_after" and is_none:
            return {reader.key.read(inner): None}
        return reader.read({inner: text})
    return None if is_none else read_whole(line, reader, tokens)


def _refuse_signed_count(reader: Reader, tokens: list[Token]) -> None:
    """A stat may be +2, but nobody has +500 of a thing: that was meant as so many more."""
    number = reader.value if isinstance(reader, MapOf) else reader
    is_count = isinstance(number, Number) and number.low >= 0
    if is_count and any(re.match(r"[+-]([0-9]|$)", plain(each.text)) for each in tokens if not each.is_quoted):
        raise invalid(_("A value is set, not added to. Write the new total after a plain =."))


def _refuse_swallowed(line: Line, table: Table, taken: int) -> None:
    """In `side=red armour 5` an `=` was left out, and the side is not called that."""
    for ahead in range(1 - taken, 0):
        is_key = table.words.get(line.bare(ahead)) or line.at_keyword("mod", ahead)
        if line.at_signed(ahead) or (is_key and line.at_number(ahead + 1)):
            reason = _("“{word}” makes no sense here.").format(word=line.bare(ahead)[:40])
            raise invalid(f"{reason} {_('If it is part of the text before it, put all that text in quotes.')}")


def _linked(line: Line, key: str, value: Any) -> Any:
    """The value with its references checked against this fight."""
    scenario = line.state.scenario
    gear = schema.gear_for(scenario)
    if value is None:
        return None
    if key in gear:
        return schema.link_gear(value, gear[key])
    if key == "skills":
        return schema.rated(value, scenario.rules)
    if key == "template":
        return schema.find_key(value, scenario.template | scenario.library)
    if key in ("side", "zone"):
        return line.places(key).shown.get(plain(value), value)
    if key == "owner":
        found = line.everyone.exactly(value) or line.everyone.starting(value)
        if not found:
            raise line.unknown(line.everyone, value, _("a combatant"))
        return line.everyone.only(found)
    return value
