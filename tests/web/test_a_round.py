"""Two players in a real browser, against the real program in a pseudo-terminal."""

import re
import socket
import time
from pathlib import Path

from tests.support import PROGRAM
from tests.terminal import Terminal
from tests.web.pages import end_turn, fits, is_in_sight
from tracker.session import Session
from tracker.session.players.seats import player_of
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.saves.index import SaveFollower
from tracker.storage.saves.links import Links, links_file, save_links
from tracker.storage.scenario.reading import read_scenario

FACE = 13
SAVE = Path("fight.toml")


def link_of(gm, key, name):
    gm.send(key)
    gm.wait_for(f"Phones · {name}")
    while gm.read(0.1):
        pass
    return re.search(r"http://\S+/", gm.text)[0]


class Game:
    def __init__(self, gm, pages):
        self.gm, self.pages, self._follower, self.taps = gm, pages, SaveFollower(SAVE), []
        self._answered = []

    @property
    def history(self):
        return self._follower.save.history

    @property
    def has_ended(self):
        self.gm.read(0.02)
        self._follower.has_news()
        return self.history.state.ended

    def do(self, work):
        """And wait until the save has it."""
        entries, deadline = len(self._follower.save.entries), time.monotonic() + 60
        work()
        while len(self._follower.save.entries) == entries:
            assert time.monotonic() < deadline, self.gm.text
            self.gm.read(0.05)
            self._follower.has_news()
        while self.gm.read(0.05):
            pass
        self._follower.has_news()

    def type(self, keys):
        self.do(lambda: self.gm.send(keys))

    def page_of(self, who):
        player = player_of(self.history.state, who)
        return player and self.pages.get(player.name)

    def form_on(self, page):
        """The next question on a page: one that has not been answered there."""
        form = page.locator("#ask form" + "".join(f':not([data-question="{old}"])' for old in self._answered))
        self._answered = [*self._answered[-8:], form.get_attribute("data-question")]
        page.locator("#sending").wait_for(state="hidden")
        return page.locator(f'[data-question="{self._answered[-1]}"]')

    def answer_all(self):
        while question := self.history.agenda.question:
            page = self.page_of(question.who)
            if page is None:
                assert question.kind == "choice"
                self.type(":answer ?\r" if "Defence:" not in self.gm.text else "\r")
                continue
            form = self.form_on(page)
            assert is_in_sight(form) and fits(page)
            if question.kind != "choice":
                form.locator("label").nth(FACE - 1).tap()
            self.do(form.locator("[data-answer]" if question.kind == "choice" else "[data-ready]").first.tap)
            self.taps.append(question.kind)

    def play_a_turn(self):
        state = self.history.state
        one = state[state.active]
        if (page := self.page_of(one.id)) is None:
            self.type(
                ":attack Vera\r" if one.name == "Looter 1" else ":attack Lida\r" if one.name == "Looter 2" else "n"
            )
            if self.history.state.active == one.id:
                self.answer_all()
                self.type("n")
        else:
            if one.owner is None:
                self.type(":attack Looter 4\r")
                self.answer_all()
            page.locator("#home h2", has_text=one.name).wait_for()
            self.do(lambda page=page: end_turn(page))
            # Or the GM's next key would be taken for one that crossed with the tap.
            time.sleep(1)
        self.answer_all()


def new_fight():
    """On a port of its own, which no other test will take while the program is down."""
    session = Session.new(read_scenario(bundled_folder() / "evening-1.toml").scenario, seed=3)
    session.save_to(SAVE)
    session.close()
    with socket.create_server(("127.0.0.1", 0)) as free:
        save_links(links_file(session.heading, "table"), Links(port=free.getsockname()[1]))
    return SAVE


def test_two_players_play_a_round_by_taps_and_carry_on_after_the_gms_program_is_killed(new_page):
    with Terminal([*PROGRAM, "play", new_fight()]) as gm:
        gm.wait_for("Set-up")
        pages = {
            "Vera": new_page(link_of(gm, "\x171", "Vera")),
            "Lida": new_page(link_of(gm, "3", "Lida") + "?lang=ru"),
        }
        gm.wait_for("phones: 2")
        game = Game(gm, pages)
        game.type("qn")
        game.answer_all()
        while game.history.state.round == 1:
            game.play_a_turn()
        theirs = [die for played in game.history.steps for die in played.entry.rolled if die.who in (0, 2)]
        assert {die.face for die in theirs} == {FACE} and {"initiative", "choice", "defence", "attack"} <= {*game.taps}
        assert is_in_sight(pages["Lida"].locator("#turn", has_text="Раунд 2"))
        assert all(page.evaluate("buzzes") >= 4 for page in pages.values())
        game.type(":check Vera, Lida spirit\r")
    assert all(is_in_sight(page.locator("#lost")) for page in pages.values())
    with Terminal([*PROGRAM, "play", SAVE]) as game.gm:
        game.gm.wait_for("phones: 2")
        game.answer_all()
        assert game.history.steps[-1].entry.dice == (FACE, FACE)
        assert all(page.locator("#lost").is_hidden() for page in pages.values())
        game.gm.send("\x03")
        assert game.gm.finish() == 0
