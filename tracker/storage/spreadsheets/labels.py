"""What the label of a column means: a key of a sheet, one skill, or one counted thing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from tracker.fight import schema
from tracker.fight.kinds import MAX_NAME, STATS
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import ListOf, MapOf
from tracker.fight.spelling import Lexicon, normalise
from tracker.storage.scenario.reading import library

# The keys that may be spread over a column for each name, as in “Skills” above “firearms” and “dodge”.
GROUPS = ("skills", "items", "grenades")
GEAR_LISTS = ("weapons", "abilities", "artifacts")
# What people write in a header, besides the keys of a scenario.
_OTHER_LABELS: Lexicon[str] = Lexicon(
    {
        "name": "character, character name, char, hero, pc, персонаж, имя персонажа, герой",
        "npc": "нпс, нип",
        "side": "team, faction, команда, фракция",
        "dexterity": "ловк",
        "endurance": "вынос, выносл",
        "spirit": "spr",
        "initiative": "init, иниц",
        "weapons": (
            "main weapon, primary weapon, second weapon, secondary weapon, backup weapon, spare weapon, sidearm, "
            "основное оружие, второе оружие, запасное оружие, дополнительное оружие"
        ),
        "grenades": "граната",
        "artifacts": "artifact, artefact, artefacts, артефакт",
        "items": "item, things, inventory, предмет, предметы, вещи, инвентарь",
        "notes": "comment, comments, заметка, примечание, примечания, комментарий",
    }
)
# What other games, and the tracker's own sheet, call a key. These give way to a column with the key's own name.
_LIKELY_LABELS: Lexicon[str] = Lexicon(
    {
        "dexterity": "agi, agility, проворство",
        "endurance": "con, constitution, sta, stamina, тел, телосложение, стойкость",
        "spirit": "int, intelligence, will, willpower, wis, wisdom, инт, интеллект, воля, мудрость",
        "abilities": "powers, spells, умения, заклинания",
        "items": "gear, equipment, backpack, снаряжение, рюкзак",
        "down_after": "falls, предел",
    }
)
_COUNTED: Lexicon[str] = Lexicon(
    {"counted": "credits, money, cash, gold, xp, experience, level, кредиты, деньги, наличные, золото, опыт, уровень"}
)


class Meaning(NamedTuple):
    """A key of a sheet. `member` is the one skill or thing that a whole column is about."""

    key: str
    member: str = ""

    @property
    def sheet_key(self) -> str:
        """The key that it fills. A column “NPC” fills `player`, the other way round."""
        return "player" if self.key == "npc" else self.key


def bare_label(label: str) -> str:
    """Drop the marks round a label, as in “Str.:” or “*Name*”."""
    return " ".join(label.strip(" \t\n:.*#?").split())


def _key_of(word: str) -> str | None:
    key = schema.SHEET.words.get(word) or _OTHER_LABELS.get(word)
    if normalise(word) in ("отряд", "squad"):
        # In a header this is the name of a team, and not the flag of a scenario.
        return "side"
    # A cell has no room for a table of tables.
    if key and key != "npc" and schema.SHEET.inner(key).editor_kind in ("tables", "numbered tables"):
        return None
    return key


def takes_several_columns(key: str) -> bool:
    return key == "notes" or (key != "npc" and isinstance(schema.SHEET.inner(key), ListOf | MapOf))


def key_meaning(label: str) -> Meaning | None:
    """Read a label that names a key: “STR”, “Сила (STR)”, “weapon2” or “skill: firearms”."""
    if not label or len(label) > MAX_NAME or label[0].isdigit():
        return None
    return _key_meaning(bare_label(label))


@lru_cache(maxsize=4096)
def _key_meaning(label: str) -> Meaning | None:
    key = _key_of(label)
    if key:
        return Meaning(key)
    numbered = re.fullmatch(r"(.+?)[\s_#№.-]*\d{1,2}", label)
    key = numbered and _key_of(numbered[1])
    if key and takes_several_columns(key):
        return Meaning(key)
    parts = re.fullmatch(r"(.+?)\s*[.:(/]\s*([^,;\t|]+?)\)?", label)
    key = parts and _key_of(parts[1])
    if parts and key and _key_of(parts[2]) == key:
        return Meaning(key)
    if parts and key in GROUPS:
        return Meaning(key, parts[2])
    return None


def likely_meaning(label: str) -> Meaning | None:
    key = _LIKELY_LABELS.get(label)
    return Meaning(key) if key else None


def column_keys() -> list[str]:
    """List the keys that a column can fill, the name and the stats first."""
    keys = [key for key in schema.SHEET.words if _key_of(key) == key]
    return list(dict.fromkeys(["name", *STATS, "armour", "weapons", "abilities", *GROUPS, *keys]))


def count_labels(cells: Iterable[str]) -> int:
    return len(set(map(key_meaning, cells)) - {None})


def label_counts(rows: list[list[str]]) -> tuple[dict[int, int], dict[int, int]]:
    """Count the different labels in each row, and in each column."""
    in_rows = defaultdict(set)
    in_columns = defaultdict(set)
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            meaning = key_meaning(text)
            if meaning:
                in_rows[row].add(meaning)
                in_columns[column].add(meaning)
    row_counts = {row: len(meanings) for row, meanings in in_rows.items()}
    return row_counts, {column: len(meanings) for column, meanings in in_columns.items()}


def most_labels_in_line(rows: list[list[str]]) -> int:
    in_rows, in_columns = label_counts(rows)
    return max([0, *in_rows.values(), *in_columns.values()])


def _members_of(scenario: Scenario) -> dict[str, Meaning]:
    names = dict.fromkeys(scenario.grenade, "grenades")
    for weapon in scenario.weapon.values():
        names[weapon.skill or ""] = "skills"
    for ability in scenario.ability.values():
        names[ability.skill or ""] = "skills"
        names[ability.spends or ""] = "items"
    for sheet in (*scenario.template.values(), *scenario.combatant):
        names |= dict.fromkeys(sheet.skills, "skills") | dict.fromkeys(sheet.items, "items")
    return {normalise(name): Meaning(key, name) for name, key in names.items() if name}


@cache
def _library_members() -> dict[str, Meaning]:
    members = {word: Meaning("items", word) for word in _COUNTED.forms()[1:]}
    members |= {normalise(word): Meaning("skills", word) for word in keywords.SKILL.forms()}
    members |= _members_of(library())
    for plural, word in (("medkits", "medkit"), ("аптечки", "аптечка")):
        members[plural] = Meaning("items", word)
    return members


def known_members(scenario: Scenario) -> dict[str, Meaning]:
    """Map the skills, grenades and things that the library or the scenario knows, as labels, to their meanings."""
    return _library_members() | _members_of(scenario)
