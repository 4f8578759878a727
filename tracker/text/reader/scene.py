"""Who and what an author can mean, and which of them each word names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from tracker.fight.kinds import UNARMED
from tracker.fight.spelling import name_parts, plain
from tracker.fight.state import Combatant, State
from tracker.rules.helping import is_for_friends
from tracker.rules.zones import hidden_zones, zones_in
from tracker.text.grammar.vocabulary.small_words import ARTICLES, ordinal
from tracker.text.language.labels import ability_label, item_label, weapon_label
from tracker.text.language.name_usage import Usage, agreeing_gender
from tracker.text.language.word_forms import forms_of_word, shared_start
from tracker.text.players.state_filter import StateFilter
from tracker.text.reader.numbers import joined_to, mark_numbers
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in, is_typo, word_set, words_of

Key = TypeVar("Key", int, str)

# How surely a word names someone or something.
EXACT = 1.0
NEAR = 0.85
OF_ITS_KIND = 0.7
BY_ROLE = 0.55
_DIMINUTIVE = re.compile("(?:[иое]к|[ое]?чк|[ео]ньк|[уюы]шк|ишк|ищ|[уюа][хшг]|ш|к|чик|ин|ул|ец)[а-я]{0,3}|s?[iy]e?")
_WEAK_VOWELS = str.maketrans("оеяэ", "аиии")
# Only a sheet's first words are taken to say who it is.
_NOTES_READ = 60
_LOOKS_READ = 6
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

# These are never short for a name: “the” is not Theo.
_SMALL_WORDS = PREPOSITIONS | ARTICLES | word_set("war out can are all any and you she own way did too now our")
_MOOD_CUES = word_set("unreal memory why chatter question if retract end")


class _NameWord(NamedTuple):
    """One word of a name, and how much of the name it stands for."""

    text: str
    forms: frozenset[str]
    share: float


@lru_cache(maxsize=4096)
def _name_words(name: str) -> tuple[_NameWord, ...]:
    words = [word for word in words_of(name) if word.text.isalpha() or "'" in word.text]
    words = [word for word in words if word.text not in PREPOSITIONS | ARTICLES and not ordinal(word.text)]
    found = []
    for word in words:
        share = 1.0
        if len(words) > 1:
            is_lesser = "ADJF" in word.lexeme.tags or (word.text.isascii() and bool(word.cues))
            share = 0.6 if is_lesser else 0.9
        found.append(_NameWord(word.text, forms_of_word(word.text) | forms_of_word(word.text, plural=True), share))
    return tuple(found)


@lru_cache(maxsize=1024)
def _looks_in(notes: str) -> tuple[_NameWord, ...]:
    """List the words of the first sentence that may describe someone, in their dictionary forms."""
    looks: list[_NameWord] = []
    words = words_of(re.split("[.;:\n]", notes)[0])
    main_words = [word for word in words if word.text.isalpha() and word.text not in _SMALL_WORDS]
    for word in main_words[:_LOOKS_READ]:
        is_english = word.text.isascii()
        is_look = len(word.text) > 2 and (is_english or word.lexeme.tags & {"NOUN", "ADJF", "PRTF"})
        if is_look and not word.is_in_phrase and word.cues <= {"prop"} and "Apro" not in word.lexeme.tags:
            lemmas = sorted(word.lexeme.lemmas)
            looks += [found._replace(share=BY_ROLE) for lemma in lemmas for found in _name_words(lemma)]
    return tuple(looks)


@lru_cache(maxsize=4096)
def kinds_of(name: str) -> frozenset[str]:
    """Return the kinds that a name's own words give: a «Волкодав» is a dog."""
    kinds = frozenset(cue for cue in cues_in(words_of(name.replace("-", " "))) if cue.startswith("kind:"))
    return kinds | {"kind:marksman"} if "kind:sniper" in kinds else kinds


def _is_plain_name(word: Word) -> bool:
    """Tell whether a word is surely a name, and no verb that is only spelt like one."""
    surest = max([0, *word.people.values(), *word.things.values(), *word.zones.values()])
    return surest > NEAR and not word.verb


def _is_of_another_kind(word: Word, name: _NameWord) -> bool:
    """Tell whether both are known, and as different things. Then it does not matter that they are spelt alike."""
    kinds = kinds_of(name.text)
    word_kinds = {cue for cue in word.cues if cue.startswith("kind:")}
    return bool(kinds and word_kinds) and kinds.isdisjoint(word_kinds)


def _may_begin_wrongly(word: Word) -> bool:
    """Tell whether a word is unknown, and long enough to be a name even with a wrong first letter."""
    is_long = len(word.text) > (7 if word.text.isascii() else 5)
    return is_long and not word.cues and (word.lexeme.is_strange or word.text.isascii())


@lru_cache(maxsize=4096)
def _as_heard(text: str) -> str:
    """Drop what a writer by ear gets wrong: the first letter, weak vowels and doubled letters."""
    return re.sub(r"(.)\1", r"\1", text[1:].translate(_WEAK_VOWELS))


def _name_sureness(word: Word, name: _NameWord, is_deed: bool) -> float:
    """Say how surely a word is this word of a name. A verb may name only what `is_deed`: «оглушаю» is «оглушение»."""
    lexeme = word.lexeme
    if name.text in lexeme.lemmas:
        return EXACT
    if _is_of_another_kind(word, name) or word.text in _SMALL_WORDS or lexeme.tags & {"CONJ", "PRCL", "NPRO", "Apro"}:
        return 0
    if word.text in name.forms:
        return EXACT
    if name.text in word.cues:
        # A short name, such as «Саша».
        return NEAR
    shared = max(shared_start(lemma, name.text) for lemma in lexeme.lemmas)
    if _may_begin_wrongly(word) and _as_heard(word.text) in map(_as_heard, name.forms):
        return NEAR
    if not shared:
        return 0
    if lexeme.verb and not lexeme.is_strange and "Name" not in lexeme.any_tags:
        root = re.sub("(?:[ае]ние|ка|[оа]г|[аяь])$", "", name.text)
        return NEAR if is_deed and shared >= max(4, len(root)) else 0
    is_unknown = lexeme.is_strange or (word.text.isascii() and not word.cues and not word.is_in_phrase)
    if is_unknown and any(is_typo(word.text, form) for form in name.forms):
        return NEAR
    if shared < 3:
        return 0
    if shared >= len(name.text) - 1 and _DIMINUTIVE.fullmatch(word.text[shared:].removesuffix("'s")):
        return NEAR
    is_pet_name = not is_deed and ("Name" in lexeme.any_tags or lexeme.is_strange)
    is_clipped = is_unknown and shared == len(word.text)
    has_same_root = shared >= max(5, len(name.text) - 3) or (lexeme.is_strange and shared >= 4)
    return OF_ITS_KIND if is_pet_name or is_clipped or has_same_root else 0


class Names(Generic[Key]):
    """The names of some people, things or zones."""

    def __init__(self, are_deeds: bool = False) -> None:
        self._are_deeds = are_deeds
        self._by_word: dict[_NameWord, set[Key]] = defaultdict(set)
        self._by_kind: dict[str, dict[Key, float]] = defaultdict(dict)

    def add(self, key: Key, names: Iterable[str], roles: Iterable[str] = (), never: Set[str] = frozenset()) -> None:
        """`roles` are the kinds that it has by what it is, whatever it is called. It has none of the kinds `never`."""
        for kind in set(roles) - never:
            self._by_kind[kind].setdefault(key, BY_ROLE)
        for name in names:
            for name_word in _name_words(name):
                self._by_word[name_word].add(key)
            for kind in kinds_of(name) - never:
                self._by_kind[kind][key] = OF_ITS_KIND

    def add_looks(self, key: Key, notes: str) -> None:
        """Let the words that open someone's notes name that one too: «одноглазый», “bald”."""
        for name_word in _looks_in(notes):
            self._by_word[name_word].add(key)

    def named_by(self, word: Word) -> dict[Key, float]:
        found: dict[Key, float] = {}
        for cue in word.cues & self._by_kind.keys():
            for key, sureness in self._by_kind[cue].items():
                found[key] = max(found.get(key, 0), sureness)
        initials = {text[0] for text in (*word.lexeme.lemmas, *word.cues)}
        is_any_initial = _may_begin_wrongly(word)
        for name_word, keys in self._by_word.items():
            if name_word.text[0] not in initials and not is_any_initial:
                continue
            sureness = _name_sureness(word, name_word, self._are_deeds) * name_word.share
            if sureness:
                found.update((key, max(found.get(key, 0), sureness)) for key in keys)
        return found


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
            if not word.cues.isdisjoint(_MOOD_CUES) and _is_plain_name(word):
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
        if not word.cues and len(word.text) >= 3 and word.text not in _SMALL_WORDS:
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
