"""Say who does each fragment: the author, a companion who is given an order, or someone else."""

from collections.abc import Sequence
from itertools import takewhile

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.fragments import ACTION_CUES, Fragment
from tracker.text.reader.names import NEAR, OF_ITS_KIND, kinds_of
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import PREPOSITIONS, Word, cues_in, word_set

# A companion that is named with one of these is the object of its owner's deed.
_DONE_TO_COMPANION = frozenset(("summon", "recall", "heal", "bandage", "protect", "kind:shield"))
_ORDERING = word_set("order go summon throw use duck idle undefended")
_THIRD_PERSONS = word_set("he she он она")
_STRANGERS = word_set("nobody somebody someone something")
_AUXILIARY_VERBS = word_set("is was has had can will would should could might needs gets")


def _subject_of(fragment: Fragment, is_first: bool, is_story: bool) -> Word | None:
    """Find the name of whoever does the fragment's deed, or is spoken to."""
    words = [word for word in fragment.words if word.text not in ARTICLES and not word.cues & {"and", "then", "order"}]
    if not words or not words[0].people or words[0].previous in PREPOSITIONS:
        return None
    name = words[0]
    rest = [word for word in words if not (word.people or word.copy_number)]
    if name.text.isascii():
        if not rest:
            return name if is_first else None
        is_verb = rest[0].text in _AUXILIARY_VERBS or rest[0].text.endswith(("s", "ed")) or "go" in rest[0].cues
        return name if is_verb and not name.text.endswith("'s") else None
    tags = name.lexeme.tags
    if not ("nomn" in tags or "voct" in tags or (name.lexeme.is_strange and name.text[-1] not in "уюе")):
        return None
    has_verb = bool(fragment.verbs & {"told", "order"})
    is_described = is_story and {"nomn", "anim"} <= tags and "accs" not in name.lexeme.any_tags
    return name if has_verb or is_described or (is_first and not rest) else None


def mark_actors(fragments: Sequence[Fragment], scene: Scene, is_story: bool) -> None:
    """Say whose each fragment is. One who is named goes on acting until the sentence ends or the author comes back."""
    actor: int | None = scene.author
    ordered = None
    for place, fragment in enumerate(fragments):
        is_first = not place or fragments[place - 1].sentence != fragment.sentence
        was_only_called = place > 0 and fragments[place - 1].is_order and len(fragments[place - 1].words) <= 2
        if is_first and not was_only_called:
            actor = scene.author
        subject = _subject_of(fragment, is_first, is_story)
        if subject and _heads_list(fragments[place : place + 2], subject, scene):
            subject = None
        companion = _companion_in(fragment, scene)
        if companion is None and subject is None and actor == scene.author:
            companion = _implied_companion(fragments[place : place + 2], scene)
        opening = next((word.text for word in fragment.words if not word.is_link), "")
        is_more_orders = ordered is not None and opening in ("пусть", "пускай")
        if companion is not None:
            actor = ordered = companion
            fragment.is_order = True
        elif subject and _is_author(subject, fragments[place : place + 2], scene):
            actor = scene.author
            _forget_name(fragment, subject, scene)
        elif "me" in fragment.cues or "first" in fragment.verbs or "take-this" in fragment.cues:
            actor = scene.author
        elif subject and (max(subject.people.values()) >= OF_ITS_KIND or not is_story):
            actor = None
        elif is_story and opening in _THIRD_PERSONS and actor is None:
            # In “the dog lunged, and he fired” the pronoun marks a change of subject.
            actor = scene.author
        elif opening in _STRANGERS or (is_story and opening in ("it", "they")):
            actor = None
        elif is_more_orders or ("order" in fragment.verbs and actor == scene.author and len(fragments) > 1):
            actor = ordered
        for word in fragment.words:
            if _is_late_subject(word, fragment, scene):
                _forget_name(fragment, word, scene)
        fragment.actor = scene.author if actor is None else actor
        if actor is None or _is_not_own(fragment, scene, is_story):
            fragment.mood = "talk"


def _implied_companion(pair: Sequence[Fragment], scene: Scene) -> int | None:
    """Find the companion whose deed has no subject: by its weapon, by a bite, or by «за Рекса выпало 15» after it."""
    fragment = pair[0]
    if not scene.companions or "me" in fragment.cues or fragment.cues & {"give", "reload"}:
        return None
    things = {key for word in fragment.words for key in word.things}
    # «Кусь» only looks like a verb in the first person.
    is_own = any(word.verb == "first" and not word.lexeme.is_strange for word in fragment.words)
    is_bite = "bite" in fragment.cues and not is_own
    if things - scene.companions_weapons.keys():
        return None
    for key, who in scene.companions_weapons.items():
        # In “I kick him in the teeth” the teeth are the target's.
        is_used = any(key in word.things and _is_means(word) for word in fragment.words)
        if is_used or (is_bite and "kind:fangs" in kinds_of(key)):
            return who
    roll = pair[-1]
    if roll is fragment or fragment.dice or not roll.dice or roll.cues & ACTION_CUES or is_own:
        return None
    rollers = (who for word in roll.words if word.previous in ("за", "у", "for") for who in word.people)
    return next((who for who in rollers if who in scene.companions), None)


def _is_means(word: Word) -> bool:
    if word.describes or max(word.things.values()) < NEAR:
        return False
    if word.text.isascii():
        return word.previous in ("", "with", "and", "then", ",")
    return "ablt" in word.lexeme.tags or word.previous == "из"


def _forget_name(fragment: Fragment, subject: Word, scene: Scene) -> None:
    """Let the author's name, as a subject, speak for no target, ability or deed."""
    words = fragment.words[fragment.words.index(subject) :]
    name = list(takewhile(lambda word: scene.author in word.people and word.previous not in PREPOSITIONS, words))
    # In «Огненный шар летит» the first word is the ability's, even if the author is Огненный Джо.
    things_after = {key for word in words[len(name) : len(name) + 1] for key in word.things}
    for word in name:
        if word.people[scene.author] > OF_ITS_KIND or len(name) > 1:
            word.things = {key: sureness for key, sureness in word.things.items() if key in things_after}
            word.cues = frozenset()
        word.people = {}


def _is_author(name: Word, pair: Sequence[Fragment], scene: Scene) -> bool:
    """Tell whether a subject is the author. “The warlock”, if it fits an enemy better, needs the author's own gear."""
    if scene.author not in name.people:
        return False
    has_gear = any(word.things for fragment in pair for word in fragment.words)
    return has_gear or name.people[scene.author] == max(name.people.values())


def _is_late_subject(word: Word, fragment: Fragment, scene: Scene) -> bool:
    """Tell whether a word is the author's name after its verb: «перекрестился отец Павел»."""
    is_subject = "nomn" in word.lexeme.tags and "accs" not in word.lexeme.any_tags and "told" in fragment.verbs
    return is_subject and word.people.get(scene.author, 0) >= NEAR


def _heads_list(pair: Sequence[Fragment], name: Word, scene: Scene) -> bool:
    """Tell whether an enemy's name is a target and not a subject, as in “Bandit 1 - axe - 18”."""
    is_bare = all(word.people or word.copy_number for word in pair[0].words)
    is_deed = any(word.things for word in pair[-1].words) or (pair[-1].cues & ACTION_CUES and not pair[-1].verbs)
    has_means = pair[0].sentence == pair[-1].sentence and bool(is_deed)
    return is_bare and has_means and scene.friends.isdisjoint(name.people)


def _is_not_own(fragment: Fragment, scene: Scene, is_story: bool) -> bool:
    """Tell by its verbs that a fragment is about “you”, or in a story about something else: «дверь висела»."""
    words = [word for word in fragment.words if not word.is_link]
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
        if not named or word.previous in PREPOSITIONS - {"for"}:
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
        if word.text.isascii() and "me" in before and not before & _ORDERING:
            # “I built Bee” orders nothing.
            continue
        if is_surest and not is_called and not before & _DONE_TO_COMPANION:
            word.people = {}
            return companion
    return None
