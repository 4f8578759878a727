"""Tell one fight: who was there and why, its rounds, and how it ended."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tracker.fight.facts import body, flow
from tracker.fight.history import History
from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.text.exports.public_deeds import deeds_in
from tracker.text.exports.recap import wordings
from tracker.text.exports.recap.camps import OPPONENTS, PARTY, camps_of, strength
from tracker.text.exports.recap.gains import gains
from tracker.text.exports.recap.rounds import RoundTeller
from tracker.text.exports.recap.voice import Voice
from tracker.text.exports.story import Section, Story, round_heading
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.inflection import fill
from tracker.text.language.labels import rounds_label
from tracker.text.narration.speech import join_with_and, subject_of
from tracker.text.players.fact_filter import Scene
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, capital

# The loss of one with a name of its own weighs as much as that of so many copies.
_LEADERS_WEIGHT = 8
_MOST_WINNERS_NAMED = 3
_CHANGES_STRENGTH = (body.Wounded, body.WoundChanged, body.ConditionSet, flow.Left, flow.Entered)


@dataclass
class RoundStory:
    """One round, or a run of rounds in which nothing happened."""

    first: int
    last: int
    teller: RoundTeller
    # The public state at its end.
    state: State
    # Those who went down or died in it.
    fallen: list[int] = field(default_factory=list)
    lines: list[Paragraph] = field(default_factory=list)

    @property
    def heading(self) -> str:
        if self.first == self.last:
            return round_heading(self.first)
        return _("Rounds {first}–{last}").format(first=self.first, last=self.last)


class Chapter:
    """The recap of one fight, made from the players' view of it."""

    def __init__(self, history: History, voice: Voice) -> None:
        self.view = PlayersView(history)
        self.title = self.view.state.scenario.title
        self._voice = voice
        start = next((place for place, played in enumerate(history.steps) if played.after.started), len(history.steps))
        at_start = self.view.as_of(start + 1)
        self.first_state = at_start.state
        # Everyone whom the players saw, as each was last seen.
        self.cast = {combatant.id: combatant for combatant in self.first_state.lineup()}
        self.rounds: list[RoundStory] = []
        self._old_news: set[object] = set()
        self._afterwards = RoundTeller(self._old_news)
        groups = deeds_in(self.view.scenes(played) for played in history.steps)
        self._read(groups)
        self.camps = camps_of(self.cast, groups)

        self.goals = _goal_lines(at_start.goals())
        self.opening = [*self._meeting_lines(), *self.goals]
        for one_round in self.rounds:
            one_round.lines = one_round.teller.lines(voice)
        self.result = list(self._result_lines())
        self.aftermath = [] if self._afterwards.is_quiet else self._afterwards.lines(voice)
        self.aftermath += self._gain_lines()

    def story(self) -> Story:
        parts = [(_("Who was there"), self.opening)]
        parts += [(one_round.heading, one_round.lines) for one_round in self.rounds]
        parts += [(_("How it ended"), self.result), (_("Afterwards"), self.aftermath)]
        return Story(self.title, [Section(heading, [[line] for line in lines]) for heading, lines in parts if lines])

    def names(self, ids: Iterable[int]) -> list[str]:
        return [self.cast[who].noun for who in ids]

    def members(self, camp: int | None) -> list[int]:
        return [who for who in sorted(self.cast) if self.camps.get(who) == camp]

    def _read(self, groups: Iterable[list[Scene]]) -> None:
        for scenes in groups:
            deed, state = scenes[0]
            number = deed.round if isinstance(deed, flow.RoundStarted) else max(1, state.round)
            if not self.rounds or number > self.rounds[-1].last:
                self._join_quiet_rounds()
                self.rounds.append(RoundStory(number, number, RoundTeller(self._old_news), state))
            current = self.rounds[-1]
            teller = self._afterwards if state.ended and not isinstance(deed, flow.RoundStarted) else current.teller
            self._note_cast(state, teller)
            teller.add(scenes)
            if teller is current.teller:
                self._follow(scenes, current)
        self._note_cast(self.view.state, self._afterwards)
        if len(self.rounds) > 1 and self.rounds[-1].teller.is_quiet and not self.rounds[-1].teller.has_attacks:
            # The last turn of the round before it began this one.
            self.rounds.pop()
        self._join_quiet_rounds()

    def _follow(self, scenes: list[Scene], current: RoundStory) -> None:
        for fact, state in scenes:
            current.state = state
            if isinstance(fact, _CHANGES_STRENGTH):
                current.state = fact.apply(state)
                self.cast[fact.who] = current.state[fact.who]
            if isinstance(fact, body.ConditionSet) and fact.condition in ("down", "dead") and state[fact.who].standing:
                current.fallen.append(fact.who)

    def _note_cast(self, state: State, teller: RoundTeller) -> None:
        for combatant in state.roster:
            if combatant.away:
                continue
            old = self.cast.get(combatant.id, combatant)
            if old.name != combatant.name and name_parts(old.name)[0] != name_parts(combatant.name)[0]:
                teller.add_new_name(old, combatant)
            self.cast[combatant.id] = combatant

    def _join_quiet_rounds(self) -> None:
        if len(self.rounds) > 1 and all(one_round.teller.is_quiet for one_round in self.rounds[-2:]):
            later = self.rounds.pop()
            self.rounds[-1].last = later.last
            self.rounds[-1].teller.has_attacks |= later.teller.has_attacks

    def _meeting_lines(self) -> Iterator[Paragraph]:
        present = sorted(self.first_state.lineup(), key=lambda combatant: combatant.id)
        party, opponents, others = (
            [combatant.noun for combatant in present if self.camps.get(combatant.id) == camp]
            for camp in (PARTY, OPPONENTS, None)
        )
        if party and opponents:
            yield self._voice.say(wordings.meeting, party, others=subject_of(opponents).names)
            if others:
                yield self._voice.say(wordings.bystanders, others)
        elif present:
            yield self._voice.say(wordings.gathering, party + opponents + others)

    def _result_lines(self) -> Iterator[Paragraph]:
        state = self.view.state
        outcome = self.view.outcome()
        if not state.started:
            yield Paragraph.of(_("The fight has not started") + ".")
            return
        if outcome is None:
            text = _("The story stops in round {round}, with the fight not yet over.")
            yield Paragraph.of(text.format(round=state.round))
        elif outcome.winners:
            winners = self.names(sorted(outcome.winners))
            if len(winners) > _MOST_WINNERS_NAMED and any(self.cast[who].sheet.player for who in outcome.winners):
                winners = [noun(_("the party"))]
            victory = wordings.victory if state.round > 1 else wordings.swift_victory
            yield self._voice.say(victory, winners, "accent", rounds=rounds_label(state.round))
            yield from self._reason_lines(outcome.winners)
        else:
            yield Paragraph.of(outcome.text, "accent")
        yield from self._casualty_lines()

    def _reason_lines(self, winners: Iterable[int]) -> Iterator[Paragraph]:
        """Tell the goal that won the fight, or else the round in which the losers lost the most."""
        for goal in self.view.goals():
            yield Paragraph.of(_("It is won by a goal: {goal}.").format(goal=goal.rpartition(" · ")[0]))
            return
        camp = next((self.camps[who] for who in winners if who in self.camps), None)
        if camp is None or len(self.rounds) < 2:
            return
        swings = {}
        before = self.first_state
        for place, one_round in enumerate(self.rounds):
            losers = self._losers_fallen(one_round, camp)
            if losers:
                weight = sum(1 if _is_copy(self.cast[who]) else _LEADERS_WEIGHT for who in losers)
                own_loss = strength(before, self.camps, camp) - strength(one_round.state, self.camps, camp)
                swings[place] = weight - max(0, own_loss)
            before = one_round.state
        if swings:
            one_round = self.rounds[max(swings, key=swings.__getitem__)]
            reason = wordings.last_blow if one_round is self.rounds[-1] else wordings.turning_point
            yield self._voice.say(reason, self.names(self._losers_fallen(one_round, camp)), round=one_round.first)

    def _losers_fallen(self, one_round: RoundStory, winning_camp: int) -> list[int]:
        """List the losers who fell in a round and stayed down. Copies are left out if anyone else fell."""
        fallen = sorted({who for who in one_round.fallen if self.camps.get(who) == -winning_camp})
        fallen = [who for who in fallen if self.cast[who].condition != "ready"]
        return [who for who in fallen if not _is_copy(self.cast[who])] or fallen

    def _casualty_lines(self) -> Iterator[Paragraph]:
        """Tell what has become of the party in one sentence, and of its opponents in another."""
        for camp in (OPPONENTS, PARTY):
            members = [self.cast[who] for who in self.members(camp) if not self.cast[who].removed]
            clauses = []
            for fate in ("dead", "down", "surrendered", "gone", "wounded"):
                names = [member.noun for member in members if _fate_of(member) == fate]
                if names and (fate != "wounded" or camp == PARTY):
                    subject = subject_of(names)
                    # With the semicolon before it, a clause is not taken for the start of a sentence.
                    clauses.append(fill("; " + _casualty_clauses(subject.number)[fate], names=subject.names))
            if clauses:
                yield Paragraph.of(capital("".join(clauses).removeprefix("; ")) + ".")

    def _gain_lines(self) -> list[Paragraph]:
        alike: dict[tuple[str, ...], list[str]] = {}
        for who, things in gains(self.view).items():
            alike.setdefault(things, []).append(self.view.state[who].noun)
        return [
            self._voice.say(wordings.gaining, names, "good", things=join_with_and(things))
            for things, names in alike.items()
        ]


def _goal_lines(goals: list[str]) -> list[Paragraph]:
    if not goals:
        return []
    # How each goal stood at the start is of no interest now.
    names = "; ".join(goal.partition(" · ")[0] for goal in goals)
    return [Paragraph.of(_("What they are after: {goals}.").format(goals=names.rstrip(".")))]


def _is_copy(combatant: Combatant) -> bool:
    return combatant.name[-1:].isdigit()


def _fate_of(combatant: Combatant) -> str:
    if combatant.condition != "ready":
        return combatant.condition
    if combatant.away:
        return "gone"
    if any(wound.severity in ("medium", "severe") for wound in combatant.wounds):
        return "wounded"
    return "well"


def _casualty_clauses(number: int) -> dict[str, str]:
    return {
        "dead": ngettext("{names} lies dead", "{names} lie dead", number),
        "down": ngettext("{names} is down but alive", "{names} are down but alive", number),
        "surrendered": ngettext("{names} has given up", "{names} have given up", number),
        "gone": ngettext("{names} is gone", "{names} are gone", number),
        "wounded": ngettext("{names} is badly hurt", "{names} are badly hurt", number),
    }
