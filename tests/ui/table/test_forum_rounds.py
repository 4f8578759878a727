"""Three rounds by post, in Russian at 80×24: a paste and at most three keys for a post, and two replies a round."""

import re
from pathlib import Path

import pytest
from textual import events

from tests.ui.driving import Hands, Piloted
from tracker.text.language.i18n import set_language

WAREHOUSE = Path(__file__).with_name("warehouse.toml")
# Each post has its author and its keys. `→` plays an early post, once its turn has come.
ROUNDS = [
    [
        (
            "Рита",
            "Рита целится.\n— Лежать!\n\nЗаявка: в укрытие, потом одиночным по первому громиле (15)",
            "n",
        ),
        ("Глеб", "@gleb_77: Пишу раньше Бориса, вечером не смогу. Бегу к складу и две пули в главаря. Кубы: 7, 4", "n"),
        ("Борис", "Шпага с усмешкой выбегает во двор и рубит второго громилу [d20: 12].", "n→"),
    ],
    [
        ("Борис", "boris, сегодня в 21:14\nРублю третьего громилу. 3", "n"),
        ("Рита", "Стреляю в главаря одиночным, на кубе 2. Потом перезаряжаюсь.", "n→"),
        ("Глеб", "[quote]Борис: ваш ход[/quote]\nПерезаряжаюсь. Если главарь высунется, стреляю.", "n"),
    ],
    [
        ("Рита", "@rita: три пули в главаря 2 4 3", "n"),
        ("Борис", "Шпага: пас", "⏎"),
        ("Глеб", "Отхожу к воротам ((извините, что долго))", "n"),
    ],
]
DEEDS = [
    ["Cover", "Attack", "Next", "Move", "Attack", "Next", "Move", "Attack", "Next"],
    ["Attack", "Reload", "Next", "Attack", "Next", "Reload", "Ready", "Next"],
    ["Attack", "Next", "Next", "Move", "Next"],
]


@pytest.fixture(autouse=True)
def russian(monkeypatch):
    set_language("ru")
    monkeypatch.setattr("tracker.ui.table.sharing.post.copy_to_system", lambda text: True)


def test_three_rounds():
    replies = []

    async def reply(gm):
        await gm.send(events.Key("ctrl+o", None))
        await gm.type("⎋")
        return replies[-1]

    async def take_post(gm, author, text, keys):
        await gm.send(events.Paste(text))
        assert f"пишет {author}" in gm.screen and len(keys) <= 3
        await gm.type(keys)

    async def scene(gm):
        gm.app_state.copy = replies.append
        session = gm.page.session
        await gm.type("⏎")
        for number, (posts, deeds) in enumerate(zip(ROUNDS, DEEDS, strict=True), start=1):
            call = await reply(gm)
            assert f"Раунд {number}" in call and all(handle in call for handle in ("@rita", "@boris", "@gleb_77"))
            start = len(session.history.steps)
            for post in posts:
                await take_post(gm, *post)
            assert [type(step.entry.intent).__name__ for step in session.history.steps[start:]] == deeds
            await gm.type("Ⓓ")
            questions = await reply(gm)
            blanks = re.findall(r"(Рита|Борис|Глеб)(: .*d20)", questions)
            assert blanks and "без-" not in questions
            for author, line in blanks:
                await take_post(gm, author, f"Ох, держусь.\n{author}{line.replace('d20', '19')}", "⏎")
            assert (session.state.round, session.agenda.waiting, session.agenda.plans) == (number + 1, (), ())
            assert len(replies) == 2 * number

    Piloted(WAREHOUSE, seed=3, dice="players").run(scene, size=(80, 24))


@pytest.fixture
def hands():
    return Hands(WAREHOUSE, seed=3, dice="players").press("⏎")


def read(hands, text):
    hands.page.paste(text)
    return hands.shows("overlay", 78, 20)


@pytest.mark.parametrize(
    "heading",
    ["@gleb_77: ", "GLEB_77\n", "gleb_77 — Вчера, в 9:05\n", "gleb_77, [01.02.2027 21:14]\n", "@gleb_77 21:14: "],
)
def test_a_handle_over_a_post_names_its_author(hands, heading):
    shown = read(hands, f"{heading}стреляю в главаря (17)")
    assert "дождётся хода Глеба" in shown and "атака на Главаря из автомата · d20: 17 " in shown


def test_a_player_who_is_only_called_is_not_the_author(hands):
    assert "Глеб" not in read(hands, "@gleb_77, прикрой! Стреляю в главаря (17)")


def test_one_key_plays_an_early_post_and_one_undo_takes_it_back(hands):
    read(hands, "Борис: бегу во двор, рублю первого громилу (2)")
    before = hands.press("nn").commands
    assert len(hands.press("→").commands) == len(before) + 3
    assert (hands.press("u").commands, len(hands.page.session.agenda.plans)) == (before, 3)


def test_plans_stop_at_a_target_that_has_just_fallen(hands):
    session = hands.page.session
    session.played_on(["план Бориса убить громилу 1", "план Бориса атака на громилу 1"])
    hands.press("n→")
    assert (len(session.agenda.plans), session.agenda.waiting) == (1, ())


def test_deeds_in_place_of_an_answer_are_pointed_out(hands):
    hands.press(":атака на Главаря⏎]")
    assert "От Риты ждут ответа" in read(hands, "Потом бегу во двор")


@pytest.mark.parametrize("text", ["@boris Пас", "@boris пас", "@boris Бегу во двор"])
def test_a_handle_needs_no_colon_before_a_sentence_of_its_own(hands, text):
    assert "дождётся хода Бориса" in read(hands, text)


def test_a_sentence_that_goes_on_from_a_handle_is_only_addressed_to_that_player(hands):
    assert "Борис" not in read(hands, "@boris прикрой, стреляю в главаря (17)")


@pytest.mark.parametrize(
    ("text", "is_answer"),
    [("Стреляю в мародёра, 14", False), ("Инициатива 14, стреляю", True), ("Выпало 14", True), ("Кидаю: 14", True)],
)
def test_a_deeds_die_is_not_taken_for_initiative(text, is_answer):
    hands = Hands("вечер-1", dice="players").press("⏎")
    read(hands, text)
    session = hands.press("⏎").page.session
    assert (session.question.name != "Вера") == is_answer
    kept = [type(item.command).__name__ for item in (*session.agenda.waiting, *session.agenda.plans)]
    assert kept == ["Start"] + ["Attack"] * (not is_answer)
