"""What the players read of goals."""

from pathlib import Path

from tests.escorting import GOALS, escorted, event
from tests.web.rendering import every_page
from tracker.session.players.posting import Posting
from tracker.storage.saves.index import summarise_save
from tracker.text.exports.documents import export
from tracker.text.players.view import PlayersView


def goals(fight):
    return PlayersView(fight.session.history).goals()


def exported(fight, for_players=True):
    return export(fight.session.history, "text", for_players)


def test_they_see_their_own_goal_and_how_it_stands():
    fight = escorted("start; rule show_map=true")
    assert goals(fight) == ["sail · Courier: 3 zones from boat"]
    assert goals(fight.play("move to boat with Courier")) == ["sail · met"]
    assert "Goal met: sail" in exported(fight.play("end")) and "The players have won" in exported(fight)


def test_a_place_that_they_do_not_see_is_not_told():
    assert goals(escorted()) == ["sail"]
    assert goals(escorted("start; rule show_map=true; hide street on map")) == ["sail"]
    assert goals(escorted("start; rule show_map=true; hide Courier")) == ["sail"]


def test_a_hidden_name_or_place_in_a_goals_name_is_masked():
    goal = event('enters = "boat"; who = "Courier"', "Courier to the boat", "goal")
    (line,) = goals(escorted("start; hide Courier; hide boat on map", goal))
    assert "Courier" not in line and "boat" not in line


def test_the_hidden_are_not_counted():
    goal = event('fallen = "side:raiders"', "clear", "goal")
    assert goals(escorted("start; add Lurker side=raiders hidden=yes", goal)) == ["clear · 0 of 2 fallen"]


def test_the_enemys_goal_and_a_secret_one_are_never_named():
    fight = escorted("start; down Courier; end", GOALS)
    assert "letter" not in exported(fight) and "opponents have won" in exported(fight)
    assert "by the goal “letter lost”: raiders" in exported(fight, for_players=False)
    fight = escorted("start; wait 1 rounds; end", event("round = 2; secret = true", "dawn", "goal"))
    assert "dawn" not in exported(fight) and "The players have won" in exported(fight)


def test_a_save_says_in_its_last_lines_who_won_and_how():
    session = escorted("start; move to boat with Courier; end").session
    session.save_to(Path("won.toml"), exactly=True)
    session.close()
    summary = summarise_save(Path("won.toml"))
    assert (summary.standing, summary.goal) == ("crew", "sail")


def test_pages_and_posts_show_their_goal_and_no_other():
    session = escorted().session
    session.save_to(Path("fight.toml"), exactly=True)
    posting = Posting(session, Path("fight.toml"))
    for text in (every_page(session), *posting.messages(posting.post_since(0))):
        assert "sail" in text and "letter" not in text
    session.close()
