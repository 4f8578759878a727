"""Settle what some words refer to: “the one with the shotgun”, “there”, and one of two grenades."""

from collections.abc import Sequence

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.fragments import ACTION_CUES, Fragment
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import PREPOSITIONS, WITH, Word, cues_in, word_set

_SHARES = word_set("одну первую вторую другую одна первая вторая другая one other second")
_LOOKS = ("wounded", "unhurt", "woman")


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
        if word.people or word.cues & {"someone", "woman", "man", "enemy"}:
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
    return not is_owned and bool(cues_in(words[:place]) & {"someone", "woman", "man"})


def _point_back(fragments: Sequence[Fragment], scene: Scene) -> None:
    """Let “run in there” and «волк — за ней» name the zone that was named last."""
    zones: dict[str, float] = {}
    for fragment in fragments:
        names_zone = any(word.zones for word in fragment.words)
        others = [word for word in fragment.words if not (word.is_in_phrase or word.cues & {"follow", "and", "me"})]
        others = [word for word in others if word.people.keys().isdisjoint(scene.companions)]
        for word in fragment.words:
            is_alone = not others and word.text not in ("there", "туда")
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


def settle_references(fragments: Sequence[Fragment], scene: Scene) -> list[Fragment]:
    joined = _join_descriptions(fragments)
    for fragment in joined:
        _mark_describing_words(fragment)
    _point_back(joined, scene)
    _share_grenades(joined, scene)
    return joined
