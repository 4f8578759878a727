"""What a player is offered, what their picks come to, and what a refusal tells them."""

from random import Random

import pytest

from tests.support import powered
from tests.text.players.test_same_despite_secrets import PLAYERS, SECRETS, Secret, Twins
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.session.players.own_turn import players_offers
from tracker.text.describe.offers import NamedPicks
from tracker.text.players.view import PlayersView

PLAIN_REFUSAL = "That cannot be done just now. Try something else, or ask the GM."
# The secrets that change what the rules allow a player, or what it is wise to do.
MORE_SECRETS = {
    "a secret ban": Secret(lines=("<effect {player} hushed secret|>", "<effect {player} held secret|>")),
    "a secret panic": Secret(lines=("<effect {player} fleeing secret|>",)),
    "enemies' immunities": Secret(lines=("<set {enemy} immune=mental|>",)),
    "a friend in disguise": Secret(before="set Ogre alias=Stranger side=<watch|pests>"),
    "a friend's secret wounds": Secret(
        before="rule secret_wounds=yes; set Ogre alias=Stranger side=watch zone=gate",
        lines=("wound Ogre <graze|severe>",),
    ),
    "a hidden friend": Secret(before="<add Medic hidden=yes side=watch zone=gate initiative=17|>"),
}
ALL_SECRETS = SECRETS | MORE_SECRETS


def id_of(fight, name):
    return next(combatant.id for combatant in fight.state.roster if combatant.name == name)


def public(fight, name="Vesta", in_own_turn=False, language="en", shows_zones=False):
    view = PlayersView(fight.session.history, language, shows_zones)
    return players_offers(fight.session, view, id_of(fight, name), in_own_turn)


def by_key(offers):
    return {offer.key: offer for offer in offers.offers}


def refusal(offers, key, **picks):
    with pytest.raises(CommandError) as refused:
        offers.command(key, NamedPicks(**picks))
    return str(refused.value)


class WatchedTwins(Twins):
    """Twins whose players' offers are compared after every line."""

    def __init__(self, secret, seed):
        super().__init__(secret, seed)
        self._watching = Random(seed)

    def _standings(self, side):
        if side == 0:
            shows_zones = not self._secret.is_in_posts and self._watching.random() < 0.5
            self._asked = (self._watching.choice(PLAYERS), self._watching.random() < 0.7, "en", shows_zones)
        offers = public(self.fights[side], *self._asked)
        return offers.offers, offers.demand


@pytest.mark.parametrize("name", ALL_SECRETS)
def test_offers_are_the_same_whatever_is(name):
    assert WatchedTwins(ALL_SECRETS[name], Random(name).randrange(1000)).play_through() > 0.5


def test_nor_do_they_tell_of_a_hidden_source_of_hysteria():
    unnamed = public(powered("start; effect Vesta hysteria"))
    hidden = public(powered("add Lurker hidden=yes initiative=1; start; fear Vesta of Lurker dice 1 2"))
    assert (hidden.offers, hidden.demand) == (unnamed.offers, unnamed.demand)
    assert refusal(hidden, "attack:needle", targets=("Ogre",)) == PLAIN_REFUSAL


def test_picks_by_name_become_a_command_that_the_session_takes():
    fight = powered("rule show_map=yes; set Ogre alias=Stranger; start")
    offers = public(fight)
    assert by_key(offers)["attack:needle"].targets == ("Stranger", "Rat 1", "Rat 2", "Bram")
    command = offers.command("attack:needle", NamedPicks(("Stranger",), strikes=2))
    assert command == c.Attack((id_of(fight, "Ogre"),), "needle", 2)
    fight.session.submit(command)
    fight.session.submit(public(fight).command("move", NamedPicks(zone="crypt", taking="Bram")))
    assert (fight["Vesta"]["actions"], fight["Bram"]["zone"]) == (0, "crypt")


def test_without_the_map_a_move_is_offered_only_to_the_next_zones():
    assert "crypt" not in by_key(public(powered("start")))["move"].zones
    assert "crypt" in by_key(public(powered("start; set Vesta zone=court")))["move"].zones


def test_a_secret_name_is_answered_as_any_unknown_one_is():
    offers = public(powered("set Ogre alias=Stranger; hide Rat 1; start"))
    answers = {refusal(offers, "attack:needle", targets=(name,)) for name in ("Ogre", "Rat 2", "Late", "Nobody")}
    assert answers == {"That is not on offer. Choose again."}


def test_a_secret_ban_leaves_the_offer_open_and_is_not_named_by_the_refusal():
    fight = powered("start; effect Vesta hushed secret")
    assert by_key(public(fight))["cast:focus"].why_not is None
    assert refusal(public(fight), "cast:focus", targets=("Vesta",)) == PLAIN_REFUSAL
    assert str(public(fight).refusal(c.Cast("focus"))) == PLAIN_REFUSAL
    fight.play("effect Vesta hushed")
    assert "hushed" in refusal(public(fight), "cast:focus", targets=("Vesta",))
    assert "hushed" in str(public(fight).refusal(c.Cast("focus")))


def test_a_refusal_does_not_name_a_target_who_has_since_been_hidden():
    fight = powered("start; hide Ogre")
    assert str(public(fight).refusal(c.Attack((id_of(fight, "Ogre"),), "needle"))) == PLAIN_REFUSAL


def test_a_player_cannot_end_the_turn_of_a_hidden_one():
    fight = powered("add Lurker hidden=yes initiative=40; start")
    assert by_key(public(fight))["next"].why_not is None
    assert refusal(public(fight), "next") == PLAIN_REFUSAL


def test_only_the_players_own_have_offers_and_one_in_disguise_has_none_that_show_its_sheet():
    fight = powered("start; set Bram alias=Stranger")
    assert public(fight, "Ogre", in_own_turn=True).offers == []
    assert list(by_key(public(fight, "Bram", in_own_turn=True))) == ["act", "next"]


def test_a_secret_name_is_masked_in_the_name_and_the_key_of_a_means():
    extra = '[weapon.ogre-tooth]\nname = "tooth of the Ogre"\nrange = "ranged"\nammo = 1'
    fight = powered("set Ogre alias=Stranger; set Vesta weapons=ogre-tooth; start", extra)
    first = public(fight).offers[0]
    fight.session.submit(public(fight).command(first.key, first.likeliest))
    assert public(fight).offers[0].code == "no-ammo"
    assert "ogre" not in repr(public(fight).offers).lower()


def test_a_plan_is_made_from_the_offers_of_ones_own_turn():
    fight = powered()
    assert by_key(public(fight, "Bram"))["attack:gun"].code == "not-your-turn"
    command = public(fight, "Bram", in_own_turn=True).command("attack:gun", NamedPicks(("Ogre",)))
    assert command == c.Attack((id_of(fight, "Ogre"),), "gun")


def test_a_player_takes_along_a_friend_or_the_fallen_but_no_enemy_who_stands():
    offers = public(powered("set side:pests zone=gate; start; down Rat 1"))
    assert by_key(offers)["move"].passengers == ("Rat 1", "Bram")
    assert "not on offer" in refusal(offers, "move", taking="Ogre")


def test_a_players_words_are_one_short_line():
    offers = public(powered())
    assert offers.command("act", NamedPicks(text=" pulls\nthe  lever ")) == c.Act("pulls the lever")
    assert "300" in refusal(offers, "act", text="a" * 301)
    assert "not on offer" in refusal(offers, "act", text=" ")


def test_panic_says_what_it_demands():
    fight = powered("set Ogre alias=Незнакомец; start; fear Vesta of Ogre dice 1 2")
    offers = public(fight, language="ru")
    assert offers.demand == "Истерика: можно только перемещаться или атаковать Незнакомца."
    assert by_key(offers)["attack:needle"].targets == ("Незнакомец",)
    assert by_key(offers)["attack:needle"].cost == "1 действие"
