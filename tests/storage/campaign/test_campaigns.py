"""A party goes from one fight to the next."""

from pathlib import Path

import pytest

from tests.support import ROOT, Fight, tracker
from tracker.errors import TrackerError
from tracker.fight.state import opening_state
from tracker.rules.interlude import Interlude
from tracker.storage.campaign.next_fight import Campaign, after_rest
from tracker.storage.campaign.party import survivors
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.disk import paths
from tracker.storage.saves.save_file import read_save
from tracker.storage.scenario.reading import read_scenario

PARTY = """# Our heroes
title = "The company"

[rules]
ties = "attacker"  # we agreed

[weapon.rifle]  # Ann's own
range = "ranged"
lethality = 9
ammo = 5

# the captain
[[combatant]]
name = "Ann"
player = true
side = "us"
weapons = ["rifle"]  # never lends it

[[combatant]]
name = "Bob"
player = true
side = "us"
template = "heavy"
"""
FIRST = """include = "party.toml"
next = "two"
weapon.sabre = { lethality = 4, effect = "cut" }
condition.cut = { mod = -1 }
combatant = [{ name = "Foe", template = "soldier", side = "them" }, { name = "Guide", side = "us", weapons = "sabre" }]
"""
SECOND = 'include = "party.toml"\ncombatant = [{ name = "Ghoul", side = "them" }]\n'
FILES = {"party.toml": PARTY, "one.toml": FIRST, "two.toml": SECOND}


def write(**changes):
    for name, text in (FILES | {f"{stem}.toml": text for stem, text in changes.items()}).items():
        Path(name).write_text(text, "utf-8")


def fight_in(name, script=""):
    return Fight(script, scenario=read_scenario(Path(name)).playable)


def plan(fight, interlude=None, following=None, **options):
    aftermath = FinishedFight(opening_state(fight.session.heading.scenario), fight.state)
    campaign = Campaign(
        after_rest(aftermath, Campaign(aftermath).members("us", None, True), interlude or Interlude(), 1)
    )
    return campaign.plan("us", following or campaign.next, **options)


def carried_on(fight, *arguments, **options):
    handover = plan(fight, *arguments, **options)
    handover.carry_out()
    return fight_in(handover.next)


def lethality(fight, name):
    one = next(one for one in fight.state.roster if one.name == name)
    return fight.state.scenario.weapon[one.sheet.weapons[0]].lethality


SHOT = "start; attack Foe by Ann with rifle force; wound Ann medium; end"


def test_only_the_partys_own_lines_change_with_a_backup_and_a_second_time_changes_nothing():
    write()
    fight = fight_in("one.toml", SHOT)
    after = carried_on(fight)
    added = 'ammo = { rifle = 4 }\nwounds = ["medium"]\n'
    assert Path("party.toml").read_text() == PARTY.replace("lends it\n", f"lends it\n{added}")
    assert [path.read_text() for path in Path("backups").iterdir()] == [PARTY]
    assert (list(after.json["combatants"]), after.wounds("Ann")) == (["Ann", "Bob", "Ghoul"], ["medium"])
    assert (plan(fight).writes, plan(fight).warnings, Path("one.toml").read_text()) == ({}, [], FIRST)


@pytest.mark.parametrize(("recovery", "ammo"), [("none", 4), ("reload", 5), ("rest", 5)])
def test_they_are_treated_time_passes_and_they_reload(recovery, ammo):
    write()
    fight = fight_in("one.toml", f"{SHOT}; effect Ann weary turns 100; effect Bob weary turns 12")
    carried_on(fight)
    after = carried_on(fight, Interlude(1, True, recovery))
    assert (after.wounds("Ann", "bleeding"), after["Ann"]["ammo"]["rifle"]) == ([False], ammo)
    assert (after["Ann"]["effects"], after["Bob"]["effects"]) == ({} if recovery == "rest" else {"weary": 85}, {})


def test_what_was_picked_up_defined_or_spent_comes_along():
    write()
    script = "give sabre from Guide to Bob; give rifle from Foe to Ann; give shaped from Bob to Foe"
    after = carried_on(fight_in("one.toml", f"{script}; define weapon stick lethality=7; set Bob weapons=stick,sabre"))
    scenario = after.state.scenario
    ann, bob, _ghoul = scenario.combatant
    assert [scenario.weapon[key].lethality for key in (*ann.weapons, *bob.weapons)] == [9, 5, 7, 4]
    assert (scenario.condition["cut"].mod, bob.grenades) == (-1, {"shaped": 0})


def test_the_dead_stay_out_the_absent_are_left_alone_and_the_scene_does_not_leak():
    party = PARTY + "ammo = { machine-gun = 3 }\n\n[[combatant]]\nname = 'Cy'\nside = 'us'\n"
    scene = '{ name = "Bob", away = true }, { name = "Ann", zone = "gate", armour = 9 }, { name = "Foe"'
    write(party=party, one=FIRST.replace('{ name = "Foe"', scene))
    fight = fight_in("one.toml", "kill Cy")
    assert (fight["Bob"]["status"], fight.state[0].sheet.armour) == ("away", 9)
    after = carried_on(fight, Interlude(recovery="rest"))
    assert Path("party.toml").read_text() == party + 'marks = ["dead"]\naway = true\n'
    assert [after[name]["status"] for name in ("Bob", "Cy")] == ["ready", "away"]


def test_each_goes_to_its_own_file_copies_part_and_newcomers_join():
    hired = "[[combatant]]\nname = 'Porter'\nside = 'us'\ncount = 2\n"
    both = '["party.toml", "hired.toml"]'
    write(hired=hired, one=FIRST.replace('"party.toml"', both))
    fight = fight_in("one.toml", "wound Porter 2 light; add Owl kind=familiar owner=Ann; set Bob name=Robert")
    after = carried_on(fight, with_allies=True)
    assert list(after.json["combatants"]) == ["Ann", "Robert", "Guide", "Owl", "Porter 1", "Porter 2", "Ghoul"]
    assert (after.wounds("Porter 1"), after.wounds("Porter 2"), lethality(after, "Guide")) == ([], ["light"], 4)
    assert ("light" in Path("hired.toml").read_text(), fight_in("one.toml")["Guide"]["status"]) == (True, "ready")
    assert plan(fight, with_allies=True).writes == {}


def test_a_party_written_in_the_scenario_gets_a_file_which_the_next_includes():
    Path("scenarios").mkdir()
    write(one=f'next = "two"\n{PARTY}\n[[combatant]]\nname = "Foe"\n', two="# mine\n[[combatant]]\nname = 'Ghoul'\n")
    after = carried_on(fight_in("one.toml", SHOT))
    assert (after.wounds("Ann"), lethality(after, "Ann")) == (["medium"], 9)
    assert Path("two.toml").read_text().startswith('include = ["scenarios/party.toml"]\n\n# mine\n')


def test_a_save_whose_scenario_is_gone_finds_the_party_through_the_next():
    write()
    fight = fight_in("one.toml", SHOT)
    Path("one.toml").unlink()
    Path("party.toml").write_text(PARTY.replace('name = "Ann"', 'name = "Ann"\nspirit = 3\nwounds = "graze"'))
    assert ["has changed" in each for each in plan(fight).warnings] == [True]
    after = carried_on(fight)
    assert (after.wounds("Ann"), after.state[0].sheet.spirit) == (["medium"], 3)


def test_nothing_is_written_over_a_faulty_file_and_a_scenario_with_its_own_players_is_pointed_out():
    write(two="combatant = [{ name = 'Zed', player = true }]")
    fight = fight_in("one.toml", SHOT)
    assert ["players of its own" in each for each in plan(fight).warnings] == [True]
    Path("party.toml").write_text(PARTY + "armuor = 1\n")
    with pytest.raises(TrackerError, match="armuor"):
        plan(fight)


def test_a_bundled_evening_goes_on_in_a_copy(monkeypatch):
    names = ("evening-party", "evening-1", "evening-2", "evening-3")
    folder = Path("bundled").resolve()
    folder.mkdir()
    monkeypatch.setattr(paths, "bundled_folder", lambda: folder)
    texts = (PARTY, FIRST.replace("two", names[2]), f'next = "{names[3]}"\n{SECOND}', SECOND)
    bundled = {
        folder / f"{name}.toml": text.replace("party.", f"{names[0]}.") for name, text in zip(names, texts, strict=True)
    }
    for path, text in bundled.items():
        path.write_text(text)
    second = carried_on(fight_in(folder / "evening-1.toml", f"{SHOT}; kill Bob"))
    third = carried_on(second.play("wound Ann light"))
    assert (third.wounds("Ann"), third["Ann"]["ammo"]) == (["medium", "light"], {"rifle": 4})
    assert {path: path.read_text() for path in folder.iterdir()} == bundled
    assert fight_in(paths.locate("evening-2", Path())).wounds("Ann") == ["medium", "light"]
    again = carried_on(fight_in(paths.locate("evening-1", Path())))
    assert (again.wounds("Ann"), again["Bob"]["status"]) == ([], "ready")


@pytest.mark.parametrize("path", sorted((ROOT / "tests/saves").glob("*.toml")), ids=lambda path: path.stem)
def test_every_side_of_every_old_save_can_go_on(path):
    save = read_save(path)
    state = save.history.state
    for place, team in enumerate(dict.fromkeys(state.team(one) for one in state.everyone() if one.in_play)):
        fight = after_rest(
            FinishedFight(opening_state(save.heading.scenario), state),
            survivors(state, team),
            Interlude(60, True, "reload"),
            1,
        )
        file, alive = Path(f"{place}.toml"), survivors(fight.now, team)
        if alive:
            Campaign(fight, "ru").plan(team, None, file).carry_out()
            after = opening_state(read_scenario(file).scenario)
            assert [(one.name, one.wounds, one.sheet.weapons) for one in after.roster] == [
                (one.name, one.wounds, one.sheet.weapons) for one in alive
            ]
            assert Campaign(fight, "ru").plan(team, None, file).writes == {}


def test_each_bundled_file_that_has_a_sequel_or_is_included_is_never_written():
    readings = [read_scenario(path) for path in paths.toml_files(paths.bundled_folder()) if paths.is_bundled(path)]
    sequels = [paths.next_scenario(each.files[0], each.scenario.next) for each in readings if each.scenario.next]
    assert sequels and all(map(paths.is_bundled, [*sequels, *(file for each in readings for file in each.files)]))


def test_the_verb_writes_back_and_backs_up_what_it_replaces():
    write()
    assert tracker("run", "one.toml", "-", "--save", "s.toml", script=SHOT.replace(";", "\n")).returncode == 0
    assert "Ann: medium, bleeding" in tracker("party", "s.toml", "--dry-run").stdout
    assert not Path("backups").exists()
    assert "two.toml" in tracker("party", "s.toml", "--treat", "--reload").stdout
    assert (fight_in("two.toml").wounds("Ann", "bleeding"), "# the captain" in Path("party.toml").read_text()) == (
        [False],
        True,
    )
    assert tracker("party", "s.toml", "party.toml", "--overwrite").returncode == 0
    assert len(list(Path("backups").iterdir())) == 2


@pytest.mark.parametrize(("own", "theirs"), [("", 5), ("weapon.rifle = { range = 'ranged', lethality = 2 }\n", 2)])
def test_a_character_keeps_its_own_weapon_and_others_theirs(own, theirs):
    write(one=own + FIRST)
    fight = fight_in("one.toml", "start; attack Foe by Ann with rifle force; attack Ann by Foe with rifle force")
    assert (lethality(fight, "Ann"), lethality(fight, "Foe"), list(fight["Ann"]["ammo"].values())) == (9, theirs, [4])


def test_the_weapons_of_a_phase_are_written_back_under_the_keys_that_the_party_knows():
    phases = 'phase = [{ armour = 1 }, { weapons = ["rifle", "knife"], ammo = { rifle = 2 } }]\n'
    write(party=PARTY.replace("# never lends it\n", f"\n{phases}"))
    second = carried_on(fight_in("one.toml", "start; hurt Ann lethality 30 dice 1; end"))
    (phase,) = second.state[0].sheet.phase
    assert (second.state.scenario.weapon[phase.weapons[0]].lethality, list(phase.ammo.values())) == (9, [2])
    assert "(party)" not in Path("party.toml").read_text("utf-8")


def test_a_scenario_may_still_change_a_weapon_that_only_the_party_carries():
    write(two=f"weapon.rifle = {{ lethality = 1 }}\n{SECOND}")
    assert lethality(fight_in("two.toml"), "Ann") == 1


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("next = 'nowhere'", "not there"),
        ("next = 'tutorial'", None),
        ("далее = 'two'", None),
        ("combatant = [{ name = 'ann', side = 'them' }]", "another side"),
        ("combatant = [{ name = 'Anna', zone = 'gate' }]", "blank sheet"),
        ("combatant = [{ name = 'Ann', zone = 'gate' }]", None),
        ("weapon.musket = { ammo = 1 }", "melee weapon"),
        ("weapon.musket = { skill = 'Стрельба' }", "melee weapon"),
        ("weapon.musket = { ammo = 1, range = 'melee' }", None),
    ],
)
def test_what_is_probably_not_meant_gets_a_warning(text, warning):
    write(one=f"include = 'party.toml'\n{text}")
    warnings = read_scenario(Path("one.toml")).warnings
    assert [warning in each.message for each in warnings] == ([True] if warning else [])


def test_a_removal_or_a_new_name_in_the_partys_file_is_not_undone():
    write()
    fight = fight_in("one.toml", SHOT)
    Path("party.toml").write_text(PARTY.replace('"Bob"', '"Rob"'))
    assert plan(fight).warnings == ["Not written, since party.toml no longer has them by these names: Bob."]
    assert list(carried_on(fight).json["combatants"]) == ["Ann", "Rob", "Ghoul"]


def test_the_gms_copy_of_a_bundled_party_keeps_its_edits_when_the_original_is_played():
    bundled = paths.bundled_folder() / "evening-party.toml"
    copy = paths.own_copy(bundled)
    copy.parent.mkdir(parents=True)
    text = bundled.read_text("utf-8").replace('name = "Gleb"', 'name = "Boris"')
    copy.write_text("# ours\n" + text.replace('"carbine", "knife"', '"knife"'), "utf-8")
    script = "start; attack Lookout by Vera with carbine force; wound Vera light; kill Lookout"
    fight = fight_in(paths.bundled_folder() / "evening-1.toml", script)
    campaign = Campaign(FinishedFight(opening_state(fight.session.heading.scenario), fight.state))
    (handover := campaign.plan("team", campaign.next)).carry_out()
    after = fight_in(handover.next)
    assert (list(after.json["combatants"])[:3], after.wounds("Vera")) == (["Vera", "Boris", "Lida"], ["light"])
    assert (after.state[0].sheet.weapons, copy.read_text("utf-8")[:6]) == (("knife",), "# ours")
    assert "Gleb" not in after.json["combatants"] and "Gleb" in handover.warnings[0]


def test_a_name_changed_in_the_fight_reaches_the_next_encounter():
    write(two=SECOND.replace("[{", '[{ name = "Bob", zone = "crypt" }, {'))
    after = carried_on(fight_in("one.toml", "set Bob name=Robert"))
    assert [(one.name, one.sheet.zone) for one in after.state.roster[1:]] == [("Robert", "crypt"), ("Ghoul", None)]


def test_check_shows_what_the_sheet_has_left():
    write(
        party=PARTY.replace("lends it\n", "lends it\nammo.rifle = 2\nartifacts = 'agents-a1'\ncharges.agents-a1 = 1\n")
    )
    shown = tracker("check", "party.toml").stdout
    assert "rifle [2/5]" in shown and " [1/" in shown
