"""What `auto all` says once a goal has decided the fight."""

from tests.ui.driving import Hands


def test_it_names_the_goal_as_the_reason_and_not_the_sides_left():
    hands = Hands("escort").press(":set Thug 1 initiative=99⏎:start⏎:trigger silence her⏎:auto all⏎")
    assert "a goal has been met" in hands.shows(width=70)
