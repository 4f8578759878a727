"""Read one text: find its declaration, and give each deed or answer in it with its readings."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN
from tracker.errors import Malformed
from tracker.fight.agenda import CHOICE, Question
from tracker.fight.commands import Attack, innermost
from tracker.fight.history import History
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import weapon_label
from tracker.text.players.public_offers import LONGEST_TEXT
from tracker.text.players.state_filter import StateFilter
from tracker.text.reader.actors import mark_actors
from tracker.text.reader.answers.attack_places import AGAINST, OpenAttack
from tracker.text.reader.answers.readings import answers_in, exact_answer
from tracker.text.reader.clause_finder import ClauseFinder
from tracker.text.reader.clauses import Clause
from tracker.text.reader.deeds import TurnReader
from tracker.text.reader.evidence import AIMED
from tracker.text.reader.fragments import Fragment, cut_into_fragments
from tracker.text.reader.moods import mark_moods
from tracker.text.reader.names import NEAR
from tracker.text.reader.posts import Passage, post_of, signatures_of
from tracker.text.reader.ranking import Rankings
from tracker.text.reader.readings import DeedKey, GmChoices, ReadDeed, Reading
from tracker.text.reader.references import settle_references
from tracker.text.reader.scene import Scene
from tracker.text.reader.senses import settle_senses
from tracker.text.reader.words import Word

LONGEST_POST = 20_000
# Of a longer passage only the end is read, since that is where a story comes to its deeds.
_MOST_FRAGMENTS = 150
_ANSWER_KEY = (-1, 0)


def too_long() -> Malformed:
    reason = _("That is too long to read: at most {most} characters. Give only the part with the deeds.")
    return Malformed(reason.format(most=LONGEST_POST), "too-long")


def require_short(text: str) -> None:
    if len(text) > LONGEST_POST:
        raise too_long()


def signed_by(text: str, state: State, players: StateFilter) -> int | None:
    """Find the player whose name heads a text, as in “Boris: I run” or “Boris runs”. “Boris, run!” is another's."""
    someone = next((combatant for combatant in state.everyone() if combatant.sheet.player), None)
    if someone is None:
        return None
    scene = Scene(state, someone.id, players)
    signers = (_signer(scene.words_of(signature), state) for signature in signatures_of(text))
    return next((who for who in signers if who is not None), None)


def _signer(words: Sequence[Word], state: State) -> int | None:
    if not words:
        return None
    name = words[0]
    is_object = name.lexeme.tags & {"gent", "datv", "accs", "ablt"} and "nomn" not in name.lexeme.any_tags
    if is_object:
        return None
    # Words of manner may come before the verb: «Шпага с усмешкой выбегает».
    others = [word for word in words if not word.people]
    following = next((word for word in others if word.verb or word.text.isascii() or not word.text.isalpha()), None)
    following = following or next(iter(others), None)
    if following is not None and following.text != ":":
        is_told = following.verb == "told" or (following.text.isascii() and following.text.endswith(("s", "ed")))
        if not is_told:
            return None
    named = [who for who, sureness in name.people.items() if sureness >= NEAR and state[who].sheet.player]
    return named[0] if len(named) == 1 else None


def _only_names_dice(clauses: Sequence[Clause]) -> bool:
    """Tell whether a passage is such as «очередь: 14, 6, 17», which leaves the deeds to the story."""
    return all(clause.dice and clause.option.deed in AIMED and not clause.option.is_named for clause in clauses)


def _begins_turn(fragment: Fragment) -> bool:
    """Tell whether an answer ends here, and the author's own turn begins."""
    if "own-turn" in fragment.cues:
        return True
    names_someone = any(word.people or word.zones for word in fragment.words)
    names_attacker = any(word.people and word.previous in AGAINST for word in fragment.words)
    is_defence = fragment.cues & {"dodge", "block", "counter", "undefended", "defend"}
    return fragment.is_next and names_someone and not is_defence and not (names_attacker and "go" not in fragment.cues)


def _open_attacks(history: History, who: int, scene: Scene) -> list[OpenAttack]:
    """List the attacks that wait for this combatant's choice."""
    state = history.state
    attacks = []
    for pending in history.agenda.waiting:
        if pending.question and (pending.question.who, pending.question.kind) == (who, CHOICE):
            attack = innermost(pending.command)
            if not isinstance(attack, Attack):
                attacks.append(OpenAttack(1))
                continue
            rolls = 2 if attack.aim else attack.strikes
            by = next((other for other in (attack.by, pending.turn_of, state.active) if other is not None), None)
            if by is None or by >= len(state.roster):
                attacks.append(OpenAttack(rolls))
                continue
            key = attack.weapon or state[by].sheet.arsenal[0]
            names = (key, weapon_label(state.scenario, key))
            is_ranged = state.scenario.weapon[key].range == "ranged"
            attacks.append(OpenAttack(rolls, by, scene.copies.get(by), names, is_ranged))
    return attacks


class TextReader:
    """Reads one author's text. `state` is the fight as it will be once all that waits has run."""

    def __init__(self, text: str, author: int, history: History, state: State, players: StateFilter) -> None:
        require_short(text)
        self._history = history
        self._state = state
        scene = Scene(state, author, players)
        self._scene = scene
        is_other_player = partial(scene.names_any, people=scene.players)
        is_companion = partial(scene.names_any, people=scene.companions)
        self._post = post_of(text, is_other_player, is_companion)
        self._rankings = Rankings(scene, state)
        # What the last reading took for no deed, though it may be one. To choose a reading of it makes it a deed.
        self.passed_over: list[ReadDeed] = []
        self._offered: set[DeedKey] = set()

    def _finder(self, passage: Passage, chosen: GmChoices) -> ClauseFinder:
        taken = {key[0] for key in self._offered if key in chosen}
        return ClauseFinder(self._rankings, passage.is_story, taken)

    def _fragments(self, passage: Passage) -> list[Fragment]:
        scene = self._scene
        words = scene.words_of(passage.text)
        settle_senses(words)
        fragments = settle_references(cut_into_fragments(words), scene)
        mark_actors(fragments, scene, passage.is_story)
        mark_moods(fragments, scene, passage.is_story)
        # A denial may have taken all of a fragment's words.
        return [fragment for fragment in fragments if fragment.words][-_MOST_FRAGMENTS:]

    def read(self, chosen: GmChoices, question: Question | None = None, attacks: int = 0) -> list[ReadDeed]:
        """List the deeds. With a `question` for the author, an answer to it comes first."""
        self.passed_over = []
        if question is not None:
            for passage in self._post.passages:
                deeds = self._answer(passage, chosen, question, attacks)
                if deeds:
                    return deeds
        passage, finder = self._declaration(chosen)
        if passage.text != self._post.asides:
            finder.take_aside(self._asides_after(passage))
        turn = TurnReader(f"{passage.text}\n{self._post.asides}", self._scene, self._state, chosen)
        deeds = turn.read(finder.clauses, finder.loose_dice)
        shown = [replace(deed.readings[0].command, given=NONE_GIVEN) for deed in deeds]
        for deed in map(turn.left_out, finder.passed_over(deeds)):
            if deed.readings[0].command not in shown:
                shown.append(deed.readings[0].command)
                self.passed_over.append(deed)
        self._offered.update(deed.key for deed in self.passed_over)
        return deeds

    def _asides_after(self, passage: Passage) -> list[Fragment]:
        """Return the asides' fragments, placed as if they were written on the line after the passage."""
        fragments = self._fragments(Passage(self._post.asides))
        for word in {word for fragment in fragments for word in fragment.words}:
            word.start += len(passage.text) + 1
            word.end += len(passage.text) + 1
        return fragments

    def _declaration(self, chosen: GmChoices) -> tuple[Passage, ClauseFinder]:
        """Find the first passage with deeds. Failing that, one that only names dice will do, or any."""
        tried = []
        for passage in self._post.passages or [Passage("")]:
            finder = self._finder(passage, chosen)
            clauses = finder.find(self._fragments(passage))
            if clauses and not (passage.may_be_dice and _only_names_dice(clauses)):
                aside = self._declaring_aside(len(clauses), chosen) if passage.is_story else None
                return aside or (passage, finder)
            tried.append((passage, finder))
        return max(tried, key=lambda pair: (bool(pair[1].clauses), bool(pair[1].passed_over([]))))

    def _declaring_aside(self, told: int, chosen: GmChoices) -> tuple[Passage, ClauseFinder] | None:
        """Take an aside in the story's place, if it names a target and has as many deeds as the story has `told`."""
        passage = Passage(self._post.asides)
        finder = self._finder(passage, chosen)
        clauses = finder.find(self._fragments(passage))
        is_declaration = len(clauses) >= told and any(clause.option.is_named for clause in clauses)
        return (passage, finder) if is_declaration else None

    def _answer(self, passage: Passage, chosen: GmChoices, question: Question, attacks: int) -> list[ReadDeed]:
        """Read an answer, and the deeds after “on my turn”, if the text goes on to those."""
        fragments = self._fragments(passage)
        turn_starts = (place for place, fragment in enumerate(fragments) if place and _begins_turn(fragment))
        turn_start = next(turn_starts, len(fragments))
        answering = fragments[:turn_start]
        if not any(fragment.dice for fragment in answering):
            aside = self._fragments(Passage(self._post.asides))
            answering += [fragment for fragment in aside if fragment.dice]
        readings = answers_in(answering, question, _open_attacks(self._history, question.who, self._scene)[:attacks])
        exact = exact_answer(passage.text, question.who, self._history)
        if exact is not None:
            readings = [Reading(exact), *(other for other in readings[1:] if other.command != exact)]
        if not readings:
            return []
        end = fragments[turn_start].words[0].start if turn_start < len(fragments) else None
        text = " ".join(passage.text[:end].split())[-LONGEST_TEXT:]
        command = chosen.get(_ANSWER_KEY, readings[0].command)
        answer = ReadDeed(_ANSWER_KEY, text, question.who, self._history.state, readings, command)
        finder = self._finder(passage, chosen)
        clauses = finder.find(fragments[turn_start:])
        return [answer, *TurnReader(passage.text, self._scene, self._state, chosen).read(clauses, finder.loose_dice)]
