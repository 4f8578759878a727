"""Lines as people write them: sentences, names in their cases, and free text that swallows nothing."""

import os
import subprocess
import sys
from contextlib import suppress
from itertools import product

import pytest
from msgspec.structs import replace

from tests.support import BUNDLED, ROOT, Fight, scenario_of
from tests.ui.driving import Hands
from tracker.errors import Ambiguous, CommandError
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.spelling import is_cyrillic
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import completions, parse, write
from tracker.text.language.i18n import speaking
from tracker.text.language.word_forms import CASES, decline
from tracker.text.narration.readback import read_back

DATA = ROOT / "tests/text/data"
FORUM = read_scenario(DATA / "forum.toml").scenario
RUSSIAN = Fight(scenario=FORUM).state
ENGLISH = Fight(scenario=read_scenario(BUNDLED[2]).scenario).state
PHRASINGS = [line.split(" | ") for line in (DATA / "phrasings.txt").read_text("utf-8").splitlines() if line[0] != "#"]
# The odds are shown as a line is typed, so there is no verb that asks for them.
NOT_UNDERSTOOD = {"шансы атаки на Ксарру из винтовки"}


def turn_of(name):
    state = RUSSIAN if is_cyrillic(name) else ENGLISH
    return replace(state, active=next(one.id for one in state.roster if one.name == name))


def first_turn(line):
    return turn_of("Борис" if is_cyrillic(line) else "Anna")


@pytest.mark.parametrize(("turn", "line", "meaning"), PHRASINGS)
def test_a_phrasing_means_what_its_writer_meant(turn, line, meaning):
    state = turn_of(turn)
    if meaning == "?" or line in NOT_UNDERSTOOD:
        with pytest.raises(Ambiguous if meaning == "?" else CommandError):
            parse(line, state)
    else:
        assert parse(line, state).command == parse(meaning, state).command


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("attack Guard 1 -2", "attack Guard 1 mod -2"),
        ("attack Guard 1 dodge +2", "attack Guard 1 dodge defence-mod +2"),
        ("check a strength", "check Anna strength"),
        ("wound Anna severe at arm limb", "wound Anna severe limb at arm"),
        ("move to Gunner", "move to tower"),
        ("move to guard post", 'move to "guard post"'),
        ("effect Anna on fire", 'effect Anna "on fire"'),
        ("add Man of Steel", 'add "Man of Steel"'),
        ("add two guards", "add Guard x2"),
        ("kill Guards 1 and 3", "kill Guard 1, Guard 3"),
        ("идти на левый фланг", 'move to "левый фланг"'),
        ("идти в подсобку", "move to подсобка"),
        ("бросить осколочную во всех на крыше", "throw осколочная at zone:крыша"),
        ("добавить ещё двух волков", "add волк x2"),
        ("Борис стреляет в Пса, а тот уворачивается", "attack Пёс dodge by Борис"),
        ("Anna runs to the gate 10m", "move 10 to gate by Anna"),
        ("attack Gunner aim head dodges", "attack Gunner aim head dodge"),
        ("ответ за Бориса уворот 14", "answer for Борис dodge 14"),
        ("страх отряду", "fear side:отряд"),
        ("Борис передаёт Зульфии нож", "give нож from Борис to Зульфия"),
        ("Пёс оглушён на раунд", "effect Пёс оглушение turns 1"),
        ("план Ксарра бьёт Бориса", "plan Ксарра attack Борис with когти"),
        ("Зульфия уворачивается 14", "answer for Зульфия dodge 14"),
        ("атака Пса выпало охранника 2 12", 'attack Пёс rolled "Охранник 2" 12'),
    ],
)
def test_other_ways_to_say_it(line, meaning):
    assert parse(line, first_turn(line)).command == parse(meaning, first_turn(line)).command


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Пса атакует Ксарра", "with who acts"),
        ("стреляет Ксарра", "with who acts"),
        ("Ксарра заканчивает ход", "not Ксарра's turn"),
        ("Ксарра говорит: стой", "not Ксарра's turn"),
        ("Борис не стреляет в Пса", "not a command"),
        ("Борис стреляет в Пса в упор", "makes no sense"),
        ("Пёс стреляет в Бориса", "nothing to shoot with"),
        ("Борис и Зульфия стреляют в Пса", "Only one"),
        ("Борис идёт на крышу и стреляет", "one command at a time"),
        ("Anna shoots Guard 2 and runs", "one command at a time"),
        ("эффект Псу слепота и оглушение", "makes no sense"),
        ("Anna remove Boris", "GM's own"),
        ("Anna shoots Gunner by Boris", "Only one"),
        ("move 10 to cover", "of its own"),
        ("effect Anna blind 2", "makes no sense"),
        ("effect Anna Boris blind", "in quotes"),
        ("set Anna side=red armour 5", "in quotes"),
        ("убить охранника", "Охранник 1, Охранник 2, Охранник 3"),
        ("убить пятого охранника", "is not a combatant"),
    ],
)
def test_what_could_be_misread_is_refused(line, reason):
    with pytest.raises(CommandError, match=reason):
        parse(line, first_turn(line))


def test_one_who_is_named_out_of_turn_is_refused_by_the_rules():
    fight = Fight(scenario=FORUM)
    other = "Пёс" if fight.active == "Гримдар" else "Гримдар"
    assert fight.refusal(f"{other} бьёт Бориса") == "not-your-turn"


def test_an_exact_name_wins_and_a_shared_form_asks():
    names = ("Александр", "Александра", "Пёс", "Псарь", "Fear Lord", "Fire Elemental")
    state = Fight(scenario=scenario_of("".join(f'[[combatant]]\nname = "{name}"\n' for name in names))).state
    assert [parse(f"убить {name}", state).command.who for name in ("Александра", "Александром")] == [(1,), (0,)]
    assert [parse(f"{name} attacks Пёс", state).command.by for name in names[4:]] == [4, 5]
    for typed, choices in (("Александру", "Александр, Александра"), ("Пса", "Пёс, Псарь")):
        with pytest.raises(Ambiguous, match=choices):
            parse(f"убить {typed}", state)


def test_a_sheets_own_forms_are_read():
    text = (
        '[оружие.ксифь]\nформы = "ксифь, ксефи, ксефи, ксифь, ксефью, ксефи"\n'
        '[[участник]]\nимя = "Дитя"\nколичество = 2\nоружие = "ксифь"\n'
        'формы = "Дитя, Чада, Чаду, Чадо, Чадом, Чаде"'
    )
    state = Fight(scenario=scenario_of(text)).state
    assert write(parse("атака по второму чаду ксефью", state).command, state) == "attack Дитя 2 with ксифь"


def test_an_event_is_written_in_sentences():
    event = '[[event]]\nround = 1\ndo = ["Лев вступает в бой", "Ксарра стреляет во Льва всё-равно"]'
    fight = Fight(scenario=scenario_of((DATA / "forum.toml").read_text("utf-8") + event))
    assert fight["Лев"]["status"] != "away" and "Ксарра attacks Лев" in fight.log


def test_the_number_of_newcomers_is_rolled():
    fight = Fight("start; add Imp x1d4+1 dice 2")
    assert [name for name in fight.json["combatants"] if name.startswith("Imp")] == ["Imp 1", "Imp 2", "Imp 3"]


def russian_names(state):
    """Each name, whether it is alive, a line with a place for it, and what of the command should be it."""
    scenario = state.scenario
    for one in state.everyone():
        yield one.name, True, "убить {}", "who", (one.id,)
    for kind, line, field in (("weapon", "перезарядить {}", "weapon"), ("ability", "способность {}", "ability")):
        yield from ((each.name or key, False, line, field, key) for key, each in getattr(scenario, kind).items())
    yield from ((each.name or key, False, "взрыв {} в все", "grenade", key) for key, each in scenario.grenade.items())
    yield from ((key, False, 'заполнить "зал" с {}', "condition", key) for key in scenario.library_condition)
    for zone in {*scenario.zone, *(one.sheet.zone for one in state.everyone() if one.sheet.zone)}:
        yield zone, False, "идти в {}", "zone", zone


@pytest.mark.parametrize("path", [each for each in BUNDLED if is_cyrillic(each.stem)], ids=lambda path: path.stem)
def test_every_name_is_found_in_every_case_or_asked_about(path):
    fight = Fight("", scenario=read_scenario(path).scenario)
    for key in filter(is_cyrillic, fight.state.scenario.library):
        fight.play(f'add "{key}"')
    found = asked = 0
    for (name, animate, line, field, meant), case in product(russian_names(fight.state), CASES):
        if is_cyrillic(name):
            typed = line.format(decline(name, case, animate))
            try:
                assert getattr(parse(typed, fight.state).command, field) == meant, typed
                found += 1
            except Ambiguous as question:
                assert name in str(question), typed
                asked += 1
    assert found > 400 and asked < found / 20


SLOTS = {
    "attack Gunner aim {}": ["with", "dodge", "block", "flank", "once", "for", "x2", "by", "mod", "defence-mod"],
    "attack Gunner dodge {}": ["with", "aim", "flank", "x2", "by", "mod", "15"],
    "wound Anna light at {}": ["limb", "organ", "severe", "15"],
    "effect Anna {}": ["turns", "rounds", "on", "secret", "mod", "every", "with-rules", "for 2 turns"],
    "clear Anna {}": [],
    "check Anna strength {}": ["vs", "mod", "15"],
    "fear Anna of {}": ["mod"],
    "move to {}": ["by", "10 m"],
    "vent {}": [],
    "add {}": ["x2"],
    "атака Пса прицел {}": ["с", "уворот", "без защиты", "фланг", "х2", "за", "мод"],
    "ранить Пса тяжело в {}": ["конечность", "протез"],
    "эффект Псу {}": ["ходов", "на 2 хода", "раундов", "тайно", "мод"],
    "проверка Пса сила {}": ["против", "сложность", "15"],
    "страх Псу от {}": ["мод"],
    "идти в {}": ["за", "10 м"],
}
ANYWHERE = ["force", "dice", "-2", "+3", "− 4", "mod 2", "turns 2", "x1d4", "by Boris", "with carbine", "at Guard 2"]
ANYWHERE_RUSSIAN = ["всё-равно", "кости", "-2", "мод 2", "за Бориса", "из винтовки", "в охранника 2", "на крыше"]


def texts_in(value):
    if isinstance(value, str):
        return [value]
    if hasattr(value, "__struct_fields__"):
        value = [getattr(value, field) for field in value.__struct_fields__]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [text for part in parts for text in texts_in(part)]


@pytest.mark.parametrize("slot", SLOTS)
def test_free_text_swallows_nothing_unless_it_is_quoted(slot):
    state, is_russian = first_turn(slot), is_cyrillic(slot)
    own = "зюзя" if is_russian else "zork"
    things = (
        ["Ксарра", "Чёрного рыцаря", "ножом", "осколочную"] if is_russian else ["Boris", "Guard 2", "blade", "frag"]
    )
    # A newcomer may be named after someone or something.
    intruders = [*SLOTS[slot], *(ANYWHERE_RUSSIAN if is_russian else ANYWHERE), *things * (slot != "add {}")]
    for intruder, after in product(intruders, ("", " 3", f" {own}")):
        line = slot.format(f"{own} {intruder}{after}")
        with suppress(CommandError):
            assert [text for text in texts_in(parse(line, state).command) if f"{own} " in text.lower()] == [], line
        as_text = parse(slot.format(f'"{own} {intruder}"'), state).command
        assert any(f"{own} " in text for text in texts_in(as_text)), line


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Борис стреляет в Чёр", "Чёрного рыцаря"),
        ("Борис стреляет по П", "Псу"),
        ("атака Пса из вин", "винтовки"),
        ("эффект Пс", "Пса"),
        ("атака Кс", "Ксарра"),
        ("Зуль", "Зульфия"),
        ("Борис стре", "стреляет"),
    ],
)
def test_completion_knows_the_cases(typed, offered):
    with speaking("ru"):
        assert completions(typed, RUSSIAN)[1][0] == offered


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("стреляю псу в лапу -2", "Борис атакует пса · винтовка · прицел: лапа · модификатор −2"),
        ("эффект Ксарре слепоту на 2 хода", "Эффект «слепота» на Ксарру · 2 хода · −10"),
        ("Пёс убит", "Убить: Пёс"),
        ("Boris fires 2 shots at the gunner, he dodges", "Boris attacks Gunner · sidearm ×2 · Gunner: dodge"),
        ("plan Boris runs to the tower", "Planned: Boris goes to tower"),
    ],
)
def test_a_line_is_read_back_in_words(line, words):
    state = first_turn(line)
    with speaking("ru" if is_cyrillic(line) else "en"):
        assert read_back(parse(line, state).command, state).lower() == words.lower()


def test_a_suggestion_is_related_or_there_is_none():
    assert "броня" in schema.SHEET.words.suggest("бронежилет")
    assert "иммунитет" in schema.SHEET.words.suggest("щщщ")
    assert "ловкость" in keywords.STAT.suggest("ловкасть")
    for typed, hint in (("стрелят Пса", "стрелять"), ("свистеть", "Tab lists")):
        with pytest.raises(CommandError, match=hint):
            parse(typed, RUSSIAN)


def test_a_rank_given_for_strength_points_to_its_key():
    with pytest.raises(Exception, match="ранг_силы"):
        scenario_of('[[участник]]\nимя = "Пёс"\nсила = "Высокий"')


def loads_the_dictionary(script):
    script = f"from tests.ui.driving import Hands\n{script}\nimport sys; print('pymorphy3' in sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip() != "False"


def test_an_english_fight_never_loads_the_dictionary():
    keys = "n:Anna shoots the second guard in the head force⏎:effect Anna hexed -2⏎:move to the back room force⏎:nxet⏎"
    assert not loads_the_dictionary(
        f"from tests.support import BUNDLED\nhands = Hands(BUNDLED[2])\nfor key in {keys!r}: hands.press(key).shows()\n"
        "assert len(hands.commands) == 4, hands.commands"
    )


def test_a_russian_fight_is_first_painted_without_the_dictionary():
    assert not loads_the_dictionary(
        "from tests.support import BUNDLED\nfrom tracker.text.language import i18n, inflection\n"
        "from tests.ui import driving\ndriving.warm_up = bool\n"
        "with i18n.speaking('ru'), inflection.without_waiting_for_dictionary():\n"
        "    assert 'Кира' in Hands(BUNDLED[4]).press('n').shows('log', height=99)"
    )


def test_no_bundled_scenario_needs_the_dictionary_to_be_read():
    assert not loads_the_dictionary(
        "from tests.support import BUNDLED\nfrom tracker.storage.scenario import read_scenario\n"
        "for path in BUNDLED[0].parent.glob('*.toml'): read_scenario(path)"
    )


def test_the_line_shows_its_reading_and_the_odds_as_it_is_typed():
    hands = Hands(BUNDLED[2]).press("n:Anna shoots the second guard twice force")
    assert "Anna attacks Guard 2 · carbine ×2" in hands.shows() and "hit " in hands.shows()
    assert "could be any of" in hands.press("⌧kill guard force").shows()
