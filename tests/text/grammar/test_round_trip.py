"""Any command can be written as a line that reads back as the same command."""

from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from tests.generators import fill, random_line
from tests.support import BUNDLED, Fight
from tests.text.grammar.awkward import FIGHT, nasty_fight
from tests.text.grammar.command_maker import KINDS, Maker
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.sheet import Effect, Sheet, Wound
from tracker.storage.scenario.reading import read_scenario
from tracker.text.grammar import parse, write
from tracker.text.language.i18n import LANGUAGES, speaking


def check_round_trip(command, state, history):
    for language in LANGUAGES:
        line = write(command, state, language, history)
        assert line.isprintable()
        for reader in LANGUAGES:
            with speaking(reader):
                assert parse(line, state, history).command == command, line


@pytest.fixture(scope="module", params=range(3))
def nasty(request):
    return request.param, nasty_fight(Random(request.param))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_a_command_of_any_kind_reads_back(kind, nasty):
    seed, fight = nasty
    maker = Maker(Random(seed), fight.state, fight.session.history)
    for _command in range(15):
        command = maker.command(kind)
        assert type(command) is kind
        check_round_trip(command, fight.state, fight.session.history)


@pytest.mark.parametrize("seed", range(4))
def test_a_command_that_was_typed_reads_back(seed):
    random = Random(seed)
    session, checked = nasty_fight(random).session, 0
    for _line in range(150):
        line = random_line(random, session.state)
        outer = random.choice(["", "", "correct {small} ", "insert {small} ", "plan {who} "])
        with suppress(CommandError):
            command = parse(fill(random, session.state, outer) + line, session.state, session.history).command
            try:
                check_round_trip(command, session.state, session.history)
            except CommandError as error:
                pytest.fail(f"{line}: {error}")
            checked += 1
            session.execute(line)
    assert checked > 90


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_any_sheet_of_a_scenario_can_be_added(path):
    scenario = read_scenario(path).scenario
    state = Fight("", scenario=scenario).state
    for sheet in (*scenario.combatant, *scenario.template.values(), *scenario.library.values()):
        check_round_trip(c.Add(replace(sheet, name=sheet.name or "Stranger", owner=None)), state, None)


def test_everyone_in_the_largest_fight_can_be_named():
    state = Fight(f"add {'Long name ' * 7} x990; add all").state
    check_round_trip(c.SetCondition(tuple(range(len(state.roster)))[::-1], "down"), state, None)


def test_a_sheet_keeps_the_details_of_its_wounds_and_effects():
    wounds = (Wound("severe", "left arm", "limb", burn=True), Wound("medium", bleeding=True, burn=True))
    sheet = Sheet("Bob", wounds=wounds, effects=(Effect("blind", 2), Effect("a, b", mod=3, secret=True)))
    check_round_trip(c.Add(sheet), FIGHT.state, None)
