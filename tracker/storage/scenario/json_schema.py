"""Build the JSON Schema that text editors use for scenario files, from the readers themselves."""

from typing import Any

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Flag, ListOf, MapOf, Name, Number, Reader, Table
from tracker.storage.scenario.sections import DEFINITIONS, ROOT

Schema = dict[str, Any]
_SKILL_LEVELS = keywords.SKILL_LEVEL.forms()


def _table_schema(table: Table, overrides: dict[str, Schema] | None = None) -> Schema:
    """Describe each key under its English name and its Russian one. `overrides` replace the schemas of some keys."""
    overrides = overrides or {}
    properties = {}
    for key, (_spellings, reader) in table.keys.items():
        for spelling in (key, table.words.twin(key)):
            properties[spelling] = overrides.get(key) or schema_of(reader)
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _any_of(*readers: Reader) -> Schema:
    return {"anyOf": [schema_of(reader) for reader in readers]}


def schema_of(reader: Reader) -> Schema:
    """Describe what a reader accepts."""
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
            return _any_of(MapOf(reader.key, reader.value), ListOf(reader.key))
        case MapOf():
            return {
                "type": "object",
                "propertyNames": schema_of(reader.key),
                "additionalProperties": schema_of(reader.value),
            }
        case Table(shorthand=str(key)):
            return {"anyOf": [_table_schema(reader), schema_of(reader.keys[key][1])]}
        case Table():
            return _table_schema(reader)
        case schema.Effects():
            return _any_of(ListOf(schema.EFFECT), MapOf(schema.EFFECT_NAME, schema.POSITIVE))
        case schema.SkillValue():
            levels = [*_SKILL_LEVELS, *map(str.capitalize, _SKILL_LEVELS)]
            return {"anyOf": [schema_of(schema.NUMBER), {"enum": levels}]}
    return {"type": "string"}


def scenario_schema() -> Schema:
    sections: dict[str, Schema] = {
        "rules": {"$ref": "#/definitions/rules"},
        "combatant": {"type": "array", "items": {"$ref": "#/definitions/template"}},
        "event": {"type": "array", "items": _table_schema(schema.EVENT)},
    }
    for name in DEFINITIONS:
        sections[name] = {"type": "object", "additionalProperties": {"$ref": f"#/definitions/{name}"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Combat tracker scenario",
        **_table_schema(ROOT, sections),
        "definitions": {name: _table_schema(table) for name, table in {"rules": schema.RULES, **DEFINITIONS}.items()},
    }
