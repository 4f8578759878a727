"""Players play by taps in a real browser, against the real program in a pseudo-terminal."""

import signal
import socket

from tests.support import PROGRAM
from tests.terminal import Terminal
from tests.web.pages import end_turn, fits, is_in_sight, tap
from tests.web.test_a_round import SAVE, Game
from tracker.fight.commands import Attack, Cast, Move
from tracker.fight.session_commands import Volley
from tracker.session import Session
from tracker.session.players.seats import seats
from tracker.storage.disk.paths import bundled_folder, data_folder
from tracker.storage.saves.index import SaveFollower
from tracker.storage.saves.links import Links, Orders, links_file, save_links
from tracker.storage.scenario.reading import read_scenario

SEED = 3
PLAY = [*PROGRAM, "play", SAVE]
# What a page offers now, by an id that no other offer has.
OFFERED = """() => {
    const offer = document.querySelector("#ask form, #home [data-menu]");
    return offer && (offer.dataset.question || offer.dataset.menu);
}"""


def served_fight(*lines, orders=None, scenario="evening-1.toml", **switches):
    """Save a bundled fight, to be served as it opens. Return each player's link."""
    session = Session.new(read_scenario(bundled_folder() / scenario).playable, SEED).played_on(lines)
    session.save_to(SAVE)
    session.close()
    with socket.create_server(("127.0.0.1", 0)) as free:
        links = Links(is_serving=True, port=free.getsockname()[1], **switches)
    players = {player.name: seat for seat, player in seats(session.history).items()}
    for seat in players.values():
        links.renew(seat)
    links.orders = {players[name]: given for name, given in (orders or {}).items()}
    save_links(links_file(session.heading, "table"), links)
    return {name: f"http://127.0.0.1:{links.port}/{links.tokens[seat]}/" for name, seat in players.items()}


def play_deed(page, tile):
    """What, at whom, go: the likeliest target, and the longest burst."""
    tap(page, tile)
    if page.locator(".row >> visible=true").count():
        tap(page, ".row")
    bursts = page.locator(".choices label >> visible=true", has_text="×")
    if bursts.count():
        bursts.last.tap()
    tap(page, ".go")


def play_once(page, still_to_try):
    """Answer with the best of dice, or do one deed."""
    if page.locator("#ask [data-volley]").count():
        for _slot in range(page.locator("[data-slot]").count()):
            tap(page, "[data-face]:last-child")
        tap(page, "#ask .main")
    elif page.locator("#ask .faces").count():
        tap(page, ".faces label:last-child")
        tap(page, "[data-ready]")
    elif page.locator("#ask form").count():
        tap(page, "#ask [data-answer]")
    else:
        wanted = [*still_to_try, ".tile.attack", ".tile.reload"]
        tile = next((tile for tile in wanted if page.locator(f"[data-screen=home] {tile}").count()), None)
        if tile is None:
            end_turn(page)
        else:
            still_to_try.discard(tile)
            play_deed(page, tile)


def test_four_players_play_a_whole_encounter_and_the_gm_presses_nothing_after_the_start(new_page):
    absent_minded = Orders(dodges=True, tracker_rolls=True)
    links = served_fight(orders=dict.fromkeys(("Gleb", "Lida", "Timur"), absent_minded), enemies_play=True)
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        game = Game(gm, {name: new_page(link + "?lang=ru" * (name == "Lida")) for name, link in links.items()})
        gm.wait_for("phones: 4")
        game.type("n")
        still_to_try, taken = {".tile.move", "[data-open='cast:stun']"}, set()
        for _look in range(3000):
            if game.has_ended:
                break
            for page in game.pages.values():
                while (offered := page.evaluate(OFFERED)) and offered not in taken:
                    taken.add(offered)
                    play_once(page, still_to_try)
                    page.wait_for_function(f"old => ({OFFERED})() !== old && sending.hidden", arg=offered)
                    gm.read(0)
        assert all(is_in_sight(page.locator("#turn .outcome")) and fits(page) for page in game.pages.values())
    deeds = {(step.before[step.before.active].name, type(step.entry.intent)) for step in game.history.steps[1:]}
    assert {("Lida", Cast), ("Midge", Attack), ("Vera", Attack)} <= deeds
    assert any(isinstance(entry.intent, Volley) for entry in SaveFollower(SAVE).save.entries)
    assert any((name, Move) in deeds for name in links) and not (data_folder() / "errors.log").exists()


def stop_clock(page, milliseconds_on):
    page.evaluate("later => { const now = performance.now() + later; performance.now = () => now }", milliseconds_on)


def set_hidden(page, is_hidden):
    page.evaluate(
        """value => {
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        is_hidden,
    )


def test_a_turn_survives_a_double_tap_a_changed_question_sleep_and_a_kill(new_page):
    link = served_fight("init Vera 40", "start")["Vera"]
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        vera = new_page(link)
        gm.wait_for("phones: 1")
        game = Game(gm, {})
        assert vera.locator("#unfit").is_hidden()

        # With the page's clock stopped, the second tap comes in no time, however slow the machine is.
        game.type(":check Vera spirit\r")
        tap(vera, ".faces label:last-child")
        spot = vera.locator("[data-ready]").bounding_box()
        vera.evaluate("() => { window.clock = performance.now }")
        stop_clock(vera, 5000)
        game.do(lambda: vera.touchscreen.tap(spot["x"] + 90, spot["y"] + 20))
        vera.locator("aside:not(.sending) [data-open=end]").wait_for()
        stop_clock(vera, 500)
        vera.touchscreen.tap(spot["x"] + 90, spot["y"] + 20)
        assert vera.locator("[data-screen=end]").is_hidden() and "did not count" in vera.inner_text("#refusal")
        vera.evaluate("() => { performance.now = clock }")

        game.type(":check Vera spirit\r")
        game.type(":check Vera strength\r")
        tap(vera, ".faces label")
        game.type(":answer 7\r")
        assert is_in_sight(vera.get_by_text("The question has changed")) and vera.locator("[data-ready]").is_disabled()
        game.do(lambda: tap(vera, "[data-answer=roll]"))

        # A page that has slept shows a stale menu, and what it had picked is gone.
        tap(vera, ".tile.attack")
        tap(vera, ".row")
        target = vera.locator(".picked >> visible=true").inner_text()
        set_hidden(vera, True)
        gm.wait_for("phones: 0")
        game.type(f":kill {target}\r")
        tap(vera, ".go")
        assert is_in_sight(vera.get_by_text("The fight has moved on"))
        set_hidden(vera, False)
        assert is_in_sight(vera.locator("[data-screen=home]"))

        game.do(lambda: play_deed(vera, ".tile.attack"))
    assert is_in_sight(vera.locator("#lost"))
    with Terminal(PLAY) as game.gm:
        game.gm.wait_for("phones: 1")
        game.do(lambda: play_once(vera, set()))
        game.gm.send("\x03")
        assert game.gm.finish() == 0 and is_in_sight(vera.locator("#closed"))


def test_the_page_explains_its_waits_and_changes_its_language(new_page):
    links = served_fight()
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        _vera, gleb = new_page(links["Vera"]), new_page(links["Gleb"])
        gm.wait_for("phones: 2")
        gm.send("n")
        assert is_in_sight(gleb.locator("[data-answer=roll]:enabled"))
        tap(gleb, "#language")
        assert is_in_sight(gleb.locator("#ask").get_by_text("Автобросок"))

        # A program that is frozen neither answers nor hangs up.
        gleb.wait_for_selector("html[data-running]", state="attached")
        tap(gleb, ".faces label")
        gm.process.send_signal(signal.SIGSTOP)
        try:
            tap(gleb, "[data-ready]")
            assert is_in_sight(gleb.locator("#sending")) and is_in_sight(gleb.locator("#lost"))
        finally:
            gm.process.send_signal(signal.SIGCONT)
        gleb.locator("#lost").wait_for(state="hidden")


def test_a_brisk_tap_counts_cover_is_warned_of_and_the_log_returns_to_the_latest(new_page):
    lines = ["cover", "uncover"] * 15
    link = served_fight("init Vera 40", "start", *lines)["Vera"]
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        vera = new_page(link)
        gm.wait_for("phones: 1")
        vera.evaluate("log.scrollTop = 0")
        assert is_in_sight(vera.locator("#latest"))
        tap(vera, ".tile.attack")
        tap(vera, ".row:has([data-sheltered])")
        assert is_in_sight(vera.locator("[data-if=wasted] >> visible=true"))
        tap(vera, ".switch")
        assert not vera.locator("[data-if=wasted] >> visible=true").count()
        tap(vera, ".back")
        tap(vera, ".back")

        stop_clock(vera, 5000)
        tap(vera, "[data-open='throw:flashbang']")
        stop_clock(vera, 5000)
        tap(vera, "[data-needs-target]")
        stop_clock(vera, 200)
        tap(vera, ".go")
        assert "did not count" in vera.inner_text("#refusal")
        stop_clock(vera, 400)
        Game(gm, {}).do(lambda: tap(vera, ".go"))
        vera.locator("#latest").wait_for(state="hidden")


def test_a_browser_that_cannot_run_the_page_says_so(new_page):
    link = served_fight()["Vera"]
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        page = new_page()
        page.route("**/play.js", lambda route: route.abort())
        page.goto(link)
        assert is_in_sight(page.locator("#unfit"))


def test_a_blast_names_whom_it_hits_and_spares_and_a_long_volley_says_what_lies_below(new_page):
    order = ("init Anton 50", "init Warden 40", "init Kira 9", "init Vesna 8")
    links = served_fight("set Kira zone=dais", *order, "start", scenario="warden.toml", enemies_play=True)
    with Terminal(PLAY) as gm:
        gm.wait_for("phones: 0")
        anton, kira = new_page(links["Anton"]), new_page(links["Kira"])
        gm.wait_for("phones: 2")
        tap(anton, "[data-open='throw:frag']")
        assert is_in_sight(anton.locator(".warnings .demand >> visible=true", has_text="own side: Kira"))
        tap(anton, ".row:has([value=Kira])")
        assert is_in_sight(anton.locator(".warnings .sent >> visible=true", has_text="spared: Kira"))
        tap(anton, "[data-back]")
        end_turn(anton)
        assert is_in_sight(kira.locator(".below"))
        kira.evaluate("ask.scrollTop = ask.scrollHeight")
        kira.locator(".below").wait_for(state="hidden")
