"""An edit changes its own lines and nothing else, however the file is laid out."""

import json
import re
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest

from tracker.errors import BadFile
from tracker.fight import schema
from tracker.storage.editing import draft_files
from tracker.storage.editing.draft import Draft
from tracker.storage.editing.draft_files import EditRefused
from tracker.storage.editing.table_renaming import rename_in_tables
from tracker.storage.editing.unsaved import unsaved_drafts
from tracker.storage.scenario.reading import read_scenario
from tracker.storage.scenario.sections import ROOT

FILE = Path("mine.toml")
WORDS = (ROOT.words, schema.SHEET.words, schema.WEAPON.words, schema.EFFECT.words, schema.RULES.words)


class Writer:
    """Writes values in a random layout, and notes the path that each line is about."""

    def __init__(self, random, is_russian):
        self.random, self.is_russian, self.quotes = random, is_russian, random.choice(["", '"'])
        self.lines = []

    def key(self, key):
        twins = (words.twin(key) for words in WORDS if words.get(key) == key)
        key = next(twins, key) if self.is_russian else key
        return key if key.isascii() else f"{self.quotes}{key}{self.quotes}"

    def line(self, text, path):
        remark = f"  # remark {len(self.lines)}, [x] = 'y'" * (self.random.random() < 0.3)
        self.lines.append((text + remark, path))

    def comment(self, path=None):
        if self.random.random() < 0.4:
            self.lines.append((f"# comment {len(self.lines)} [[combatant]]", path))

    def inline(self, value):
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{self.key(key)} = {self.inline(each)}" for key, each in value.items()) + " }"
        return f"[{', '.join(map(self.inline, value))}]" if isinstance(value, list) else json.dumps(value)

    def pair(self, name, value, path):
        style = self.random.random()
        if isinstance(value, dict) and style < 0.4:
            for key, each in value.items():
                self.pair(f"{name}.{self.key(key)}", each, (*path, key))
            return
        self.comment(path)
        if isinstance(value, list) and style < 0.6:
            self.line(f"{name} = [", ("bracket", *path))
            for place, each in enumerate(value):
                self.comment(("bracket", *path) if len(path) > 1 else (*path, place))
                self.line(f"  {self.inline(each)},", (*path, place))
            self.line("]", ("bracket", *path))
        else:
            self.line(f"{name}{self.random.choice(['=', ' = ', '   = '])}{self.inline(value)}", path)

    def table(self, header, name, values, path):
        self.lines.append(("", None))
        self.comment(("bracket", *path))
        self.line(header, ("bracket", *path))
        apart = [key for key, each in values.items() if isinstance(each, dict) and self.random.random() < 0.4]
        for key in values:
            if key not in apart:
                self.pair(self.key(key), values[key], (*path, key))
        for key in apart:
            inner = f"{name}.{self.key(key)}"
            self.table(f"[{inner}]", inner, values[key], (*path, key))

    def document(self, values):
        apart = [key for key in values if key != "title" and self.random.random() < 0.75]
        for key in values:
            if key not in apart:
                self.pair(self.key(key), values[key], (key,))
        for key in self.random.sample(apart, len(apart)):
            name = self.key(key)
            if key == "combatant":
                for place, each in enumerate(values[key]):
                    self.table(f"[[{name}]]", name, each, (key, place))
            elif key == "weapon" and self.random.random() < 0.7:
                for own, each in values[key].items():
                    self.table(f"[{name}.{own}]", f"{name}.{own}", each, (key, own))
            else:
                self.table(f"[{name}]", name, values[key], (key,))
        return [text for text, _path in self.lines]


def sheet(name):
    return {"name": name, "armour": 4, "skills": {"swim": 1, "climb": 2}, "marks": ["scar", "limp", "burn"]}


VALUES = {
    "title": "Bridge",
    "rules": {"precise_lethality": 1, "natural_extremes": True},
    "weapon": {"pike": {"lethality": 2, "effect": {"name": "sore", "turns": 2}}, "mace": {"lethality": 3, "burst": 2}},
    "combatant": [sheet("Ann"), sheet("Bob"), sheet("Cy")],
}


def some_edit(random):
    who = ("combatant", random.randrange(3))
    return random.choice(
        [
            (("title",), "Ford"),
            (("notes",), 'Two "lines"\n# of notes'),
            (("rules", "precise_lethality"), random.choice([None, 3])),
            (("rules", "ties"), "attacker"),
            (("weapon", "pike", "effect", "turns"), random.choice([None, 5])),
            (("weapon", "pike", "effect", "mod"), -2),
            (("weapon", "pike", "effect"), None),
            (("weapon", "mace", "effect"), {"name": "dazed", "turns": 1}),
            (("weapon", random.choice(["pike", "mace"])), None),
            (("weapon", "flail"), {"lethality": 4, "range": "melee"}),
            ((*who, "armour"), random.choice([None, 9])),
            ((*who, "count"), 2),
            ((*who, "skills", random.choice(["swim", "climb", "dodge"])), 3),
            ((*who, "skills", random.choice(["swim", "climb"])), None),
            ((*who, "skills"), None),
            ((*who, "marks", random.randrange(3)), random.choice([None, "tattoo"])),
            ((*who, "marks", 3), "tattoo"),
            ((*who, "wounds"), [{"severity": "light", "spot": "arm"}, "graze"]),
            (who, None),
            (("combatant", 3), sheet("Di")),
        ]
    )


def plainly_edited(path, value):
    node = values = deepcopy(VALUES)
    for key in path[:-1]:
        node = node[key]
    if value is None:
        del node[path[-1]]
    elif isinstance(node, list):
        node[path[-1] : path[-1] + 1] = [value]
    else:
        node[path[-1]] = value
    return "\n".join(f"{key} = {Writer(Random(0), False).inline(each)}" for key, each in values.items())


def is_its_own(line, about, path, value):
    """A line of what is removed, or the one line that holds what is changed."""
    if about is None:
        return not line and value is None
    if about[0] == "bracket":
        return value is None and about[1 : len(path) + 1] == path
    if line.startswith("#"):
        return value is None and about[: len(path)] == path
    return about[: len(path)] == path or path[: len(about)] == about


@pytest.mark.parametrize("batch", range(4))
def test_an_edit_reads_as_intended_and_every_other_line_stays_in_its_place(batch):
    for seed in range(batch * 50, batch * 50 + 50):
        random = Random(seed)
        writer = Writer(random, is_russian=seed % 2)
        before, end = writer.document(VALUES), random.choice(["\n", "\r\n"])
        encoding, last = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1251"]), random.choice(["", end])
        FILE.write_bytes((end.join(before) + last).encode(encoding))
        path, value = some_edit(random)
        draft = Draft(FILE, keeps_unsaved=False)
        draft.set(path, value)
        text = draft.files.encoded(draft.files.own).decode(encoding)
        assert draft.files.reading.scenario == read_scenario(FILE, plainly_edited(path, value)).scenario, seed
        assert text.endswith(end) == bool(last), seed
        after = text.removesuffix(last).split(end)
        others = [line for line, about in writer.lines if not is_its_own(line, about, path, value)]
        remaining = iter(after)
        assert [line for line in others if line not in remaining] == [], (seed, text)
        if value is not None:
            assert re.findall(r"# \w+ \d+", text) == re.findall(r"# \w+ \d+", "\n".join(before)), seed
            assert len(after) - len(before) <= 6, seed
        for place, (line, about) in enumerate(writer.lines):
            if line.startswith("# comment") and about == ("bracket", *path) and value is None:
                assert line not in after, (seed, text)
            if line.startswith("# comment") and about and not is_its_own(*writer.lines[place + 1], path, value):
                assert after[after.index(line) + 1] == before[place + 1], (seed, text)


def draft_of(text):
    FILE.write_text(text, "utf-8")
    return Draft(FILE)


CAPTAINS = '# Ann is the captain\n[[combatant]]\nname = "Ann"\n\n# Bob betrays them\n[[combatant]]\nname = "Bob"\n'
ANN, BOB = CAPTAINS.split("\n\n")


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        (CAPTAINS, lambda draft: draft.remove(draft.entry_of("combatant", "ann")), BOB),
        (CAPTAINS, lambda draft: draft.set(("combatant", 0, "count"), 2), f"{ANN}\ncount = 2\n\n{BOB}"),
        (CAPTAINS, lambda draft: draft.move(draft.entry_of("combatant", "Bob"), -1), f"{BOB}\n{ANN}\n"),
        (CAPTAINS, lambda draft: draft.set(("title",), "T"), f'title = "T"\n\n{CAPTAINS}'),
        (
            "[[combatant]]\nname = 'G'  # two",
            lambda draft: draft.add("combatant", {"name": "A"}),
            "[[combatant]]\nname = 'G'  # two\n\n[[combatant]]\nname = \"A\"",
        ),
        (
            "combatant = { name = 'A' }\n",
            lambda draft: draft.copy("combatant", "A", "B"),
            "combatant = [{ name = 'A' }, { name = \"B\" }]\n",
        ),
        (
            "combatant = [\n  # first\n  { name = 'A' }, # a\n  { name = 'B' }\n]\n",
            lambda draft: draft.move(draft.entry_of("combatant", "A"), 1),
            "combatant = [\n  { name = 'B' },\n  # first\n  { name = 'A' } # a\n]\n",
        ),
        (
            "weapon.pike.lethality = 2\n",
            lambda draft: draft.set(("weapon", "pike", "lethality"), None),
            "[weapon.pike]\n",
        ),
        (
            "[оружие.жало]\nэффект = 'горение' # жжёт\n",
            lambda draft: draft.update(
                ("weapon", "жало"), {"effect": {"name": "горение", "turns": 2}, "stat": "spirit"}
            ),
            '[оружие.жало]\nэффект = { имя = "горение", ходов = 2 } # жжёт\nхарактеристика = "дух"\n',
        ),
        (
            '[["участник"]]\n"имя" = "Ян"\n',
            lambda draft: draft.update(("combatant", 0), {"skills": {"dodge": 1}, "down_after": {"severe": 2}}),
            '[["участник"]]\n"имя" = "Ян"\n"навыки" = { "уворот" = 1 }\n"выбывает_после" = { "тяжёлое" = 2 }\n',
        ),
        (
            "[event.alarm]\nround = 2\n",
            lambda draft: draft.add("event", {"name": "rout", "round": 3}),
            "[event.alarm]\nround = 2\n\n[event.rout]\nround = 3\n",
        ),
        (
            "[zone.a]\nnext_to = ['b', 'c']\n\n[zone.b]\n\n[zone.c]\n",
            lambda draft: draft.remove(draft.entry_of("zone", "b")),
            "[zone.a]\nnext_to = ['c']\n\n[zone.c]\n",
        ),
    ],
)
def test_worked_edits(text, edit, expected):
    edit(draft := draft_of(text))
    assert draft.files.text == expected


def test_a_rename_follows_into_included_files_and_is_one_undo_and_one_reading(monkeypatch):
    party = Path("party.toml")
    party.write_text(
        old := "[weapon.pike] # long\nammo = 2\n[[combatant]]\nname = 'A'\nweapons = 'Pike'\nammo.pike = 1\n"
    )
    draft, readings = draft_of("include = 'party.toml'\ncombatant = [{ name = 'B', weapons = ['pike'] }]"), []
    monkeypatch.setattr(draft_files, "read_scenario", lambda *a, **k: readings.append(1) or read_scenario(*a, **k))
    entry = rename_in_tables(draft, draft.entry_of("weapon", "pike"), "lance")
    assert (len(readings), entry.file.name, party.read_text()) == (1, "party.toml", old)
    draft.files.save()
    assert party.read_text() == old.replace("pike", "lance").replace("'Pike'", '"lance"')
    assert [each.weapons for each in read_scenario(FILE).scenario.combatant] == [("lance",), ("lance",)]
    assert (draft.files.undo(), draft.files.text_of(party), draft.files.is_dirty) == (True, old, True)


def test_a_refused_edit_names_its_field_and_a_faulty_file_can_be_mended():
    draft = draft_of("[[участник]]\nимя = 'Ян'\nброня = 'толстая'\n")
    assert list(draft.files.problems_under(("combatant", 0))) == ["armour"]
    with pytest.raises(EditRefused) as refused:
        draft.update(("combatant", 0), {"armour": 4, "weapons": ["spork"]})
    assert ([fault.at[:3] for fault in refused.value.faults], draft.files.is_dirty) == (
        [("combatant", 0, "weapons")],
        False,
    )
    draft.set(("combatant", 0, "armour"), 4)
    assert draft.files.valid_scenario().combatant[0].armour == 4


def test_clearing_what_a_template_gives_says_where_it_comes_from():
    draft = draft_of("template.t.side = 'x'\n[[combatant]]\nname = 'Ann'\ntemplate = 't'\n")
    with pytest.raises(EditRefused, match="template “t”"):
        draft.update(("combatant", 0), {"side": None})


def test_a_party_file_is_made_from_the_library_and_one_of_it_is_changed_for_one_scenario():
    draft = draft_of("# the captain\n[[combatant]]\nname = 'Ann'\narmour = 5  # plate\n")
    party = draft.include_new(Path("party.toml"))
    draft.move_to(draft.entry_of("combatant", "Ann"), party)
    draft.copy("weapon", "rifle", "old rifle", party)
    draft.override("Ann", {"away": True})
    draft.files.save()
    here, there = (read_scenario(path).scenario for path in (FILE, party))
    assert [(each.combatant[0].away, each.combatant[0].armour) for each in (here, there)] == [(True, 5), (False, 5)]
    assert there.weapon["old rifle"].ammo == there.weapon["rifle"].ammo > 0
    assert "\n# the captain\n# plate\n[[combatant]]\n" in party.read_text()
    draft.override("Ann", {"away": None})
    assert "Ann" not in draft.files.text


def test_unsaved_edits_outlast_the_program_until_they_are_saved_or_discarded():
    draft_of(CAPTAINS).set(("title",), "Kept")
    Draft(Path("new.toml"), "").add("combatant", {"name": "Cy"})
    assert [path.name for path in unsaved_drafts()] == ["mine.toml", "new.toml"]
    draft, new = map(Draft, unsaved_drafts())
    assert (draft.files.is_recovered, draft.files.title, new.files.is_new, "Cy" in new.files.text) == (
        True,
        "Kept",
        True,
        True,
    )
    new.files.discard()
    draft.files.save()
    assert (unsaved_drafts(), "Kept" in FILE.read_text()) == ({}, True)


def test_recovered_edits_never_hide_a_change_made_since():
    draft_of(CAPTAINS).set(("title",), "Mine")
    draft = draft_of("title = 'Theirs'\n")
    assert (draft.files.title, draft.files.undo(), draft.files.title) == ("Theirs", True, "Mine")


def test_an_included_file_that_changed_on_disk_is_not_overwritten():
    Path("party.toml").write_text(CAPTAINS)
    draft = draft_of("include = 'party.toml'")
    draft.set(("combatant", 0, "armour"), 5, Path("party.toml"))
    Path("party.toml").write_text(BOB)
    with pytest.raises(BadFile, match="changed on disk"):
        draft.files.save()
    assert Path("party.toml").read_text() == BOB
