"""Read the KEY=VALUE parts of `add` and `set`, with the same readers as a scenario's sheets."""

import re
from typing import Any

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.commands import Who
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key, gear_definitions, link_gear, resolve_skill_levels
from tracker.fight.schema.readers import Invalid, Number, Reader, Table, invalid
from tracker.fight.schema.references import linked_boss_value
from tracker.fight.spelling import plain
from tracker.text.grammar.key_values.sheet_parts import PARTED_KEYS, with_part
from tracker.text.grammar.key_values.syntax import SIGNS, is_nothing, read_whole, take_key, take_value, text_of
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.name_resolver import unknown_name
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word, translated

_ONLY_WHEN_NEW = ("template", "count", "wounds", "effects")
# The keys that `add` takes.
NEW_SHEET = schema.SHEET
# The keys that `set` takes.
EXISTING_SHEET = Table(
    {
        **{key: entry for key, entry in NEW_SHEET.keys.items() if key not in _ONLY_WHEN_NEW},
        "actions_left": ("осталось_действий", schema.COUNT),
    }
)
# The lists whose entries have keys of their own, as in `wounds.1.spot=knee`.
ENTRY_TABLES = {"wounds": schema.WOUND, "effects": schema.EFFECT}


def read_sheet_changes(line: Line, who: Who, is_new: bool, added: dict[str, Any] | None = None) -> dict[str, Any]:
    """Take every KEY=VALUE that comes next. Return the new values by their English keys.

    What `+=` and `-=` add is put in `added`. Without it they are refused.
    """
    table = NEW_SHEET if is_new else EXISTING_SHEET
    changes: dict[str, Any] = {}
    while True:
        line.tokens.expect(lambda: (f"{local_word(table.words, key)}=" for key in table.words))
        typed = take_key(line.tokens)
        if typed is None:
            return changes
        typed_key, typed_inner = typed
        if typed_key.endswith("+") and table.words.get(typed_key[:-1]) == "notes" and not typed_inner:
            changes["notes"] = _take_longer_notes(line, who, changes)
            continue
        # A part, such as a phase's note or a spot's armour, deals with its own sign.
        is_part = typed_inner and table.words.get(typed_key) in PARTED_KEYS
        sign = "" if is_part else line.tokens.bare(-2)[-1:]
        if sign in ("*", "/") or (sign in SIGNS and added is None):
            raise Malformed(_("A value is set, not added to. Write the new total after a plain =."))
        if sign in SIGNS and typed_inner:
            typed_inner = typed_inner[:-1]
        elif sign in SIGNS:
            typed_key = typed_key[:-1]
        key, inner = _resolve_key(line, table, who, typed_key, typed_inner)
        value: Any
        try:
            if added is not None and (sign in SIGNS or _at_first_gain(line, who, key, inner)):
                _take_addition(line, added, key, inner, SIGNS.get(sign, 1))
                continue
            if added and key in added and (not inner or table.inner(key).read_key(inner) in added[key]):
                raise invalid(_("Set it first, and then add to it."))
            if key in PARTED_KEYS:
                changes[key] = _take_part(line, who, changes, key, inner)
                continue
            if inner and key in ENTRY_TABLES:
                value = _take_entry_change(line, ENTRY_TABLES[key], changes.get(key) or (), inner)
            else:
                value = _link_references(line, key, _take_sheet_value(line, table, key, inner))
        except Invalid as error:
            raise Malformed(f"{typed_key}: {translated(error.first_message)}") from None
        if key == "down_after" and inner and who:
            current = line.state[who[0]].sheet.down_after or line.state.rules.down_after
            value = {**current, **value}
        if isinstance(value, dict) and isinstance(changes.get(key), dict):
            value = {**changes[key], **value}
        changes[key] = value


def _at_first_gain(line: Line, who: Who, key: str, inner: str) -> bool:
    """Whether `items.credits=+500` is for those who have none, so that both of its meanings are the same."""
    if key != "items" or not inner or not line.tokens.bare().startswith("+"):
        return False
    return not any(line.state[each].items.get(schema.GEAR.read(inner)) for each in who)


def _take_addition(line: Line, added: dict[str, Any], key: str, inner: str, sign: int) -> None:
    """Take the number after a `+=` or a `-=`, and add it to what the line has for that key."""
    reader = EXISTING_SHEET.inner(key)
    is_number = isinstance(reader, Number) or key == "initiative"
    if key in ENTRY_TABLES or not (inner or is_number):
        raise invalid(_("Only a number can be added to, as in armour+=1 or items.credits-=50."))
    amounts = schema.ITEM_COUNT if key == "items" else schema.COUNT
    amount = sign * amounts.read(text_of(line, take_value(line)))
    if not inner:
        added[key] = added.get(key, 0) + amount
        return
    (name,) = _link_references(line, key, {reader.read_key(inner): amount})
    entries = added.setdefault(key, {})
    entries[name] = entries.get(name, 0) + amount


def _take_longer_notes(line: Line, who: Who, changes: dict[str, Any]) -> str:
    """Take the value of `notes+=`, which adds a line, since a command cannot hold a line break."""
    if "notes" in changes:
        notes = changes["notes"]
    elif len(who) == 1:
        notes = line.state[who[0]].sheet.notes
    else:
        raise Malformed(_("Write notes= first, and then notes+= for each further line."))
    added = text_of(line, take_value(line))
    return f"{notes}\n{added}" if notes else added


def _take_part(line: Line, who: Who, changes: dict[str, Any], key: str, inner: str) -> Any:
    """Take one part of a value, and return the whole: what the line or else the sheet had, with that part changed."""
    old = changes.get(key)
    if inner and who and key not in changes:
        old, *others = [getattr(line.state[each].sheet, key) for each in who]
        if any(other != old for other in others):
            raise invalid(_("Those named differ in this. Change them one at a time."))
    new = with_part(line, NEW_SHEET.inner(key), old, inner, take_value(line))
    labels = [effect.name for combatant in line.state.roster for effect in combatant.effects]
    return linked_boss_value(line.state.scenario, key, new, labels)


def _take_entry_change(line: Line, table: Table, entries: tuple[Any, ...], inner: str) -> tuple[Any, ...]:
    """Take the value for an inner key such as `1.spot`, and return the list with that entry changed."""
    number, _dot, entry_key = inner.partition(".")
    if number not in map(str, range(1, len(entries) + 1)):
        raise invalid(_("List them first, then give the number of one, as in wounds=light wounds.1.spot=knee."))
    text = text_of(line, take_value(line))
    values = Table(table.keys, may_be_empty=()).read({entry_key: text})
    if values.get("burn"):
        values = {"bleeding": False, **values}
    index = int(number) - 1
    return (*entries[:index], replace(entries[index], **values), *entries[index + 1 :])


def _resolve_key(line: Line, table: Table, who: Who, typed: str, inner: str) -> tuple[str, str]:
    """Return the English key and the inner key. A skill, a grenade or an item may be typed as if it were a key."""
    key = table.words.get(typed)
    if key:
        if inner and key not in (*ENTRY_TABLES, *PARTED_KEYS) and table.inner(key).typed_as != "pairs":
            raise Malformed(_("“{key}” has no parts. Write it without the dot.").format(key=typed))
        return key, inner
    if NEW_SHEET.words.get(typed):
        raise Malformed(_("“{key}” is only for add. Use wound, heal, effect or clear.").format(key=typed))
    sheets = [line.state[combatant_id].sheet for combatant_id in who]
    skills = {skill for sheet in sheets for skill in sheet.skills}
    skills |= {weapon.skill for weapon in line.state.scenario.weapon.values() if weapon.skill}
    if keywords.SKILL.get(typed) or keywords.skill_key(typed) in skills:
        return "skills", typed
    if line.known.grenades.exactly(typed):
        return "grenades", typed
    if any(plain(typed) == plain(item) for sheet in sheets for item in sheet.items):
        return "items", typed
    hint = translated(table.words.suggest(typed))
    raise Malformed(_("Unknown key {key}. {hint}").format(key=f"“{typed}”", hint=hint))


def _take_sheet_value(line: Line, table: Table, key: str, inner: str) -> Any:
    """Take one value. Return None for `none` or for no value, which restores the default."""
    reader = table.inner(key)
    value = take_value(line)
    if reader is schema.NAME:
        _refuse_swallowed_key(line.tokens, table, len(value))
    if table is EXISTING_SHEET:
        _refuse_signed_count(reader, value)
    is_none = key != "name" and is_nothing(line, value)
    if inner:
        if key != "down_after" and is_none:
            return {reader.read_key(inner): None}
        return reader.read({inner: text_of(line, value)})
    if is_none:
        return None
    return read_whole(line, reader, value)


def _refuse_signed_count(reader: Reader, value: list[Token]) -> None:
    """Refuse a sign before a count. A stat may be +2, but +500 of a thing was meant as so many more."""
    is_signed = any(re.match(r"[+-]([0-9]|$)", plain(token.text)) for token in value if not token.is_quoted)
    if reader.is_count and is_signed:
        raise invalid(_("This could be a total or a change. Write the total with no sign, or use += or -=."))


def _refuse_swallowed_key(tokens: Tokens, table: Table, value_length: int) -> None:
    """Refuse `side=red armour 5`, where an `=` was left out and the side is not called all that."""
    for ahead in range(1 - value_length, 0):
        is_key = table.words.get(tokens.bare(ahead)) or tokens.at_keyword("mod", ahead)
        if tokens.at_signed_number(ahead) or (is_key and tokens.at_number(ahead + 1)):
            reason = _("“{word}” makes no sense here.").format(word=tokens.bare(ahead)[:40])
            remedy = _("If it is part of the text before it, put all that text in quotes.")
            raise invalid(f"{reason} {remedy}")


def _link_references(line: Line, key: str, value: Any) -> Any:
    """Check what the value names against this fight, and return it as the fight spells it."""
    scenario = line.state.scenario
    gear = gear_definitions(scenario)
    if value is None:
        return None
    if key in gear:
        return link_gear(value, gear[key])
    if key == "skills":
        return resolve_skill_levels(value, scenario.rules)
    if key == "template":
        return find_key(value, scenario.template | scenario.library)
    if key == "side":
        return line.known.sides.shown.get(plain(value), value)
    if key == "zone":
        return line.known.zones.shown.get(plain(value), value)
    if key == "owner":
        combatants = line.known.combatants
        found = combatants.exactly(value) or combatants.starting_with(value)
        if not found:
            raise unknown_name(combatants, value, _("a combatant"))
        return combatants.choose_one(found)
    return value
