"""The tables in docs/ and the schema, which are made from the code. As a program, it writes them in."""

import json
import re
from pathlib import Path

from tracker.fight import schema
from tracker.storage.json_schema import scenario_schema
from tracker.text.grammar import VERBS
from tracker.text.grammar.cursor import KEYWORDS
from tracker.text.i18n import translate
from tracker.ui.keys import key_label
from tracker.ui.table.registry import ACTIONS

DOCS = Path(__file__).parents[1] / "docs"
SCHEMA = DOCS.parent / "scenarios/scenario.schema.json"


def table(heading, rows):
    lines = [heading, ["---"] * len(heading), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _verbs():
    key_of = {action.id: key_label(action.keys.split()[0]) for action in ACTIONS}
    rows = [
        [
            f"`{verb.usage}`",
            f"`{translate(verb.usage, 'ru')}`",
            verb.summary,
            " ".join(verb.clauses),
            f"`{key_of[name]}`" if name in key_of else "",
        ]
        for name, verb in VERBS.items()
    ]
    return table(["command", "in Russian", "does", "takes", "key"], rows)


def _screen_keys():
    rows = [
        [f"`{key_label(action.keys.split()[0])}`", action.title, f"`:{action.words.split(', ')[0]}`"]
        for action in ACTIONS
        if action.id not in VERBS
    ]
    return table(["key", "does", "on the command line"], rows)


def _russian_keys():
    tables = {
        "rules": schema.RULES,
        "weapon": schema.WEAPON,
        "grenade": schema.GRENADE,
        "combatant": schema.SHEET,
        "wound": schema.WOUND,
        "effect": schema.EFFECT,
        "artifact": schema.ARTIFACT,
        "protocol": schema.PROTOCOL,
        "ability": schema.ABILITY,
        "outcome": schema.OUTCOME,
        "condition": schema.CONDITION,
        "zone": schema.ZONE,
        "event": schema.EVENT,
    }
    rows = [[name, ", ".join(f"{key} `{each.words.twin(key)}`" for key in each.keys)] for name, each in tables.items()]
    return table(["table", "keys"], rows)


TABLES = {
    "verbs": _verbs,
    "keywords": lambda: ", ".join(f"{word} `{twins.split(', ')[0]}`" for word, twins in KEYWORDS.items()),
    "screen-keys": _screen_keys,
    "russian-keys": _russian_keys,
}


def in_step(text):
    return re.sub(
        r"<!-- ([\w-]+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{TABLES[found[1]]()}\n<!-- end -->",
        text,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(scenario_schema(), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    for page in DOCS.glob("*.md"):
        page.write_text(in_step(page.read_text("utf-8")), "utf-8")
