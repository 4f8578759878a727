"""A phone answers while the GM is doing something. No key of the GM's may then land on another question."""

import asyncio

import pytest

from tests.web.hosting import hosted
from tracker.ui.table.sharing import race_guard

SHOT = "attack Ida with gun by Rolf force"


@pytest.fixture(autouse=True)
def slow_to_notice(monkeypatch):
    monkeypatch.setattr(race_guard, "SECONDS_TO_NOTICE", 1000)


async def started(gm, *lines):
    gm.do("start")
    both = await gm.phone("Ida"), await gm.phone("Nell")
    gm.do(*lines)
    return both


@pytest.mark.parametrize(("before", "after"), [("]", "14⏎"), ("]1", "4⏎"), ("]", "⎋"), ("}", "x⏎"), ("", "]14⏎")])
@hosted
async def test_keys_for_a_question_that_a_phone_has_just_answered_do_nothing(gm, before, after):
    ida, _nell = await started(gm, f"{SHOT} dodge rolled Rolf 20")
    gm.press(before)
    await ida.tap(2)
    entries = gm.entries
    assert "Ida, dodge 2" in gm.shows(width=70)
    assert (gm.press(after).entries, gm.awaited, gm.page.mode) == (entries, ("Ida", "damage"), None)


@hosted
async def test_any_other_key_goes_through_to_the_table(gm):
    ida, _nell = await started(gm, "check Ida strength")
    gm.press("]")
    await ida.tap(2)
    assert gm.press("Nlater⏎").commands[-1] == "note later"


@hosted
async def test_a_prompt_for_another_question_keeps_its_text_and_its_command(gm):
    ida, _nell = await started(gm, "check Ida strength", "check Nell strength", "check Ida spirit")
    gm.press("}2⏎1")
    await ida.tap(5)
    gm.press("3⏎")
    assert [played.entry.dice for played in gm.page.steps[-2:]] == [(5,), (13,)]


@hosted
async def test_no_prompt_opens_by_itself_for_the_gms_own_die(gm):
    ida, _nell = await started(gm)
    gm.app_state.settings.dice = "table"
    gm.do(SHOT)
    await ida.tap("dodge")
    assert (gm.awaited, gm.page.mode, await ida.question()) == (("Rolf", "attack"), None, None)


@pytest.mark.parametrize("line", ["answer 14", "cancel", "undo"])
@hosted
async def test_a_line_about_what_waited_is_not_run_on_what_waits_now(gm, line):
    ida, _nell = await started(gm, f"{SHOT} dodge rolled Rolf 20")
    gm.press(f":{line}")
    await ida.tap(2)
    entries = gm.entries
    assert (gm.press("⏎").entries, "a phone answered meanwhile" in gm.shows(width=90)) == (entries, True)
    assert gm.do(line).entries > entries


@hosted
async def test_a_form_stays_open_with_what_was_typed(gm):
    ida, _nell = await started(gm, "check Ida strength")
    gm.press("Nhalf a ")
    assert (await ida.tap(2), gm.press("thought⏎").commands[-1]) == (200, "note half a thought")


@hosted
async def test_a_turn_is_not_ended_under_the_gms_form_nor_twice_by_both(gm):
    ida, _nell = await started(gm)
    gm.press("a")
    assert (await ida.tap("end"), gm.json["active"]) == (409, "Ida")
    gm.press("⎋")
    assert (await ida.tap("end"), gm.press("n").json["active"], gm.press("n").json["active"]) == (200, "Gnat", "Rolf")


@hosted
async def test_nothing_changes_under_a_correction_that_is_being_looked_over(gm):
    ida, _nell = await started(gm, "note one", "check Ida strength", "drop 3")
    assert (await ida.tap(2), gm.press("⎋").awaited, await ida.tap(2)) == (409, ("Ida", "check"), 200)


@hosted
async def test_the_gm_is_asked_for_a_player_whose_phone_is_not_connected(gm):
    gm.do("start")
    gm.page.phones.links.opened.add(gm.seat("Ida"))
    assert gm.do("check Ida strength").press("12⏎").page.steps[-1].entry.dice == (12,)


@hosted
async def test_an_open_page_loses_a_name_from_its_title_when_its_bearer_is_hidden(evening):
    phone = await evening.do("start").phone("Ida")
    evening.do(f'add "{phone.first_news["title"]}" hidden=yes')
    assert (await phone.news())["title"] == "Someone"


@hosted
async def test_a_connection_that_is_reset_as_it_is_accepted_does_not_close_the_listener(evening):
    await evening.phone("Ida")
    loop = asyncio.get_running_loop()
    accept, failures = loop.sock_accept, [ConnectionResetError()]

    async def failing_once(listening):
        if failures:
            raise failures.pop()
        return await accept(listening)

    loop.sock_accept = failing_once
    # A listener that has stopped accepting leaves its callers waiting.
    async with asyncio.timeout(30):
        await evening.phone("Nell")
        assert (await evening.phone()).first_news and not failures
