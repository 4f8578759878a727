"""A reaction, and a defence against one, on a player's phone."""

from tests.web.hosting import hosted


@hosted
async def test_a_player_takes_a_reaction_and_dodges_one(gm):
    gm.do("define ability thorns when=hit lethality=2", "define ability riposte when=hit strike=gun")
    gm.do("set Ida abilities=thorns armour=30", "set Rolf abilities=riposte armour=30", "start")
    ida = await gm.phone("Ida")
    gm.do("attack Ida with gun undefended by Rolf force dice 20 20")
    page = await ida.page()
    assert "reaction “thorns”?" in page and "At: Rolf." in page and 'data-answer="no"' in page
    assert await ida.tap(7) != 200
    assert (await ida.tap("yes"), gm.awaited) == (200, None)
    assert "From the phone: Ida, reacts" in gm.shows(width=70)
    gm.do("attack Rolf undefended dice 20 20")
    page = await ida.page()
    assert "which defence?" in page and "riposte" not in page
    assert await ida.tap("undefended") == 200
    assert gm.awaited != ("Ida", "choice")


@hosted
async def test_a_wound_roll_says_whose_reaction_it_is_against(gm):
    gm.do("define ability thorns when=hit lethality=2", "set Rolf abilities=thorns armour=30", "start")
    ida = await gm.phone("Ida")
    gm.do("attack Rolf undefended rolled Ida 20")
    page = await ida.page()
    assert "Rolf&#39;s reaction has struck you" in page and "thorns" not in page
