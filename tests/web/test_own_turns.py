"""Players play their own turns: deeds, plans, lines and standing orders, under the GM's switches."""

import asyncio
import re

import aiohttp
import pytest

from tests.ui.driving import Piloted
from tests.web.hosting import Phone, hosted
from tests.web.test_links import go_on, reopen
from tracker.fight.commands import Act
from tracker.storage.saves.links import Orders
from tracker.ui.table.sharing import race_guard
from tracker.web import server

SHOT = "attack Ida with gun by Rolf force rolled Rolf 20"
AT_ROLF = {"targets": ["Rolf"]}
WORDS = 'kill Rolf; [b]x[/] <img src=x> "force" \x1b[2J'


@pytest.fixture(autouse=True)
def quick_to_notice(monkeypatch):
    monkeypatch.setattr(race_guard, "SECONDS_TO_NOTICE", 0)


def plans(gm):
    return [plan.line for plan in gm.page.session.agenda.plans]


async def plan(phone, offer, **picks):
    return await phone.deed(offer, (await phone.find("fetch"))[0], **picks)


@hosted
async def test_a_deed_happens_at_once_asks_for_its_dice_and_is_undone(gm):
    ida = await gm.do("start").phone("Ida")
    assert (await ida.deed("attack:gun", strikes=2, **AT_ROLF), gm.awaited) == (200, ("Ida", "attack"))
    while gm.awaited:
        assert await ida.tap(1) == 200
    assert gm.page.steps[-1].entry.intent.strikes == 2
    assert (await ida.deed("cover"), gm.page.state[0].in_cover, gm.press("u").page.state[0].in_cover) == (
        200,
        True,
        False,
    )


@hosted
async def test_a_repeated_late_or_foreign_deed_changes_nothing(gm):
    ida, nell, table = await gm.do("start").phone("Ida"), gm.link("Nell"), gm.link()
    (menu,) = await ida.find("menu")
    assert [await other.deed("move", menu) for other in (nell, table)] == [409, 403]
    assert ((await nell.get(f"menu?id={menu}"))[0], (await table.get(f"menu?id={menu}"))[0]) == (409, 403)
    assert sorted(await asyncio.gather(ida.deed("move", menu), ida.deed("move", menu))) == [200, 409]
    entries = gm.press("u").entries
    assert (await ida.deed("move", menu), "moved on" in ida.told, gm.entries) == (409, True, entries)


@hosted
async def test_a_secret_command_neither_spoils_a_tap_nor_changes_the_page(gm):
    ida = await gm.do("start").phone("Ida")
    before = await ida.page()
    gm.do("note psst", "effect Ida curse -3 secret")
    assert await ida.page() == before


@hosted
async def test_a_bad_deed_is_refused_with_a_reason_and_changes_nothing(gm):
    ida = await gm.do("start", "hide Troll").phone("Ida")
    entries = gm.entries
    for offer, picks, status in [
        ("kill", AT_ROLF, 409),
        ("attack:gun", {}, 409),
        ("attack:gun", {"targets": ["Troll"]}, 409),
        ("attack:gun", {"strikes": 99, **AT_ROLF}, 409),
        ("attack:gun", {"aim": "x" * 41, **AT_ROLF}, 409),
        ("attack:gun", {"force": True, **AT_ROLF}, 400),
        ("attack:gun", {"by": 1, **AT_ROLF}, 400),
        ("act", {"text": "wins"}, 400),
        ("act", {}, 409),
        ("move", {"zone": "nowhere"}, 409),
        ("move", {"zone": "x" * 4000}, 413),
    ]:
        assert (await ida.deed(offer, **picks), 0 < len(ida.told) < 80, "Troll" in ida.told) == (status, True, False)
    assert gm.entries == entries


@hosted
async def test_what_is_closed_has_its_reason_and_panic_says_what_it_demands(gm):
    page = await gm.do("start", "effect Ida fleeing").link("Ida").page()
    assert "you can only run away" in page and 'data-offer="move"' in page and 'data-offer="attack' not in page
    assert re.search("disabled><span><b>Attack: .*<small>Ida", page) and "%" not in page


@hosted
async def test_no_deed_lands_under_the_gms_form_or_changes_the_next_key(gm, monkeypatch):
    monkeypatch.setattr(race_guard, "SECONDS_TO_NOTICE", 1000)
    ida = await gm.do("start").phone("Ida")
    gm.press("a")
    assert (await ida.deed("move"), gm.press("⎋").page.mode) == (409, None)
    for key in "un":
        assert await ida.deed("move") == 200
        entries = gm.entries
        assert (gm.press(key).entries, "just moved on" in gm.shows(width=90)) == (entries, True)


@hosted
async def test_a_deed_can_wait_for_a_yes_be_declined_or_lapse(gm):
    ida = await gm.do("start").press("@d⎋").phone("Ida")
    (menu,), entries = await ida.find("menu"), gm.entries
    assert ([await ida.deed("move", menu) for _tap in range(2)], gm.entries) == ([200, 409], entries)
    assert "Ida, move" in gm.shows() and "Waiting for the GM" in await ida.page()
    assert gm.do("put-away").entries == entries and "said no" in await ida.page()
    assert (await ida.deed("move"), gm.do("take-up").commands[-1]) == (200, "move")
    assert (await ida.deed("move"), "has sent anything" in gm.press("n").do("take-up").shows(width=70)) == (200, True)


@hosted
async def test_phones_can_be_kept_to_answers(gm):
    ida = await gm.do("start").phone("Ida")
    (menu,) = await ida.find("menu")
    gm.press("@dd⎋")
    assert (await ida.deed("move", menu), await ida.find("offer"), await ida.tap("end")) == (403, [], 200)


@hosted
async def test_a_line_is_text_outlasts_the_table_and_is_read_as_the_players_deed(gm):
    ida = await gm.do("start").phone("Ida")
    entries = gm.entries
    assert [await ida.post("line", json={"text": WORDS}) for _tap in range(2)] == [200, 200]
    assert gm.entries == entries and "<img" not in await ida.page() and "src=x" not in await gm.link("Nell").page()
    text = WORDS.replace("\x1b", "\ufffd")
    shown = reopen(gm).shows(width=90)
    assert text in shown and "→ attack Rolf with gun" in shown
    assert gm.do("take-up").page.session.agenda.waiting[0].line == "attack Rolf with gun"
    assert "take it up" not in reopen(gm).shows(width=90)


@hosted
async def test_a_line_with_no_deed_becomes_an_act(gm):
    text = "What is [b]there[/]?"
    assert await gm.do("start").link("Ida").post("line", json={"text": text}) == 200
    assert text in reopen(gm).shows(width=90) and text in gm.do("take-up").press("⎋").shows(width=90)
    assert gm.do("take-up").press("⏎").page.steps[-1].entry.intent == Act(text)
    assert "take it up" not in reopen(gm).shows(width=90)


@hosted
async def test_lines_have_limits(gm):
    ida = gm.do("start").link("Ida")
    texts = (" ", "я" * 301, "я" * 300, "two", "three", "four")
    assert [await ida.post("line", json={"text": text}) for text in texts] == [400, 400, 200, 200, 200, 429]
    assert await gm.link().post("line", json={"text": "hello"}) == 403


@hosted
async def test_a_player_lines_up_deeds_and_drops_one_but_none_of_the_gms(gm):
    nell = await gm.do("start", "plan Nell note psst").phone("Nell")
    (menu,) = await nell.find("fetch")
    assert "Add to the plan" in await nell.page(f"menu?id={menu}")
    assert [await nell.deed("move", menu), await nell.deed("move", menu), await plan(nell, "cover")] == [200, 409, 200]
    first, _second = await nell.find("yes")
    assert "psst" not in await nell.page() and await gm.link("Ida").tap("yes", first) == 409
    assert ([await nell.tap("yes", first) for _tap in range(2)], plans(gm)) == ([200, 409], ["note psst", "cover Nell"])
    assert len(plans(reopen(gm).press("u"))) == 3


@hosted
async def test_with_both_switches_enemies_and_plans_play_and_undo_holds(gm):
    gm.do("remove Gnat, Seer, Troll", "set Rolf actions=1", "init Rolf 40", "init Ida 30", "init Nell 29").press(
        "@e1ot2ot⎋"
    )
    ida, nell = await gm.phone("Ida"), await gm.phone("Nell")
    gm.do("set Ida, Nell armour=30", "start")
    assert gm.json["active"] == "Ida" and (await plan(nell, "cover"), await plan(nell, "next")) == (200, 200)
    assert (await ida.tap("end"), gm.json["active"], gm.json["round"], plans(gm)) == (200, "Ida", 2, [])
    while gm.json["active"] != "Nell":
        gm.press("u")
    assert (gm.press("").json["active"], plans(gm)) == ("Nell", ["next"])
    assert await nell.tap("yes", (await nell.find("yes"))[-1]) == 200 and gm.json["round"] == 2


@hosted
async def test_with_both_switches_the_last_enemys_fall_ends_the_fight_unless_that_is_undone(gm):
    gm.do("remove Seer, Troll", "init Ida 40", "start").press("@e⎋")
    assert (gm.do("kill Rolf").json["ended"], gm.press("u").json["ended"], gm.press("n").json["ended"]) == (
        True,
        False,
        False,
    )


@hosted
async def test_a_plan_stops_at_a_deed_that_has_become_impossible(gm):
    gm.do("remove Gnat", "init Ida 30", "init Nell 29", "start").press("@e⎋")
    ida, nell = gm.link("Ida"), gm.link("Nell")
    assert (await plan(nell, "attack:unarmed", **AT_ROLF), await plan(nell, "next")) == (200, 200)
    gm.do("kill Rolf")
    assert (await ida.tap("end"), gm.press("").json["active"], plans(gm)) == (200, "Nell", ["next"])
    assert re.search("has stopped at “Attack: unarmed → Rolf”. Rolf is dead<", await nell.page())


@pytest.mark.parametrize("is_ended_by_gm", [True, False])
@hosted
async def test_what_is_left_of_a_plan_goes_with_its_turn(gm, is_ended_by_gm):
    gm.do("remove Gnat, Troll", "set Ida, Nell armour=30 actions=9")
    gm.do("init Ida 30", "init Nell 29", "start").press("@e1ot2ot⎋")
    ida, nell = await gm.phone("Ida"), await gm.phone("Nell")
    assert (await plan(nell, "attack:unarmed", **AT_ROLF), await plan(nell, "next")) == (200, 200)
    gm.do("kill Rolf")
    assert (await ida.tap("end"), plans(gm)) == (200, ["next"])
    assert gm.press("n") if is_ended_by_gm else await nell.tap("end") == 200
    assert (gm.json["round"], plans(gm)) == (2, [])
    assert (await ida.tap("end"), gm.json["active"], gm.json["round"]) == (200, "Nell", 2)
    while gm.json["round"] == 2 or gm.json["active"] != "Nell":
        gm.press("u")
    assert plans(gm) == ["next"]


@hosted
async def test_a_plan_for_a_turn_to_come_is_kept(gm):
    gm.do("remove Gnat", "init Ida 30", "init Nell 29", "start", "plan Ida cover")
    ida, _nell = await gm.phone("Ida"), await gm.phone("Nell")
    assert (await ida.tap("end"), await plan(ida, "next"), len(plans(gm.press("n")))) == (200, 200, 2)


@hosted
async def test_the_table_says_how_many_undos_take_a_move_back(gm):
    gm.do("remove Gnat, Nell", "set Ida armour=30", "init Ida 30", "start").press("@e1ot⎋")
    ida = await gm.phone("Ida")
    assert (await ida.deed("move"), "u takes it back" in gm.shows(width=120)) == (200, True)
    steps = len(gm.page.steps)
    await ida.tap("end")
    count = int(re.search(r"u ×(\d+) takes it back", gm.shows(width=120))[1])
    assert len(gm.press("u" * (count - 1)).page.steps) > steps == len(gm.press("u").page.steps)


@hosted
async def test_a_grenade_reaches_a_hidden_enemy_in_its_zone_and_tells_the_player_nothing(gm):
    gm.do("set all zone=near", "set Rolf, Troll zone=far", "set Ida grenades.frag=1", "rule show_map=yes")
    ida = await gm.do("hide Troll, Seer", "start").press("@1t⎋").phone("Ida")
    assert await ida.deed("throw:frag", **AT_ROLF) == 200
    assert [gm.page.state[who].name for who in gm.page.steps[-1].entry.intent.targets] == ["Rolf", "Troll"]
    assert "Troll" not in await ida.page()


@hosted
async def test_a_player_reads_their_own_rolls_against_a_hidden_attacker(gm):
    ida = await gm.do("start", "hide Rolf").phone("Ida")
    gm.do("attack Ida with gun by Rolf force rolled Rolf 15")
    assert (await ida.tap("dodge"), await ida.tap(19)) == (200, 200)
    page = re.sub("<[^>]+>", "", await ida.page())
    assert re.search(r"out of sight\s+Ida: dodge 19", page) and "Rolf" not in page


@hosted
async def test_an_undo_is_told_unless_the_players_never_saw_what_it_undid(gm):
    ida = await gm.do("start").phone("Ida")

    async def is_told():
        return "has taken back" in await ida.page()

    gm.do("note psst")
    assert not await is_told() and gm.press("u") and not await is_told()
    assert await ida.deed("move") == 200 and not await is_told() and gm.press("u") and await is_told()
    assert gm.do("note psst") and await is_told()
    assert await ida.deed("move") == 200 and not await is_told()


@hosted
async def test_a_players_line_leaves_room_for_who_is_waited_for(gm):
    ida, nell = await gm.do("start").phone("Ida"), await gm.phone("Nell")
    await nell.post("line", json={"text": "I climb the wall and look round. " * 8})
    gm.do("check Ida strength", "check Nell strength", "check Nell spirit")
    await ida.tap(5)
    gm.do("check Ida spirit")
    for height in (7, 8, 10):
        shown = gm.shows(height=height)
        assert "I climb" in shown and {"Ida", "Nell"} <= {*re.findall(r"\w+", shown.partition("Waiting for")[2])}


@hosted
async def test_a_die_says_what_it_is_for(gm):
    ida = await gm.do("start").phone("Ida")
    gm.do("check Ida strength")
    assert "strength" in re.search("(?s)<form data-question.*?remarks", await ida.page())[0]
    await ida.tap(5)
    gm.do("fear Ida")
    assert "you panic" in await ida.page() and await ida.tap(1) == 200 and "3 fleeing" in await ida.page()


@hosted
async def test_a_page_speaks_to_one_who_has_no_rulebook(gm):
    gm.do("add Townsman x4", "set all zone=far", "set Ida zone=near", "rule show_map=yes", "init Ida 40", "start")
    ida = await gm.do("wound Ida light", "wound Ida severe").phone("Ida")
    page = await ida.page()
    assert all(words in page for words in ("Hold your breath", "four Townsmen", "ammo\u00a0")) and "(rule" not in page
    assert ">bleeding<" in ida.first_news["parts"]["own"]
    gm.do("remove Gnat", "define ability patch actions=2", "set Ida abilities=patch", "ready", "next")
    assert "It takes 2 actions, more than" in await ida.page(f"menu?id={(await ida.find('fetch'))[0]}")
    assert "Tell the GM what you do" in await gm.press("u@dd⎋").link("Ida").page()


@hosted
async def test_a_players_russian_browser_gets_russian_until_they_choose(gm):
    async def language(name, query=""):
        async with gm.client.get(gm.link(name).link + query, headers={"Accept-Language": "ru-RU,en"}) as reply:
            return re.search('<html lang="(..)', await reply.text())[1]

    assert [await language("Ida"), await language("Ida", "?lang=en"), await language(None)] == ["ru", "en", "en"]


@pytest.mark.parametrize("is_spent", [True, False])
@hosted
async def test_the_enemies_wait_for_a_readied_action_and_then_go_on(gm, is_spent):
    gm.do(
        "remove Gnat, Nell, Seer, Troll",
        "set all zone=far",
        "set Ida zone=near armour=30",
        "set Rolf weapons=unarmed actions=2",
    )
    gm.do("init Ida 30", "init Rolf 29", "start").press("@e1ot⎋")
    ida = await gm.phone("Ida")
    assert (await ida.deed("ready"), await ida.tap("end"), gm.json["active"]) == (200, 200, "Rolf")
    if is_spent:
        assert await plan(ida, "attack:gun", **AT_ROLF) == 200
    else:
        assert await ida.tap("yes", (await ida.find("yes"))[0]) == 200
    assert (gm.json["active"], gm.json["round"]) == ("Ida", 2)


@hosted
async def test_standing_orders_answer_and_last_as_links_do(gm):
    ida = await gm.do("start", "set Ida armour=30").phone("Ida")
    assert (gm.do(SHOT).awaited, await ida.post("orders", json={"dodges": True})) == (("Ida", "choice"), 200)
    assert (gm.awaited, gm.press("@1t⎋").awaited) == (("Ida", "defence"), None)
    assert (reopen(gm).do(SHOT).awaited, gm.do(SHOT).awaited) == (None, ("Ida", "choice"))
    assert go_on(gm.press("⎋"), "Zoe", "Ida").page.phones.links.orders == {gm.seat("Ida"): Orders(True, True)}


@hosted
async def test_the_sheet_says_what_things_do_but_not_a_secret_effect(gm):
    gm.do("define weapon dart range=ranged lethality=3 burst=4 effect.name=hex effect.secret=yes")
    gm.do("set Ida weapons=dart grenades.frag=1 artifacts=agents-a1")
    page = await gm.link("Ida").page()
    assert all(words in page for words in ("lethality 3, ×4", "frag, lethality", "1 charge")) and "hex" not in page


def test_a_whole_round_with_every_player_on_a_phone_takes_no_key(monkeypatch):
    monkeypatch.setattr(server, "ANSWER_RATE", (1000, 0))

    async def scene(gm):
        gm.page.phones.links.port = 0
        await gm.type(":init Rolf 40⏎:set Ida armour=30⏎@e⎋")
        async with aiohttp.ClientSession() as gm.client:
            ida = Phone(gm, gm.page.phones.hosting.link_for("0"))
            ida.socket = await gm.client.ws_connect(ida.link + "live")
            await ida.news()
            await gm.type("n")
            session = gm.page.session
            await gm.until(lambda: session.question or session.state[session.state.active].name == "Ida")
            while session.state.round == 1:
                if session.question:
                    assert await ida.tap("undefended" if session.question.kind == "choice" else "roll") == 200
                elif "move" in await ida.find("offer"):
                    assert await ida.deed("move") == 200
                else:
                    assert await ida.tap("end") == 200
            assert gm.page.mode is None and any(line.startswith("attack") for line in gm.commands)

    Piloted().run(scene)


@pytest.mark.parametrize(
    ("offer", "picks", "words", "gms_words"),
    [
        ("move", {"taking": "Nell"}, "taking Nell along", "Nell"),
        ("attack:gun", {"flank": True, **AT_ROLF}, "From the flank", "flank"),
    ],
)
@hosted
async def test_a_flank_and_taking_along_one_who_can_walk_wait_for_the_gms_yes(gm, offer, picks, words, gms_words):
    ida = await gm.do("set Ida, Nell side=us zone=door", "start", "cover Rolf").phone("Ida")
    entries = gm.entries
    assert (await ida.deed(offer, **picks), gm.entries) == (200, entries)
    assert re.search(f"Waiting for the GM.*{words}", await ida.page())
    assert re.search(f"Ida, .*{gms_words}", gm.shows(width=120))
    assert gm.do("take-up").entries > entries


@hosted
async def test_a_plan_stops_at_a_shot_from_the_flank(gm):
    gm.do("remove Gnat", "init Nell 30", "init Ida 29", "start", "cover Rolf").press("@e⎋")
    ida = gm.link("Ida")
    assert await plan(ida, "attack:gun", flank=True, **AT_ROLF) == 200
    assert (await gm.link("Nell").tap("end"), gm.press("").json["active"], len(plans(gm))) == (200, "Ida", 1)
    page = await ida.page()
    assert "It will wait for the GM" in page and "as planned" not in page


@hosted
async def test_a_defence_says_whose_attack_it_meets_and_which_turn_pays(gm):
    nell = await gm.do("start").phone("Nell")
    gm.do("attack Nell with gun by Rolf force")
    assert "paid from your next turn" in await nell.page()
    assert "choice of defence · attacked by Rolf" in await gm.link().page()
