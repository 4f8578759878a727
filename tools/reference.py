"""Generate the reference tables in docs/, in both languages. As a program, write them and the scenarios' schema."""

import json
import re
from pathlib import Path

from tracker.fight import schema
from tracker.storage.scenario.json_schema import scenario_schema
from tracker.text.grammar import VERBS
from tracker.text.grammar.vocabulary.command_keywords import KEYWORDS, local_keyword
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
SCENARIO_TABLES = {
    "rules": ("правила", schema.RULES),
    "weapon": ("оружие", schema.WEAPON),
    "grenade": ("граната", schema.GRENADE),
    "combatant": ("участник", schema.SHEET),
    "spot": ("уязвимое место", schema.SPOT),
    "aura": ("аура", schema.AURA),
    "wound": ("ранение", schema.WOUND),
    "effect": ("эффект", schema.EFFECT),
    "artifact": ("артефакт", schema.ARTIFACT),
    "protocol": ("протокол", schema.PROTOCOL),
    "ability": ("способность", schema.ABILITY),
    "outcome": ("исход", schema.OUTCOME),
    "condition": ("состояние", schema.CONDITION),
    "zone": ("зона", schema.ZONE),
    "event": ("событие", schema.EVENT),
    "goal": ("цель", schema.GOAL),
}


def language_of(page):
    return "ru" if page.name.endswith(".ru.md") else "en"


def _markdown_table(name, rows):
    heading = HEADINGS[name][language()]
    lines = [heading, ["---"] * len(heading)]
    for row in rows:
        lines.append([cell.replace("|", "\\|") for cell in row])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _page_language_first(english, russian):
    if language() == "ru":
        return (russian, english)
    return (english, russian)


def _word_pair(english, russian):
    own, other = _page_language_first(english, russian)
    return f"{own} `{other}`"


def _key_markdown(action):
    if not action.keys:
        return ""
    label = key_label(action.keys.split()[0])
    if label == "`":
        return "`` ` ``"
    return f"`{label}`"


def _verbs_table():
    keys = {action.id: _key_markdown(action) for action in ACTIONS}
    rows = []
    for name, verb in VERBS.items():
        usage, other_usage = _page_language_first(verb.usage, translate(verb.usage, "ru"))
        clauses = " ".join(map(local_keyword, verb.clauses))
        rows.append([f"`{usage}`", f"`{other_usage}`", _(verb.summary), clauses, keys.get(name, "")])
    return _markdown_table("verbs", rows)


def _keywords_list():
    return ", ".join(_word_pair(english, russian.split(", ")[0]) for english, russian in KEYWORDS.items())


def _command_word(action):
    """Return the action's first name on the `:` line that is in the page's language."""
    is_english = language() == "en"
    return next(word for word in action.words.split(", ") if word.isascii() == is_english)


def _screen_keys_table():
    rows = []
    for action in ACTIONS:
        if action.id not in VERBS:
            rows.append([_key_markdown(action), _(action.title), f"`:{_command_word(action)}`"])
    return _markdown_table("screen-keys", rows)


def _russian_keys_table():
    rows = []
    for english_name, (russian_name, table) in SCENARIO_TABLES.items():
        name, _other_name = _page_language_first(english_name, russian_name)
        keys = ", ".join(_word_pair(key, table.words.twin(key)) for key in table.keys)
        rows.append([name, keys])
    return _markdown_table("russian-keys", rows)


# By the name in the comment that opens a generated part of a page.
GENERATORS = {
    "verbs": _verbs_table,
    "keywords": _keywords_list,
    "screen-keys": _screen_keys_table,
    "russian-keys": _russian_keys_table,
}


def _regenerate_part(match):
    name = match[1]
    return f"<!-- {name} -->\n{GENERATORS[name]()}\n<!-- end -->"


def regenerated_text(page):
    """Return a page's text with each part between `<!-- name -->` and `<!-- end -->` generated again."""
    with speaking(language_of(page)):
        text = page.read_text("utf-8")
        return re.sub(r"<!-- ([\w-]+) -->\n.*?<!-- end -->", _regenerate_part, text, flags=re.DOTALL)


if __name__ == "__main__":
    schema_text = json.dumps(scenario_schema(), ensure_ascii=False, separators=(",", ":"))
    SCHEMA.write_text(schema_text + "\n", "utf-8")
    for page in DOCS.glob("*.md"):
        page.write_text(regenerated_text(page), "utf-8")
