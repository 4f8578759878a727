import re
from pathlib import Path

import pytest

from tools.reference import DOCS, language_of, regenerated_text
from tracker.fight.objections import OBJECTIONS
from tracker.fight.schema import RULES
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import VERBS

PAGES = sorted([*DOCS.glob("*.md"), *DOCS.parent.glob("README*.md")])


def anchors_of(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_tables_follow_the_code_its_links_lead_somewhere_and_its_examples_read(page):
    text = page.read_text("utf-8")
    assert regenerated_text(page) == text, "run: make reference"
    assert [link for link in re.findall(r"\]\(([^):]+)\)", text) if not leads_somewhere(page, link)] == []
    for party in ("party.toml", "отряд.toml"):
        Path(party).touch()
    for example in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        assert read_scenario(Path("example.toml"), example).warnings == []


def test_the_command_reference_has_every_verb():
    text = (DOCS / "commands.md").read_text("utf-8")
    assert [verb for verb in VERBS if f"| `{verb}" not in text] == []


@pytest.mark.parametrize(("page", "spelled"), [("rules.md", str), ("rules.ru.md", RULES.words.twin)])
def test_the_rules_have_every_number_that_a_refusal_quotes_and_every_house_rule(page, spelled):
    text = (DOCS / page).read_text("utf-8")
    assert [rule for rule, _message in OBJECTIONS.values() if f"| {rule} |" not in text] == []
    assert [key for key in RULES.keys if f"| `{spelled(key)}` |" not in text] == []


@pytest.mark.parametrize(("page", "name"), [("program.md", "Bo"), ("program.ru.md", "Борис")])
def test_the_python_example_runs(capsys, page, name):
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    exec(example, {})
    assert f"not-your-turn {name}: it is someone else's turn (tracker rule 3.4)" in capsys.readouterr().out


def test_every_file_that_the_architecture_names_exists():
    names = re.findall(r"`(\w+/[\w/.]*)`", (DOCS / "architecture.md").read_text("utf-8"))
    roots = (DOCS.parent, DOCS.parent / "tracker")
    assert len(names) > 20
    assert [name for name in names if not any((root / name).exists() for root in roots)] == []


@pytest.mark.parametrize("page", ["guide.md", "guide.ru.md"])
def test_the_guide_has_at_most_4000_words(page):
    assert len((DOCS / page).read_text("utf-8").split()) <= 4000


def test_every_picture_is_shown_on_a_page():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    shown = set(re.findall(r"pictures/([\w.]+)\)", text))
    assert shown == {picture.name for picture in (DOCS / "pictures").iterdir()}


@pytest.mark.parametrize(("readme", "language"), [("README.md", "en"), ("README.ru.md", "ru")])
def test_the_readme_leads_to_every_page(readme, language):
    text = (DOCS.parent / readme).read_text("utf-8")
    pages = [page.name for page in DOCS.glob("*.md") if language_of(page) == language]
    assert [name for name in pages if f"(docs/{name})" not in text] == []
