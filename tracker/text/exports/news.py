"""Tell the news of a post in sentences, with no dice. It reads only facts that have passed the players' filter.

Each player's turn is a paragraph, told deed by deed. A run of the others' turns is one paragraph, in which their
moves are summed up, and then their attacks, one target at a time.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from tracker.fight.facts import Fact, body, deeds, encounter, flow
from tracker.fight.state import State
from tracker.messages import Noun
from tracker.text.exports.fates import Fate, fate_sentences, repeated
from tracker.text.exports.prose import Sentence, paragraph_of
from tracker.text.exports.public_deeds import (
    SeenRoll,
    as_sentences,
    attack_results,
    deeds_in,
    defences_of,
    hits_on,
    is_left_to_standings,
    rolls_in,
)
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import KIND_ONLY_PREFIX, effect_noun, zone_noun
from tracker.text.narration.base import TELLERS
from tracker.text.narration.speech import Subject, arrival_sentence, join_with_and, move_sentence, sentence, subject_of
from tracker.text.players.fact_filter import Scene
from tracker.text.players.public_facts import AbilitySeen, OutOfSight, Veiled
from tracker.text.render.spans import Paragraph, Span, Tone

# The deeds whose sentence has the doer as its subject in every language.
_JOINED_DEEDS = (
    AbilitySeen,
    deeds.Attacked,
    deeds.CoverSet,
    deeds.Moved,
    deeds.Readied,
    deeds.Reloaded,
    deeds.StuntTried,
    deeds.Threw,
)


def _said_of(subject: Subject, text: str) -> Sentence:
    return Sentence(sentence(subject, [Span(text)]), subject.names)


def _sentences_of(fact: Fact, state: State) -> list[Sentence]:
    subject = state[fact.who].noun if isinstance(fact, _JOINED_DEEDS) else ""
    may_share_verb = isinstance(fact, deeds.Moved | AbilitySeen)
    return [Sentence(line, subject, may_share_verb) for line in as_sentences(fact, state)]


def _target_names(attack: deeds.Attacked, state: State) -> tuple[str, ...]:
    return tuple(state[who].noun for who in attack.targets)


def _with_cloud_rounds(scenes: list[Scene]) -> list[Scene]:
    """Say how long a thrown cloud lasts, where the players know the grenade. The filter withholds every duration."""
    deed, state = scenes[0]
    if not isinstance(deed, deeds.Threw) or deed.grenade.startswith(KIND_ONLY_PREFIX):
        return scenes
    rounds = state.scenario.grenade[deed.grenade].rounds
    return [
        (replace(fact, rounds=rounds) if isinstance(fact, encounter.AirFilled) else fact, state)
        for fact, state in scenes
    ]


class _Summary:
    """The results of one deed, or of non-players' attacks on the same targets."""

    def __init__(self) -> None:
        # The names of the targets, and how many strikes each attacker aimed at them.
        self.targets: tuple[str, ...] = ()
        self._strikes: Counter[str] = Counter()
        # How often each attacker missed with no defence in its way, and those who did more than that.
        self._misses: Counter[str] = Counter()
        self._did_more: set[str] = set()
        self._fates: dict[int, Fate] = {}
        # What is told as it is, before the fates and after them.
        self._earlier: list[Sentence] = []
        self._later: list[Sentence] = []

    def _fate(self, state: State, who: int) -> Fate:
        if who not in self._fates:
            self._fates[who] = Fate(state[who].noun, state.scenario)
        return self._fates[who]

    def add_rolls(self, scenes: Sequence[Scene]) -> None:
        """Note the rolls of one deed, where their result would not show otherwise."""
        deed, state = scenes[0]
        rolls = list(rolls_in(scenes))
        if isinstance(deed, deeds.Attacked):
            self._add_attack(deed, scenes, rolls)
            return
        is_test = isinstance(deed, deeds.Checked)
        for roll in rolls:
            if roll.kind == "check" and isinstance(deed, deeds.StuntTried):
                result = _("It comes off.") if roll.success else _("It does not come off.")
                self._earlier.append(Sentence(Paragraph.of(result)))
            elif roll.kind == "check" and roll.success is False:
                self._fate(state, roll.who).has_failed = True
            elif roll.success and (roll.kind != "check" or is_test):
                self._fate(state, roll.who).rolls_won[roll.kind] += 1

    def _add_attack(self, attack: deeds.Attacked, scenes: Sequence[Scene], rolls: list[SeenRoll]) -> None:
        _attack, state = scenes[0]
        hits = attack_results(attack, rolls)
        misses = hits.count(False)
        for who in attack.targets:
            fate = self._fate(state, who)
            stopped = [roll.kind for roll in defences_of(who, attack, rolls) if roll.success]
            fate.rolls_won.update(stopped)
            fate.hits += hits_on(who, attack, scenes)
            misses -= len(stopped)
        name = state[attack.who].noun
        self.targets = _target_names(attack, state)
        self._strikes[name] += attack.strikes
        if misses > 0:
            self._misses[name] += misses
        if misses < len(hits):
            self._did_more.add(name)

    def drop_namesakes(self, ability: str, scenes: Sequence[Scene]) -> None:
        """Leave out an effect that has the name of the ability just told. Say only who failed to resist it."""
        succumbed = {roll.who for roll in rolls_in(scenes) if roll.kind == "resist" and roll.success is False}
        for who, fate in self._fates.items():
            for name in list(fate.effects):
                if effect_noun(fate.scenario, name).casefold() == ability.casefold():
                    del fate.effects[name]
                    fate.has_succumbed = who in succumbed

    def add_results(self, scenes: Iterable[Scene], actor: int | None = None, effect: str = "") -> None:
        """Note what came of a deed. An `actor` who has just been named is not named again as the cause."""
        for fact, state in scenes:
            if isinstance(fact, Veiled | deeds.Rolled) or is_left_to_standings(fact, state):
                continue
            by = getattr(fact, "by", None)
            cause = effect or ("" if by in (None, actor) else state[by].noun)
            who = getattr(fact, "who", None)
            if who is not None and self._fate(state, who).take(fact, state, cause):
                continue
            is_early = isinstance(fact, deeds.Countered | deeds.HitPrecisely | deeds.ContestDecided | body.HoldEnded)
            (self._earlier if is_early else self._later).extend(_sentences_of(fact, state))

    def _attack_sentence(self) -> Sentence:
        subject = subject_of(list(self._strikes))
        text = ngettext("attacks {targets}", "attack {targets}", subject.number)
        text = text.format(names=subject.names, targets=join_with_and(self.targets))
        if self._strikes.total() > len(self._strikes):
            text = repeated(text, self._strikes.total())
        return _said_of(subject, text)

    def _miss_sentences(self) -> Iterator[Sentence]:
        only_missed = [name for name in self._misses if name not in self._did_more]
        if only_missed:
            subject = subject_of(only_missed)
            text = ngettext("misses", "miss", subject.number).format(names=subject.names)
            count = sum(self._misses[name] for name in only_missed)
            if self._did_more and count > len(only_missed):
                text = repeated(text, count)
            yield _said_of(subject, text)
        for name, count in self._misses.items():
            if name in self._did_more:
                text = ngettext("misses", "miss", 1).format(names=name)
                yield _said_of(subject_of([name]), repeated(text, count, is_among_others=True))

    def sentences(self, tells_attacks: bool) -> Iterator[Sentence]:
        if tells_attacks and self._strikes:
            yield self._attack_sentence()
        if len(self._strikes) == 1:
            (attacker,) = self._strikes
            for fate in self._fates.values():
                fate.forget_cause(attacker)
        yield from self._miss_sentences()
        yield from self._earlier
        yield from fate_sentences(list(self._fates.values()))
        yield from self._later


class _Run:
    """The arrivals, moves and attacks of several non-players' turns."""

    def __init__(self) -> None:
        self.arrivals: list[str] = []
        # By id, the name of one who moved and the zone that it came to.
        self.moves: dict[int, tuple[str, Noun]] = {}
        self._parts: list[_Summary] = []

    def part(self, targets: tuple[str, ...] = ()) -> _Summary:
        """Return the summary of the attacks on these targets or, with none, of what else is happening now."""
        candidates = self._parts if targets else self._parts[-1:]
        for part in reversed(candidates):
            if part.targets == targets:
                return part
            if set(part.targets) & set(targets):
                # What has befallen one of them since must be told first.
                break
        self._parts.append(_Summary())
        return self._parts[-1]

    def sentences(self) -> Iterator[Sentence]:
        if self.arrivals:
            yield Sentence(arrival_sentence(subject_of(self.arrivals)))
        for zone in dict.fromkeys(zone for _name, zone in self.moves.values()):
            subject = subject_of([name for name, goal in self.moves.values() if goal == zone])
            yield Sentence(move_sentence(subject, zone), subject.names)
        for part in self._parts:
            yield from part.sentences(tells_attacks=True)


class _News:
    """Writes paragraphs, a deed at a time."""

    def __init__(self, round_number: int) -> None:
        self._paragraphs: list[Paragraph] = []
        self._sentences: list[Sentence] = []
        self._run = _Run()
        # Whether the run is of attacks from out of sight.
        self._is_run_unseen = False
        self._is_players_turn = True
        self._is_round_new = False
        # Players hear of a new round while a hidden one may still act in the old one, so its heading is held back.
        self._round = round_number
        self._is_heading_due = False

    def add(self, scenes: list[Scene]) -> None:
        deed, state = scenes[0]
        if isinstance(deed, flow.RoundStarted):
            self._write_heading()
            self._round = deed.round
            self._is_round_new = True
            self._is_heading_due = True
            if scenes[1:]:
                self._write_heading()
                self._run.part().add_results(scenes[1:])
        elif isinstance(deed, flow.TurnStarted):
            is_players_turn = state[deed.who].sheet.player
            # The first turn of a round goes on in the paragraph of its heading.
            if not self._is_round_new and (is_players_turn or self._is_players_turn):
                self._end_paragraph()
            self._is_round_new = False
            self._is_players_turn = is_players_turn
        elif isinstance(deed, OutOfSight):
            self._add_unseen_attack(scenes)
        else:
            self._write_heading()
            if self._is_run_unseen:
                self._end_paragraph()
            if not self._add_to_run(scenes):
                self._tell_in_full(_with_cloud_rounds(scenes))

    def _write_heading(self) -> None:
        if self._is_heading_due:
            self._is_heading_due = False
            self._end_paragraph()
            self._write(_("Round {round}").format(round=self._round) + ".", "accent")

    def _add_unseen_attack(self, scenes: list[Scene]) -> None:
        """Sum up the attacks from out of sight. They are not counted, since players may not learn of a miss."""
        _deed, state = scenes[0]
        if state.round >= self._round:
            self._write_heading()
        elif not self._is_heading_due:
            # The last post has announced the next round already.
            self._end_paragraph()
            self._write(_("The end of round {round}.").format(round=state.round), "accent")
            self._is_heading_due = True
        elif not self._is_run_unseen:
            self._end_paragraph()
        if not self._is_run_unseen:
            self._end_run()
            self._write(_("Someone attacks from out of sight."))
            self._is_run_unseen = True
        self._run.part().add_rolls(scenes)
        self._run.part().add_results(scenes[1:])

    def _add_to_run(self, scenes: list[Scene]) -> bool:
        """Add a deed that needs no sentence of its own to the run. Return False for any other."""
        (deed, state), *results = scenes
        run = self._run
        if isinstance(deed, encounter.ConditionWorked):
            harm = [scene for scene in results if not isinstance(scene[0], body.Unharmed)]
            run.part().add_results(harm, effect=effect_noun(state.scenario, deed.name))
            return True
        if TELLERS[type(deed)].level == "detail":
            results = scenes
        elif isinstance(deed, flow.Entered) and deed.summoned_by is None:
            run.arrivals.append(state[deed.who].noun)
        elif isinstance(deed, deeds.Moved) and not state[deed.who].sheet.player:
            if deed.zone is not None:
                run.moves[deed.who] = (state[deed.who].noun, zone_noun(state.scenario, deed.zone))
        elif isinstance(deed, deeds.Attacked) and not state[deed.who].sheet.player:
            if any(isinstance(fact, deeds.Countered | deeds.Sheltered) for fact, _state in results):
                return False
            exchange = run.part(_target_names(deed, state))
            exchange.add_rolls(scenes)
            exchange.add_results(results)
            return True
        elif not isinstance(deed, flow.FightEnded):
            return False
        run.part().add_results(results)
        return True

    def _tell_in_full(self, scenes: list[Scene]) -> None:
        self._end_run()
        deed, state = scenes[0]
        summary = _Summary()
        summary.add_rolls(scenes)
        summary.add_results(scenes[1:], actor=getattr(deed, "who", None))
        if isinstance(deed, AbilitySeen) and deed.name:
            summary.drop_namesakes(deed.name, scenes)
        self._sentences += _sentences_of(deed, state)
        self._sentences += summary.sentences(tells_attacks=False)

    def _write(self, text: str, tone: Tone = "plain") -> None:
        self._sentences.append(Sentence(Paragraph.of(text, tone)))

    def _end_run(self) -> None:
        self._sentences += self._run.sentences()
        self._run = _Run()
        self._is_run_unseen = False

    def _end_paragraph(self) -> None:
        self._end_run()
        if self._sentences:
            self._paragraphs.append(paragraph_of(self._sentences))
        self._sentences = []

    def finish(self) -> list[Paragraph]:
        self._end_paragraph()
        # That the first round begins is no news by itself.
        if self._is_heading_due and (self._paragraphs or self._round > 1):
            self._write(_("Round {round} begins.").format(round=self._round), "accent")
            self._end_paragraph()
        return self._paragraphs


def news(steps: Iterable[Sequence[Scene]], round_number: int = 0) -> list[Paragraph]:
    """Tell the public facts of some steps. `round_number` is the round that the players believed it to be before."""
    writer = _News(round_number)
    for scenes in deeds_in(steps):
        writer.add(scenes)
    return writer.finish()
