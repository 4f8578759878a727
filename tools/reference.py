"""The tables in docs/, in both languages, and the schema: all made from the code. As a program, it writes them in."""

import json
import re
from pathlib import Path

from tracker.fight import schema
from tracker.storage.scenario.json_schema import scenario_schema
from tracker.text.grammar import VERBS
from tracker.text.grammar.cursor import KEYWORDS, local_keyword
from tracker.text.language.i18n import _, language, speaking, translate
from tracker.ui.input.keys import key_label
from tracker.ui.table.registry import ACTIONS

DOCS = Path(__file__).parents[1] / "docs"
SCHEMA = DOCS.parent / "scenarios/scenario.schema.json"
HEADINGS = {
    "verbs": {
        "en": ["command", "in Russian", "does", "takes", "key"],
        "ru": ["команда", "по-английски", "что делает", "окончания", "клавиша"],
    },
    "screen-keys": {"en": ["key", "does", "on the command line"], "ru": ["клавиша", "что делает", "в строке `:`"]},
    "russian-keys": {"en": ["table", "keys"], "ru": ["таблица", "ключи"]},
}
# A scenario's tables, each with its Russian name.
KEYS = {
    "rules": ("правила", schema.RULES),
    "weapon": ("оружие", schema.WEAPON),
    "grenade": ("граната", schema.GRENADE),
    "combatant": ("участник", schema.SHEET),
    "wound": ("ранение", schema.WOUND),
    "effect": ("эффект", schema.EFFECT),
    "artifact": ("артефакт", schema.ARTIFACT),
    "protocol": ("протокол", schema.PROTOCOL),
    "ability": ("способность", schema.ABILITY),
    "outcome": ("исход", schema.OUTCOME),
    "condition": ("состояние", schema.CONDITION),
    "zone": ("зона", schema.ZONE),
    "event": ("событие", schema.EVENT),
}


def language_of(page):
    return "ru" if page.name.endswith(".ru.md") else "en"


def _table(name, rows):
    heading = HEADINGS[name][language()]
    lines = [heading, ["---"] * len(heading), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _own_first(english, russian):
    if language() == "ru":
        return (russian, english)
    return (english, russian)


def _twins(english, russian):
    return "{} `{}`".format(*_own_first(english, russian))


def _key(action):
    label = key_label(action.keys.split()[0])
    return "`` ` ``" if label == "`" else f"`{label}`"


def _verbs():
    key_of = {action.id: _key(action) for action in ACTIONS}
    rows = [
        [
            *_own_first(f"`{verb.usage}`", f"`{translate(verb.usage, 'ru')}`"),
            _(verb.summary),
            " ".join(map(local_keyword, verb.clauses)),
            key_of.get(name, ""),
        ]
        for name, verb in VERBS.items()
    ]
    return _table("verbs", rows)


def _screen_keys():
    def word(action):
        return next(each for each in action.words.split(", ") if each.isascii() == (language() == "en"))

    rows = [[_key(action), _(action.title), f"`:{word(action)}`"] for action in ACTIONS if action.id not in VERBS]
    return _table("screen-keys", rows)


def _russian_keys():
    rows = [
        [_own_first(name, russian)[0], ", ".join(_twins(key, each.words.twin(key)) for key in each.keys)]
        for name, (russian, each) in KEYS.items()
    ]
    return _table("russian-keys", rows)


TABLES = {
    "verbs": _verbs,
    "keywords": lambda: ", ".join(_twins(word, twins.split(", ")[0]) for word, twins in KEYWORDS.items()),
    "screen-keys": _screen_keys,
    "russian-keys": _russian_keys,
}


def in_step(page):
    with speaking(language_of(page)):
        return re.sub(
            r"<!-- ([\w-]+) -->\n.*?<!-- end -->",
            lambda found: f"<!-- {found[1]} -->\n{TABLES[found[1]]()}\n<!-- end -->",
            page.read_text("utf-8"),
            flags=re.DOTALL,
        )


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(scenario_schema(), ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    for page in DOCS.glob("*.md"):
        page.write_text(in_step(page), "utf-8")
