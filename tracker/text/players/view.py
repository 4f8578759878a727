"""The one view behind everything that players see: a screen, a page, an export or a post."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from tracker.dice import StreamDice
from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.agenda import Pending, Question
from tracker.fight.facts import Fact, apply_facts, deeds, flow
from tracker.fight.groups import regrouped
from tracker.fight.history import Entry, History, Played
from tracker.fight.schema.ids import by_name, require_known, with_ids
from tracker.fight.session_commands import SessionCommand
from tracker.fight.state import Combatant, State
from tracker.rules.decide import decide
from tracker.text.describe.standings import FightResult, Standing, outcome_of, standing_of, stock_of
from tracker.text.language.i18n import _, speaking
from tracker.text.language.i18n import language as present_language
from tracker.text.language.labels import condition_label
from tracker.text.narration import tell
from tracker.text.narration.questions import question_text
from tracker.text.players.fact_filter import PublicScenes
from tracker.text.players.known_names import Acquaintance, Known, known_after
from tracker.text.players.public_questions import Asked, asked_by, own_attacks, own_checks, public_question
from tracker.text.players.state_filter import Masks, T
from tracker.text.render.spans import Paragraph, Span

_KEPT_MASKS = 16


def _secrets(known: Known) -> object:
    return known.secrets(), known.secret_names


class PlayersView:
    """It shows its history as of the last `refresh`, which costs only what is new."""

    def __init__(self, history: History, language: str | None = None, shows_zones: bool = False) -> None:
        """Where there is no table to look at, as on a forum, it also says where non-players stand."""
        self._shows_zones = shows_zones
        # The labels in a view are made at different times, and all must be in one language.
        self.language = language or present_language()
        # It changes whenever the lines of earlier steps may have.
        self.edition = 0
        self._acquaintance = Acquaintance(history)
        self._masks_by_time: dict[int, tuple[Known, Masks]] = {}
        self._told: dict[tuple[Played, bool], list[Paragraph]] = {}
        self._known: Known | None = None
        self._last_round: int | None = None
        self.refresh()

    def refresh(self, history: History | None = None) -> None:
        """Give the history if it is a new object, as after a save was read afresh."""
        is_other = history is not None and history is not self._acquaintance.history
        if history is not None and is_other:
            self._acquaintance = Acquaintance(history)
        history = self._acquaintance.history
        has_lost = self._acquaintance.follow()
        old = self._known
        self._known = self._acquaintance.now
        self._now = history.state
        self.steps = history.steps
        self._agenda = history.agenda
        is_veiled_anew = old is not self._known and (old is None or _secrets(old) != _secrets(self._known))
        last_round = self._now.round if self._now.ended else None
        if is_veiled_anew or is_other:
            self._masks_by_time.clear()
        if is_veiled_anew or is_other or has_lost or last_round != self._last_round:
            self._told.clear()
            self.edition += 1
        self._last_round = last_round
        for name in ("state", "waiting", "_queue"):
            vars(self).pop(name, None)

    def _masks_at(self, then: Known) -> Masks:
        if id(then) not in self._masks_by_time:
            if len(self._masks_by_time) > _KEPT_MASKS:
                self._masks_by_time.clear()
            with speaking(self.language):
                # `then` is kept too, so that its id cannot be used again.
                self._masks_by_time[id(then)] = then, Masks(then, self._acquaintance.now, self._shows_zones)
        return self._masks_by_time[id(then)][1]

    @property
    def _masks(self) -> Masks:
        return self._masks_at(self._acquaintance.now)

    @cached_property
    def state(self) -> State:
        with speaking(self.language):
            return self._masks.with_turn(self._now)

    @cached_property
    def waiting(self) -> list[Question]:
        """Who is being waited for, and for what, in the order in which they are asked."""
        questions = (public_question(masks, self._now, each, place > 0) for place, each, masks in self._queue)
        return [question for question in questions if question]

    @cached_property
    def _queue(self) -> list[tuple[int, Pending, Masks]]:
        """Each command that waits, masked also for whoever those before it will hide, disguise or add unseen."""
        now = self._acquaintance.now
        state = self._now
        masks = self._masks
        ahead = now
        waiting = self._agenda.waiting
        queue = []
        for place, pending in enumerate(waiting):
            queue.append((place, pending, masks))
            if pending is waiting[-1] or isinstance(pending.command, SessionCommand):
                continue
            # Any dice will do, and force: it is safe to withhold too much.
            with suppress(CommandError), own_errors_as_failures():
                command = regrouped(state, with_ids(pending.command, by_name(state, pending.newcomers)))
                require_known(state, command)
                command = replace(command, force=True)
                state = decide(state, command, StreamDice("ahead")).state
            later = known_after(ahead, state)
            # One whom the queue reveals is still unseen now.
            later = later._replace(hidden=later.hidden | ahead.hidden, aliases=ahead.aliases | later.aliases)
            if _secrets(later) != _secrets(ahead):
                with speaking(self.language):
                    masks = Masks(now, later, self._shows_zones)
            ahead = later
        return queue

    def waiting_lines(self) -> list[Span]:
        with speaking(self.language):
            text = _("Waiting for an answer. {question}")
            asked = (question_text(question, self.state.scenario) for question in self.waiting)
            return [Span(text.format(question=question), "warn") for question in asked]

    def asked(self, later: Sequence[Sequence[Question]] = ()) -> list[Asked]:
        """`later` are the further questions of each command that waits."""
        with speaking(self.language):
            return [
                asked
                for place, pending, masks in self._queue
                for asked in asked_by(masks, self._now, pending, place, later[place] if later else ())
            ]

    def attacks(self, who: int) -> list[tuple[str, int]]:
        """The weapons that one of the players' own can use now, each with its modifier."""
        with speaking(self.language):
            if not self.state[who].sheet.player:
                return []
            return own_attacks(self._masks, self._now, self._now[who])

    def checks(self, who: int) -> list[tuple[str, int]]:
        """As `attacks`, of the abilities that take a roll."""
        with speaking(self.language):
            if not self.state[who].sheet.player:
                return []
            return own_checks(self._masks, self._now, self._now[who])

    def words(self, text: str) -> str:
        return self._masks.words(text)

    def over(self, value: T) -> T:
        return self._masks.over(value)

    def label(self, one: Combatant) -> str | None:
        """What the players call it, if they see it."""
        is_seen = one.id < len(self._now.roster) and self._masks.is_seen(self._now, one.id)
        if not is_seen:
            return None
        return self._masks.name(self._now[one.id])

    def standings(self) -> list[Standing]:
        now = self._now
        withholds = self._masks.withholds_wounds(self._now)
        with speaking(self.language):
            return [
                standing_of(self.state, one, stock, not withholds(now[one.id]))
                for one in self.state.lineup()
                for stock in [stock_of(now, now[one.id], self.words) if one.sheet.player else []]
            ]

    def air(self) -> list[str]:
        """Only where the players are, and not for how long."""
        now = self._now
        zones = self._masks.own_zones(self._now)
        with speaking(self.language):
            return [
                f"{self.words(zone)}: {', '.join(self.words(condition_label(now.scenario, name)) for name in air)}"
                for zone, air in now.air.items()
                if zone in zones
            ]

    def outcome(self) -> FightResult | None:
        with speaking(self.language):
            return outcome_of(self._now, (self._now[one.id] for one in self.state.lineup()), self.state)

    def _tell(self, played: Played, masks: Masks, faces: bool = False) -> list[Paragraph]:
        with speaking(self.language):
            if not played.after.started:
                return []
            return tell(PublicScenes(masks, faces).of(played, self._last_round))

    def narrate(self, played: Played, faces: bool = False) -> list[Paragraph]:
        """With `faces`, non-players' dice too, but none of their modifiers."""
        if (played, faces) not in self._told:
            self._told[played, faces] = self._tell(played, self._masks_at(self._acquaintance.after(played)), faces)
        return self._told[played, faces]

    def narrate_begun(self, facts: Sequence[Fact], faces: bool = False) -> list[Paragraph]:
        """What the waiting command has done up to its question."""
        if any(isinstance(fact, flow.Joined | flow.Edited | flow.TurnEnded | flow.RoundStarted) for fact in facts):
            return []
        return self._tell(
            Played(Entry("command", facts=tuple(facts)), self._now, apply_facts(self._now, facts)), self._masks, faces
        )

    def reworded(self, played: Played) -> list[Paragraph]:
        """The players' lines in which the mask has changed the GM's words."""
        then = self._acquaintance.after(played)
        masks = self._masks_at(then)
        facts = played.entry.facts
        # A roll only repeats a name that was shown to be changed when it was given.
        said = tuple(fact for fact in facts if not isinstance(fact, deeds.Rolled | flow.Joined | flow.Edited))
        with speaking(self.language):
            if masks.names.is_empty or (masks.over(said) == said and not masks.renames(played.after.scenario)):
                return []
            bare = Masks(then, self._acquaintance.now, self._shows_zones, keeps_words=True)
        unchanged = {line.text for line in self._tell(played, bare)}
        return [line for line in self.narrate(played) if line.text not in unchanged]
