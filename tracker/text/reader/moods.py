"""Mark the fragments that are not meant to happen now: questions, wishes, denials and conditions."""

from collections.abc import Sequence
from itertools import dropwhile, groupby

from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.reader.fragments import ACTION_CUES, Fragment
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import PREPOSITIONS, cues_in, word_set

_ASKING = ("would", "can", "could", "is", "are", "do", "did", "should", "who", "where", "кто", "где", "какой", "какая")
_SOMEONE = word_set("кто он она они he she it they anyone someone anybody anything")
_PRESENT = word_set("и но теперь сейчас and but now then so")
_READIED = ACTION_CUES | {"ready", "wait", "cast", "take-aim", "shots"}


def _mark_question(sentence: list[Fragment]) -> None:
    """Mark a question as talk. In «стреляю в пса, попал?» the deed before it stays one."""
    has_mark = sentence[-1].has_question_mark
    opens_asking = sentence[0].words[0].text in _ASKING and (has_mark or sentence[0].words[0].text.isascii())
    first_asking = next((place for place, part in enumerate(sentence) if "question" in part.cues), None)
    if first_asking is not None and "proviso" in sentence[first_asking].cues:
        first_asking = None
    if not has_mark and not opens_asking and first_asking is None:
        return
    states_deed = "first" in sentence[0].verbs or sentence[0].words[0].text == "i"
    if has_mark and "if" in sentence[0].cues:
        start = 0
    elif first_asking is not None and (states_deed or not has_mark):
        start = first_asking
    elif states_deed and not opens_asking:
        start = len(sentence) - 1
    else:
        start = 0
    for fragment in sentence[start:]:
        is_told = any(word.verb and "past" in word.lexeme.tags for word in fragment.words)
        if start and not has_mark and is_told and fragment.cues.isdisjoint(("question", "if")):
            # «Не глядя, попала ли, она побежала».
            return
        fragment.mood = "talk"


def _drop_afterthought(fragment: Fragment) -> None:
    """In “she swung with all she had”, the “had” comes after the deed, and does not make it unreal."""
    for place, word in enumerate(fragment.words):
        if word.text in ("had", "could", "would") and cues_in(fragment.words[:place]) & ACTION_CUES:
            fragment.words = fragment.words[:place]
            return


def _mark_negation(fragment: Fragment) -> None:
    """«Не стреляю» is no deed. «Не целясь стреляю» and «стреляю не в пса» are, less the words that are denied."""
    words = fragment.words
    for place, word in enumerate(words):
        if (
            "not" not in word.cues
            or word.copy_number
            or (word.text == "no" and words[min(place + 1, len(words) - 1)].copy_number)
        ):
            continue
        denied = words[place + 1 :]
        if denied and (denied[0].verb == "gerund" or word.text in ("without", "без")):
            fragment.words = words[:place] + denied[1:]
        elif place and denied and not any(later.verb for later in denied) and denied[0].text in PREPOSITIONS | ARTICLES:
            fragment.words = words[:place]
        else:
            fragment.mood = "negated"
        return


def _is_trigger(fragment: Fragment, scene: Scene, is_alone: bool) -> bool:
    """Tell whether an “if” or a “when” is about what someone may do, and not about how the author's deed turns out."""
    if "outcome" in fragment.cues or "first" in fragment.verbs:
        return False
    texts = {word.text for word in fragment.words}
    has_enemy = any(word.people.keys() - scene.friends for word in fragment.words)
    has_subject = has_enemy or not texts.isdisjoint(_SOMEONE)
    may_happen = "go" in fragment.cues or any(word.is_future for word in fragment.words)
    if "if" in fragment.cues:
        return has_subject or may_happen or ("whoever" in texts and not is_alone)
    return has_subject and may_happen


def _mark_condition(sentence: list[Fragment], scene: Scene, is_story: bool) -> None:
    """Mark “if he comes out, I shoot” from its “if” to its end, with the deed before it if none comes after."""
    for place, fragment in enumerate(sentence):
        if fragment.mood == "talk" or not fragment.cues & {"if", "when"}:
            continue
        if not _is_trigger(fragment, scene, is_alone=len(sentence) == 1):
            fragment.mood = "talk"
            continue
        is_last = place == len(sentence) - 1
        start = place
        if place and is_last and not sentence[place - 1].cues & {"cover", "duck"}:
            start -= 1
        # A story's “if” is a mere thought, unless some deed hangs on it.
        words = [word for part in sentence for word in part.words]
        is_idle = is_story and not cues_in(words) & _READIED and not any(word.things for word in words)
        for part in sentence[start:]:
            if part.is_next and part is not sentence[start] and not part.words[0].text.isascii():
                break
            part.mood = "talk" if is_idle else "condition"
        return


def _mark_request(sentence: list[Fragment], scene: Scene) -> None:
    """In “I tell Boris to shoot” the shot is not the author's. A companion does take orders."""
    is_request = False
    for place, fragment in enumerate(sentence):
        if is_request:
            is_request = _goes_on_asking(fragment)
        elif "request" in fragment.cues:
            is_request = _asks_another(sentence[place : place + 2], scene)
        if is_request:
            fragment.mood = "talk"


def _asks_another(pair: Sequence[Fragment], scene: Scene) -> bool:
    """Tell whether a word of asking is followed by a name, and that by “to”, an infinitive or «чтобы»."""
    words = list(dropwhile(lambda word: "request" not in word.cues, pair[0].words))
    from_name = list(dropwhile(lambda word: not word.people, words))
    if not from_name or from_name[0].people.keys() & {scene.author, *scene.companions}:
        return False
    if pair[-1].words[0].text in ("чтобы", "чтоб"):
        return True
    return any(word.text == "to" or word.verb == "infinitive" for word in from_name)


def _goes_on_asking(fragment: Fragment) -> bool:
    """Tell whether a fragment is more of a request: «и сдаться», «и сдавались», “and surrender”."""
    verbs = [word for word in fragment.words if word.verb]
    if verbs:
        is_theirs = all(word.verb == "infinitive" or {"plur", "past"} <= word.lexeme.tags for word in verbs)
        return is_theirs or "why" in fragment.cues
    # English does not say whose a bare verb is, so anything that may be the author's own deed is left alone.
    is_deed = fragment.cues & {*_READIED, "me", "reload", "cover", "duck"}
    return fragment.words[0].text == "and" and not is_deed and not any(word.is_name for word in fragment.words)


def _is_background(fragment: Fragment, is_first: bool) -> bool:
    """Tell by its verbs that a story's fragment is what used to go on, or a mere thought: «бежать некуда»."""
    verbs = [word for word in fragment.words if word.verb in ("first", "told")]
    if is_first and fragment.verbs == {"infinitive"}:
        return not any(word.is_name for word in fragment.words)
    return bool(verbs) and all("past" in word.lexeme.tags and "perf" not in word.lexeme.any_tags for word in verbs)


def _mark_past(sentence: list[Fragment]) -> None:
    """Mark a story's memories and background as talk. They go on until the sentence comes back to the present."""
    is_past = False
    for place, fragment in enumerate(sentence):
        texts = {word.text for word in fragment.words}
        is_past = (is_past and texts.isdisjoint(_PRESENT)) or "memory" in fragment.cues
        if is_past or _is_background(fragment, is_first=not place):
            fragment.mood = "talk"
        # “He had run out and fired” has one “had” for both.
        goes_on = place + 1 < len(sentence) and _shares_subject(sentence[place + 1])
        if "had" in texts and goes_on and fragment.cues & (ACTION_CUES | {"heal", "cast"}):
            sentence[place + 1].mood = "talk"


def _shares_subject(fragment: Fragment) -> bool:
    return fragment.words[0].text == "and" and len(fragment.words) > 1 and bool(fragment.words[1].cues & ACTION_CUES)


def mark_moods(fragments: Sequence[Fragment], scene: Scene, is_story: bool) -> None:
    for _number, group in groupby(fragments, key=lambda fragment: fragment.sentence):
        sentence = list(group)
        _mark_question(sentence)
        for fragment in sentence:
            _drop_afterthought(fragment)
            if fragment.cues & {"unreal", "why", "proviso"}:
                fragment.mood = "talk"
            elif fragment.mood == "done":
                _mark_negation(fragment)
        # A denial may have taken all of a fragment's words.
        sentence = [fragment for fragment in sentence if fragment.words]
        _mark_request(sentence, scene)
        if is_story:
            _mark_past(sentence)
        _mark_condition(sentence, scene, is_story)
