"""Tell the news of a post in sentences, with no dice. It reads only facts that have passed the players' filter.

Each player's turn is a paragraph, told deed by deed. A run of the others' turns is one paragraph, in which their
attacks and moves are summed up.
"""

from collections.abc import Iterable, Iterator, Sequence

from tracker.fight.facts import body, deeds, encounter, flow
from tracker.fight.state import State
from tracker.messages import Noun
from tracker.text.exports.fates import Fate, fate_sentences
from tracker.text.exports.public_deeds import (
    SeenRoll,
    as_sentences,
    attack_results,
    deeds_in,
    defences_of,
    is_left_to_standings,
    rolls_in,
    targets_hit,
)
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import effect_noun, zone_noun
from tracker.text.narration.base import TELLERS
from tracker.text.narration.speech import arrival_sentence, move_sentence, subject_of
from tracker.text.players.fact_filter import Scene
from tracker.text.players.public_facts import Veiled
from tracker.text.render.spans import Paragraph, Span, capital

# In running text only these stand out.
_KEPT_TONES = ("bad", "good", "accent")


class _Summary:
    """The results of one deed, or of a run of non-players' attacks and moves."""

    def __init__(self) -> None:
        self.arrivals: list[str] = []
        # By id, the name of one who moved and the zone that it came to.
        self.moves: dict[int, tuple[str, Noun]] = {}
        # By id, the name of each attacker, or None once an attack of its own has done more than miss.
        self._attackers: dict[int, str | None] = {}
        self._fates: dict[int, Fate] = {}
        # What is told as it is, before the fates and after them.
        self._earlier: list[Paragraph] = []
        self._later: list[Paragraph] = []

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
        is_test = isinstance(deed, deeds.Checked | deeds.StuntTried)
        for roll in rolls:
            if roll.kind == "check" and roll.success is False:
                self._fate(state, roll.who).has_failed = True
            elif roll.success and (roll.kind != "check" or is_test):
                self._fate(state, roll.who).rolls_won[roll.kind] += 1

    def _add_attack(self, attack: deeds.Attacked, scenes: Sequence[Scene], rolls: list[SeenRoll]) -> None:
        _attack, state = scenes[0]
        hits = attack_results(attack, rolls)
        struck = targets_hit(attack, scenes)
        is_miss = bool(hits) and all(hit is False for hit in hits)
        for who in attack.targets:
            fate = self._fate(state, who)
            defences = defences_of(who, attack, rolls)
            fate.rolls_won.update(roll.kind for roll in defences if roll.success)
            fate.is_hit |= who in struck
            if defences:
                is_miss = False
        if is_miss:
            self._attackers.setdefault(attack.who, state[attack.who].noun)
        else:
            self._attackers[attack.who] = None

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
            (self._earlier if is_early else self._later).extend(as_sentences(fact, state))

    def sentences(self, names_attackers: bool) -> Iterator[Paragraph]:
        if self.arrivals:
            yield arrival_sentence(subject_of(self.arrivals))
        for zone in dict.fromkeys(zone for _name, zone in self.moves.values()):
            yield move_sentence(subject_of([name for name, goal in self.moves.values() if goal == zone]), zone)
        missers = [name for name in self._attackers.values() if name]
        if missers and names_attackers:
            subject = subject_of(missers)
            text = ngettext("{names} misses.", "{names} miss.", subject.number)
            yield Paragraph.of(capital(text.format(names=subject.names)))
        elif missers:
            yield Paragraph.of(_("A miss."))
        yield from self._earlier
        yield from fate_sentences(list(self._fates.values()))
        yield from self._later


class _News:
    """Writes paragraphs, a deed at a time."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self._spans: list[Span] = []
        self._run = _Summary()
        # None at the start of a round, whose first turn goes on in the same paragraph.
        self._is_players_turn: bool | None = True

    def add(self, scenes: list[Scene]) -> None:
        deed, state = scenes[0]
        if isinstance(deed, flow.RoundStarted):
            self.end_paragraph()
            self._write([Paragraph.of(_("Round {round}").format(round=deed.round) + ".", "accent")])
            self._is_players_turn = None
            self._run.add_results(scenes[1:])
        elif isinstance(deed, flow.TurnStarted):
            is_players_turn = state[deed.who].sheet.player
            if self._is_players_turn is not None and (is_players_turn or self._is_players_turn):
                self.end_paragraph()
            self._is_players_turn = is_players_turn
        elif not self._add_to_run(scenes):
            self._tell_in_full(scenes)

    def _add_to_run(self, scenes: list[Scene]) -> bool:
        """Add a deed that needs no sentence of its own to the run. Return False for any other."""
        (deed, state), *results = scenes
        run = self._run
        if isinstance(deed, encounter.ConditionWorked):
            harm = [scene for scene in results if not isinstance(scene[0], body.Unharmed)]
            run.add_results(harm, effect=effect_noun(state.scenario, deed.name))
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
            run.add_rolls(scenes)
        elif not isinstance(deed, flow.FightEnded):
            return False
        run.add_results(results)
        return True

    def _tell_in_full(self, scenes: list[Scene]) -> None:
        self._end_run()
        deed, state = scenes[0]
        summary = _Summary()
        summary.add_rolls(scenes)
        summary.add_results(scenes[1:], actor=getattr(deed, "who", None))
        self._write([*as_sentences(deed, state), *summary.sentences(names_attackers=False)])

    def _write(self, sentences: Iterable[Paragraph]) -> None:
        for line in sentences:
            if self._spans:
                self._spans.append(Span(" "))
            self._spans += [span if span.tone in _KEPT_TONES else Span(span.text) for span in line.spans]

    def _end_run(self) -> None:
        self._write(self._run.sentences(names_attackers=True))
        self._run = _Summary()

    def end_paragraph(self) -> None:
        self._end_run()
        if self._spans:
            self.paragraphs.append(Paragraph(self._spans))
        self._spans = []


def news(steps: Iterable[Sequence[Scene]]) -> list[Paragraph]:
    """Tell the public facts of some steps."""
    writer = _News()
    for scenes in deeds_in(steps):
        writer.add(scenes)
    writer.end_paragraph()
    return writer.paragraphs
