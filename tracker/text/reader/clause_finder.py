"""Gather fragments into clauses, one for each deed. Other fragments add details to a clause, or are only hints."""

from collections.abc import Sequence, Set
from itertools import pairwise

from tracker.text.reader.clauses import Clause
from tracker.text.reader.evidence import (
    AIMED,
    AIMED_OR_GIVEN,
    has_unknown_verb,
    has_verb,
    is_deed,
    is_faint,
    is_unknown,
)
from tracker.text.reader.features import Features
from tracker.text.reader.fragments import Fragment
from tracker.text.reader.ranking import RankedOption, Rankings, close_to
from tracker.text.reader.readings import ROLLED, ReadDeed
from tracker.text.reader.sequels import Sequel, restates
from tracker.text.reader.words import WITH, Word, cues_in

# However often a text speaks of one of these, it is done once.
_ONCE = ("cover", "ready", "next", "reload")
_MOST_HINTS = 25
_MOST_PASSED_OVER = 2
# With fewer points than this from its own words, a fragment is not worth the GM's glance.
_LEAST_EVIDENCE = 2.0
# A check is as sure as a plain verb, so talk around it does not hide it.
_SURE_VERB = 4.0
_CHECKING = ("проверка", "проверку", "на", "check", "for", "roll")


class ClauseFinder:
    """Goes through a passage's fragments in order, and makes clauses of them."""

    def __init__(self, rankings: Rankings, is_story: bool, taken: Set[int]) -> None:
        # Where those fragments begin that were passed over, and that the GM has made deeds.
        self._taken = taken
        self._rankings = rankings
        self._author = rankings.scene.author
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

    def find(self, fragments: Sequence[Fragment]) -> list[Clause]:
        for fragment, following in pairwise([*fragments, Fragment()]):
            if self._is_check(fragment, following):
                self._take_check(fragment)
            elif not self._only_labels_dice(fragment, following):
                self._take(fragment)
        self._put_in_order()
        is_talk = any("chatter" in fragment.cues or fragment.has_question_mark for fragment in fragments)
        if is_talk and all(is_faint(clause.option) and not clause.is_taken for clause in self.clauses):
            self.clauses = []
        if any("no-turn" in fragment.cues for fragment in fragments):
            self.clauses = [clause for clause in self.clauses if clause.is_taken]
        elif not self.clauses and not is_talk and not any("unreal" in fragment.cues for fragment in fragments):
            self.clauses = self._fallback[:1]
        return self.clauses

    def _put_in_order(self) -> None:
        """Swap two deeds that are told in reverse: “before shooting, I reload”, “I shoot, but first I reload”."""
        for place, (clause, later) in enumerate(list(pairwise(self.clauses))):
            is_put_off = "before" in cues_in(clause.words) and clause.sentence == later.sentence
            if is_put_off or "but-first" in later.words[0].cues:
                self.clauses.insert(place, self.clauses.pop(place + 1))

    def _only_labels_dice(self, fragment: Fragment, following: Fragment) -> bool:
        """Tell whether a fragment is like «Атака 1» before its dice, when the attack has been declared already."""
        is_label = all("label" in word.cues or word.is_link for word in fragment.words)
        has_dice = any(word.label for word in following.dice)
        return is_label and has_dice and any(clause.option.deed in AIMED for clause in self.clauses)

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
        if any(isinstance(deed.readings[0].command, ROLLED) for deed in deeds):
            # A die with no deed of its own has gone to one of those.
            unused = [clause for clause in unused if clause.option.score]
        return sorted(unused, key=lambda clause: -clause.option.evidence)[:_MOST_PASSED_OVER]

    def _as_deed(self, fragment: Fragment) -> Clause | None:
        """Read a fragment as a deed whatever its mood, if anything in it speaks for one."""
        said, options = self._rankings.rank(fragment.actor, fragment.words, self._hints)
        is_own_verb = has_unknown_verb(fragment.words) and not self._is_story and fragment.mood == "done"
        # In talk, a name alone is only a mention.
        is_meant = bool(options) and (fragment.mood == "done" or options[0].verb_points or options[0].thing_points)
        if is_meant and options[0].evidence >= _LEAST_EVIDENCE:
            option = options[0]
        elif is_own_verb or "act" in said.cues:
            option = self._rankings.plain_option(fragment.actor, "act")
        elif fragment.dice and fragment.mood == "done" and any(word.text.isalpha() for word in fragment.words):
            option = self._rankings.plain_option(fragment.actor, "act", score=0)
        else:
            return None
        hints = self._hints[-_MOST_HINTS:]
        return Clause(fragment.actor, list(fragment.words), fragment.sentence, option, hints, fragment.dice)

    def _is_check(self, fragment: Fragment, following: Fragment) -> bool:
        """Tell whether a fragment names a skill, and has a die in it or right after it: «внимательность: 18»."""
        words = fragment.words
        is_checked = any(word.text in _CHECKING for word in words)
        has_skill = "skill" in fragment.cues or ("stat" in fragment.cues and is_checked)
        if not has_skill and not self._rankings.scene.skill_in(words):
            return False
        has_die = fragment.dice or (following.dice and all(word.die or "die" in word.cues for word in following.words))
        if not has_die or fragment.mood != "done":
            return False
        # “I shoot the sniper from stealth, 15” is an attack.
        _said, options = self._rankings.rank(fragment.actor, words)
        return not any(option.deed in AIMED and option.verb_points >= 2 and option.is_named for option in options)

    def _take_check(self, fragment: Fragment) -> None:
        """Make a stunt of a check. In “I force the door, athletics 15” it is the roll for the deed before it."""
        last = self._last
        self._opening = []
        if last and last.option.deed == "act" and not last.dice and not fragment.is_next:
            last.words += fragment.words
        else:
            option = self._rankings.plain_option(fragment.actor, "act")._replace(verb_points=_SURE_VERB)
            last = Clause(fragment.actor, list(fragment.words), fragment.sentence, option)
            self.clauses.append(last)
        last.dice += fragment.dice
        last.is_doubtful = False

    def take_aside(self, fragments: Sequence[Fragment]) -> None:
        """Take only the checks and the dice. Deeds that have no dice yet get those that are named beside them."""
        wants_dice = bool(self.clauses) and not any(clause.dice for clause in self.clauses)
        owner = None
        is_check = False
        for fragment, following in pairwise([*fragments, Fragment()]):
            if self._is_check(fragment, following):
                self._take_check(fragment)
                owner = self._last
                is_check = True
                continue
            if not all(word.text[0].isdigit() for word in fragment.words):
                owner = self._clause_named_by(fragment)
                is_check = False
            if wants_dice or is_check:
                self._give_dice(fragment, owner)

    def _give_dice(self, fragment: Fragment, owner: Clause | None) -> None:
        if owner is None:
            self.loose_dice += fragment.dice
        else:
            owner.dice += fragment.dice

    @property
    def _last(self) -> Clause | None:
        return self.clauses[-1] if self.clauses else None

    def _clause_named_by(self, fragment: Fragment) -> Clause | None:
        _said, options = self._rankings.rank(fragment.actor, fragment.words)
        if not options:
            return None
        keys = [
            option.key for option in close_to(options[0], options) if option.thing_points or option.verb_points >= 3
        ]
        fitting = [clause for clause in self.clauses if clause.option.key in keys and not clause.dice]
        return fitting[0] if len(fitting) == 1 else None

    def _take(self, fragment: Fragment) -> None:
        if self._opening and self._opening[0].sentence != fragment.sentence:
            self._opening = []
        possible = None if fragment.mood == "negated" else self._as_deed(fragment)
        if possible and fragment.words[0].start in self._taken and fragment.mood != "condition":
            possible.is_taken = True
            self.clauses.append(possible)
            return
        if possible:
            self._possible.append(possible)
        if "retract" in fragment.cues and self.clauses and not self._is_story:
            self.clauses.pop()
            return
        if fragment.mood == "condition":
            self._add(fragment, fragment.words, self._rankings.plain_option(fragment.actor, "ready", score=6))
            return
        if fragment.mood == "done":
            self._take_deed(fragment)
        elif fragment.mood == "talk" and all(word.people for word in fragment.words):
            self._hints += fragment.words
        elif fragment.mood == "talk" and self._is_story:
            # A later “him” may be one whom the story has only described.
            friends = self._rankings.scene.friends
            self._hints += [word for word in fragment.words if word.people.keys() - friends]
        is_asked_about = fragment.cues & {"question", "unreal"} or fragment.has_question_mark
        if fragment.mood == "done" or "die" in fragment.cues or not (is_asked_about or self._is_story):
            self._give_dice(fragment, self._last)

    def _take_deed(self, fragment: Fragment) -> None:
        last = self._last
        is_companion = fragment.actor != self._author
        has_obeyed = is_companion and any(clause.actor == fragment.actor for clause in self.clauses)
        opening = [word for part in self._opening if part.actor == fragment.actor for word in part.words]
        attempts = [fragment.words]
        if opening:
            attempts.append(opening + fragment.words)
        for words in attempts:
            said, options = self._rankings.rank(fragment.actor, words, self._hints)
            option = self._deed_among(options, said)
            if last and last.option.deed == "give" and last.sentence == fragment.sentence and said.is_handed_over:
                # In «флягу — Борису, аптечку — Лиде» the second thing is given too, and not used.
                option = next((other for other in options if other.deed == "give"), option)
            if option and last and restates(self._rankings, last, fragment, option, options, self._is_story):
                self._extend(last, words)
                return
            if option and has_obeyed and option.deed == "act" and "order" in fragment.cues:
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

    def _deed_among(self, options: Sequence[RankedOption], said: Features) -> RankedOption | None:
        if not options:
            return None
        # «Стреляю» alone may tie with a deed that needs more words.
        close = close_to(options[0], options)
        # An order to a companion is plain speech, even in a story.
        is_order = options[0].offer.actor.id != self._author and not any(word.verb == "told" for word in said.words)
        is_story = self._is_story and not is_order
        found = next((option for option in close if is_deed(option, said, is_story)), None)
        if found is None:
            found = next((option for option in options if option.verb_points >= 4 and option.deed in _ONCE), None)
        if found is None and options[0].deed == "throw" and options[0].verb_points >= 2:
            # “I take out a grenade and throw it”.
            is_held = any(options[0].offer.means in word.things for word in self._hints)
            return options[0] if is_held else None
        return found

    def _extend(self, clause: Clause, words: Sequence[Word]) -> None:
        clause.words += [word for word in words if word not in clause.words]
        _said, options = self._rankings.rank(clause.actor, clause.words, clause.hints)
        if not clause.repeats:
            clause.option = clause.best_of_its_kind(options)
        self._opening = []

    def _add(self, fragment: Fragment, words: Sequence[Word], option: RankedOption) -> None:
        deed = option.deed
        self._opening = []
        for place, earlier in enumerate(self.clauses):
            if earlier.actor != fragment.actor or earlier.option.deed != deed:
                continue
            is_next_to_it = place == len(self.clauses) - 1
            if deed in _ONCE and (deed != "reload" or is_next_to_it or self._is_story):
                if is_next_to_it:
                    earlier.words += words
                return
        hints = [word for word in self._hints[-_MOST_HINTS:] if word not in words]
        is_guess = deed in AIMED and not option.thing_points and option.verb_points < 2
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
        for companion in self._rankings.scene.companions:
            names = [word for word in move.words if companion in word.people and word.previous in WITH]
            if names and zones and companion != move.actor:
                option = move.option._replace(offer=self._rankings.offer(companion, "move"))
                self.clauses.append(Clause(companion, [names[0], *zones], move.sentence, option))

    def _take_detail(self, fragment: Fragment) -> bool:
        """Take a fragment with no verb as one more target of the last aimed deed, or as a detail of it."""
        aimed = [clause for clause in self.clauses if clause.option.deed in AIMED_OR_GIVEN]
        if not aimed or has_verb(fragment.words) or aimed[-1].actor != fragment.actor:
            return False
        last = aimed[-1]
        sequel = Sequel(self._rankings, last, fragment, self._is_story)
        if sequel.only_orders_targets():
            return True
        repeat = sequel.as_repeat()
        if repeat is not None:
            self.clauses.append(repeat)
            return True
        if last is self.clauses[-1] and sequel.is_detail():
            self._extend(last, fragment.words)
            return True
        return False

    def _take_unknown(self, fragment: Fragment) -> None:
        """Keep what is no offer as a hint. With a verb of the author's it may be an `act`."""
        words = fragment.words
        last = self._last
        self._hints += [word for word in words if word.is_name or word.cues or word.copy_number or word.describes]
        if last and last.sentence == fragment.sentence and not last.option.is_named:
            last.hints += words
        if not has_verb(words):
            self._opening.append(fragment)
            said, options = self._rankings.rank(fragment.actor, words)
            is_plain = said.has_aim and not self._is_story and not any(map(is_unknown, words))
            if is_plain and options and options[0].deed == "attack":
                # «В снайпера, 14».
                self._fallback.append(Clause(fragment.actor, words, fragment.sentence, options[0]))
            elif words[0].text == "i" and has_unknown_verb(words) and not self._is_story:
                option = self._rankings.plain_option(fragment.actor, "act")
                self._fallback.append(Clause(fragment.actor, words, fragment.sentence, option))
            return
        self._opening = []
        if self._is_story:
            return
        if fragment.cues & {"go", "wait"} and "idle" not in fragment.cues:
            option = self._rankings.plain_option(fragment.actor, "move" if "go" in fragment.cues else "ready")
            self._fallback.append(Clause(fragment.actor, words, fragment.sentence, option))
        if not has_unknown_verb(words) or any(word.things for word in words):
            return
        option = self._rankings.plain_option(fragment.actor, "act")
        has_object = any(is_unknown(word) and {"NOUN", "accs"} <= word.lexeme.any_tags for word in words)
        is_own = "first" in fragment.verbs and any("tran" in word.lexeme.tags for word in words)
        if last and last.option.deed == "act" and not fragment.is_next:
            last.words += words
        elif (is_own and has_object) or "try" in fragment.cues:
            self._add(fragment, words, option)
        else:
            self._fallback.append(Clause(fragment.actor, words, fragment.sentence, option))
