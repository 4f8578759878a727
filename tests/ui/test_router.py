"""The Input, the thumbs and hover, through the running app."""

import sys

import pytest
from textual import events
from textual.geometry import Region

from tests.ui.driving import Hands, Piloted, mouse
from tracker.ui.router.rows import Extent


def test_one_real_input_follows_the_text_that_is_being_typed():
    hands = Piloted(dice="table")

    async def scene(hands):
        field, panels = hands.page.input, hands.pilot.app.screen.panels
        for keys, text, panel in (
            ("nk⏎12", "12", "action"),
            ("⇥:say hi", "say hi", "footer"),
            ("⎋/ida", "ida", "overlay"),
            ("⎋Nsoon", "soon", "action"),
        ):
            await hands.type(keys)
            await hands.pilot.pause()
            assert (field.value, field.has_focus) == (text, True)
            assert panels[panel].content_region.contains_region(field.region)
        await hands.type("⎋")
        assert not field.region.overlaps(hands.pilot.app.screen.region)

    hands.run(scene)


def test_text_is_selected_with_keys_and_with_the_mouse():
    hands = Piloted()

    async def scene(hands):
        await hands.type("n:say one two")
        await hands.send(events.Key("ctrl+shift+left", None))
        await hands.type("six⏎")
        await hands.type(":say one two")
        x, y = hands.page.input.region.offset
        for kind, column in ((events.MouseDown, 4), (events.MouseMove, 7), (events.MouseUp, 7)):
            await hands.send(mouse(kind, x + column, y))
        await hands.type("ten⏎")

    hands.run(scene)
    assert hands.commands[1:] == ["say one six", "say ten two"]


def test_pasted_lines_are_several_commands_and_stop_at_one_that_is_refused():
    hands = Hands().press("n:")
    hands.page.paste("say hello\nnote a secret\nnxet\nsay bye\n")
    assert (hands.commands, ": note a secret" in hands.shows()) == (["start"], True)
    assert "is not a command" in hands.press("⏎").shows()
    assert hands.press("⌧next⏎").commands[1:] == ["say hello", "note a secret", "next", "say bye"]


def test_a_pasted_correction_is_never_made_unseen():
    hands = Hands().press("nn:")
    hands.page.paste("say hello\ndrop 2")
    assert "(say hello) was Gnat's" in hands.press("⏎⏎").shows()
    assert hands.commands == ["start", "next", "say hello"]


def test_a_number_is_pasted_into_a_number_field():
    hands = Hands().press("nm")
    hands.page.paste("12\n")
    assert hands.press("⏎").commands[-1] == "move 12"


@pytest.mark.parametrize(("name", "top", "bottom"), [("order", "Ida", "Mule"), ("log", "Test cast", "the last")])
def test_a_thumb_is_dragged_from_end_to_end(name, top, bottom):
    hands = Piloted()
    hands.press(":add Extra x30 initiative=1⏎" + "n" * 30 + "Nthe last⏎")

    async def scene(hands):
        await hands.type("Ⓕ")
        panel = hands.pilot.app.screen.panels[name]
        x, inside = panel.region.right - 1, panel.inside

        def shown():
            return "\n".join(
                row[panel.box.x : panel.box.right] for row in hands.screen.split("\n")[panel.box.y : panel.box.bottom]
            )

        assert top not in shown()
        await hands.send(mouse(events.MouseDown, x, inside.y + panel.thumb.start))
        await hands.send(mouse(events.MouseMove, x - 5, 0))
        assert (top in shown(), shown().split("\n")[1][-1]) == (True, "┃")
        await hands.send(mouse(events.MouseUp, x, 0))
        await hands.send(mouse(events.MouseDown, x, panel.inside.bottom - 1))
        assert (bottom in shown(), shown().split("\n")[-2][-1]) == (True, "┃")

    hands.run(scene)


def test_a_thumb_touches_an_end_only_when_that_end_is_in_sight():
    for top in range(91):
        thumb = Extent(top, 10, 100).thumb(10)
        assert (thumb.start == 0, thumb.stop == 10) == (top == 0, top == 90)
    assert not Extent(0, 10, 10).thumb(10)


def test_what_can_be_clicked_lights_up_under_the_mouse():
    hands = Piloted()

    async def scene(hands):
        order = hands.pilot.app.screen.panels["order"]
        x, y = order.content_region.offset

        def backdrops():
            return [next(iter(line)).style.bgcolor for line in order.render_lines(Region(3, 3, 1, 2))]

        plain = backdrops()
        await hands.send(mouse(events.MouseMove, x + 8, y + 2))
        assert [now != was for now, was in zip(backdrops(), plain, strict=True)] == [True, False]
        await hands.send(mouse(events.MouseMove, x + 8, 0))
        assert backdrops() == plain

    hands.run(scene)


def test_the_panels_follow_a_change_of_theme():
    hands, colours = Piloted(), []

    async def scene(hands):
        for theme in ("textual-dark", "textual-light"):
            hands.pilot.app.theme = theme
            await hands.settle()
            x, y = hands.find("Troll")
            style = hands.top.get_style_at(x, y)
            colours.append((sum(style.color.triplet), sum(style.bgcolor.triplet)))

    hands.run(scene)
    assert [ink > paper for ink, paper in colours] == [True, False]


def test_a_painted_line_does_not_keep_itself_in_memory():
    async def scene(hands):
        order = hands.top.panels["order"]
        width = order.region.width
        [line] = order.render_lines(Region(0, 1, width, 1))
        assert [part.text for part in line.divide([2, width])] == [line.text[:2], line.text[2:]]
        assert line.divide([width]) == [line]
        order.notify_style_update()
        # Ours, and the call's.
        assert sys.getrefcount(line) == 2

    Piloted().run(scene)
