"""The top-level keys of a scenario file, and the readers of its sections."""

from tracker.fight import schema
from tracker.fight.schema.readers import ListOf, Name, Table, Unchecked

ROOT = Table(
    {
        "title": ("название, заголовок", Name(longest=200)),
        "notes": ("заметки", schema.PROSE),
        "include": ("includes, включить, подключить", ListOf(Name(longest=1000))),
        "next": ("далее, дальше, следующий", Name(longest=1000)),
        "rules": ("правила", Unchecked()),
        "weapon": ("weapons, оружие", Unchecked()),
        "grenade": ("grenades, граната, гранаты", Unchecked()),
        "artifact": ("artifacts, артефакт, артефакты", Unchecked()),
        "template": ("templates, шаблон, шаблоны", Unchecked()),
        "combatant": ("combatants, участник, участники, боец, бойцы, персонаж, персонажи", Unchecked()),
        "ability": ("abilities, способность, способности", Unchecked()),
        "condition": ("conditions, состояние, состояния", Unchecked()),
        "zone": ("zones, зона, зоны", Unchecked()),
        "event": ("events, событие, события", Unchecked()),
        "goal": ("goals, цель, цели", Unchecked()),
        "allies": ("союзники, союз", ListOf(schema.NAME)),
    }
)
# The sections in which each table has a key, as in [weapon.pistol], and the reader of one such table.
DEFINITIONS = {
    "weapon": schema.WEAPON,
    "grenade": schema.GRENADE,
    "artifact": schema.ARTIFACT,
    "template": schema.SHEET,
    "ability": schema.ABILITY,
    "condition": schema.CONDITION,
    "zone": schema.ZONE,
}
# The sections whose tables are read as events, and the reader of one such table.
EVENT_SECTIONS = {"event": schema.EVENT, "goal": schema.GOAL}
_KEY_READERS = {"condition": schema.EFFECT_NAME, "zone": schema.NAME}


def key_reader(section: str) -> Name:
    """Return the reader of the keys in one of the DEFINITIONS."""
    return _KEY_READERS.get(section, schema.GEAR)
