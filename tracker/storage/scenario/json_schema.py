"""Build the JSON Schema that text editors use for scenario files, from the readers themselves."""

from tracker.fight import schema
from tracker.fight.schema.readers import JsonSchema
from tracker.storage.scenario.sections import DEFINITIONS, ROOT


def scenario_schema() -> JsonSchema:
    sections: dict[str, JsonSchema] = {
        "rules": {"$ref": "#/definitions/rules"},
        "combatant": {"type": "array", "items": {"$ref": "#/definitions/template"}},
        "event": {"type": "array", "items": schema.EVENT.object_schema()},
        "goal": {"type": "array", "items": schema.GOAL.object_schema()},
    }
    for name in DEFINITIONS:
        sections[name] = {"type": "object", "additionalProperties": {"$ref": f"#/definitions/{name}"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Combat tracker scenario",
        **ROOT.object_schema(sections),
        "definitions": {name: table.object_schema() for name, table in {"rules": schema.RULES, **DEFINITIONS}.items()},
    }
