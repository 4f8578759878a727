"""Cut a passage at commas, “and” and “then”, and say whose each piece is and whether it is meant to happen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.scene import NEAR, OF_ITS_KIND, Scene
from tracker.text.reader.senses import settle_senses
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in, word_set

# “talk” is a question, a wish, a reason or someone else's deed. A “condition” is “if…” with what is then to be done.
Mood = Literal["done", "negated", "talk", "condition"]

_SENTENCE_ENDS = frozenset(".!?\n;")
_PAUSES = frozenset(",:()[]+/|→>&")
_OPENERS = frozenset(("and", "then", "why", "if", "when", "proviso"))
# A companion that is named with one of these is the object of its owner's deed.
_DONE_TO_COMPANION = frozenset(("summon", "recall", "heal", "bandage", "protect", "kind:shield"))
_BLOWS = word_set("attack shoot burst strike cut stab bash throw go")
_SHARES = word_set("одну первую вторую другую одна первая вторая другая one other second")
_LOOKS = ("wounded", "unhurt", "woman")
_ASKING = ("would", "can", "could", "is", "are", "do", "did", "should", "who", "where", "кто", "где", "какой", "какая")
_HELPERS = word_set("is was has had can will would should could might needs gets")


@dataclass(eq=False)
class Fragment:
    """The words between two pauses."""

    words: list[Word] = field(default_factory=list)
    sentence: int = 0
    # It follows “then” or a list's number, so it does not restate the deed before it.
    is_next: bool = False
    mood: Mood = "done"
    actor: int = 0
    # It names the companion that is to act.
    is_order: bool = False

    @property
    def cues(self) -> set[str]:
        return cues_in(self.words)

    @property
    def verbs(self) -> set[str]:
        """The forms of its Russian verbs."""
        return {word.verb for word in self.words if word.verb}


def _is_pause(word: Word, previous: Word | None) -> bool:
    if word.text == "-":
        # A hyphen joins, and a dash parts.
        return previous is None or previous.end < word.start
    return word.text in _PAUSES


def _begins_fragment(word: Word, fragment: Fragment) -> bool:
    """Tell whether a word opens a new fragment with no mark before it, as a second verb does in a hurried line."""
    if word.is_in_phrase or ("if" in word.cues and word.verb and fragment.cues & {"if", "when"}):
        return False
    if word.cues & _OPENERS or (word.text == "before" and "die" not in fragment.cues):
        return True
    finite = ("first", "told")
    return word.verb in finite and bool(word.cues) and any(earlier.verb in finite for earlier in fragment.words)


def _cut(words: Sequence[Word]) -> list[Fragment]:
    fragments = [Fragment()]
    previous = None
    for word in words:
        current = fragments[-1]
        if word.text[-1] in _SENTENCE_ENDS:
            if word.text == "?":
                current.words.append(word)
            fragments.append(Fragment(sentence=current.sentence + 1, is_next=word.text == ";"))
        elif _is_pause(word, previous) or _begins_fragment(word, current):
            is_next = "then" in word.cues or (current.is_next and _is_only_link(current))
            fragments.append(Fragment(sentence=current.sentence, is_next=is_next))
            if current.words and current.words[-1].text == "не" and word.verb:
                fragments[-1].words.append(current.words.pop())
        if not word.is_mark:
            fragments[-1].words.append(word)
        previous = word
    return [fragment for fragment in fragments if not _is_only_link(fragment)]


def _is_only_link(fragment: Fragment) -> bool:
    return all(word.cues & {"and", "then"} or word.is_in_phrase for word in fragment.words)


def _is_description(fragment: Fragment, previous: Fragment) -> bool:
    opening = [word.text for word in fragment.words[:3]]
    if opening[0] in ("с", "со") and "which" in previous.cues and len(fragment.words) == 2:
        # «В того, что у ворот, с пистолетом».
        return any(cue.startswith("kind:") for cue in fragment.cues) and not fragment.words[1].zones
    return "which" in fragment.words[0].cues or opening == ["the", "one", "with"]


def _join_descriptions(fragments: Sequence[Fragment]) -> list[Fragment]:
    """Join «в ту, что с дробовиком» into one fragment. What follows «что» or “with” only describes the target."""
    joined: list[Fragment] = []
    for fragment in fragments:
        if joined and joined[-1].sentence == fragment.sentence and _is_description(fragment, joined[-1]):
            joined[-1].words += fragment.words
        else:
            joined.append(fragment)
    for fragment in joined:
        is_describing = False
        has_someone = False
        for place, word in enumerate(fragment.words):
            is_carried = has_someone and word.after in ("с", "со", "with") and _is_anothers(fragment.words, place)
            if is_describing or is_carried:
                if "wounded" in word.cues and word.after in ("не", "not", "isn't", "isnt"):
                    word.cues = frozenset(["unhurt"])
                word.describes = True
                word.things = {}
                word.verb = ""
                word.cues = frozenset(cue for cue in word.cues if cue.startswith("kind:") or cue in _LOOKS)
            is_describing = is_describing or (place > 0 and "which" in word.cues)
            has_someone = has_someone or bool(word.people or word.cues & {"someone", "woman", "man", "enemy"})
    return joined


def _is_anothers(words: Sequence[Word], place: int) -> bool:
    """Tell whether the thing after “with” is the target's. In “I hit the dog with the axe” it is the author's."""
    if not words[place].things:
        return any(cue.startswith("kind:") for cue in words[place].cues)
    if words[place - 1].text in ("с", "со") and words[place - 2].people and "ablt" in words[place].lexeme.any_tags:
        # One's own weapon needs no «с», unless one runs at someone with it.
        return not cues_in(words[:place]) & {"go", "charge"}
    is_owned = words[place - 1].text in ARTICLES - {"the", "a"}
    return not is_owned and bool(cues_in(words[:place]) & {"someone", "woman", "man"})


def _sentences(fragments: Sequence[Fragment]) -> Iterator[list[Fragment]]:
    sentence: list[Fragment] = []
    for fragment in fragments:
        if sentence and sentence[0].sentence != fragment.sentence:
            yield sentence
            sentence = []
        sentence.append(fragment)
    if sentence:
        yield sentence


def _mark_question(sentence: list[Fragment]) -> None:
    """A question is no deed, but «стреляю в пса, попал?» has one before it."""
    has_mark = sentence[-1].words[-1].text == "?"
    opens_asking = sentence[0].words[0].text in _ASKING and (has_mark or sentence[0].words[0].text.isascii())
    first_asking = next((place for place, part in enumerate(sentence) if "question" in part.cues), None)
    if first_asking is not None and "proviso" in sentence[first_asking].cues:
        first_asking = None
    if not has_mark and not opens_asking and first_asking is None:
        return
    states_deed = "first" in sentence[0].verbs or sentence[0].words[0].text == "i"
    start = 0
    if has_mark and "if" in sentence[0].cues:
        start = 0
    elif first_asking is not None and (states_deed or not has_mark):
        start = first_asking
    elif states_deed and not opens_asking:
        start = len(sentence) - 1
    for fragment in sentence[start:]:
        fragment.mood = "talk"


def _drop_afterthought(fragment: Fragment) -> None:
    """In “she swung with all she had”, the “had” comes after the deed, and does not make it unreal."""
    for place, word in enumerate(fragment.words):
        if word.text in ("had", "could", "would") and cues_in(fragment.words[:place]) & _BLOWS:
            fragment.words = fragment.words[:place]
            return


def _mark_negation(fragment: Fragment) -> None:
    """«Не стреляю» is no deed. «Не целясь стреляю» and «стреляю не в пса» are, less the words that are denied."""
    words = fragment.words
    for place, word in enumerate(words):
        if "not" not in word.cues or word.copy or (word.text == "no" and words[min(place + 1, len(words) - 1)].copy):
            continue
        denied = words[place + 1 :]
        if denied and (denied[0].verb == "gerund" or word.text == "without"):
            fragment.words = words[:place] + denied[1:]
        elif place and denied and not any(later.verb for later in denied) and denied[0].text in PREPOSITIONS | ARTICLES:
            fragment.words = words[:place]
        else:
            fragment.mood = "negated"
        return


def _mark_condition(sentence: list[Fragment], scene: Scene) -> None:
    """Mark “if he comes out, I shoot” from its “if” to its end, with the deed before it if none comes after."""
    for place, fragment in enumerate(sentence):
        if fragment.mood == "talk" or not fragment.cues & {"if", "when"}:
            continue
        has_enemy = any(word.people.keys() - scene.friends for word in fragment.words)
        texts = {word.text for word in fragment.words}
        has_someone = not texts.isdisjoint(
            ["кто", "он", "она", "они", "he", "she", "it", "they", "anyone", "someone", "anybody", "anything"]
        )
        is_to_come = any("futr" in word.lexeme.tags for word in fragment.words)
        if "if" in fragment.cues:
            is_trigger = has_enemy or has_someone or is_to_come or "go" in fragment.cues
            is_trigger = is_trigger or (len(sentence) > 1 and "whoever" in texts)
        else:
            is_trigger = (has_enemy or has_someone) and (is_to_come or "go" in fragment.cues)
        if not is_trigger or "outcome" in fragment.cues:
            fragment.mood = "talk"
            continue
        is_last = place == len(sentence) - 1
        start = place - 1 if place and is_last and not sentence[place - 1].cues & {"cover", "duck"} else place
        for part in sentence[start:]:
            if part.is_next and part is not sentence[start] and not part.words[0].text.isascii():
                break
            part.mood = "condition"
        return


def _subject_of(fragment: Fragment, is_first: bool) -> Word | None:
    """Find the name of whoever does the fragment's deed, or is spoken to."""
    words = [word for word in fragment.words if word.text not in ARTICLES and not word.cues & {"and", "then", "order"}]
    if not words or not words[0].people or words[0].after in PREPOSITIONS:
        return None
    name = words[0]
    rest = [word for word in words if not (word.people or word.copy)]
    if name.text.isascii():
        if not rest:
            return name if is_first else None
        is_verb = rest[0].text in _HELPERS or rest[0].text.endswith(("s", "ed")) or "go" in rest[0].cues
        return name if is_verb and not name.text.endswith("'s") else None
    tags = name.lexeme.tags
    if not ("nomn" in tags or "voct" in tags or (name.lexeme.is_strange and name.text[-1] not in "уюе")):
        return None
    has_verb = bool(fragment.verbs & {"told", "order"})
    return name if has_verb or (is_first and not rest) else None


def _mark_actors(fragments: Sequence[Fragment], scene: Scene, is_story: bool) -> None:
    """Say whose each fragment is. One who is named goes on acting until the sentence ends or the author comes back."""
    actor: int | None = scene.author
    ordered = None
    for place, fragment in enumerate(fragments):
        is_first = not place or fragments[place - 1].sentence != fragment.sentence
        was_only_called = place > 0 and fragments[place - 1].is_order and len(fragments[place - 1].words) <= 2
        if is_first and not was_only_called:
            actor = scene.author
        subject = _subject_of(fragment, is_first)
        if subject and _heads_list(fragments[place : place + 2], subject, scene):
            subject = None
        companion = _companion_in(fragment, scene)
        if companion is not None:
            actor = ordered = companion
            fragment.is_order = True
        elif subject and scene.author in subject.people:
            actor = scene.author
            subject.people = {}
        elif "me" in fragment.cues or "first" in fragment.verbs or "take-this" in fragment.cues:
            actor = scene.author
        elif subject and (max(subject.people.values()) >= OF_ITS_KIND or not is_story):
            actor = None
        elif "order" in fragment.verbs and actor == scene.author and len(fragments) > 1:
            actor = ordered
        fragment.actor = scene.author if actor is None else actor
        if actor is None or _is_not_own(fragment, scene, is_story):
            fragment.mood = "talk"


def _heads_list(pair: Sequence[Fragment], name: Word, scene: Scene) -> bool:
    """Tell whether an enemy's name is a target and not a subject, as in “Bandit 1 - axe - 18”."""
    is_bare = all(word.people or word.copy for word in pair[0].words)
    has_means = pair[0].sentence == pair[-1].sentence and any(word.things for word in pair[-1].words)
    return is_bare and has_means and scene.friends.isdisjoint(name.people)


def _is_not_own(fragment: Fragment, scene: Scene, is_story: bool) -> bool:
    """Tell by its verbs that a fragment is about “you”, or in a story about something else: «дверь висела»."""
    words = [word for word in fragment.words if not word.cues & {"and", "then"}]
    has_means = any(word.things for word in words)
    is_aimed = any(word.people for word in words) and bool(fragment.cues & {"shots", "times"})
    if fragment.actor != scene.author or has_means or is_aimed or not words:
        return False
    opens_with_thing = {"NOUN", "inan", "nomn"} <= words[0].lexeme.tags and not words[0].is_name
    if is_story and opens_with_thing and fragment.verbs == {"told"}:
        return True
    foreign = {"2per", "neut"}
    if is_story:
        foreign |= {"plur", "masc" if scene.author in scene.women else "femn"}
    verbs = [word for word in fragment.words if word.verb in ("first", "told")]
    return bool(verbs) and all(word.verb == "told" and word.lexeme.tags & foreign for word in verbs)


def _companion_in(fragment: Fragment, scene: Scene) -> int | None:
    """Find the companion that a fragment gives an order to. Its name is then no target."""
    for place, word in enumerate(fragment.words):
        named = [who for who in scene.companions if who in word.people]
        if not named or word.after in PREPOSITIONS - {"for"}:
            continue
        companion = max(named, key=word.people.__getitem__)
        # A friend who is called Owl is not “the bird”.
        rivals = (sure for who, sure in word.people.items() if who not in scene.players or sure >= NEAR)
        is_surest = word.people[companion] >= min(NEAR, max(rivals))
        if place and word.people[companion] < NEAR and word.people.keys() - scene.friends:
            # In «по шее твари» the beast is the enemy.
            is_surest = is_surest and "order" in fragment.cues
        before = cues_in(fragment.words[:place])
        is_called = "first" in fragment.verbs and fragment.cues & {"summon", "recall"}
        if is_surest and not is_called and not before & _DONE_TO_COMPANION:
            word.people = {}
            return companion
    return None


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
        if not grenade or not share or fragment.sentence > whole.sentence + 1 or share.after in PREPOSITIONS:
            continue
        if not fragment.cues & (_BLOWS - {"throw"}) and any(word.zones for word in fragment.words):
            share.things = grenade.things
            share.copy = None
            share.cues = frozenset()
            for word in whole.words:
                word.count = None
                word.cues -= {"both"}


def fragments_of(words: Sequence[Word], scene: Scene, is_story: bool = False) -> list[Fragment]:
    settle_senses(words)
    fragments = _join_descriptions(_cut(words))
    _point_back(fragments, scene)
    _share_grenades(fragments, scene)
    _mark_actors(fragments, scene, is_story)
    for sentence in _sentences(fragments):
        _mark_question(sentence)
        for fragment in sentence:
            _drop_afterthought(fragment)
            if fragment.cues & {"unreal", "why", "proviso"}:
                fragment.mood = "talk"
            elif fragment.mood == "done":
                _mark_negation(fragment)
        _mark_condition(sentence, scene)
    return [fragment for fragment in fragments if fragment.words]
