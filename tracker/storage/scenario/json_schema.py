"""A JSON Schema for editors, made from the readers themselves."""

from typing import Any

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Flag, ListOf, MapOf, Name, Number, Reader, Table
from tracker.storage.scenario.reading import DEFINITIONS, ROOT

Schema = dict[str, Any]
_LEVELS = keywords.SKILL_LEVEL.forms()


def _table(table: Table, schemas: dict[str, Schema] | None = None) -> Schema:
    """Each key under its own name and its Russian one."""
    properties = {
        spelling: (schemas or {}).get(key) or schema_of(reader)
        for key, (_spellings, reader) in table.keys.items()
        for spelling in (key, table.words.twin(key))
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _either(*readers: Reader) -> Schema:
    return {"anyOf": [schema_of(reader) for reader in readers]}


def schema_of(reader: Reader) -> Schema:
    match reader:
        case Number():
            return {"type": "integer", "minimum": reader.low, "maximum": reader.high}
        case Flag():
            return {"type": "boolean"}
        case Name():
            return {"type": "string", "maxLength": reader.longest}
        case Choice():
            return {"enum": reader.words.forms()}
        case ListOf():
            return {"anyOf": [{"type": "array", "items": schema_of(reader.item)}, schema_of(reader.item)]}
        case schema.Grenades():
            return _either(MapOf(reader.key, reader.value), ListOf(reader.key))
        case MapOf():
            return {
                "type": "object",
                "propertyNames": schema_of(reader.key),
                "additionalProperties": schema_of(reader.value),
            }
        case Table(shorthand=str(key)):
            return {"anyOf": [_table(reader), schema_of(reader.keys[key][1])]}
        case Table():
            return _table(reader)
        case schema.Effects():
            return _either(ListOf(schema.EFFECT), MapOf(schema.EFFECT_NAME, schema.POSITIVE))
        case schema.SkillValue():
            return {"anyOf": [schema_of(schema.NUMBER), {"enum": [*_LEVELS, *map(str.capitalize, _LEVELS)]}]}
    return {"type": "string"}


def scenario_schema() -> Schema:
    sections: dict[str, Schema] = {
        "rules": {"$ref": "#/definitions/rules"},
        "combatant": {"type": "array", "items": {"$ref": "#/definitions/template"}},
        "event": {"type": "array", "items": _table(schema.EVENT)},
        **{name: {"type": "object", "additionalProperties": {"$ref": f"#/definitions/{name}"}} for name in DEFINITIONS},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Combat tracker scenario",
        **_table(ROOT, sections),
        "definitions": {name: _table(table) for name, table in {"rules": schema.RULES, **DEFINITIONS}.items()},
    }
