"""A fight with reinforcements, from start to end: the real program, the players' own dice and a phone in a browser."""

import socket
from pathlib import Path

from tests.support import PROGRAM
from tests.terminal import Terminal
from tests.web.test_a_round import FACE, SAVE, Game, link_of
from tracker.analysis.sides import is_decided
from tracker.session import Session
from tracker.storage.disk.paths import data_folder, settings_file
from tracker.storage.saves.links import Links, links_file, save_links
from tracker.storage.scenario.reading import read_scenario


def new_fight(scenario):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text('dice = "players"')
    session = Session.new(read_scenario(scenario).playable, seed=2)
    session.save_to(SAVE)
    session.close()
    with socket.create_server(("127.0.0.1", 0)) as free:
        save_links(links_file(session.heading, "table"), Links(port=free.getsockname()[1]))
    return SAVE


def answer_one(game):
    """On the phone if its player has one, and else at the GM's prompt."""
    question = game.history.agenda.question
    if (page := game.page_of(question.who)) is None:
        game.type(":answer ?\r")
        return
    form = game.form_on(page)
    if question.kind != "choice":
        form.locator("label").nth(min(FACE, question.sides) - 1).tap()
    game.do(form.locator("[data-answer]" if question.kind == "choice" else "[data-ready]").first.tap)
    game.taps.append(question.kind)


def play_to_the_end(game):
    """Tactics choose for everyone, and the players roll."""
    game.type("n")
    while not game.history.state.ended:
        state = game.history.state
        if game.history.agenda.question:
            answer_one(game)
        elif is_decided(state) or state.round > 12:
            game.type(":end\r")
        else:
            game.type(":auto force\r" if state.belongs_to_player(state[state.active]) else ":auto all\r")


def test_an_event_adds_enemies_a_companion_and_a_player(new_page):
    with Terminal([*PROGRAM, "play", new_fight(Path(__file__).with_name("weir.toml"))]) as gm:
        gm.wait_for("Set-up")
        game = Game(gm, {"Tove": new_page(link_of(gm, "\x171", "Tove"))})
        gm.wait_for("phones: 1")
        gm.send("q")
        play_to_the_end(game)
    assert [one.name for one in game.history.state.roster[2:]] == ["Netter 1", "Netter 2", "Otter", "Pim"]
    assert {"initiative", "attack"} <= {*game.taps} and not (data_folder() / "errors.log").exists()
