"""Secret names are planted in every text of a fight. The fields come from the types, so none can be forgotten."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from zlib import crc32

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from tests.generators import EVENTS, LINES, POWER_LINES, fill
from tests.support import cast, powers
from tests.text.players.test_players import screen_of, watched
from tests.web.rendering import every_page, own_parts
from tracker.errors import CommandError
from tracker.fight.commands import Command, Edit, End, Group
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.session import Session
from tracker.session.players.posting import Posting
from tracker.text.exports.documents import export
from tracker.text.exports.recap import export_recap
from tracker.text.language.i18n import speaking
from tracker.text.language.labels import is_game_word
from tracker.text.players.view import PlayersView

SECRETS = (
    Sheet("Zorblax 9", hidden=True),
    Sheet("Doctor Quenneville", alias="A beggar"),
    Sheet("Ксёндз", hidden=True),
    Sheet("Старая Жужелица", alias="Нищенка"),
    Sheet("Ыр", forms=("Ыр", "Щыра", "Щыру", "Щыра", "Щыром", "Щыре"), hidden=True),
    Sheet("Formerly", hidden=True),
)
MARKERS = "Zorblax 9,zorblax,QUENNEVILLE,Doctor Quenneville,Ксендза,ксёндзом,старой Жужелицы,жужелицу,Щыром,Formerly"
LEAK = re.compile("zorblax|quenneville|кс[её]ндз|жужелиц|щыр|formerly", re.IGNORECASE)
# Strings that nobody words: the names of a table's keys, a path, and a formula of digits.
NO_TEXT = {("Define", "keys"), ("SetRules", "keys"), ("Scenario", "file"), ("FreeRoll", "formula")}
MORE_LINES = (
    "trigger tripwire; skip tripwire",
    "fear {many} of a noise",
    "effect {who} marked mod -1 of a noise",
    "amend {who} light at shin",
    "wound {who} light at shin",
    "attack {who} dodge tumbling",
    "set {who} alias=Mask notes=sly side=gang zone=cellar skills.lore=1",
    "check {who} spirit lore",
    "use Ida replication",
    "attack Rolf with derringer by Ida; reload derringer by Ida",
    "fill court with fumes; vent court fumes",
    "skip vents",
    'ready "when it moves"',
    "hide roof on map; reveal roof on map",
    "reveal Porter spot heel; wound Porter severe; hurt Porter lethality 30",
)
LADEN = """
[[combatant]]
name = "Porter"
player = true
notes = "tired"
forms = ["Porter", "b", "c", "d", "e", "f"]
secret_names = ["Nemo"]
nicknames = ["Kid"]
handle = "@kid"
marks = ["scar"]
weapons = ["pistol"]
ammo = { pistol = 1 }
artifacts = ["amulet"]
charges = { amulet = 1 }
abilities = ["shout"]
uses = { shout = 1 }
spots = { heel = { armour = 0 } }
aura = "smoke"
[[combatant.phase]]
note = "He wakes."
name = "Bearer"
alias = "Shape"
side = "gang"
weapons = ["pistol"]
abilities = ["shout"]
artifacts = ["amulet"]
immune = ["blind"]
marks = ["scar"]
forms = ["Bearer", "b", "c", "d", "e", "f"]
skills = { lore = 1 }
items = { rope = 1 }
ammo = { pistol = 1 }
charges = { amulet = 1 }
uses = { shout = 1 }
spots = { neck = {} }
[[combatant]]
name = "Spy"
alias = "Guest"
[weapon.pistol]
ammo = 2
[artifact.amulet]
charges = 2
[ability.shout]
uses = 2
fear = true
"""
DEFINITIONS = (
    "define weapon pike name=Pike skill=poles resist_skill=lore effect=stunned forms=a,b,c,d,e,f",
    "define grenade fog name=Fog kind=cloud effect=smoke",
    "define ability daze name=Daze notes=n spends=salve skill=lore resist_skill=lore clear=x forms=a,b,c,d,e,f",
    "define condition mire name=Mire notes=n unless=x each_turn.clear=x shake_off.resist_skill=lore",
)


def _inner(kind):
    names = ("type", "item_type", "key_type", "value_type")
    return [*getattr(kind, "types", ()), *(getattr(kind, name) for name in names if hasattr(kind, name))]


def _is_text(kind):
    return isinstance(kind, inspect.StrType) or any(map(_is_text, _inner(kind)))


@cache
def text_fields(struct):
    # A command's `groups` go by the names of its fields.
    fields = (field for field in inspect.type_info(struct).fields if field.name != "groups")
    return {field.name for field in fields if _is_text(field.type) and (struct.__name__, field.name) not in NO_TEXT}


def marked(text):
    """The same text always gets the same marker, so a key still finds its definition."""
    markers = MARKERS.split(",")
    return text if is_game_word(text) else f"{text} of {markers[crc32(plain(text).encode()) % len(markers)]}"


def planted(value, found, is_text=False):
    if isinstance(value, str):
        return marked(value) if is_text else value
    if isinstance(value, tuple):
        return tuple(planted(each, found, is_text) for each in value)
    if isinstance(value, dict):
        return {planted(key, found, is_text): planted(each, found, is_text) for key, each in value.items()}
    if not isinstance(value, msgspec.Struct):
        return value
    if isinstance(value, Group):
        return replace(value, name=value.name and plain(marked(value.name)))
    texts = text_fields(type(value))
    found |= {(type(value).__name__, name) for name in texts if getattr(value, name)}
    fields = {name: planted(getattr(value, name), found, name in texts) for name in value.__struct_fields__}
    if isinstance(value, Edit):
        fields["changes"] = {
            key: planted(each, found, key in text_fields(Sheet)) for key, each in value.changes.items()
        }
    return replace(value, **fields)


def outputs(session):
    path = Path("fight.toml")
    view, posting = PlayersView(session.history), Posting(session, path)
    yield from (repr(view.standings()), repr(view.air()), repr(view.outcome()), repr(view.waiting))
    yield repr([(each.cause, [option.label for option in each.options]) for each in view.asked()])
    yield own_parts(session)
    yield "".join(posting.messages(replace(posting.post_since(len(view.steps)), faces=True)))


def play(seed, scenario, templates, found):
    """A plain fight reads each line, and its planted twin plays the planted command."""
    random, first = Random(seed), len(scenario.combatant)
    twin = planted(scenario, found)
    clean, session = (
        Session.new(replace(each, combatant=(*each.combatant, *SECRETS)), seed) for each in (scenario, twin)
    )
    secret_ids, shown = set(range(first, first + len(SECRETS))), []
    for each in (clean, session):
        each.played_on(["set Formerly name=Latterly", "start"])
    for template in "; ".join(random.sample(templates, len(templates))).split("; "):
        with suppress(CommandError):
            line = fill(random, clean.state, template)
            command = replace(clean.read(line).command, force=True)
            # Revealing, renaming and copying are the GM's own ways of making a secret public.
            if (isinstance(command, Edit) and secret_ids & set(command.who)) or template == "add {who}":
                continue
            clean.submit(command)
            fields = set()
            session.submit(planted(command, fields), "players", line)
            found |= fields
            while session.question is not None:
                shown += outputs(session)
                session.run_line("answer ?", "players")
            if random.random() < 0.2:
                for each in (clean, session):
                    each.played_on(["next"])
    return session, shown


def test_no_name_planted_in_any_text_field_reaches_the_players():
    found = set()
    plain_lines, power_lines = [*LINES, *MORE_LINES], [*POWER_LINES, *MORE_LINES, *DEFINITIONS]
    for seed, (scenario, templates) in enumerate(
        [(cast(LADEN), plain_lines * 2), (powers(EVENTS), power_lines * 2)] * 2
    ):
        session, shown = play(seed, scenario, templates, found)
        session.submit(planted(End("gang"), found), "players", "end won gang")
        session.save_to(path := Path(f"fight-{seed}.toml"))
        posting = Posting(session, path)
        shown += [*outputs(session), screen_of(watched(path)), every_page(session)]
        shown += posting.messages(posting.post_since(0))
        shown += [export(session.history, "html", True, language=each, faces=True) for each in ("en", "ru")]
        for form, language in (("text", "en"), ("html", "ru")):
            with speaking(language):
                shown.append(export_recap([session.history], form))
        assert len(LEAK.findall(export(session.history, "text"))) > 200
        assert {text[found.start() - 40 : found.end()] for text in shown for found in LEAK.finditer(text)} == set()
    commands = [each for each in Command.__subclasses__() if each.__module__ == Command.__module__]
    wanted = {(each.__name__, name) for each in (*commands, Sheet) for name in text_fields(each)}
    assert wanted - found == set(), "give each of these fields a value in a line or a sheet above"
