"""Every key of the schema has a Russian spelling, a wording, and a field in its editor.

The keys are found by walking the schema, so a new key is checked without being listed here.
"""

from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import tomli_w

from tests.support import scenario_of
from tests.ui.driving import Piloted
from tracker.cli.listing import scenario_text
from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.schema.readers import Keyed, ListOf, Table
from tracker.fight.schema.references import define_command
from tracker.fight.spelling import is_cyrillic
from tracker.fight.state import opening_state
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.file_words import FILE
from tracker.storage.settings import Settings
from tracker.text.describe.definitions import definition_summary
from tracker.text.grammar.key_values.sheet_reader import EXISTING_SHEET
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.panels.sheet import sheet_rows
from tracker.ui.screens.definitions import definition_dialog, rules_editor
from tracker.ui.screens.prep.definition_forms import RulesForm
from tracker.ui.screens.prep.details import artifact_text
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.picker import open_form
from tracker.ui.screens.sheet_editor import combatant_editor

# The keys that need no wording, or no field, by the reason. A key that ends in a dot stands for all the keys under it.
NO_WORDING = {
    "They only decline a name in Russian sentences.": (
        "weapon.forms",
        "ability.forms",
        "zone.forms",
        "combatant.forms",
        "combatant.gender",
    ),
    "It only hides names from the players.": ("combatant.secret_names",),
    "A gap: a protocol is described by its name alone.": ("artifact.protocol.",),
    "A gap: no description says it.": (
        "weapon.stat",
        "weapon.bullets",
        "artifact.needs",
        "combatant.tactics",
        "condition.shake_off.mental",
    ),
}
NO_FIELD = {
    "They are typed in their list's one field: “medium leg”, “burning 2”.": (
        "combatant.wounds.spot",
        "combatant.effects.turns",
    ),
    "A gap: the list's one field keeps them as they are, but cannot set them.": (
        "combatant.wounds.part",
        "combatant.wounds.bleeding",
        "combatant.wounds.burn",
        "combatant.effects.mod",
        "combatant.effects.on",
        "combatant.effects.secret",
        "combatant.effects.every",
    ),
}

# A template is a sheet, as a combatant is.
SECTIONS = [section for section in FILE.keys if section != "template"]


def keys_under(reader, path=()):
    """Yield the path of every table key at any depth, with its table. Indexes and the keys of maps are left out."""
    if not isinstance(reader, Table):
        if isinstance(reader, ListOf | Keyed):
            yield from keys_under(reader.inner(0), path)
        return
    for key in reader.keys:
        yield (*path, key), reader
        yield from keys_under(reader.inner(key), (*path, key))


def section_keys():
    for section in SECTIONS:
        yield from keys_under(FILE.inner(section), (section,))


def covers(exemption, key):
    return key.startswith(exemption) if exemption.endswith(".") else key == exemption


def is_exempt(key, exemptions):
    return any(covers(name, key) for names in exemptions.values() for name in names)


def complaints(lacking, exemptions):
    """Given what to add for each key that lacks something, list those with no exemption, and the idle exemptions."""
    exempt = [key for keys in exemptions.values() for key in keys]
    missing = [f"{key} {advice}" for key, advice in lacking.items() if not is_exempt(key, exemptions)]
    idle = [name for name in exempt if not any(covers(name, key) for key in lacking)]
    return missing + [f"{name} needs no exemption. Take it out of {Path(__file__).name}." for name in idle]


# Russian spellings.


def russian_complaints():
    lacking = {}
    for path, table in (*keys_under(FILE), *keys_under(EXISTING_SHEET, ("set",))):
        twin = table.words.twin(path[-1])
        if not is_cyrillic(twin) or table.words.get(twin) != path[-1]:
            advice = "has no Russian spelling of its own. Add one to its entry in tracker/fight/schema/__init__.py."
            lacking[".".join(path)] = advice
    return complaints(lacking, {})


# Wordings.

# One of these suits any key that holds text. `other` names a thing of every kind in the sample scenario.
TEXTS = ("other", "blind", "frag", "unarmed", "cover other")
# What a table must have before its other keys can be tried.
LEAST = {
    "combatant": {"name": "sample", "weapons": "other"},
    "grenade": {"kind": "frag"},
    "event": {"name": "sample"},
    "goal": {"name": "sample"},
}
# The key under which a sheet has a thing of each section.
SHEET_KEYS = {
    "weapon": "weapons",
    "grenade": "grenades",
    "ability": "abilities",
    "artifact": "artifacts",
    "condition": "effects",
    "zone": "zone",
}


def samples(reader):
    """List a few values that a file could give this reader."""
    if isinstance(reader, Table):
        return [least_of(reader) | {key: samples(reader.inner(key))[0]} for key in reader.keys]
    if isinstance(reader, ListOf):
        return [[item] * (reader.length or count) for count in (1, 6) for item in samples(reader.item)]
    if isinstance(reader, Keyed):
        return [{key: samples(reader.value)[0]} for key in samples(reader.key)]
    if reader.editor_kind == "flag":
        return [True, False]
    if reader.number_reader:
        return [2, 3]
    return list(reader.choices) or list(TEXTS)


def least_of(table):
    return {key: samples(table.inner(key))[0] for key in table.required}


def placed(reader, path, values):
    """Return a file's data for this reader, in which the table at the path has these values."""
    if isinstance(reader, ListOf):
        return [placed(reader.item, path, values)]
    if not isinstance(reader, Table):
        key = next(iter(reader.key_words), "sample")
        return {key: placed(reader.value, path, values)}
    if not path:
        return least_of(reader) | values
    return least_of(reader) | {path[0]: placed(reader.inner(path[0]), path[1:], values)}


def sample_text(path=("rules",), values=None):
    """Write a scenario in which the table at the path has these values, and someone has the thing that it defines."""
    section = path[0]
    owner = {"name": "other"}
    data = {
        "combatant": [owner],
        "template": {"other": {"armour": 9}},
        "weapon": {"other": {"range": "melee", "ammo": 9}},
        "ability": {"other": {"uses": 9}},
        "artifact": {"other": {"charges": 9}},
        "condition": {"other": {}},
        "zone": {"other": {}},
    }
    tried = placed(FILE.inner(section), path[1:], values or {})
    least = LEAST.get(section, {})
    if section in ("event", "goal"):
        # For `after` to wait for, and for a second side.
        data["event"] = [{"name": "other"}]
        data["combatant"].append({"name": "rival", "side": "blind"})
    if section == "rules":
        data[section] = tried
    elif isinstance(tried, list):
        data[section] = [*data.get(section, ()), least | tried[0]]
    else:
        data.setdefault(section, {})["sample"] = least | tried["sample"]
        owner[SHEET_KEYS[section]] = "sample"
    return tomli_w.dumps(data)


def description(scenario):
    """Join what `tracker check`, the sheet panel and the prep screen's list say of a scenario."""
    state = opening_state(scenario)
    lines = [scenario_text(scenario), *(artifact_text(scenario, key) for key in scenario.artifact)]
    for kind in schema.DEFINABLE:
        if "sample" in getattr(scenario, kind):
            lines.append(definition_summary(scenario, kind, "sample"))
    for combatant in state.everyone():
        lines += [span.text for row in sheet_rows(state, combatant, 200) for span in row.spans]
    return "\n".join(lines)


def contexts(table, key):
    """Yield values for a key's neighbours, since some keys count only beside others, as `needs` beside `resist`."""
    yield {}
    neighbours = [other for other in table.keys if other != key]
    for other in neighbours:
        reader = table.inner(other)
        for value in list(reader.choices) or samples(reader)[:1]:
            yield {other: value}
    # Some count only beside an effect and a choice, as a grenade's `rounds` do in a cloud.
    if "effect" in neighbours:
        for other in neighbours:
            for choice in table.inner(other).choices:
                yield {"effect": "blind", other: choice}


def is_worded(path, table, tried_contexts):
    """Whether two scenarios that differ only in this key are described differently."""
    key = path[-1]
    for context in tried_contexts:
        descriptions = set()
        for values in ({}, *({key: value} for value in samples(table.inner(key)))):
            with suppress(TrackerError):
                descriptions.add(description(scenario_of(sample_text(path[:-1], context | values))))
            if len(descriptions) > 1:
                return True
    return False


def wording_complaints(keys, exemptions):
    # A fault in the sample itself must not pass for keys with no wording.
    scenario_of(sample_text())
    advice = (
        "changes no description. Word it where its table is described: tracker/text/describe/definitions.py, or else "
        "tracker/cli/listing.py or tracker/ui/panels/sheet.py."
    )
    lacking = {}
    for path, table in keys:
        key = ".".join(path)
        # Trying every context is slow, and would only find an exemption that is no longer needed.
        tried_contexts = [{}] if is_exempt(key, exemptions) else contexts(table, path[-1])
        if not is_worded(path, table, tried_contexts):
            lacking[key] = advice
    return complaints(lacking, exemptions)


# Fields.


def paths_of_fields(form):
    """Read a form's English labels as paths of keys. An inner table's fields are indented under its own."""
    paths = set()
    path = ()
    for field in form.fields:
        depth = (len(field.label) - len(field.label.lstrip())) // 2
        key = field.label.strip().partition(":")[0].replace(" ", "_")
        path = (*path[:depth], key)
        paths.add(path)
    return paths


def prep_editor(app_state, section):
    opened = []
    prep = SimpleNamespace(
        app_state=app_state, draft=Draft(Path("test.toml"), sample_text()), open_editor=opened.append
    )
    if section == "rules":
        return RulesForm(prep, None)
    open_form(prep, EditedTable(section))
    return opened[0]


def editors():
    """Yield each editor's name, the section and the reader that it edits, and its form."""
    app_state = AppState(Settings(), Path("saves"))
    for section in SECTIONS:
        if any(keys_under(FILE.inner(section))):
            yield "the prep screen's editor", section, FILE.inner(section), prep_editor(app_state, section)
    in_fight = "the editor in a fight"
    state = opening_state(scenario_of(sample_text()))
    yield in_fight, "combatant", EXISTING_SHEET, combatant_editor(app_state, requests.EditSheet(state, 0, print))
    yield in_fight, "rules", schema.RULES, rules_editor(app_state, requests.EditRules(state, None, print))
    for kind, table in schema.DEFINABLE.items():
        command = define_command(state.scenario, kind, "new", LEAST.get(kind, {}))
        yield in_fight, kind, table, definition_dialog(app_state, requests.EditDefinition(state, None, command, print))


def field_complaints():
    opened = []

    async def open_editors(_hands):
        # A form can be made only inside a running app.
        opened.extend(editors())

    Piloted(None).run(open_editors)
    lacking = {}
    for editor, section, reader, form in opened:
        paths = paths_of_fields(form)
        for path, table in keys_under(reader):
            # The field of an inner table, such as `effect`, holds its main key.
            is_in_head = path[-1] == table.main_key and path[:-1] in paths
            if path not in paths and not is_in_head:
                advice = f"has no field in {editor}. Give it one where its {type(form).__name__} is made."
                lacking[".".join((section, *path))] = advice
    return complaints(lacking, NO_FIELD)


def test_every_key_has_a_russian_spelling():
    found = russian_complaints()
    assert not found, "\n".join(found)


def test_every_key_changes_a_description():
    found = wording_complaints(section_keys(), NO_WORDING)
    assert not found, "\n".join(found)


def test_every_key_has_a_field():
    found = field_complaints()
    assert not found, "\n".join(found)


@pytest.fixture
def plant(monkeypatch):
    """Add a flag to a table. It has to be a field of the table's struct that no file can set."""

    def add_key(table, key, spellings):
        planted = Table({**table.keys, key: (spellings, schema.FLAG)})
        monkeypatch.setattr(table, "keys", planted.keys)
        monkeypatch.setattr(table, "words", planted.words)

    return add_key


@pytest.mark.parametrize("spellings", ["", "new", "ходов"], ids=["none", "english", "taken"])
def test_a_planted_key_with_no_russian_spelling_is_named(plant, spellings):
    plant(schema.AFFLICTION, "fresh", spellings)
    named = {complaint.split()[0] for complaint in russian_complaints()}
    assert named & {"condition.each_turn.effect.fresh", "condition.each_turn.effect.turns"}


def test_a_planted_key_with_no_wording_is_named(plant):
    plant(schema.CONDITION, "blinds", "слепит")
    plant(schema.CONDITION, "only_at_source", "только_источник")
    keys = [(path, table) for path, table in section_keys() if path[-1] in ("blinds", "only_at_source")]
    (complaint,) = wording_complaints(keys, {})
    assert complaint.startswith("condition.blinds changes no description")


def test_a_planted_key_with_no_field_is_named(plant):
    plant(schema.EFFECT, "fresh", "свежий")
    (complaint,) = field_complaints()
    assert complaint.startswith("combatant.effects.fresh has no field in the prep screen's editor")
