"""The GM's pages: each has a Russian twin, and the commands that they show are understood."""

import re
import shlex

import pytest

from tests.support import Fight, scenario_of
from tools.reference import DOCS, language_of
from tracker.cli.main import program
from tracker.errors import CommandError
from tracker.text.grammar import parse, usage_of

FOR_MAINTAINERS = ("architecture.md", "speed.md")
PAGES = [*sorted(DOCS.parent.glob("README*.md")), *sorted(DOCS.glob("*.md"))]
PAGES = [page for page in PAGES if page.name not in FOR_MAINTAINERS]
ENGLISH = [page for page in PAGES if language_of(page) == "en"]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Whom and what the examples name. Seven commands have been played, for the corrections to refer to.
CASTS = {
    "en": """
        weapon = { carbine = { range = "ranged", burst = 3 }, blade = {} }
        template.mook = { side = "gang", weapons = ["rifle"] }
        event = [{ name = "alarm", round = 9, note = "!" }]
        [[combatant]]
        name = "Anna"
        weapons = ["carbine", "rifle"]
        grenades = { frag = 1, smoke = 1 }
        abilities = ["stun"]
        [[combatant]]
        name = "Boris"
        side = "party"
        zone = "yard"
        weapons = ["blade"]
        [[combatant]]
        name = "Guard"
        template = "mook"
        count = 3
        zone = "hall"
        [[combatant]]
        name = "Troll"
    """,
    "ru": """
        weapon = { "карабин" = { range = "ranged", burst = 3 }, "клинок" = {} }
        template."бандит" = { side = "банда", weapons = ["автомат"] }
        event = [{ name = "тревога", round = 9, note = "!" }]
        [[combatant]]
        name = "Анна"
        weapons = ["карабин", "автомат"]
        grenades = { "осколочная" = 1, "дымовая" = 1, "светошумовая" = 1 }
        abilities = ["оглушение"]
        [[combatant]]
        name = "Борис"
        side = "отряд"
        zone = "двор"
        weapons = ["клинок"]
        [[combatant]]
        name = "Охранник"
        template = "бандит"
        count = 3
        zone = "зал"
        [[combatant]]
        name = "Тролль"
    """,
}


def twin_of(page):
    return page.with_suffix(".ru.md")


def outline(page):
    """Its headings by depth, its examples by kind and its generated tables, in order."""
    text = FENCED.sub(r"```\1", page.read_text("utf-8"))
    return re.findall(r"^(?:#+(?= )|```\w*|<!-- [\w-]+ -->)", text, re.MULTILINE)


def blocks(page, kind):
    return [text for found, text in FENCED.findall(page.read_text("utf-8")) if found == kind]


def spans(page):
    return re.findall(r"(?<!`)`([^`]+)`(?!`)", FENCED.sub("", page.read_text("utf-8")))


def commands_in(page):
    """The lines of its plain examples, and each quoted line that has no placeholder in capitals and sets no key."""
    lines = [line for text in blocks(page, "text") if page.name.startswith("commands") for line in text.splitlines()]
    quoted = [span for span in spans(page) if usage_of(span) and " " in span and not span.startswith("--")]
    return lines + [span for span in quoted if not re.search(r"\b[A-ZА-Я]+\b|\[|…| = |xN", span)]


@pytest.mark.parametrize("page", ENGLISH, ids=lambda page: page.name)
def test_it_has_a_russian_twin_with_the_same_outline_and_each_leads_to_the_other(page):
    twin = twin_of(page)
    assert outline(twin) == outline(page)
    assert f"]({twin.name})" in page.read_text("utf-8")
    links = re.findall(r"\]\(([^#):]+\.md)", twin.read_text("utf-8"))
    assert [link for link in links if not link.endswith((".ru.md", *FOR_MAINTAINERS))] == [page.name]


@pytest.mark.parametrize("language", CASTS)
def test_every_command_that_it_shows_is_understood(language):
    session = Fight("start dice 20 1 1 1 1 1" + ";note -" * 6, scenario=scenario_of(CASTS[language])).session
    lines = [line for page in PAGES if language_of(page) == language for line in commands_in(page)]
    refused = {}
    for line in lines:
        try:
            parse(line, session.state, session.history)
        except CommandError as error:
            refused[line] = str(error)
    assert refused == {}
    assert len(lines) > 50


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_call_that_it_shows_has_a_verb_and_options_that_exist(page):
    lines = [line for kind in ("sh", "powershell") for text in blocks(page, kind) for line in text.splitlines()]
    calls = [shlex.split(line, comments=True)[1:] for line in lines + spans(page) if line.startswith("tracker ")]
    for verb, *words in filter(None, calls):
        command = program.get_command(None, verb)
        assert command, verb
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word.strip("[]") for word in words if re.match(r"\[?--?[a-z]", word)} <= options, verb
