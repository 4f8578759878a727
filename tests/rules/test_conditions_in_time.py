"""Which turns a condition tells on, and on which rolls."""

import pytest

from tests.support import Fight, powered
from tracker.text.players.view import PlayersView

SLOW = "[condition.sluggish]\nactions = 1\n"
ALIGHT = "[condition.alight]\nturns = 2\neach_turn = { lethality = -30 }\n"
GAS = '[condition.gas]\neach_turn = { resist = "endurance", effect = "poisoned" }\n'


def test_a_limit_on_actions_in_the_air_holds_from_the_next_turn_of_each_who_breathes_it():
    fight = powered("start; set Vesta, Bram zone=court; fill court with sluggish", SLOW)
    assert (fight["Vesta"]["actions"], fight["Bram"]["actions"]) == (3, 1)
    assert fight.play("next")["Vesta"]["actions"] == 1


@pytest.mark.parametrize("arrival", ["", "arrives = 2", "away = true"])
def test_a_limit_on_the_sheet_holds_from_the_first_turn(arrival):
    sheet = f'[[combatant]]\nname = "Sloth"\neffects = ["sluggish"]\n{arrival}\n'
    fight = Fight(extra=SLOW + sheet).play("enter Sloth" if "away" in arrival else "")
    assert fight.until("Sloth")["Sloth"]["actions"] == 1


def test_and_for_one_who_is_added():
    assert Fight("start; add Sloth effects=sluggish", extra=SLOW)["Sloth"]["actions"] == 1


def outcomes(fight, name):
    facts = (fact for played in fight.session.history.steps for fact in played.entry.facts)
    return sum(type(fact).__name__ == "ConditionWorked" and fact.name == name for fact in facts)


@pytest.mark.parametrize("gaining", ["effect Ida alight", "act runs; effect Ida alight", "next; effect Ida alight"])
def test_a_condition_of_two_turns_has_two_outcomes_whenever_it_is_gained(gaining):
    fight = Fight(f"start; {gaining}", extra=ALIGHT)
    fight.turns(30)
    assert outcomes(fight, "alight") == 2


def test_gaining_it_again_late_in_a_turn_does_not_spare_that_turns_outcome():
    assert outcomes(Fight("start; effect Ida alight; act runs; effect Ida alight; next", extra=ALIGHT), "alight") == 1


@pytest.mark.parametrize(
    ("hexes", "on_checks", "on_fear"),
    [
        (("mod -3", "mod -4 on check"), -4, -3),
        (("mod -4 on check", "mod -3"), -4, -3),
        (("mod -5", "mod -4 on check"), -5, -5),
        (("mod -2 on fear", "mod -4 on check"), -4, -2),
    ],
)
def test_on_each_roll_the_strongest_gaining_that_tells_on_it_counts(hexes, on_checks, on_fear):
    def totals(fight):
        return [fight.play(f"{line} dice 20").rolls()[0] for line in ("check Nell spirit", "fear Nell")]

    hexed = Fight("start; " + "; ".join(f"effect Nell hex {each}" for each in hexes))
    assert [one - other for one, other in zip(totals(hexed), totals(Fight()), strict=True)] == [on_checks, on_fear]


@pytest.mark.parametrize("loss", ["give agents-a1 from Nell to Rolf force", "set Nell artifacts=none"])
def test_replication_runs_to_its_end_without_the_agents(loss):
    fight = Fight(f"start; set Nell artifacts=agents-a1,commander; wound Nell light; use Nell replication; {loss}")
    fight.play("wait 3 rounds")
    assert (fight.wounds("Nell"), [*fight["Nell"]["effects"]]) == ([], ["depleted"])


@pytest.mark.parametrize("seed", range(6))
def test_one_immune_to_all_that_a_gas_does_is_not_asked_and_is_only_said_to_be_immune(seed):
    fight = Fight("start; set Ida immune=poisoned; effect Ida gas", extra=GAS, seed=seed)
    fight.ask = "everyone"
    played = fight.play("next").outcome.played[0]
    assert (fight.session.question, len(played.entry.dice)) == (None, 1)
    told = [line.text.strip() for line in PlayersView(fight.session.history).narrate(played)]
    assert (
        told[:2] == [line.strip() for line in fight.log.split("\n")[:2]] == ["Ida feels the effect: gas", "Ida: immune"]
    )


def test_one_whom_it_can_still_harm_is_asked():
    gas = GAS.replace("effect =", "lethality = 0, effect =")
    fight = Fight("start; set Ida immune=poisoned; effect Ida gas; next", extra=gas, ask="players")
    assert fight.session.question.kind == "resist"


def test_short_moves_are_free_and_the_log_says_what_they_add_up_to():
    fight = Fight("start; move 2")
    assert "add up" not in fight.play("move 2 to porch").log
    assert "(short moves this turn add up to 8 m and 2 zones)" in fight.play("move 4 to lane").log
    assert fight["Ida"]["actions"] == 3
    assert "add up" not in fight.until("Ida").play("move 4").log
