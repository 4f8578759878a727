"""Pictures of the screens. `make snapshots` takes them again; look at each that changes."""

import pytest

from tests.support import ROOT
from tests.ui.driving import Hands, encounter, names_of
from tracker.storage.disk.paths import bundled_folder, is_bundled, toml_files
from tracker.text.language.i18n import set_language
from tracker.ui import requests

SCRIPTS = {
    "en": (
        "checkpoint",
        "init Anna 25;start;throw flash at zone:yard dice 6 14 20;attack Guard 1 dice 12 11;"
        "fear Gunner of Anna dice 4 3;cover Boris;hold Anna breath",
    ),
    "ru": (
        "лаборатория",
        "инициатива Кира 25;начать;бросить свето в зона:зал кости 6 14 20;атака Охранник 1 кости 12 11;"
        "страх Куратор от Кира кости 1 3;укрытие Мира;задержать Кира моргание",
    ),
}


def staged(language, keys="", played=True, **settings):
    set_language(language)
    scenario, script = SCRIPTS[language]
    hands = Hands(scenario, seed=3, **settings)
    for line in script.split(";") if played else ():
        hands.page.session.execute(line)
    return hands.press(keys).app()


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("keys", ["", "a"], ids=["turn", "attack"])
def test_table(snap_compare, language, size, keys):
    assert snap_compare(staged(language, keys), terminal_size=size)


@pytest.mark.parametrize("theme", ["textual-dark", "textual-light"])
@pytest.mark.parametrize("page", ["home", "prep", "replay", "watch"])
def test_other_pages(snap_compare, page, theme, monkeypatch):
    monkeypatch.setattr(
        "tracker.storage.scenario.index.scenario_files", lambda: list(filter(is_bundled, toml_files(bundled_folder())))
    )
    hands, sample = Hands(None, theme=theme), ROOT / "saves/sample.toml"
    if page == "prep":
        hands.open(requests.Prepare(bundled_folder() / "checkpoint.toml"))
    elif page == "replay":
        hands.open(requests.ReplayFile(sample))
        hands.press("mm")
    elif page == "watch":
        hands.open(requests.WatchFile(sample))
    assert snap_compare(hands.app(), terminal_size=(80, 24))


DIALOGS = {
    "sheet-editor": "=↓↓↓↓↓↓↓↓↓↓1.5↑",
    "settings": "P",
    "help": "?",
    "palette": "⌘",
    "summary": "B",
    "export": "Y",
}


@pytest.mark.parametrize(
    ("language", "theme", "size"),
    [("en", "textual-dark", (80, 24)), ("ru", "textual-light", (120, 36))],
    ids=["en-dark-80x24", "ru-light-120x36"],
)
@pytest.mark.parametrize("dialog", DIALOGS)
def test_dialogs(snap_compare, dialog, language, theme, size):
    assert snap_compare(staged(language, theme=theme), names_of(DIALOGS[dialog]), size)


@pytest.mark.parametrize(("language", "size"), [("en", (80, 24)), ("ru", (120, 36))], ids=["en-80x24", "ru-120x36"])
@pytest.mark.parametrize("keys", ["", "'↓", "\\"], ids=["turn", "ability", "zones"])
def test_encounter(snap_compare, language, size, keys):
    set_language(language)
    hands = Hands(encounter(), seed=3)
    hands.page.session.played_on(["start", "throw fog at zone:court", *["next"] * 5, "effect Vesta held"])
    assert snap_compare(hands.press("⎋" + keys).app(), terminal_size=size)


@pytest.mark.parametrize(("language", "size"), [("en", (80, 24)), ("ru", (120, 36))], ids=["en-80x24", "ru-120x36"])
def test_crowd(snap_compare, language, size):
    set_language(language)
    assert snap_compare(Hands("siege", seed=3).press("nⒶ").app(), terminal_size=size)


def test_set_up(snap_compare):
    assert snap_compare(staged("en", played=False), terminal_size=(80, 24))


def test_grenade_in_a_light_theme(snap_compare):
    assert snap_compare(staged("ru", "gz", theme="textual-light"), terminal_size=(80, 24))


@pytest.mark.parametrize(("language", "size"), [("en", (80, 24)), ("ru", (120, 36))], ids=["en-80x24", "ru-120x36"])
def test_prep_weapon_editor(snap_compare, language, size):
    set_language(language)
    hands = Hands(requests.Prepare(bundled_folder() / "gallery.toml"))
    assert snap_compare(hands.app(), names_of("⇥⏎"), size)
