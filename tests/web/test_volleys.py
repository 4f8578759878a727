"""A volley on the phones, a readied deed that goes first, and what a stunt's target is told."""

import re

import pytest

from tests.web.hosting import hosted
from tests.web.test_links import reopen
from tracker.fight.facts.deeds import Rolled
from tracker.ui.table.sharing import race_guard

SETTING = (
    "remove Gnat, Seer, Troll",
    "set Ida, Nell armour=30 actions=2",
    "set Rolf actions=5",
    "init Ida 30",
    "init Nell 29",
    "init Rolf 28",
    "start",
)
SHOT = "attack {} with gun rolled Rolf 15"


@pytest.fixture(autouse=True)
def quick_to_notice(monkeypatch):
    monkeypatch.setattr(race_guard, "SECONDS_TO_NOTICE", 0)


async def under_fire(gm, *lines):
    """Rolf shoots three times at Ida and then twice at Nell."""
    plans = [f"plan Rolf {SHOT.format(name)}" for name in ("Ida", "Ida", "Ida", "Nell", "Nell")]
    phones = await gm.do(*SETTING, *plans).phone("Ida"), await gm.phone("Nell")
    gm.do(*lines, "next", "next", "volley")
    return phones


async def answer(phone, *answers, question=None, roll=False):
    sent = {"question": question or await phone.question(), "answers": answers, "roll": roll}
    return await phone.post("volley", json=sent)


def dice_of(gm, who, kind):
    rolls = (fact for step in gm.page.steps for fact in step.entry.facts if isinstance(fact, Rolled))
    return [roll.die for roll in rolls if (roll.who, roll.kind) == (who, kind)]


@hosted
async def test_each_player_is_asked_once_and_they_answer_in_any_order(gm):
    ida, nell = await under_fire(gm)
    page, idas_question = await ida.page(), await ida.question()
    assert "Ida: 3 attacks" in page and "Nell: 2 attacks" in await nell.page() and gm.page.mode is None
    assert "attack dice" not in page
    assert re.findall(r'name="defence\d" value="(\w+)"[^>]* checked', page)[2] == "undefended"
    assert (await answer(nell, "dodge", "dodge"), "roll 2 dice" in await nell.page()) == (200, True)
    assert (await answer(nell, 20, 19), await nell.question()) == (200, None)
    assert await answer(ida, "dodge", "dodge", "undefended", question=idas_question) == 200
    assert await answer(reopen(gm).link("Ida"), 18, 20) == 200
    while gm.awaited:
        assert await answer(gm.link("Ida"), roll=True) == 200
    assert (dice_of(gm, 0, "defence"), gm.json["active"], gm.json["round"]) == ([18, 20], "Ida", 2)
    assert dice_of(gm, int(gm.seat("Nell")), "defence") == [20, 19]


@hosted
async def test_one_tap_leaves_every_die_to_the_tracker(gm):
    ida, nell = await under_fire(gm)
    assert await answer(ida, "dodge", "undefended", "dodge", roll=True) == 200
    assert (await answer(nell, "undefended", "undefended", roll=True), gm.awaited, gm.page.mode) == (200, None, None)
    told = re.findall(r"dodge <b>(\d+)", (await ida.page()).partition("rolled for you:")[2])
    assert list(map(int, told)) == dice_of(gm, 0, "defence") != []


@hosted
async def test_a_bad_late_or_foreign_answer_changes_nothing(gm):
    ida, nell = await under_fire(gm)
    question, entries = await ida.question(), gm.entries
    for answers in ([], ["dodge"] * 3, ["undefended"] * 4, ["kill"], [14]):
        assert await answer(ida, *answers) == 400
    assert [await answer(other, "dodge", question=question) for other in (nell, gm.link())] == [409, 403]
    assert gm.entries == entries
    assert [await answer(ida, "dodge", "dodge", "undefended", question=question) for _tap in range(2)] == [200, 409]
    assert [await answer(ida, *faces) for faces in ([21], [0], ["dodge"], [5, 5, 5])] == [400] * 4


@hosted
async def test_single_answers_get_through_a_volley(gm):
    ida, nell = await under_fire(gm)
    while gm.awaited:
        name, kind = gm.awaited
        assert await (ida if name == "Ida" else nell).tap("undefended" if kind == "choice" else 20) == 200
    assert gm.json["round"] == 2


@hosted
async def test_a_secret_effect_is_not_in_the_forms(gm):
    ida, _nell = await under_fire(gm, "effect Ida curse -3 secret")
    pages = await ida.page()
    await answer(ida, "dodge", "dodge", "undefended")
    pages += await ida.page()
    assert "data-slot" in pages and "curse" not in pages and "−3" not in pages


@hosted
async def test_standing_orders_answer_out_of_order_and_ask_about_the_last_action(gm):
    _ida, nell = await under_fire(gm)
    assert await nell.post("orders", json={"dodges": True, "tracker_rolls": True}) == 200
    assert ("Nell: 1 attack" in await nell.page(), gm.awaited) == (True, ("Ida", "choice"))
    assert (await answer(nell, "undefended"), await nell.question()) == (200, None)


@pytest.mark.parametrize("name", ["Ida", "Nell"])
@hosted
async def test_a_readied_deed_goes_before_an_attack_on_anyone(gm, name):
    phone, _other = await gm.do(*SETTING).phone(name), await gm.phone("Ida")
    gm.do("ready", "next", "ready", "next", SHOT.format("Ida"))
    menu = (await phone.find("fetch"))[0]
    assert "before the attack lands" in await phone.page()
    assert "Take cover" not in await phone.page(f"menu?id={menu}")
    assert await phone.deed("cover", menu) == 409
    assert (await phone.deed("attack:unarmed", menu, targets=["Rolf"]), gm.awaited) == (200, (name, "attack"))
    assert (await phone.tap(1), gm.awaited) == (200, ("Ida", "choice"))
    assert await phone.deed("attack:unarmed", menu, targets=["Rolf"]) == 409


@hosted
async def test_a_deed_that_goes_first_can_wait_for_a_yes(gm):
    ida = await gm.do(*SETTING).press("@d⎋").phone("Ida")
    gm.do("ready", "next", "next", SHOT.format("Ida"))
    assert await ida.deed("attack:gun", (await ida.find("fetch"))[0], targets=["Rolf"]) == 200
    assert gm.do("take-up").awaited == ("Ida", "attack")


@hosted
async def test_a_stunts_target_is_told_of_the_stunt(gm):
    ida = await gm.do(*SETTING, "next", "next").phone("Ida")
    gm.do('stunt "swings on the rope" strength vs 1 then attack Ida with gun')
    form = (await ida.page()).partition('id="ask"')[2]
    assert all(words in form for words in ("which defence", "swings on the rope", "If the stunt comes off"))


@hosted
async def test_an_area_lies_in_one_zone(gm):
    gm.do("rule show_map=yes", "set Ida grenades.frag=3", "set all zone=none", "init Ida 40", "start")
    ida = await gm.phone("Ida")
    assert await ida.deed("throw:frag", targets=["Rolf", "Troll"]) == 409
    gm.do("set all zone=near", "set Rolf, Troll zone=far")
    assert (await ida.deed("throw:frag", targets=["Rolf", "Seer"]), "one zone" in ida.told) == (409, True)
    assert await ida.deed("throw:frag", targets=["Rolf", "Troll"]) == 200


@hosted
async def test_a_run_of_moves_is_one_line_that_grows_and_shrinks(gm):
    gm.do("rule show_map=yes", "set all zone=near", "start", "move to far by Rolf force")
    table = gm.link()
    assert "Rolf moves" in await table.page()
    assert "Rolf moves" not in await gm.do("move to far by Troll force").link().page()
    assert "Rolf moves" in await gm.press("u").link().page()


@hosted
async def test_a_reaction_counts_the_defences_chosen_and_says_its_cost(gm):
    thorns = "define ability thorns when=hit lethality=2"
    ida, _nell = await under_fire(gm, thorns, "set Ida abilities=thorns actions=3")
    before = gm.page.session.state[0].actions
    assert await answer(ida, "dodge", "dodge", "undefended") == 200
    await answer(ida, 1, 1)
    while gm.awaited != ("Ida", "reaction"):
        assert await answer(ida, 20) == 200
    page = await ida.page()
    assert (before, "You have 1 action." in page) == (3, True)
    assert "React<small>1 action" in page and "already counted" in page


@hosted
async def test_each_die_names_its_attack(gm):
    ida, _nell = await under_fire(gm)
    assert "confirms these defences" in await ida.page()
    await answer(ida, "dodge", "dodge", "undefended")
    assert len(re.findall("data-slot>.*Rolf attacks Ida", await ida.page())) == 2


@hosted
async def test_attacks_that_are_called_off_are_counted_until_the_fight_moves_on(gm):
    ida, nell = await under_fire(gm, "define ability thorns when=hit lethality=60", "set Ida abilities=thorns")
    await nell.page()
    await answer(ida, "undefended", "undefended", "undefended", roll=True)
    assert await ida.tap("yes") == 200
    assert "2 attacks on you were called off" in await ida.page()
    gm.do("wound Nell light")
    assert "called off" not in await ida.page()


@hosted
async def test_the_trackers_rolls_include_wound_dice_and_go_once_the_player_rolls(gm):
    ida = await gm.do(*SETTING).phone("Ida")
    gm.do("attack Ida with gun x2 undefended by Rolf force rolled Rolf 19 19")
    await ida.tap("roll")
    assert re.search(r"rolled for you:\s+roll against the wound <b>", await ida.page())
    await ida.tap(20)
    assert "rolled for you" not in await ida.page()
