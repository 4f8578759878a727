"""Who and what an author can mean, and which of them each word names."""

import re
from collections.abc import Iterable, Sequence

from tracker.fight.kinds import UNARMED
from tracker.fight.spelling import name_parts, plain
from tracker.fight.state import Combatant, State
from tracker.rules.helping import is_for_friends
from tracker.rules.zones import hidden_zones, zones_in
from tracker.text.language.labels import ability_label, item_label, weapon_label
from tracker.text.language.name_usage import Usage, agreeing_gender
from tracker.text.players.state_filter import StateFilter
from tracker.text.reader.names import EXACT, NEAR, OF_ITS_KIND, SMALL_WORDS, Names, is_plain_name, kinds_of
from tracker.text.reader.numbers import joined_to, mark_numbers
from tracker.text.reader.words import Word, word_set, words_of

# Only a sheet's first words are taken to say who it is.
_NOTES_READ = 60
_ROLES = {
    f"kind:{kind}"
    for kind in word_set(
        "soldier scout marksman sniper archer mage medic chief thug guard cultist giant dog beast bird cat rat "
        "bug reptile undead ghost goblin machine"
    )
}
_ANIMALS = {f"kind:{kind}" for kind in word_set("dog beast bird cat rat reptile")}
# What makes a weapon's name into its bearer's: «арбалетчица», “axeman”.
_BEARER = re.compile("(?:[чщн]и[кц]|ист)[а-я]{0,3}|s?(?:wo)?man")
_MOOD_CUES = word_set("unreal memory why chatter question if retract end")


def _roles_of(state: State, combatant: Combatant) -> set[str]:
    """List what a combatant may be called for its gear, its powers and the first words of its notes."""
    sheet = combatant.sheet
    weapons = [state.scenario.weapon[key] for key in sheet.weapons]
    abilities = [state.scenario.ability[key] for key in sheet.abilities]
    natures = [weapon.nature for weapon in weapons] + [ability.nature for ability in abilities]
    has_fangs = any("kind:fangs" in kinds_of(key) for key in sheet.weapons)
    tests = {
        "kind:machine": sheet.kind == "device",
        "kind:marksman": not sheet.player and any(weapon.range == "ranged" for weapon in weapons),
        "kind:sniper": not sheet.player and any(kinds_of(key) & {"kind:rifle", "kind:bow"} for key in sheet.weapons),
        "kind:archer": any("kind:bow" in kinds_of(key) for key in sheet.weapons),
        "kind:pet": sheet.is_companion,
        "kind:beast": has_fangs or sheet.kind == "familiar",
        "kind:bird": not {"клюв", "beak", "talons"}.isdisjoint(sheet.weapons),
        "kind:medic": any(ability.mends and ability.nature == "physical" for ability in abilities),
        "kind:mage": any(nature != "physical" for nature in natures),
    }
    roles = {kind for kind, holds in tests.items() if holds}
    for text in (*sheet.templates, (sheet.notes or "")[:_NOTES_READ]):
        roles |= kinds_of(text) & _ROLES
    return roles


def is_woman(combatant: Combatant) -> bool:
    sheet = combatant.sheet
    return agreeing_gender(Usage(name_parts(sheet.name)[0], gender=sheet.gender)) == "feminine"


class Scene:
    """The fight as one author may speak of it. A player cannot name a hidden combatant or a hidden zone."""

    def __init__(self, state: State, author: int, players: StateFilter) -> None:
        self.author = author
        is_player = state.belongs_to_player(state[author])
        self.companions = [other.id for other in state.everyone() if other.owner == author]
        own = {author, *self.companions}
        self.seen = {
            other.id
            for other in state.everyone()
            if other.id in own or not (other.away or (is_player and players.is_hidden(other)))
        }
        self.women = {who for who in self.seen if is_woman(state[who])}
        self.players = {who for who in self.seen - own if state[who].sheet.player}
        self.friends = {who for who in self.seen if state.team(state[who]) == state.team(state[author])}
        secret_zones = hidden_zones(state) if is_player else ()
        self.zones = [zone for zone in zones_in(state) if zone not in secret_zones]
        # Each copy's number, as the author knows it.
        self.copies: dict[int, int] = {}
        self._copy_stems: dict[int, str] = {}
        # Where the author stands as the turn begins.
        self.home = state[author].sheet.zone
        # Beasts and machines, whom nobody calls “the man”.
        self.creatures: set[int] = set()
        self._pets = self.companions or [who for who in self.friends if state[who].sheet.is_companion]
        is_device = all(state[who].sheet.kind == "device" for who in self._pets)
        self._pet_kinds = {"kind:bird"} if is_device else _ANIMALS
        # The weapons that only a companion has, and so say who acts.
        carried = ((key, who) for who in self.companions for key in state[who].sheet.weapons)
        self.companions_weapons = {key: who for key, who in carried if key not in state[author].sheet.arsenal}
        self.grenades = set(state[author].sheet.grenades)
        fighting = {"dodge", "block", *(weapon.skill for weapon in state.scenario.weapon.values())}
        fighting |= {ability.skill for ability in state.scenario.ability.values()}
        self._skills = {plain(skill): skill for skill in state[author].sheet.skills if skill not in fighting}
        self._enemy_weapons = [
            (who, plain(key).rstrip("ая")) for who in self.seen - self.friends for key in state[who].sheet.weapons
        ]
        self._pet_names = [(who, plain(state[who].name)) for who in self.companions]
        names = ((who, plain(state[who].name).split()) for who in self.seen if state[who].sheet.player)
        self._full_names = [(who, name) for who, name in names if len(name) > 1 and name[-1].isalpha()]
        self._people: Names[int] = Names()
        self._things: Names[str] = Names(are_deeds=True)
        self._zones: Names[str] = Names()
        for who in self.seen:
            is_labelled = is_player and who not in own and state.started
            self._add_person(state, state[who], players.public_name(state[who]) if is_labelled else state[who].name)
        for who in own:
            self._add_things(state, state[who])
        for zone in self.zones:
            self._zones.add(zone, [zone])

    def _add_person(self, state: State, person: Combatant, label: str) -> None:
        stem, number = name_parts(label)
        if number:
            self.copies[person.id] = int(number)
            self._copy_stems[person.id] = plain(stem)
        sheet = person.sheet
        names = [stem, name_parts(sheet.name)[0], *sheet.nicknames, *sheet.forms]
        roles = _roles_of(state, person)
        if roles & {"kind:beast", "kind:machine"}:
            self.creatures.add(person.id)
        # A player who is called Fox, or is a dog handler, is not “the dog”.
        is_human = sheet.player and not sheet.is_companion and "kind:beast" not in roles
        self._people.add(person.id, names, roles, _ANIMALS if is_human else frozenset())
        if person.id not in self.friends:
            self._people.add_looks(person.id, (sheet.notes or "")[:_NOTES_READ])

    def _add_things(self, state: State, owner: Combatant) -> None:
        scenario = state.scenario
        for key in owner.sheet.weapons:
            weapon = scenario.weapon[key]
            roles = ["kind:gun"] if weapon.fires_bullets else []
            if key != UNARMED:
                self._things.add(key, [key, weapon_label(scenario, key), *weapon.nicknames], roles)
        for key in state.abilities(owner):
            ability = scenario.ability[key]
            roles = ["kind:curse"] if ability.effect and not is_for_friends(scenario, ability) else []
            self._things.add(key, [key, ability_label(scenario, key), *ability.nicknames], roles)
        for key in owner.sheet.grenades:
            self._things.add(
                key, [key, item_label(scenario, key)], ["kind:grenade", f"kind:{scenario.grenade[key].kind}"]
            )
        for key in (*owner.sheet.items, *owner.sheet.artifacts):
            self._things.add(key, [key, item_label(scenario, key)])
        for key, (_artifact, protocol) in state.protocols(owner).items():
            self._things.add(key, [key, protocol.name or key])

    def words_of(self, text: str) -> list[Word]:
        """Part a text into words, and note what each names."""
        words = words_of(text)
        known: dict[tuple[str, frozenset[str]], Word] = {}
        for word in words:
            if not word.text[0].isalpha():
                continue
            twin = known.setdefault((word.text, word.cues), word)
            if twin is word:
                self._note_meanings(word)
            word.people = twin.people
            word.things = twin.things
            word.zones = twin.zones
        self._read_full_names(words)
        for word in words:
            if (word.people or word.zones) and not word.cues & {"cut", "stab", "go", "throw", "heal", "shoot"}:
                # «Борю» is Boris, and no verb.
                word.verb = ""
            if not word.cues.isdisjoint(_MOOD_CUES) and is_plain_name(word):
                # «Оберег» is the ability, and not “he kept safe”.
                word.cues -= _MOOD_CUES
        self._read_initials(words)
        mark_numbers(text, words, self._is_copy)
        return words

    def _read_full_names(self, words: Sequence[Word]) -> None:
        """Let the words of a player's whole name mean nothing else: “Shield Maiden” casts no shield."""
        texts = [word.text for word in words]
        for who, name in self._full_names:
            starts = (place for place in range(len(words)) if texts[place : place + len(name)] == name)
            name_words = [word for start in starts for word in words[start : start + len(name)]]
            for word in name_words:
                word.people = {who: EXACT}
                word.things = {}
                word.zones = {}
                word.cues = frozenset()

    def _read_initials(self, words: Sequence[Word]) -> None:
        """Let the letter of «Б2» or “B-2” name the copies whose name begins so."""
        for place, word in enumerate(words):
            if word.text.isdecimal() and (letters := joined_to(words, place)) and not letters.is_name:
                stems = self._copy_stems.items()
                letters.people = {who: NEAR for who, stem in stems if stem.startswith(letters.text)}
                if not self._is_copy(letters, int(word.text)):
                    letters.people = {}
                elif len(letters.text) == 1:
                    letters.cues = frozenset()

    def _note_meanings(self, word: Word) -> None:
        """Keep only a word's surest meanings: «щиток» is not a shield where there is a zone of that name."""
        people = self._people.named_by(word)
        for who, weapon in self._enemy_weapons:
            if word.text.startswith(weapon) and _BEARER.fullmatch(word.text.removeprefix(weapon)):
                word.people[who] = NEAR
        if word.people:
            word.people = people | word.people
            return
        if not word.cues and len(word.text) >= 3 and word.text not in SMALL_WORDS:
            # “Bee” is Bumblebee.
            people |= {who: NEAR for who, name in self._pet_names if name.isascii() and name.endswith(word.text)}
        if not people and len(self._pets) == 1 and word.cues & self._pet_kinds:
            # A sheet seldom says what animal a companion is.
            people[self._pets[0]] = OF_ITS_KIND
        things = self._things.named_by(word)
        zones = self._zones.named_by(word)
        least = max([0, *people.values(), *things.values(), *zones.values()]) - 0.2
        word.people = {key: sureness for key, sureness in people.items() if sureness >= least}
        word.things = {key: sureness for key, sureness in things.items() if sureness >= least}
        word.zones = {key: sureness for key, sureness in zones.items() if sureness >= least}

    def skill_in(self, words: Sequence[Word]) -> str | None:
        """Find a skill of the author's that the words name, other than those for fighting."""
        return next((self._skills[lemma] for word in words for lemma in word.lexeme.lemmas & self._skills.keys()), None)

    def _is_copy(self, word: Word, number: int) -> bool:
        return any(self.copies.get(who) == number for who in word.people)

    def names_any(self, text: str, people: Iterable[int]) -> bool:
        words: Sequence[Word] = words_of(plain(text))
        return any(self._people.named_by(word).keys() & people for word in words if word.text.isalpha())
