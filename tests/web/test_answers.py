"""What a link may read and answer."""

import asyncio
import re

import pytest

from tests.web.hosting import Evening, Phone, hosted
from tracker.web import server

SHOT = "attack Ida with gun by Rolf force"


@hosted
async def test_a_player_gives_a_defence_and_dice_and_the_gm_types_none(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    assert gm.do(f"{SHOT} rolled Rolf 20").page.mode is None and "on the phone" in gm.shows(width=70)
    assert "costs an action" in await ida.page()
    assert (await ida.tap("dodge"), gm.awaited) == (200, ("Ida", "defence"))
    assert (await ida.tap(2), await ida.tap(17), gm.awaited) == (200, 200, None)
    assert gm.page.steps[-1].entry.dice == (20, 2, 17)
    assert "From the phone: Ida, damage 17" in gm.shows(width=70)


@hosted
async def test_undo_takes_back_only_the_last_answer_and_it_is_asked_again(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.do(f"{SHOT} rolled Rolf 20")
    assert [await ida.tap(each) for each in ("dodge", 2, 1)] == [200] * 3
    assert (gm.press("u").awaited, await ida.tap(19)) == (("Ida", "damage"), 200)
    assert gm.page.steps[-1].entry.dice == (20, 2, 19)


@hosted
async def test_the_tracker_still_rolls_for_a_player_who_has_no_phone(gm):
    ida = await gm.phone("Ida")
    gm.do("start").do("check Nell strength")
    assert (gm.awaited, len(gm.commands)) == (None, 3)
    gm.do("check Ida, Nell strength")
    assert (gm.awaited, await ida.tap("roll"), gm.awaited) == (("Ida", "check"), 200, None)


@hosted
async def test_no_other_link_can_answer_for_a_player_or_read_their_sheet(gm):
    gm.do("start", "set Ida skills.juggling=7")
    ida, nell, table = [await gm.phone(name) for name in ("Ida", "Nell", None)]
    gm.do(SHOT)
    question, entries = await ida.question(), gm.entries
    stranger = Phone(gm, ida.link[:-3] + "!!/")
    assert [await each.tap("dodge", question) for each in (nell, table, stranger)] == [409, 403, 404]
    assert (gm.entries, await nell.question(), await table.question()) == (entries, None, None)
    assert "juggling" in await ida.page() and "juggling" in str(ida.first_news)
    for other in (nell, table):
        assert "juggling" not in f"{other.first_news} {await other.page()} {await other.page('board')}"
    assert {(await stranger.get(path))[0] for path in ("", "board", "log?end=1", "live", "page.js")} == {404}


@hosted
async def test_two_answers_to_one_question_apply_once(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.do(f"{SHOT} dodge rolled Rolf 20")
    question = await ida.question()
    assert sorted(await asyncio.gather(ida.tap(2, question), ida.tap(2, question))) == [200, 409]
    assert gm.awaited == ("Ida", "damage")


@hosted
async def test_a_later_target_answers_ahead_even_as_its_question_comes_up(gm):
    gm.do("start")
    ida, nell = await gm.phone("Ida"), await gm.phone("Nell")
    gm.do("define weapon flamer range=ranged area=true lethality=1", "set Rolf weapons=flamer")
    gm.do("attack Ida, Nell by Rolf force")
    early = await nell.question()
    assert (await ida.tap("undefended"), await nell.tap("dodge", early), await nell.tap("dodge", early)) == (
        200,
        200,
        409,
    )


@hosted
async def test_a_player_ends_only_their_own_turn_or_a_companions_and_only_once(gm):
    gm.do("start")
    ida, nell = await gm.phone("Ida"), await gm.phone("Nell")
    turn = await ida.question()
    assert (gm.json["active"], await nell.tap("end", turn), await ida.tap("next", turn)) == ("Ida", 409, 400)
    assert (await ida.tap("end", turn), gm.json["active"], await ida.tap("end", turn)) == (200, "Gnat", 409)
    assert (gm.press("u").json["active"], await ida.tap("end", turn)) == ("Ida", 409)
    assert (await ida.tap("end"), await ida.tap("end"), gm.json["active"]) == (200, 200, "Rolf")


@hosted
async def test_a_hidden_ones_turn_looks_like_the_players_own_and_cannot_be_ended(gm):
    gm.do("init Rolf 30", "hide Rolf", "start")
    ida = await gm.phone("Ida")
    assert (await ida.tap("end"), gm.json["active"], "Rolf" in ida.told) == (409, "Rolf", False)


@hosted
async def test_a_bad_answer_gets_a_short_refusal_and_changes_nothing(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.do(f"{SHOT} dodge")
    question, entries = await ida.question(), gm.entries
    for answer in (0, 21, -1, 1.5, True, None, [3], "14", "=14", "dodge", "end", "say hello", 10**30):
        assert (await ida.tap(answer, question), len(ida.told) < 80) == (400, True), answer
    assert await ida.post(json={"question": question, "answer": 3, "force": True}) == 400
    assert [await ida.post(data=body) for body in (b"", b"\xff\xfe", b"[" * 150, b" " * 201)] == [400, 400, 400, 413]
    assert [(await ida.get(path))[0] for path in ("log", "log?end=-1", "log?end=²", "live", "x.toml")] == [400] * 4 + [
        404
    ]
    assert gm.entries == entries


@hosted
async def test_past_the_limits_one_link_is_refused_and_the_others_are_not(gm, monkeypatch):
    monkeypatch.setattr(server, "ANSWER_RATE", (3, 0))
    monkeypatch.setattr(server, "MOST_PAGES_PER_LINK", 1)
    ida = await gm.phone("Ida")
    assert [await ida.tap(1, "x") for _tap in range(4)] == [409, 409, 409, 429]
    assert (await gm.link("Nell").tap(1, "x"), (await ida.get("live"))[0]) == (409, 429)


@hosted
async def test_answers_can_be_turned_off(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    turn = await ida.question()
    gm.press("@a⎋")
    assert (await ida.news())["parts"]["play"] == ""
    assert (await ida.tap("end", turn), gm.do("check Ida strength").awaited) == (403, None)
    assert gm.do(SHOT).page.mode is not None


@hosted
async def test_what_the_rules_refuse_for_a_secret_reason_is_not_explained(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.do(SHOT)

    def refusing(*_arguments, **_options):
        raise server.CommandError("banned", "Ida is hexed")

    gm.page.session.submit = refusing
    assert (await ida.tap("dodge"), "hexed" in ida.told) == (409, False)


@pytest.mark.parametrize("language", ["en", "ru"])
@hosted
async def test_a_question_reads_the_same_whatever_its_secret_terms(gm, language):
    async def pages(evening, skill, curse, lethality):
        evening.do("start", f"set Rolf skills.firearms={skill}", f"effect Ida curse {curse} secret")
        evening.do(f"define weapon zapper range=ranged skill=firearms lethality={lethality}", "set Rolf weapons=zapper")
        ida, seen = await evening.phone("Ida"), []
        evening.do("attack Ida by Rolf force rolled Rolf 20")
        for answer in ("dodge", 2, 10):
            seen.append(re.sub('data-(question|call)="[^"]*"', "", await ida.page(f"?lang={language}")))
            assert await ida.tap(answer) == 200
        return seen

    first, second = await pages(gm, 1, -1, 2), await pages(await Evening(seed=2).begin(gm.stack), 6, -4, 7)
    assert first == second and "d20" in first[1] and "curse" not in "".join(first)


@hosted
async def test_no_page_names_one_who_is_hidden_or_repeats_the_gms_notes(gm):
    gm.do("start", "define ability smite lethality=1 name=Trollbane notes=psst", "set Ida abilities=smite notes=psst")
    gm.do('set Ida skills."Troll lore"=2 zone="Troll den" marks="Troll bite"', "say Troll!", "effect Ida Troll-fear")
    ida = await gm.phone("Ida")
    assert "Troll den" in await ida.page()
    gm.do("hide Troll", "attack Ida by Troll force")
    news = await ida.news()
    assert news["anew"] and "Ida: which defence" in news["parts"]["ask"]
    for text in (str(news), *[await ida.page(path) for path in ("", "?lang=ru", "board", "log?end=99")]):
        assert not re.search(r"Troll\b|psst", text)


@hosted
async def test_only_what_has_changed_is_pushed_and_a_secret_command_is_not(gm):
    gm.do("start")
    table = await gm.phone()
    gm.do("note psst")
    await table.page()
    gm.do("say Hello <b>")
    news = await table.news()
    assert list(news) == ["log"] and "Hello &lt;b&gt;" in news["log"]["steps"][0][1]


@hosted
async def test_enemies_who_play_themselves_carry_on_as_the_phones_answer(gm):
    gm.do("remove Nell", "remove Gnat", "init Ida 1", "init Rolf 30", "start")
    ida, taps = await gm.phone("Ida"), 0
    gm.do("auto all")
    while gm.awaited:
        assert gm.page.mode is None and await ida.tap("undefended" if gm.awaited[1] == "choice" else 20) == 200
        taps += 1
    assert taps > 2 and gm.json["active"] == "Ida" and "End my turn" in await ida.page()


@hosted
async def test_a_standing_defence_answers_what_a_phones_answer_brings_up(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.page.runner.asking.standing_defences.keep(gm.page.session.state.roster[0].id, "undefended")
    gm.do("check Ida strength", f"{SHOT} rolled Rolf 20")
    assert (await ida.tap(10), gm.awaited) == (200, ("Ida", "damage"))
    assert "Ida: roll against the wound" in await ida.page()


@hosted
async def test_players_give_initiative_in_any_order_and_no_turn_is_promised_meanwhile(gm):
    gm.do("add Zoe player=true", "add Yan player=true").press("@⎋")
    phones = {name: await gm.phone(name) for name in ("Zoe", "Yan")}
    first = gm.do("start").awaited[0]
    (second,) = set(phones) - {first}
    early = await phones[second].question()
    assert "After these" not in gm.shows(width=90) and await phones[second].tap(20) == 200
    assert f"{second}, initiative 20" in gm.page.phones.receiver.last_moves.values()
    assert (await phones[second].tap(1, early), gm.awaited) == (409, (first, "initiative"))
    assert (await phones[first].tap(1), gm.awaited) == (200, None)
    order = gm.json["order"]
    assert order.index(second) < order.index(first)


@hosted
async def test_the_tracker_rolls_initiative_for_one_who_is_not_the_first_asked(gm):
    gm.do("add Zoe player=true", "add Yan player=true").press("@⎋")
    phones = {name: await gm.phone(name) for name in ("Zoe", "Yan")}
    first = gm.do("start").awaited[0]
    (second,) = set(phones) - {first}
    assert (await phones[second].tap("roll"), await phones[second].question()) == (200, None)
    assert (await phones[first].tap("roll"), gm.awaited) == (200, None)


@hosted
async def test_a_bursts_rolls_are_numbered_on_the_phone_and_in_the_gms_prompt(gm):
    gm.do("start")
    ida = await gm.phone("Ida")
    gm.do("attack Ida with gun x3 each dodge by Rolf force rolled Rolf 20 20 20")
    asked = []
    while gm.awaited:
        asked.append(re.search("<h2>Ida: (.*)", await ida.page())[1].partition(", ")[2])
        if len(asked) == 1:
            assert "1 of 3" in gm.press("]").page.mode.view(60, 10).title
            gm.press("]")
        await ida.tap(18 if gm.awaited[1] == "damage" else 2)
    assert sorted(asked) == ["", "1 of 3", "2 of 3", "3 of 3", "hit 2", "hit 3"]
