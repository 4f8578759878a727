"""Settle what some words refer to: “the one with the shotgun”, “there”, and one of two grenades."""

from collections.abc import Sequence
from itertools import pairwise

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.corrections import corrected
from tracker.text.reader.fragments import ACTION_CUES, Fragment
from tracker.text.reader.names import EXACT
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import FROM, PREPOSITIONS, WITH, Word, cues_in, word_set

_SHARES = word_set("одну первую вторую другую одна первая вторая другая one other second")
_SEVERAL = word_set("two three those pair двоих троих двоим парочку парочке")
_OBJECT_PRONOUNS = word_set("it ее его")
_GOALS = PREPOSITIONS - FROM - {"over", "над"}
_LOOKS = ("wounded", "unhurt", "woman")
_BESIDE_THERE = word_set("follow and then me")


def _is_description(fragment: Fragment, previous: Fragment) -> bool:
    opening = [word.text for word in fragment.words[:3]]
    if opening[0] in ("с", "со") and "which" in previous.cues and len(fragment.words) == 2:
        # «В того, что у ворот, с пистолетом».
        return any(cue.startswith("kind:") for cue in fragment.cues) and not fragment.words[1].zones
    return "which" in fragment.words[0].cues or opening == ["the", "one", "with"]


def _join_descriptions(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Join «в ту, что с дробовиком» into one fragment."""
    joined: list[Fragment] = []
    for fragment in fragments:
        if joined and joined[-1].sentence == fragment.sentence and _is_description(fragment, joined[-1]):
            joined[-1].words += fragment.words
        else:
            joined.append(fragment)
    return joined


def _mark_describing_words(fragment: Fragment) -> None:
    """Mark what follows «что» or “with”, which only describes the target."""
    is_describing = False
    has_someone = False
    for place, word in enumerate(fragment.words):
        is_carried = has_someone and word.previous in WITH and _is_anothers(fragment.words, place)
        if is_describing or is_carried:
            _keep_only_looks(word)
        if place > 0 and "which" in word.cues:
            is_describing = True
        if word.people or word.cues & {"someone", "woman", "man", "enemy"} or word.text in _SEVERAL:
            has_someone = True


def _keep_only_looks(word: Word) -> None:
    if "wounded" in word.cues and word.previous in ("не", "not", "isn't", "isnt"):
        word.cues = frozenset(["unhurt"])
    word.describes = True
    word.things = {}
    word.verb = ""
    word.cues = frozenset(cue for cue in word.cues if cue.startswith("kind:") or cue in _LOOKS)


def _is_anothers(words: Sequence[Word], place: int) -> bool:
    """Tell whether the thing after “with” is the target's. In “I hit the dog with the axe” it is the author's."""
    if not words[place].things:
        return any(cue.startswith("kind:") for cue in words[place].cues)
    if words[place - 1].text in ("с", "со") and words[place - 2].people and "ablt" in words[place].lexeme.any_tags:
        # One's own weapon needs no «с», unless one runs at someone with it.
        return not cues_in(words[:place]) & {"go", "charge"}
    is_owned = words[place - 1].text in ARTICLES - {"the", "a"}
    has_someone = any(word.cues & {"someone", "woman", "man"} or word.text in _SEVERAL for word in words[:place])
    return has_someone and not is_owned


def _point_back(fragments: Sequence[Fragment], scene: Scene) -> None:
    """Let “run in there” and «волк — за ней» name the zone that was named last."""
    zones: dict[str, float] = {}
    for fragment in fragments:
        names_zone = any(word.zones for word in fragment.words)
        others = [
            word for word in fragment.words if not (word.is_in_phrase or word.cues & {"follow", "me"} or word.is_link)
        ]
        others = [word for word in others if word.people.keys().isdisjoint(scene.companions)]
        for word in fragment.words:
            is_alone = not others and ("me" in fragment.cues or word.text not in ("there", "туда"))
            if "follow" in word.cues and zones and not names_zone and ("go" in fragment.cues or is_alone):
                word.zones = zones
                word.cues |= {"go"}
            zones = word.zones or zones


def _share_grenades(fragments: Sequence[Fragment], scene: Scene) -> None:
    """In «две гранаты: одну в окно, вторую во двор», let each share name the grenade."""
    grenade = None
    whole = Fragment()
    for fragment in fragments:
        named = next((word for word in fragment.words if word.things.keys() & scene.grenades), None)
        if named:
            grenade = named
            whole = fragment
            continue
        share = next((word for word in fragment.words[:3] if word.text in _SHARES), None)
        if not grenade or not share or fragment.sentence > whole.sentence + 1 or share.previous in PREPOSITIONS:
            continue
        if not fragment.cues & (ACTION_CUES - {"throw"}) and any(word.zones for word in fragment.words):
            share.things = grenade.things
            share.copy_number = None
            share.cues = frozenset()
            for word in whole.words:
                word.count = None
                word.cues -= {"both"}


def _mark_way_back(fragments: Sequence[Fragment], scene: Scene) -> None:
    """After a move away, let “and back” or the author's own zone be a second move."""
    has_left = False
    for fragment in fragments:
        zones = {zone for word in fragment.words if word.previous not in FROM for zone in word.zones}
        back = next((word for word in fragment.words if "back" in word.cues), None)
        others = [word for word in fragment.words if word is not back and not word.is_link and not word.zones]
        is_bare = all(word.text in PREPOSITIONS for word in others)
        is_move = ("go" in fragment.cues or is_bare) and not _seeks_cover(fragment)
        if has_left and is_move and back and scene.home and zones <= {scene.home}:
            back.zones = {scene.home: EXACT}
            back.cues = frozenset(("go", "returns"))
        elif has_left and is_move and fragment.is_next and zones == {scene.home}:
            fragment.words[0].cues |= {"returns"}
        has_left = has_left or (bool(zones - {scene.home}) and ("go" in fragment.cues or fragment is fragments[0]))


def _carry_things(fragments: Sequence[Fragment], scene: Scene) -> None:
    """Let “throw it” name the grenade that was named last, and «рожок пуст, меняю» the magazine."""
    held: dict[str, float] = {}
    held_in = 0
    for earlier, fragment in pairwise([Fragment(), *fragments]):
        cues = fragment.cues
        pronoun = next((word for word in fragment.words if word.text in _OBJECT_PRONOUNS), None)
        things = [word.things for word in fragment.words if word.things]
        if things:
            held = {key: sureness for key, sureness in things[0].items() if key in scene.grenades}
            held_in = fragment.sentence
        elif pronoun and pronoun.previous not in PREPOSITIONS and cues & {"throw", "give"}:
            pronoun.things = held if fragment.sentence - held_in <= 1 else {}
        elif fragment.sentence == held_in and "go" not in cues and any(word.is_name for word in fragment.words):
            # «Выдернул чеку и отправил подарок на склад».
            for word in fragment.words:
                if "throw" in word.cues:
                    word.things = held
        if "refill" in cues and "ammo" in earlier.cues and len(fragment.words) <= 3:
            fragment.words[0].cues |= {"ammo"}


def _thing_as_subject(fragment: Fragment) -> Word | None:
    for word in fragment.words:
        if word.things:
            is_subject = word.text.isascii() or "nomn" in word.lexeme.any_tags
            return word if is_subject and not word.verb and word.previous not in PREPOSITIONS else None
        if not (word.is_link or word.text in ARTICLES or "ADJF" in word.lexeme.tags):
            break
    return None


def _seeks_cover(fragment: Fragment) -> bool:
    return "cover" in fragment.cues or any(word.text in ("за", "behind") for word in fragment.words)


def _goes_on_with(fragment: Fragment, flight: Fragment) -> bool:
    """Tell whether a fragment has no subject of its own, and so is still about the grenade."""
    opening = next((word for word in fragment.words if not word.is_link), fragment.words[0])
    is_verb = opening.verb in ("told", "gerund") or (opening.text.isascii() and "go" in opening.cues)
    has_landed = any((word.zones or word.people) and word.previous in _GOALS for word in flight.words)
    return is_verb and flight.sentence == fragment.sentence and not has_landed and not _seeks_cover(fragment)


def _recue(fragment: Fragment, old: str, new: str) -> None:
    for word in fragment.words:
        if old in word.cues and word.verb != "first":
            word.cues = frozenset([new])


def _join_told_by_things(fragments: Sequence[Fragment], scene: Scene) -> list[Fragment]:
    """Read “the grenade spun and flew into the yard” as one throw, and “the rifle barked” as an attack."""
    joined: list[Fragment] = []
    for fragment in fragments:
        earlier = _thing_as_subject(joined[-1]) if joined else None
        if earlier and earlier.things.keys() & scene.grenades and _goes_on_with(fragment, joined[-1]):
            joined[-1].words += fragment.words
        else:
            joined.append(fragment)
    for fragment in joined:
        subject = _thing_as_subject(fragment)
        if subject and subject.things.keys() & scene.grenades:
            _recue(fragment, "go", "throw")
        elif subject and not fragment.cues & {"ammo", "refill"}:
            _recue(fragment, "report", "attack")
    return joined


def settle_references(fragments: Sequence[Fragment], scene: Scene) -> list[Fragment]:
    joined = _join_told_by_things(_join_descriptions(corrected(fragments)), scene)
    for fragment in joined:
        _mark_describing_words(fragment)
    _point_back(joined, scene)
    _mark_way_back(joined, scene)
    _share_grenades(joined, scene)
    _carry_things(joined, scene)
    return joined
