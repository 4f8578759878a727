"""What some words say of a deed: whom, where, with what, how many times and at which spot."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from tracker.fight.state import Combatant, State
from tracker.text.grammar.vocabulary.small_words import is_body_part, is_body_side
from tracker.text.language.word_forms import nominative
from tracker.text.reader.names import kinds_of
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import FROM, PREPOSITIONS, Word, cues_in, word_set

# The points for a combatant's own name, and the fewest with which one counts as named.
NAME = 3.0
NAMED = 1.4
_TOWARDS = word_set("в во на к ко до to into onto toward towards for сторону")
_BEHIND = word_set("за под behind under")
_AGAINST = word_set("о об")
_AT = word_set("в во по at")
_AT_SPOT = word_set("в во по промеж между под in at for on to through between across into")
_STRIKING = word_set("attack shoot strike cut stab bash unarmed")
_SLANG_SPOTS = {
    **dict.fromkeys(("башка", "бошка", "череп", "черепушка", "репа", "тыква", "хедшот", "хэдшот"), "голова"),
    **dict.fromkeys(("лысина", "макушка", "темя", "темечко", "кумпол"), "голова"),
    **dict.fromkeys(("ребро", "грудина"), "корпус"),
    **dict.fromkeys(("коленка", "коленный"), "колено"),
    **dict.fromkeys(("пузо", "брюхо"), "живот"),
    **dict.fromkeys(("headshot", "skull"), "head"),
    "глотка": "горло",
    "rib": "torso",
    "kneecap": "knee",
}


class Features:
    """The features of a run of words. Each is worked out when it is first asked for."""

    def __init__(self, words: Sequence[Word], scene: Scene, state: State, actor: int) -> None:
        self.words = words
        self.cues = cues_in(words)
        self.has_pronoun = not self.cues.isdisjoint(("him", "her", "it"))
        self._scene = scene
        self._state = state
        self._actor = actor

    @cached_property
    def things(self) -> dict[str, float]:
        """How surely each thing is named. Two words of one name are surer than one."""
        found: dict[str, float] = {}
        for word in self.words:
            for key, sureness in word.things.items():
                found[key] = max(found[key], sureness) + 0.15 if key in found else sureness
        return found

    @cached_property
    def zones(self) -> dict[str, float]:
        """The points of each zone as the place that something goes to. The zone that it comes from has none."""
        found: dict[str, float] = {}
        for place, word in enumerate(self.words):
            if self._preposition(place) not in FROM:
                # Of two, the later is the goal.
                found.update((zone, NAME * sureness + place / 100) for zone, sureness in word.zones.items())
        return found

    @cached_property
    def has_direction(self) -> bool:
        """Whether a zone is named as a goal: “to the roof”, «наверх»."""
        for place, word in enumerate(self.words):
            preposition = self._preposition(place)
            tags = word.lexeme.any_tags
            # «На крыше» is where someone stands.
            is_position = preposition in ("в", "во", "на") and "loct" in tags and "accs" not in tags
            if word.zones and not is_position and (preposition in _TOWARDS or "ADVB" in word.lexeme.tags):
                return True
        return False

    def is_struck(self, who: int) -> bool:
        """Tell whether someone is named as a blow's own object, and not as in «поверх головы Бориса»."""
        return any(
            who in word.people and (word.previous in _AT or previous.cues & _STRIKING or previous.things)
            for previous, word in pairwise(self.words)
        )

    def is_put_into(self, weapon: str) -> bool:
        """Tell whether rounds go into a weapon, whatever the verb."""
        named = [word for word in self.words if weapon in word.things and "loct" not in word.lexeme.tags]
        is_goal = any(word.previous in ("в", "into") for word in named)
        return is_goal and "ammo" in self.cues and not self.people

    def _preposition(self, place: int) -> str:
        """Return the preposition of a word, which may stand before its adjectives."""
        word = self.words[place]
        if place and word.previous not in PREPOSITIONS and "ADJF" in self.words[place - 1].lexeme.any_tags:
            return self.words[place - 1].previous
        return word.previous

    @cached_property
    def goes_behind(self) -> bool:
        """Whether someone gets behind a thing, as in «за ящики»."""
        for place, word in enumerate(self.words):
            is_thing = not word.people and not word.is_in_phrase and word.lexeme.tags.isdisjoint(("NPRO", "anim"))
            if self._preposition(place) in _BEHIND and is_thing and not word.cues & {"measure", "someone"}:
                return not is_body_part(word.text)
        return False

    @cached_property
    def has_aim(self) -> bool:
        """Whether someone is named as a mark: «я во второго»."""
        return any((word.people or word.copy_number) and word.previous in _AT for word in self.words)

    @cached_property
    def is_only_place(self) -> bool:
        """Whether the words only say where someone goes: «и за ящики». «За рулём» is where someone is."""
        words = [word for word in self.words if not word.cues & {"and", "then", "me"}]
        return 1 < len(words) <= 3 and words[0].text in ("за", "behind") and "ablt" not in words[-1].lexeme.tags

    @cached_property
    def has_prop(self) -> bool:
        """Whether something is done to a door, a crate or the like, and not merely near it."""
        near = FROM | _BEHIND | {"у", "к", "near", "by", "to", "over"}
        return any("prop" in word.cues and not word.is_name and word.previous not in near for word in self.words)

    @cached_property
    def is_handed_over(self) -> bool:
        """Whether the cases alone give a friend something: «гранату Лиде»."""
        friends = self._scene.friends
        has_taker = any(
            word.people.keys() & friends and self._is_dative(word) and word.previous not in PREPOSITIONS
            for word in self.words
        )
        return has_taker and not any(word.verb or (word.things and "ablt" in word.lexeme.tags) for word in self.words)

    @cached_property
    def is_handiwork(self) -> bool:
        """Whether a weapon here would be a tool, with nobody to strike: «поддеваю ломом решётку»."""
        is_work = "act" in self.cues and not self.has_pronoun and self.cues.isdisjoint(_STRIKING)
        knocks = any(word.previous in _AGAINST and not word.people for word in self.words)
        return (self.has_prop or is_work or knocks) and not self.people

    @cached_property
    def people(self) -> dict[int, float]:
        """The points of each combatant that the words name or describe."""
        points: dict[int, float] = {}
        named: dict[int, float] = {}
        for word in self.words:
            for who, sureness in word.people.items():
                if not (word.describes and who in self._scene.friends):
                    named[who] = max(named[who], sureness) + 0.1 if who in named else sureness
        is_described = any(word.copy_number or word.describes or word.zones for word in self.words)
        if is_described or self.cues & {"wounded", "unhurt", "woman", "man", "enemy", "friend"}:
            points = {who: self._likeness(self._state[who]) for who in self._scene.seen}
        found = {who: NAME * named.get(who, 0) + points.get(who, 0) for who in {*named, *points}}
        if "self" in self.cues or any(word.text.endswith(("сь", "ся")) and "heal" in word.cues for word in self.words):
            found[self._actor] = NAME
        return {who: score for who, score in found.items() if score > 0}

    @cached_property
    def latest_enemies(self) -> set[int]:
        """Those whom the last mention of an enemy may mean, and so a “him” after it."""
        mentions = (word.people.keys() - self._scene.friends for word in reversed(self.words))
        return next(filter(None, mentions), set())

    def _likeness(self, other: Combatant) -> float:
        """Score how well a combatant fits a description by number, wound, gender, side, place or weapon."""
        is_friend = other.id in self._scene.friends
        traits = {
            "wounded": 1.6 if other.wounds else 0,
            "unhurt": 0 if other.wounds else 1.4,
            "enemy": 0 if is_friend else 1.4,
            "nearest": 1.2 if not is_friend and other.sheet.zone == self._state[self._actor].sheet.zone else 0,
            "friend": 0.5 if is_friend else 0,
        }
        points = sum(traits[cue] for cue in self.cues & traits.keys())
        if self.cues & {"woman", "man"} and (other.id in self._scene.women) == ("woman" in self.cues):
            points += 1.5 if "woman" in self.cues else 0.5
        if "man" in self.cues and not is_friend and other.id not in self._scene.creatures | self._scene.women:
            points += 0.8
        number = self._scene.copies.get(other.id)
        for word in self.words:
            if word.copy_number and number:
                points += 2 if word.copy_number == number else -2
            if other.sheet.zone in word.zones and not is_friend and word.previous not in _AGAINST:
                points += 1.4
            if word.describes and any(self._is_weapon(word, key) for key in other.sheet.weapons):
                points += 2.2
        return points

    @staticmethod
    def _is_weapon(word: Word, key: str) -> bool:
        return key in word.lexeme.lemmas or not word.cues.isdisjoint(kinds_of(key))

    @cached_property
    def count(self) -> int | None:
        """How many shots or times."""
        for word in self.words:
            if word.count:
                return word.count
        if "pair" in self.cues:
            return 2
        return 3 if "triple" in self.cues else None

    @cached_property
    def counts_times(self) -> bool:
        """Whether the count is of separate attacks, as in «два одиночных». To fire twice may be one burst."""
        if self.cues & {"burst", "pair", "triple"}:
            return False
        nouns = (word for word in self.words if "times" in word.cues and not word.count)
        return any(word.lexeme.lemmas.isdisjoint(("раз", "time")) for word in nouns)

    @staticmethod
    def _is_dative(word: Word) -> bool:
        return "datv" in word.lexeme.any_tags and bool(word.people or word.copy_number or word.cues & {"him", "her"})

    @cached_property
    def counts_bursts(self) -> bool:
        """Whether the count is of whole bursts: «две очереди»."""
        return any(word.count and "burst" in following.cues for word, following in pairwise(self.words))

    def spot_on(self, target: Combatant) -> str | None:
        """Return the part of the body that is aimed at, or a weak spot that the players have found."""
        named = (spot for spot in target.known_spots for word in self.words if spot.lower() in word.lexeme.lemmas)
        return next(named, self._body_part)

    @cached_property
    def _body_part(self) -> str | None:
        for place, word in enumerate(self.words):
            if word.describes or word.is_in_phrase or word.people or word.zones:
                continue
            has_side = place > 0 and is_body_side(word.previous)
            before = self.words[place - 1].previous if has_side else self._preposition(place)
            is_aimed = before in _AT_SPOT or before == "s" or before.endswith("'s") or bool(word.cues & {"shoot"})
            # «Простреливаю ему колено».
            if place > 0 and self._is_dative(self.words[place - 1]) and "accs" in word.lexeme.any_tags:
                is_aimed = True
            # «В плече» is where something already is.
            if not is_aimed or (before == "в" and "accs" not in word.lexeme.any_tags and not word.cues):
                continue
            slang = next(filter(None, map(_SLANG_SPOTS.get, word.lexeme.lemmas)), None)
            if slang:
                return slang
            if is_body_part(word.text):
                return nominative(f"{word.previous} {word.text}" if has_side else word.text)
        return None
