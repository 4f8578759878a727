"""Gather fragments into clauses, one for each deed. Other fragments add details to a clause, or are only hints."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from tracker.rules.offers.offer import Picks
from tracker.text.grammar.vocabulary.small_words import is_body_part
from tracker.text.language.word_forms import parses_of
from tracker.text.reader.evidence import AIMED, has_unknown_verb, has_verb, is_deed, is_faint, is_unknown
from tracker.text.reader.features import Features
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.ranking import Option, Ranker
from tracker.text.reader.readings import ReadDeed
from tracker.text.reader.words import Word

# However often a text speaks of one of these, it is done once.
_ONCE = ("cover", "ready", "next", "reload")
# Two readings this close in points are both possible.
_CLOSE = 0.9
_MOST_HINTS = 25
_MOST_PASSED_OVER = 2
# With fewer points than this from its own words, a fragment is not worth the GM's glance.
_LEAST_EVIDENCE = 2.0


@dataclass(eq=False)
class Clause:
    """The words of one deed."""

    actor: int
    words: list[Word]
    sentence: int
    # The likeliest reading at the start of the turn.
    option: Option
    # The words around it that are no deed, which may name its target or its means.
    hints: list[Word] = field(default_factory=list)
    # The numbers that are written after it, or with its name.
    dice: list[Word] = field(default_factory=list)
    # It has no verb, and does the last deed again: “and one for the sniper”.
    repeats: bool = False
    # It may be only colour, so it is the first to go if the actions do not suffice.
    is_doubtful: bool = False
    # The reader passed it over, and the GM has made it a deed.
    is_taken: bool = False


class ClauseFinder:
    """Takes a passage's fragments in order."""

    def __init__(self, ranker_of: Callable[[int], Ranker], author: int, is_story: bool, taken: Set[int]) -> None:
        # Where those fragments begin that were passed over, and that the GM has made deeds.
        self._taken = taken
        self._ranker_of = ranker_of
        self._author = author
        self._is_story = is_story
        self.clauses: list[Clause] = []
        # What has been said since the last clause.
        self._hints: list[Word] = []
        # The fragments just before this one that have no verb, and may begin its clause: «Пса — ножом».
        self._opening: list[Fragment] = []
        # What may be an `act` or a move, if the text has no other deed.
        self._fallback: list[Clause] = []
        # The dice that stand before any clause or in an aside, with no deed named.
        self.loose_dice: list[Word] = []
        # What each fragment would be, if it were a deed.
        self._possible: list[Clause] = []
        self._ranked: dict[object, tuple[Features, list[Option]]] = {}

    def _rank(self, actor: int, words: Sequence[Word], hints: Sequence[Word] = ()) -> tuple[Features, list[Option]]:
        key = (actor, tuple(words), tuple(hints))
        if key not in self._ranked:
            ranker = self._ranker_of(actor)
            said = ranker.features(tuple(words))
            self._ranked[key] = (said, ranker.rank(said, ranker.features(hints)))
        return self._ranked[key]

    def find(self, fragments: Sequence[Fragment]) -> list[Clause]:
        for fragment in fragments:
            self._take(fragment)
        is_talk = any("chatter" in fragment.cues or fragment.words[-1].text == "?" for fragment in fragments)
        if is_talk and all(is_faint(clause.option) and not clause.is_taken for clause in self.clauses):
            self.clauses = []
        if any("no-turn" in fragment.cues for fragment in fragments):
            self.clauses = [clause for clause in self.clauses if clause.is_taken]
        elif not self.clauses and not is_talk and not any("unreal" in fragment.cues for fragment in fragments):
            self.clauses = self._fallback[:1]
        return self.clauses

    def passed_over(self, deeds: Sequence[ReadDeed]) -> list[Clause]:
        """List the likeliest of the fragments that went into no deed."""
        starts = {deed.key[0] for deed in deeds}
        used = {word for clause in self.clauses if clause.words[0].start in starts for word in clause.words}
        # “I draw my sword” before a blow with it is no second blow.
        done = {(clause.sentence, clause.option.key) for clause in self.clauses if clause.words[0] in used}
        unused = [
            clause
            for clause in self._possible
            if used.isdisjoint(clause.words) and (clause.sentence, clause.option.key) not in done
        ]
        return sorted(unused, key=lambda clause: -clause.option.evidence)[:_MOST_PASSED_OVER]

    def _as_deed(self, fragment: Fragment) -> Clause | None:
        """Read a fragment as a deed whatever its mood, if anything in it speaks for one."""
        said, options = self._rank(fragment.actor, fragment.words, self._hints)
        is_own_verb = has_unknown_verb(fragment.words) and not self._is_story and fragment.mood == "done"
        # In talk, a name alone is only a mention.
        options = [option for option in options[:1] if fragment.mood == "done" or option.verb or option.thing]
        if options and options[0].evidence >= _LEAST_EVIDENCE:
            option = options[0]
        elif is_own_verb or "act" in said.cues:
            option = Option(2, self._ranker_of(fragment.actor).offer("act"), Picks())
        else:
            return None
        return Clause(fragment.actor, list(fragment.words), fragment.sentence, option, self._hints[-_MOST_HINTS:])

    def take_aside(self, fragments: Sequence[Fragment]) -> None:
        """Take only the dice, and give them to the deed that is named beside them."""
        owner = None
        for fragment in fragments:
            dice = [word for word in fragment.words if word.die]
            if not all(word.text[0].isdigit() for word in fragment.words):
                owner = self._clause_named_by(fragment)
            (owner.dice if owner else self.loose_dice).extend(dice)

    def _clause_named_by(self, fragment: Fragment) -> Clause | None:
        _said, options = self._rank(fragment.actor, fragment.words)
        keys = [
            option.key
            for option in options
            if option.score > options[0].score - _CLOSE and (option.thing or option.verb >= 3)
        ]
        fitting = [clause for clause in self.clauses if clause.option.key in keys and not clause.dice]
        return fitting[0] if len(fitting) == 1 else None

    def _take(self, fragment: Fragment) -> None:
        if self._opening and self._opening[0].sentence != fragment.sentence:
            self._opening = []
        possible = None if fragment.mood == "negated" else self._as_deed(fragment)
        if possible and fragment.words[0].start in self._taken and fragment.mood != "condition":
            possible.is_taken = True
            possible.dice = [word for word in fragment.words if word.die]
            self.clauses.append(possible)
            return
        if possible:
            self._possible.append(possible)
        if "retract" in fragment.cues and self.clauses and not self._is_story:
            self.clauses.pop()
            return
        if fragment.mood == "condition":
            self._add(fragment, fragment.words, Option(6, self._ranker_of(fragment.actor).offer("ready"), Picks()))
            return
        if fragment.mood == "done":
            self._take_deed(fragment)
        elif fragment.mood == "talk" and all(word.people for word in fragment.words):
            self._hints += fragment.words
        dice = [word for word in fragment.words if word.die]
        is_asked_about = fragment.cues & {"question", "unreal"} or fragment.words[-1].text == "?"
        if fragment.mood == "done" or "die" in fragment.cues or not (is_asked_about or self._is_story):
            (self.clauses[-1].dice if self.clauses else self.loose_dice).extend(dice)

    def _take_deed(self, fragment: Fragment) -> None:
        last = self.clauses[-1] if self.clauses else None
        has_obeyed = any(clause.actor == fragment.actor != self._author for clause in self.clauses)
        opening = [word for part in self._opening if part.actor == fragment.actor for word in part.words]
        for words in [fragment.words, opening + fragment.words] if opening else [fragment.words]:
            said, options = self._rank(fragment.actor, words, self._hints)
            option = self._deed_among(options, said)
            if option and last and self._restates(last, fragment, options, option):
                self._extend(last, words)
                return
            if option and has_obeyed and option.offer.deed == "act" and "order" in fragment.cues:
                # «…, пусть отвлекает» only says what the order is for.
                return
            if option and has_obeyed and not fragment.verbs & {"order", "told", "infinitive"} and not fragment.is_order:
                # A companion has one deed, so the rest is its owner's.
                fragment.actor = self._author
                self._take_deed(fragment)
                return
            if option:
                self._add(fragment, words, option)
                return
        if not self._take_detail(fragment):
            self._take_unknown(fragment)

    def _deed_among(self, options: Sequence[Option], said: Features) -> Option | None:
        if not options:
            return None
        # «Стреляю» alone may tie with a deed that needs more words.
        close = (option for option in options if option.score > options[0].score - _CLOSE)
        # An order to a companion is plain speech, even in a story.
        is_story = self._is_story and options[0].offer.actor.id == self._author
        found = next((option for option in close if is_deed(option, said, is_story)), None)
        if found is None:
            found = next((option for option in options if option.verb >= 4 and option.offer.deed in _ONCE), None)
        if found is None and options[0].offer.deed == "throw" and options[0].verb >= 2:
            # “I take out a grenade and throw it”.
            is_held = any(options[0].offer.means in word.things for word in self._hints)
            return options[0] if is_held else None
        return found

    def _restates(self, last: Clause, fragment: Fragment, options: Sequence[Option], option: Option) -> bool:
        """Tell whether a fragment only says more of the last deed, as «один выстрел» does after «целюсь в пса»."""
        if last.actor != fragment.actor:
            return False
        deed = option.offer.deed
        if last.option.offer.deed == "ready" and last.sentence == fragment.sentence and not fragment.is_next:
            # «Держу мост на мушке: побегут — открою огонь».
            return deed in (*AIMED, "move") and any("futr" in word.lexeme.tags for word in fragment.words)
        if last.option.offer.deed == "ready" and deed in AIMED and not fragment.is_next:
            # “Overwatch. Anything moves, I shoot it”.
            return not option.is_named and bool(fragment.cues & {"it", "him", "her"})
        if deed == last.option.offer.deed == "move":
            return True
        if fragment.is_next or "again" in fragment.cues:
            return False
        if deed == last.option.offer.deed == "act":
            return True
        if not {deed, last.option.offer.deed} <= {*AIMED, "give"}:
            return False
        if last.dice and any(word.die for word in fragment.words):
            return False
        possible = {other.key for other in options if other.score > option.score - _CLOSE}
        _said, earlier = self._rank(last.actor, last.words)
        earlier_possible = {other.key for other in earlier if other.score > earlier[0].score - _CLOSE}
        was_vague = not last.option.thing and last.option.verb < 2.7
        if possible.isdisjoint(earlier_possible) and not (
            was_vague and last.option.offer.deed in AIMED and not (option.is_named and last.option.is_named)
        ):
            return False
        if option.is_named and last.option.is_named:
            return option.picks.targets == last.option.picks.targets and (was_vague or self._is_story)
        said_before = {word.text for word in last.words if word.cues & {"shoot", "strike", "attack"}}
        return self._is_story or said_before.isdisjoint(word.text for word in fragment.words)

    def _extend(self, clause: Clause, words: Sequence[Word]) -> None:
        clause.words += [word for word in words if word not in clause.words]
        _said, options = self._rank(clause.actor, clause.words, clause.hints)
        deed = clause.option.offer.deed
        kinds = AIMED if deed in AIMED else (deed,)
        if not clause.repeats:
            clause.option = next((option for option in options if option.offer.deed in kinds), clause.option)
        self._opening = []

    def _add(self, fragment: Fragment, words: Sequence[Word], option: Option) -> None:
        deed = option.offer.deed
        self._opening = []
        for place, earlier in enumerate(self.clauses):
            if earlier.actor != fragment.actor or earlier.option.offer.deed != deed:
                continue
            is_next_to_it = place == len(self.clauses) - 1
            if deed in _ONCE and (deed != "reload" or is_next_to_it or self._is_story):
                if is_next_to_it:
                    earlier.words += words
                return
        hints = [word for word in self._hints[-_MOST_HINTS:] if word not in words]
        is_guess = deed in AIMED and not option.thing and option.verb < 2
        clause = Clause(fragment.actor, list(words), fragment.sentence, option, hints)
        clause.is_doubtful = self._is_story or is_guess or deed == "act"
        self.clauses.append(clause)
        if deed in AIMED:
            self._hints = []
        if deed == "move":
            self._bring_companions(clause)

    def _bring_companions(self, move: Clause) -> None:
        """«Бежим с псом к воротам» moves the dog too."""
        zones = [word for word in move.words if word.zones]
        for companion in self._ranker_of(move.actor).scene.companions:
            names = [word for word in move.words if companion in word.people and word.after in ("с", "со", "with")]
            if names and zones and companion != move.actor:
                option = move.option._replace(offer=self._ranker_of(companion).offer("move"))
                self.clauses.append(Clause(companion, [names[0], *zones], move.sentence, option))

    def _take_detail(self, fragment: Fragment) -> bool:
        """Take a fragment with no verb as one more target of the last deed, or as a detail of it."""
        aimed = [clause for clause in self.clauses if clause.option.offer.deed in (*AIMED, "give")]
        if not aimed or has_verb(fragment.words) or aimed[-1].actor != fragment.actor:
            return False
        last = aimed[-1]
        # Nothing is given without a verb and a thing, so «другую — Ясе» borrows them.
        is_gift = last.option.offer.deed == "give"
        borrowed = [word for word in last.words if is_gift and (word.things or "give" in word.cues)]
        said, options = self._rank(last.actor, [*borrowed, *fragment.words])
        before, _options = self._rank(last.actor, last.words)
        named = next((option for option in options if option.key == last.option.key and option.is_named), None)
        unknown = [word for word in fragment.words if is_unknown(word)]
        is_near = fragment.sentence - last.sentence <= (0 if self._is_story else 1)
        is_again = "again" in said.cues and len(unknown) <= 1 and "die" not in said.cues
        if named and last.option.is_named and not is_again:
            best_before = max(before.people.values(), default=0)
            is_same = any(before.people.get(who, 0) >= best_before - 0.5 for who in named.picks.targets)
            if is_same and is_near and "both" in before.cues:
                # «В каждого: в первого 4, во второго 13» only sets them in order.
                return True
            is_again = not ((is_same and not fragment.is_next) or unknown or not is_near)
            if not is_again and not is_same:
                return False
        if is_again:
            option = (named or last.option)._replace(verb=last.option.verb, thing=last.option.thing)
            self.clauses.append(Clause(last.actor, list(fragment.words), fragment.sentence, option, repeats=True))
            return True
        spots = (said.spot_on(last.option.offer.state[who]) for who in last.option.picks.targets)
        has_detail = named or said.count or said.things or any(spots)
        names_other_thing = said.things and last.option.thing and last.option.offer.means not in said.things
        if last is not self.clauses[-1] or not is_near or not has_detail or names_other_thing or fragment.is_next:
            return False
        if fragment.words[0].cues & {"and"} and not named:
            return False
        self._extend(last, fragment.words)
        return True

    def _take_unknown(self, fragment: Fragment) -> None:
        """Keep what is no offer as a hint. With a verb of the author's it may be an `act`."""
        words = fragment.words
        last = self.clauses[-1] if self.clauses else None
        self._hints += [word for word in words if word.is_name or word.cues or word.copy or word.describes]
        if last and last.sentence == fragment.sentence and not last.option.is_named:
            last.hints += words
        if not has_verb(words):
            self._opening.append(fragment)
            said, options = self._rank(fragment.actor, words)
            is_plain = said.has_aim and not self._is_story and not any(map(is_unknown, words))
            if is_plain and options and options[0].offer.deed == "attack":
                # «В снайпера, 14».
                self._fallback.append(Clause(fragment.actor, words, fragment.sentence, options[0]))
            return
        self._opening = []
        ranker = self._ranker_of(fragment.actor)
        if self._is_story:
            return
        if fragment.cues & {"go", "wait"} and "idle" not in fragment.cues:
            deed = "move" if "go" in fragment.cues else "ready"
            self._fallback.append(
                Clause(fragment.actor, words, fragment.sentence, Option(2, ranker.offer(deed), Picks()))
            )
        if not has_unknown_verb(words) or any(word.things for word in words):
            return
        option = Option(2, ranker.offer("act"), Picks())
        has_object = any(is_unknown(word) and {"NOUN", "accs"} <= word.lexeme.any_tags for word in words)
        is_own = "first" in fragment.verbs and any("tran" in word.lexeme.tags for word in words)
        if last and last.option.offer.deed == "act" and not fragment.is_next:
            last.words += words
        elif (is_own and has_object) or "try" in fragment.cues:
            self._add(fragment, words, option)
        else:
            self._fallback.append(Clause(fragment.actor, words, fragment.sentence, option))


def unknown_noun(clause: Clause) -> str | None:
    """Return the word that most likely names something that the reader does not know, in its dictionary form."""
    for word in clause.words:
        if not is_unknown(word) or word.verb or is_body_part(word.text):
            continue
        if word.text.isascii() and word is not clause.words[0]:
            return word.text
        if word.lexeme.tags & {"NOUN", "ADJF"}:
            return str((parses_of(word.text)[0].inflect({"nomn"}) or parses_of(word.text)[0]).word)
    return None
