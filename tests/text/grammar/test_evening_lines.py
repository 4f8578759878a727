"""Lines as they are typed in the bundled evening, in both languages."""

import pytest

from tests.support import ROOT, Fight, scenario_of
from tracker.errors import Ambiguous, CommandError
from tracker.fight.commands import Attack
from tracker.fight.facts.deeds import Rolled
from tracker.fight.spelling import is_cyrillic
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse, write
from tracker.text.language.i18n import speaking
from tracker.text.language.translation import translated
from tracker.text.narration.readback import read_back


def evening(name, *lines):
    path = ROOT / "scenarios" / f"{name}.toml"
    return Fight(scenario=read_scenario(path).scenario).session.played_on(lines)


def turn_of(name, *lines):
    session = evening("вечер-1" if is_cyrillic(name) else "evening-1", *lines)
    while session.state[session.state.active].name != name:
        session.execute("next")
    return session


DAM, TOWN, ENGLISH = (evening(name).state for name in ("вечер-1", "вечер-2", "evening-1"))


def refusal(line, state):
    with speaking("ru" if is_cyrillic(line) else "en"), pytest.raises(CommandError) as caught:
        parse(line, state)
    return caught.value


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("Лида исцеляет себя", "cast исцеление at Лида by Лида"),
        ("Лида лечит себя", "cast исцеление at Лида by Лида"),
        ("Лида лечится", "cast исцеление by Лида"),
        ("Лида исцеляет Глеба бдением", "cast бдение at Глеб by Лида"),
        ("Лида оглушает первого мародёра", "cast оглушение at Мародёр 1 by Лида"),
        ("Лида: поджигаю дозорную", "cast поджог at Дозорная by Лида"),
        ("Тимур тушит Глеба", "cast тушение at Глеб by Тимур"),
        ("Тимур потушил Глеба", "cast тушение at Глеб by Тимур"),
        ("Тимур исцеляет Глеба", "cast первая помощь at Глеб by Тимур"),
        ("Глеб остаётся наготове", "ready by Глеб"),
        ("Вера стреляет очередью в дозорную", "attack Дозорная x3 by Вера"),
        ("Вера стреляет в дозорную очередью из карабина", "attack Дозорная with карабин x3 by Вера"),
        ("Вера стреляет очередью из 2 в дозорную", "attack Дозорная x2 by Вера"),
        ("Тимур даёт очередь по дозорной", "attack Дозорная x2 by Тимур"),
        ("Lida stuns Looter 1", "cast stun at Looter 1 by Lida"),
        ("Lida heals herself", "cast heal at Lida by Lida"),
        ("Lida: heal Gleb", "cast heal at Gleb by Lida"),
        ("Gleb stays ready", "ready by Gleb"),
        ("Vera fires a burst at Looter 2", "attack Looter 2 x3 by Vera"),
    ],
)
def test_a_line_means_what_its_writer_meant(line, meaning):
    state = DAM if is_cyrillic(line) else ENGLISH
    assert parse(line, state).command == parse(meaning, state).command


@pytest.mark.parametrize(
    ("name", "line", "kind"),
    [
        *(("Лида", "лечу Глеба", "Cast"), ("Лида", "лечить Глеба", "Treat"), ("Лида", "исцелить Глеба", "Heal")),
        *(("Lida", "I heal Gleb", "Cast"), ("Lida", "heal Gleb", "Heal"), ("Lida", "wait 2 minutes", "Wait")),
    ],
)
def test_the_gms_own_verbs_stay_the_gms(name, line, kind):
    assert type(turn_of(name).read(line).command).__name__ == kind


@pytest.mark.parametrize(
    "line",
    [
        "Глеб оглушает дозорную",
        "оглушить дозорную",
        "Тимур тешит Глеба",
        "Лида поджигает",
        "Глеб стреляет очередью в дозорную",
    ],
)
def test_what_the_doer_cannot_mean_is_refused(line):
    refusal(line, DAM)


@pytest.mark.parametrize(
    ("line", "choices"),
    [
        ("Глеб ждёт", "наготове отложить дальше"),
        ("жду", "наготове отложить дальше"),
        ("Gleb waits", "ready delay next"),
        ("Лида перевязывает Глеба", "исцеление бдение"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_choices(line, choices):
    with speaking("ru" if is_cyrillic(line) else "en"), pytest.raises(Ambiguous) as caught:
        parse(line, DAM if is_cyrillic(line) else ENGLISH)
    assert all(choice in translated(caught.value) for choice in choices.split())


@pytest.mark.parametrize("words", ["в горожан", "по горожанам", "во всех горожан", "в горожане"])
def test_copies_are_named_in_any_case_of_the_plural(words):
    targets = parse(f"Вера кидает светошумовую {words}", TOWN).command.targets
    assert [TOWN[who].name for who in targets] == [f"Горожанин {number}" for number in range(1, 9)]


def test_a_plural_that_looks_like_a_name_or_its_start():
    sheets = [("Солдат", 2), ("Крыса", 2), ("Собака", 2), ("Собаковод", 1)]
    toml = "".join(f'[[combatant]]\nname = "{name}"\ncount = {count}\n' for name, count in sheets)
    state = Fight(scenario=scenario_of(toml)).state
    assert [len(parse(f"бросить осколочную в {who}", state).command.targets) for who in ("солдат", "крыс")] == [2, 2]
    for line in ("бросить осколочную в собак", "убить солдат", "бросить осколочную в солдата"):
        assert isinstance(refusal(line, state), Ambiguous)


def test_an_enemy_with_no_number_is_the_copy_that_still_stands():
    session = turn_of("Вера", "убить мародёра 1", "выбыл мародёр 2")
    assert isinstance(refusal("Вера стреляет в мародёра", session.state), Ambiguous)
    state = session.played_on(["сдаться мародёр 4"]).state
    for line in ("Вера стреляет в мародёра", "Лида оглушает мародёра", "Лида колдует поджог на мародёра"):
        assert [state[who].name for who in parse(line, state).command.targets] == ["Мародёр 3"]
    for line in ("Лида лечит мародёра", "убить мародёра", "поднять мародёра"):
        assert isinstance(refusal(line, state), Ambiguous)


def test_a_burst_is_as_long_as_the_ammunition_allows_and_the_reading_says_so():
    session = turn_of("Вера", "задать Вере патроны.карабин=2")
    command = session.read("стреляю очередью в дозорную").command
    assert (isinstance(command, Attack), "×2" in read_back(command, session.state)) == (True, True)


def asked_to_defend(defence=""):
    session = turn_of("Дозорная")
    session.run_line(f"атака Вера {defence} выпало Дозорная 19", "players")
    return session


@pytest.mark.parametrize(
    ("defence", "lines"),
    [
        ("", ["уворот 4, урон 9"]),
        ("", ["Вера: уворот 4 и на урон 9"]),
        ("", ["answer dodge 4, damage: 9"]),
        ("", ["уворот 4", "урон 9"]),
        ("", ["уворот, урон 9", "уворот 4"]),
        ("уворот", ["уворот 4, урон 9"]),
        ("уворот", ["Вера: защита 4, урон 9"]),
    ],
)
def test_dice_may_be_labelled(defence, lines):
    session = asked_to_defend(defence)
    for line in lines:
        answer = session.read(line).command
        assert session.read(write(answer, session.state, history=session.history)).command == answer
        session.run_line(line)
    rolls = [(fact.kind, fact.die) for fact in session.history.steps[-1].entry.facts if isinstance(fact, Rolled)]
    assert rolls[:3] == [("attack", 19), ("defence", 4), ("damage", 9)]


@pytest.mark.parametrize(("defence", "line"), [("", "уворот, атака 2"), ("уворот", "урон 9"), ("", "урон 9")])
def test_a_labelled_die_never_goes_to_another_roll(defence, line):
    session = asked_to_defend(defence)
    before = len(session.entries)
    with pytest.raises(CommandError):
        session.run_line(line)
    assert len(session.entries) == before


@pytest.mark.parametrize(
    "word", ["остаётся", "убирает", "исцеляет", "удаётся", "стирает", "подожжёт", "skills", "dives"]
)
def test_no_unrelated_verb_is_suggested(word):
    error = refusal(f"Глеб {word}" if is_cyrillic(word) else f"Gleb {word}", DAM if is_cyrillic(word) else ENGLISH)
    assert "?" not in translated(error)


@pytest.mark.parametrize(("word", "meant"), [("убть", "убить"), ("atack", "attack"), ("kil", "kill")])
def test_a_slip_is_still_mended(word, meant):
    assert meant in translated(refusal(word, DAM))


@pytest.mark.parametrize(
    ("line", "ending"),
    [
        ("ответ за Глеба уворот 14", ": за Глеба уворот 14"),
        ("перезарядить за Тимура", ": за Тимура"),
        ("отложить после Глеба", ": после Глеба"),
        ("передать нож от Веры Глебу", ": нож от Веры Глебу"),
        ("план Глеба наготове", ": за Глеба"),
        ("убить Глеба", ": Глеб"),
    ],
)
def test_the_reading_declines_names(line, ending):
    with speaking("ru"):
        assert read_back(parse(line, DAM).command, DAM).endswith(ending)
