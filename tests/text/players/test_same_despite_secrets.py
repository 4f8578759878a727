"""Two fights that differ only in a secret read the same to the players, wherever they read them.

Both fights are written as one text, in which `<this|that>` is what the first has and what the second has.
"""

import re
from datetime import timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from tests.support import powered
from tests.ui.driving import Hands
from tests.web.rendering import every_page
from tracker.errors import CommandError
from tracker.session.players.posting import Posting
from tracker.text.exports.documents import export
from tracker.text.exports.recap import export_recap
from tracker.text.language.i18n import speaking
from tracker.text.players.view import PlayersView
from tracker.ui.requests import WatchFile

LANGUAGES = ("en", "ru")
FORMATS = ("markdown", "bbcode", "html", "text", "chat")
PLAYERS = ("Vesta", "Bram")
ENEMIES = ("Ogre", "Rat 1", "Rat 2")
# Those of the test powers come first in both fights. Whoever follows them is hidden.
KNOWN = 6
AFTER_WOUND = ("resist", "fear")
OPEN_LINES = (
    "next",
    "next",
    "next",
    "attack {enemy} by {player} force",
    "attack {enemy} dodge by {player} force",
    "attack {enemy} with scythe counter by Bram force",
    "attack {player} by {enemy} force",
    "attack {player} dodge by {enemy} force",
    "attack {player} undefended by {enemy} force",
    "attack {player} with unarmed counter by {enemy} force",
    "throw lemon at {player}, {enemy} by {enemy} force",
    "cast daze at {enemy} by Vesta force",
    "cast seize at {player} by {enemy} force",
    "check {player} spirit vs {enemy} spirit",
    "check {enemy} dexterity",
    "contest {player} vs {enemy} force",
    "fear {player} of {enemy}",
    "check template:rat spirit",
    "cast storm at template:rat by Vesta force",
    "throw fog at zone:gate by Vesta force",
    "wait 1 rounds",
    "cover {enemy}",
    "wound {enemy} medium",
    "say hold the gate",
)
# Each waits for a player.
ASKING_LINES = (
    "attack {player} by {enemy} force",
    "attack {player} dodge by {enemy} force",
    "check {player} spirit vs {enemy} spirit force",
    "cast seize at {player} by {enemy} force",
)


class Secret(NamedTuple):
    scenario: str = ""
    # What is done before the start, and now and then in the fight.
    before: str = ""
    lines: tuple[str, ...] = ()
    open_lines: tuple[str, ...] = OPEN_LINES
    asking_lines: tuple[str, ...] = ASKING_LINES
    enemies: tuple[str, ...] = ENEMIES
    # A forum has no table to look at, so a post says where everyone stands.
    is_in_posts: bool = False


SECRETS = {
    "that someone is hidden": Secret(
        scenario='<[[combatant]]\nname = "Lurker"\nhidden = true\nside = "pests"\ninitiative = 12\nzone = "gate"|>',
        lines=(
            "<check Lurker spirit|>",
            "<move to court by Lurker force|>",
            "<wound Lurker light|>",
            "<effect Lurker alight|>",
            '<act "lurks" by Lurker force|>',
            "<add Shade hidden=yes initiative=17|>",
        ),
    ),
    "a hidden copy": Secret(
        before="<add rat hidden=yes|>",
        lines=("<cover Rat 3|>", "<check Rat 3 spirit|>"),
    ),
    "a hidden one's name and sheet": Secret(
        before="add <Lurker|Shade> hidden=yes initiative=<12|11> side=<pests|watch> strength=<1|2> weapons=<gun|none>",
        lines=(
            "say beware of <Lurker|Shade>",
            "attack {player} undefended by <Lurker|Shade> force",
            "fear {player} of <Lurker|Shade>",
            "check {player} spirit vs <Lurker|Shade> spirit",
        ),
    ),
    "who is in disguise": Secret(
        before="set Ogre name=<Фёдор|Марфа> gender=<masculine|feminine> alias=Незнакомец side=<pests|watch>",
        lines=("say ask <Фёдор|Марфа>", "down <Фёдор|Марфа>", "up <Фёдор|Марфа>"),
        enemies=("<Фёдор|Марфа>",),
    ),
    "a secret effect on an enemy": Secret(
        lines=("<effect {enemy} cursed mod -1 turns 2 secret|>", "<effect {enemy} marked secret|>"),
    ),
    "which secret effect a player bears": Secret(
        lines=("effect {player} <cursed mod -1|blessed mod +1> secret",),
    ),
    "the actions that a secret effect takes": Secret(
        scenario="[condition.sluggish]\nactions = 2",
        lines=("<effect {player} sluggish secret|>", "<effect {enemy} sluggish secret|>"),
        open_lines=("next", "next", 'act "waves"', "attack {enemy}", "attack {player} dodge") * 5,
        asking_lines=("attack {player}", "check {player} spirit"),
    ),
    "the same, when actions are forced": Secret(
        scenario="[condition.sluggish]\nactions = 1",
        before="add Cat owner=Vesta kind=familiar; <effect all sluggish secret|>",
        open_lines=("next", 'act "waves" force', 'act "purrs" by Cat force', "ready force", "reload force") * 5,
        asking_lines=("check {player} spirit",),
    ),
    "what a stunt brings": Secret(
        lines=(
            'stunt "spits" spirit vs 2 by {player} force< then effect {enemy} marked secret|>',
            'stunt "winks" spirit vs 2 by {enemy} force then <note a signal|set {enemy} items.salve=2>',
            'stunt "calls" spirit vs 2 by {player} force< then add Shade hidden=yes initiative=17|>',
        ),
    ),
    "enemies' numbers": Secret(
        before="<set side:pests strength=1 dexterity=1 spirit=1 endurance=1 skills.dodge=1 strength_rank=medium|>",
        lines=(
            "effect {enemy} blessed mod <+1|+2>",
            "check {player} spirit vs <12|13>",
            "attack {player} dodge by {enemy} force mod <+1|-1>",
        ),
    ),
    "enemies' gear": Secret(
        scenario='[weapon.<bow|sling>]\nrange = "ranged"\nlethality = <2|3>\nammo = <9|20>',
        before="set side:pests weapons=<bow|sling> grenades.lemon=<1|5> items.salve=<1|2> marks=<scar|tattoo>",
        lines=("reload by {enemy} force", "give <salve|lemon> from Ogre to Rat 1 force"),
    ),
    "enemies' initiative": Secret(
        before="set Ogre initiative=<10|13>; set Rat 1, Rat 2 initiative=<5|7>",
        lines=("init Ogre <9|12>",),
    ),
    "where enemies stand": Secret(
        scenario="[zone.attic]",
        before="set side:pests zone=<court|roof>",
        lines=("set {enemy} zone=<court|roof>", "<fill attic with fog rounds 2|>"),
        is_in_posts=True,
    ),
    "enemies' wounds": Secret(
        before="rule secret_wounds=yes; clear Ogre knitting",
        lines=("wound {enemy} <graze|severe>", "<heal {enemy}|>", "hurt {enemy} lethality 0 dice <8|20>"),
    ),
    "a wound that regeneration works on": Secret(
        before="rule secret_wounds=yes",
        lines=("<wound Ogre medium|heal Ogre all force>", "<wound Ogre light|>"),
        open_lines=("next",) * 12,
    ),
    "a wound whose poison or fear is withstood": Secret(
        before="rule secret_wounds=yes",
        lines=(
            "attack {enemy} with needle by Vesta force dice 20 <8|20> 20",
            "attack {enemy} with scythe by Bram force dice 20 <8|20> 20",
        ),
        open_lines=("next",),
    ),
    "notes, free rolls and force": Secret(
        before="set all notes=<traitor|loyal>",
        lines=("note <the key is under the mat|nothing>", "<roll 2d6|>", "<force |>say halt"),
    ),
    "an event that does nothing in sight": Secret(
        scenario='[[event]]\nname = "<alarm|bell>"\nevery = 1\nnote = "<run|hide>"\ndo = ["note <one|two>"]',
        lines=("<trigger alarm|>", "<skip alarm|>", "set Late arrives=<7|9>"),
    ),
    "a secret goal, and the enemy's": Secret(
        scenario='<[[goal]]\nname = "stall"\nround = 2\nsecret = true\n|>'
        '[[goal]]\nname = "<raid|feast>"\nside = "pests"\nenters = "<roof|crypt>"',
        lines=("<stop raid|>",),
    ),
    "a phase to come": Secret(
        before="<set Ogre phase.2.armour=3 phase.2.name=Titan phase.2.turns=2 phase.3.aura=fog|>",
        lines=("set Rat 1 phase.2.armour=<1|2>", "<set Rat 2 phase.2.abilities=storm|>"),
    ),
    "the phases after one that has begun": Secret(
        before="set Ogre down_after=severe:1 phase.2.items.salve=<1|2>< phase.3.armour=5|>",
        lines=("wound Ogre severe",),
    ),
    "a reaction that has not fired": Secret(
        scenario='[ability.pounce]\nwhen = "<enemy-enters|enemy-leaves>"\nlethality = <1|2>',
        before="<set side:pests abilities=pounce,seize|>",
        lines=("<define ability pounce uses=2|>",),
    ),
    "a weak spot that nobody has found": Secret(
        before="set Ogre spots.<eye|knee>.armour=0; <set Rat 1 spots.tail.lethality=2|>",
        lines=("attack Ogre aim ear by {player} force", "<set Rat 2 spots.nose.armour=0|>"),
    ),
}


def as_in(side, text):
    return re.sub(r"<([^<|>]*)\|([^<|>]*)>", lambda found: found[side + 1], text)


def has_played(fight, line):
    """A note stands in for no command, since the tracker's dice go by how many commands there have been."""
    try:
        fight.play(line or "note nothing")
    except CommandError:
        return False
    return True


def what_came_of_it(fight):
    """What anyone at the table could see of the last command. A secret may well change that."""
    report = fight.json
    known = list(report["combatants"])[:KNOWN]
    rolls = [roll for roll in report["rolls"] if roll["by"] in known]
    if fight.state.rules.secret_wounds:
        # Nobody sees an enemy withstand what a wound brings.
        rolls = [
            roll for roll in rolls if roll["by"] in PLAYERS or not roll["success"] or roll["kind"] not in AFTER_WOUND
        ]
    seen = [(known.index(roll["by"]), roll["kind"], roll["success"]) for roll in rolls]
    seen += [roll["die"] for roll in rolls if roll["by"] in PLAYERS]
    for name in known:
        one = report["combatants"][name]
        seen.append(one["status"])
        if name in PLAYERS or not fight.state.rules.secret_wounds:
            seen.append(one["wounds"])
    return seen


class Twins:
    def __init__(self, secret, seed):
        self._secret = secret
        self._random = Random(seed)
        self.fights = [powered("", as_in(side, secret.scenario), seed=seed) for side in (0, 1)]
        # The ids on a page are salted with the second in which the fight began. That is no secret, and may differ.
        later = self.fights[1].session
        later.heading = replace(later.heading, date=later.heading.date + timedelta(seconds=1))
        for line in [*filter(None, secret.before.split("; ")), "start"]:
            for side, fight in enumerate(self.fights):
                assert has_played(fight, as_in(side, line)), line

    def _filled(self, line):
        return line.format(player=self._random.choice(PLAYERS), enemy=self._random.choice(self._secret.enemies))

    def _play(self, line):
        """In both fights, or in neither if it would turn out differently."""
        playing = [fight for side, fight in enumerate(self.fights) if has_played(fight, as_in(side, line))]
        if len(playing) == 2 and what_came_of_it(playing[0]) == what_came_of_it(playing[1]):
            self._pass_hidden_turns()
            assert self._standings(0) == self._standings(1), line
            return True
        for fight in playing:
            fight.play("undo")
        return False

    def _standings(self, side):
        return PlayersView(self.fights[side].session.history).standings()

    def _pass_hidden_turns(self):
        while any(fight[fight.active]["hidden"] for fight in self.fights):
            for fight in self.fights:
                fight.play("next" if fight[fight.active]["hidden"] else "note nothing")

    def play_through(self):
        """Every line once, in any order. Gives the share of them that could be played."""
        lines = [*self._secret.open_lines, *self._secret.lines * 2]
        self._random.shuffle(lines)
        return sum(self._play(self._filled(line)) for line in lines) / len(lines)

    def ask_a_player(self):
        lines = map(self._filled, self._random.choices(self._secret.asking_lines, k=20))
        line = next(filter(self._play, lines))
        for side, fight in enumerate(self.fights):
            fight.play("undo")
            fight.session.run_line(as_in(side, line), "players")


def view_of(session, language):
    view = PlayersView(session.history, language)
    parts = [*view.standings(), *view.waiting_lines(), *view.air(), view.outcome()]
    parts += [line for played in view.steps for line in view.narrate(played)]
    return "\n".join(map(repr, parts))


def saved(session, name):
    save = Path(name)
    session.save_to(save)
    session.close()
    return save


def screen_of(save):
    hands = Hands(WatchFile(save))
    return "\n".join(hands.shows(panel, 100, 40) for panel in ("header", "action", "order", "log"))


def pages_of(session, language):
    """Less the numbers by which a page knows commands, questions and menus, which count the secret ones too."""
    return re.sub(r' data-(start|place|id|question|call|menu|fetch)="[^"]*"', "", every_page(session, language))


def post_of(session, form):
    posting = Posting(session, Path("fight.toml"))
    return "".join(posting.messages(replace(posting.next_post(), form=form)))


def outputs(session, save, language, form, with_post=True):
    with speaking(language):
        return {
            "view": view_of(session, language),
            "export": export(session.history, form, for_players=True, language=language),
            "recap": export_recap([session.history], form),
            "screen": screen_of(save),
            "pages": pages_of(session, language),
            "post": post_of(session, form) if with_post else "",
        }


def assert_read_the_same(first, second, random, with_post=True):
    first_save = saved(first.session, "first.toml")
    second_save = saved(second.session, "second.toml")
    for language in LANGUAGES:
        form = random.choice(FORMATS)
        ours = outputs(first.session, first_save, language, form, with_post)
        theirs = outputs(second.session, second_save, language, form, with_post)
        for name in ours:
            assert ours[name].splitlines() == theirs[name].splitlines(), f"{name} in {language}"


@pytest.mark.parametrize("name", SECRETS)
def test_players_cannot_tell_two_fights_apart_by(name):
    secret = SECRETS[name]
    random = Random(name)
    twins = Twins(secret, random.randrange(1000))
    first = twins.fights[0]
    second = twins.fights[1]
    assert twins.play_through() > 0.5
    twins.ask_a_player()
    assert export(first.session.history, "script") != export(second.session.history, "script")
    assert_read_the_same(first, second, random, with_post=not secret.is_in_posts)


def test_nor_by_the_seed_or_by_whether_the_gm_has_made_notes():
    twins = Twins(Secret(), seed=1)
    twins.play_through()
    first = twins.fights[0].play("end")
    script = [line for line in export(first.session.history, "script").splitlines() if not line.startswith("#")]
    # Only a few, since a page opens with the last 40 commands, secret or not.
    script[2:2] = ["note the key is under the mat"] * 3
    second = powered(";".join(script), seed=2)
    assert_read_the_same(first, second, Random(1))
