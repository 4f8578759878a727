"""The tutorial, played by a GM who knows only what its lesson says."""

import shutil
from pathlib import Path
from random import Random

import pytest

from tests.ui.driving import NAMED, Hands, Piloted, mash
from tracker.fight.commands import Attack
from tracker.storage.disk.paths import bundled_folder
from tracker.text.language.i18n import set_language
from tracker.ui.input.keys import key_label
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.die_editor import DieEditor
from tracker.ui.table.prompts.dice import DicePrompt
from tracker.ui.table.tutorial.steps import STEPS

EVERY_STEP = [step.name for step in STEPS]
PANELS = {"order": 8, "action": 10}


def keys_told(table):
    """The first key that the lesson names, found by its label; in a form, Enter if that is named."""
    rows = table.lesson.rows(38)
    assert len(rows) == 5, rows
    by_label = {key_label(name): key for key, (name, _bytes) in NAMED.items()}
    by_label |= {key_label(key): key for key in map(chr, range(33, 127))}
    labels = [span.text.replace("\u00a0", " ") for row in rows[1:] for span in row.spans if span.tone == "key"]
    if isinstance(table.mode, CommandLine) and labels[0] not in by_label:
        return labels[0] + "⏎"
    if table.mode is not None and "⏎" in labels:
        return "⌧7⏎" if isinstance(table.mode, DieEditor | DicePrompt) else "⏎"
    is_pair = table.mode is None and (labels[0].isdigit() or labels[0] == "Tab")
    return "".join(by_label[label] for label in labels[: 1 + is_pair])


def step_of(hands):
    return hands.page.lesson.step and hands.page.lesson.step.name


def obey(hands, until=None):
    """The steps that it went through."""
    met = []
    for _press in range(150):
        if step_of(hands) == until:
            return list(dict.fromkeys(met))
        met.append(step_of(hands))
        hands.press(keys_told(hands.page))
    raise AssertionError(f"stuck at {met[-1]}: {hands.page.lesson.rows(38)}")


def lesson_shown(hands, heights=PANELS):
    _order, (view, height) = hands.page.views(heights, 38)
    return " ".join("".join(span.text for span in row.spans) for row in view.rows[:height])


@pytest.mark.parametrize(("language", "name"), [("en", "tutorial"), ("ru", "урок"), ("ru", "tutorial"), ("en", "урок")])
def test_whatever_the_dice_do_it_leads_through_every_step(language, name):
    set_language(language)
    for seed in range(3):
        hands = Hands(name, seed)
        assert obey(hands) == EVERY_STEP
        assert (hands.page.state.ended, keys_told(hands.page)) == (True, "?")
        hands.page.close()


@pytest.mark.parametrize(("language", "name", "seed"), [("en", "tutorial", 7), ("ru", "урок", 8)])
def test_it_is_whole_on_a_small_screen_at_every_step(language, name, seed):
    set_language(language)

    async def scene(hands):
        while step_of(hands):
            screen = " ".join(hands.screen.split())
            for row in hands.page.lesson.rows(38):
                assert " ".join("".join(span.text for span in row.spans).split()) in screen
            await hands.type(keys_told(hands.page))
        assert hands.page.state.ended

    Piloted(name, seed).run(scene)


def test_it_names_the_keys_that_the_gm_chose():
    hands = Hands("tutorial", keys={"attack": "j", "next": "k", "undo": "h", "end": "v", "dice": "p"})
    assert obey(hands) == EVERY_STEP


@pytest.mark.parametrize("keys", ["2X3X⎋", "1X⎋", "2-2-⎋", "Q", "uuuuuuuuuuuu", "nn", "g", ">", "nna⏎]", "c"])
@pytest.mark.parametrize("step", ["ability", "dice"])
def test_it_finds_the_way_back_from_whatever_else_the_gm_does(step, keys):
    hands = Hands("tutorial", 3)
    obey(hands, until=step)
    assert obey(hands.press(keys))[-1] == "end"


@pytest.mark.parametrize(("language", "name"), [("en", "tutorial"), ("ru", "урок")])
@pytest.mark.parametrize("seed", [4, 7, 12])
def test_one_attack_teaches_defence_even_if_the_player_was_the_one_stunned(language, name, seed):
    set_language(language)
    hands = Hands(name, seed)
    obey(hands, until="ability")
    assert hands.press("'11⏎").page.state[0].effects
    given = len(hands.page.steps)
    obey(hands, until="auto")
    assert sum(isinstance(played.entry.intent, Attack) for played in hands.page.steps[given:]) == 1


def test_auto_is_not_taught_on_one_who_cannot_act():
    hands = Hands("tutorial", 3)
    obey(hands, until="auto")
    hands.press(":up Sam⏎:effect side:gang stunned⏎")
    assert "cannot do that this turn" in lesson_shown(hands)
    assert obey(hands)[-1] == "end"


def test_no_keys_break_it():
    for page in mash(Hands("tutorial"), Random(1), 150):
        if getattr(page, "lesson", None):
            assert sum(height for _view, height in page.views(PANELS, 38)) == 18


def test_a_form_keeps_all_its_rows():
    hands = Hands("tutorial").press("na")
    assert [height for _view, height in hands.page.views(PANELS, 38)] == [3, 15]
    hands.press("⎋:add thug x4⏎")
    assert "Lesson 2/12" in lesson_shown(hands)
    assert "Lesson" not in lesson_shown(hands.press("a"))
    assert "death" in lesson_shown(hands)


def test_undo_and_quitting_lose_no_step_and_a_new_fight_begins_again():
    hands = Hands("tutorial")
    obey(hands, until="command")
    hands.page.lesson.skip()
    save = hands.press("uu").page.session.journal.path
    hands.page.close()
    assert step_of(Hands(save)) == "ability"
    assert step_of(Hands("tutorial", 2).press("na⏎")) == "log"


def test_it_is_skipped_and_put_away_for_good():
    hands = Hands("tutorial")
    assert "Lesson 3/12" in lesson_shown(hands.press("n:lesson-skip⏎"))
    save = hands.press(":lesson⏎").page.session.journal.path
    hands.page.close()
    hands = Hands(save)
    assert "Lesson" not in lesson_shown(hands)
    assert "Lesson 3/12" in lesson_shown(hands.press(":lesson⏎"))


def test_only_the_bundled_tutorials_have_it():
    own = shutil.copy(bundled_folder() / "tutorial.toml", Path.cwd())
    assert [Hands(source).page.lesson for source in (own, "checkpoint")] == [None, None]


def test_no_step_repeats_the_words_of_one_that_was_skipped():
    hands, told = Hands("tutorial").press("⏎"), []
    while step_of(hands) != "next":
        told.append(hands.page.lesson.advice().text)
        keys_told(hands.page)
        hands.page.lesson.skip()
    assert len(set(told)) == len(told) == 6
