"""Join the filters into the one view behind everything that players see: a screen, a page, an export or a post."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property

from msgspec.structs import replace

from tracker.dice import StreamDice
from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.agenda import Pending, Question
from tracker.fight.commands import innermost
from tracker.fight.facts import Fact, apply_facts, deeds, flow
from tracker.fight.groups import with_groups_resolved
from tracker.fight.history import Entry, History, Played
from tracker.fight.schema.ids import renumber_by_name, require_known, with_ids
from tracker.fight.session_commands import SessionCommand
from tracker.fight.state import Combatant, State
from tracker.fight.volley import VolleyAsk
from tracker.rules.decide import decide
from tracker.text.describe.standings import FightResult, Standing, old_wounds_span, result_of, standing_of, supplies_of
from tracker.text.language.i18n import _, speaking
from tracker.text.language.i18n import language as present_language
from tracker.text.maps.model import ZoneMap
from tracker.text.narration import tell
from tracker.text.narration.questions import asked_noun, question_text
from tracker.text.players.fact_filter import FactFilter, Scene
from tracker.text.players.known_names import KnownNames, KnownNamesHistory, known_names_after
from tracker.text.players.move_runs import ToldStep, folded_lines, run_around, told_step
from tracker.text.players.own_modifiers import own_attacks, own_checks
from tracker.text.players.public_goals import public_goals
from tracker.text.players.public_map import public_air, public_map
from tracker.text.players.public_questions import AskedQuestion, public_question, questions_of
from tracker.text.players.public_volleys import PublicAsk, public_ask
from tracker.text.players.state_filter import StateFilter
from tracker.text.render.spans import Paragraph, Span

_MOST_CACHED_FILTERS = 16


def _secrets(known: KnownNames) -> object:
    """Return a value that changes whenever something becomes secret or stops being so."""
    return known.secrets(), known.secret_names, known.hidden_zones


def _play_ahead(state: State, pending: Pending) -> State:
    """Guess the state after a waiting command. Any dice will do, and force: it is safe to withhold too much."""
    with suppress(CommandError), own_errors_as_failures():
        command = with_ids(innermost(pending.command), renumber_by_name(state, pending.newcomers))
        command = with_groups_resolved(state, command)
        require_known(state, command)
        return decide(state, replace(command, force=True), StreamDice("ahead")).state
    return state


class PlayersView:
    """A history as the players may see it, as of the last `refresh`, which costs only what is new."""

    def __init__(self, history: History, language: str | None = None, shows_zones: bool = False) -> None:
        """`shows_zones` also says where non-players stand, for when there is no table to look at, as on a forum."""
        self._shows_zones = shows_zones
        # The labels in a view are made at different times, and all must be in one language.
        self.language = language or present_language()
        # This goes up whenever the lines of earlier steps may have changed.
        self.edition = 0
        self._known_names = KnownNamesHistory(history)
        self._filter_cache: dict[int, tuple[KnownNames, StateFilter]] = {}
        self._lines_cache: dict[tuple[Played, bool], ToldStep] = {}
        # How many steps there were when `folded` was last asked for any.
        self._steps_folded = 0
        self._known: KnownNames | None = None
        self._last_round: int | None = None
        self.refresh()

    def refresh(self, history: History | None = None) -> None:
        """Catch up with the history. Pass it in if it is a new object, as after a save was read again."""
        is_new_history = False
        if history is not None and history is not self._known_names.history:
            is_new_history = True
            self._known_names = KnownNamesHistory(history)
        history = self._known_names.history
        has_lost_steps = self._known_names.update()
        self._real_state = history.state
        self.steps = history.steps
        self._agenda = history.agenda

        old = self._known
        self._known = self._known_names.now
        secrets_changed = old is not self._known and (old is None or _secrets(old) != _secrets(self._known))
        last_round = history.state.round if history.state.ended else None
        if secrets_changed or is_new_history:
            self._filter_cache.clear()
        if secrets_changed or is_new_history or has_lost_steps or last_round != self._last_round:
            self._lines_cache.clear()
            self.edition += 1
            self._steps_folded = 0
        self._last_round = last_round
        self._forget_state()
        if self._has_run_grown():
            self.edition += 1
            self._steps_folded = 0

    def _forget_state(self) -> None:
        for cached_name in ("state", "waiting", "_queue"):
            vars(self).pop(cached_name, None)

    def as_of(self, count: int) -> "PlayersView":
        """Return a view of how things stood after this many steps. What is secret now is secret there too."""
        if count >= len(self.steps):
            return self
        earlier = copy(self)
        earlier._real_state = self.steps[count].before
        earlier._known = self._known_names.after(self.steps[count - 1]) if count else self._known_names.opening
        earlier._forget_state()
        return earlier

    def _has_run_grown(self) -> bool:
        """Say whether a new move continues a run whose earlier lines have been given out."""
        seen = self._steps_folded
        if not 0 < seen < len(self.steps):
            return False
        told = self._told_by_place(faces=False)
        if not told(seen - 1).may_fold:
            return False
        run = run_around(told, seen - 1, range(len(self.steps)))
        return bool(run) and run[0] < seen <= run[-1]

    def _filter_at(self, then: KnownNames) -> StateFilter:
        if id(then) not in self._filter_cache:
            if len(self._filter_cache) > _MOST_CACHED_FILTERS:
                self._filter_cache.clear()
            with speaking(self.language):
                state_filter = StateFilter(then, self._known_names.now, self._shows_zones)
            # `then` is kept too, so that its id cannot be used again.
            self._filter_cache[id(then)] = (then, state_filter)
        return self._filter_cache[id(then)][1]

    @property
    def filter(self) -> StateFilter:
        """The filter for the present moment."""
        return self._filter_at(self._known or self._known_names.now)

    @cached_property
    def state(self) -> State:
        """The present state, with only what the players may know."""
        with speaking(self.language):
            return self.filter.public_state_with_turn(self._real_state)

    @cached_property
    def waiting(self) -> list[Question]:
        """The public question of each waiting command, in the order in which they are asked."""
        questions = []
        for place, (pending, state_filter) in enumerate(self._queue):
            question = public_question(state_filter, self._real_state, pending, is_queued=place > 0)
            if question:
                questions.append(question)
        return questions

    @cached_property
    def _queue(self) -> list[tuple[Pending, StateFilter]]:
        """Each waiting command, with a filter that also covers whoever the commands before it will make secret."""
        known_now = self._known_names.now
        known_ahead = known_now
        state = self._real_state
        state_filter = self.filter
        waiting = self._agenda.waiting
        queue = []
        for pending in waiting:
            queue.append((pending, state_filter))
            if pending is waiting[-1] or isinstance(pending.command, SessionCommand):
                continue
            state = _play_ahead(state, pending)
            known = known_names_after(known_ahead, state)
            # One whom the queue reveals is still unseen now.
            hidden = known.hidden | known_ahead.hidden
            hidden_zones = known.hidden_zones | known_ahead.hidden_zones
            aliases = known_ahead.aliases | known.aliases
            known = known._replace(hidden=hidden, aliases=aliases, hidden_zones=hidden_zones)
            if _secrets(known) != _secrets(known_ahead):
                with speaking(self.language):
                    state_filter = StateFilter(known_now, known, self._shows_zones)
            known_ahead = known
        return queue

    def waiting_lines(self) -> list[Span]:
        with speaking(self.language):
            template = _("Waiting for an answer. {question}")
            questions = [replace(question, name=asked_noun(self.state, question)) for question in self.waiting]
            texts = [question_text(question, self.state.scenario) for question in questions]
            return [Span(template.format(question=text), "warn") for text in texts]

    def asked(self, later: Sequence[Sequence[Question]] = ()) -> list[AskedQuestion]:
        """List every public question with its details. `later` has the further questions of each waiting command."""
        asked: list[AskedQuestion] = []
        with speaking(self.language):
            for place, (pending, state_filter) in enumerate(self._queue):
                further = later[place] if later else ()
                asked += questions_of(state_filter, self._real_state, pending, place, further)
        return asked

    def volley(self, asks: Sequence[VolleyAsk]) -> list[PublicAsk]:
        """Filter what a volley asks of each player."""
        with speaking(self.language):
            public = (public_ask(self._queue, self._real_state, ask) for ask in asks)
            return [ask for ask in public if ask is not None]

    def attacks(self, who: int) -> list[tuple[str, int]]:
        """List the weapons that one of the players' own can use now, each with its modifier."""
        with speaking(self.language):
            if not self.state[who].sheet.player:
                return []
            return own_attacks(self.filter, self._real_state, self._real_state[who])

    def checks(self, who: int, with_unrolled: bool = False) -> list[tuple[str, int]]:
        """List the abilities that one of the players' own can roll for now, each with its modifier."""
        with speaking(self.language):
            if not self.state[who].sheet.player:
                return []
            return own_checks(self.filter, self._real_state, self._real_state[who], with_unrolled)

    def handle(self, who: int) -> str | None:
        """Return how the player of a combatant, or of its owner, is called. It would give away one in disguise."""
        real = self._real_state
        if who >= len(real.roster):
            return None
        for combatant in (real[who], *real.owners(real[who])):
            if self.filter.is_hidden(combatant) or not self.filter.is_own(real, combatant):
                return None
            handle = combatant.sheet.handle
            if handle:
                # One that holds a secret name would call someone else once masked.
                return handle if self.words(handle) == handle else None
        return None

    def words(self, text: str) -> str:
        """Return the GM's own text as the players read it."""
        return self.filter.mask_text(text)

    def label(self, combatant: Combatant) -> str | None:
        """Return what the players call a combatant, or None if they do not see it."""
        real = self._real_state
        if combatant.id >= len(real.roster) or not self.filter.is_seen(real, combatant.id):
            return None
        return self.filter.public_name(real[combatant.id])

    def standings(self) -> list[Standing]:
        """Describe everyone in sight. Only the players' own show their supplies."""
        has_secret_wounds = self.filter.secret_wounds_test(self._real_state)
        standings = []
        with speaking(self.language):
            for public in self.state.lineup():
                real = self._real_state[public.id]
                supplies = []
                if public.sheet.player:
                    supplies = supplies_of(self._real_state, real, self.words)
                present = replace(public, wounds=public.counted_wounds)
                standing = standing_of(self.state, present, supplies, shows_wounds=not has_secret_wounds(real))
                if standing.wounds is not None and public.old_wounds:
                    standing.wounds.append(old_wounds_span(public))
                standings.append(standing)
        return standings

    def air(self) -> list[str]:
        """List what hangs in the air, in the zones that the players see into."""
        real = self._real_state
        lines = []
        with speaking(self.language):
            for zone in real.air:
                if self.filter.sees_into(real, zone):
                    labels = public_air(self.filter, real, zone)
                    lines.append(f"{self.words(zone)}: {', '.join(labels)}")
        return lines

    def goals(self) -> list[str]:
        """List the players' goals that are not secret, each with how it stands."""
        with speaking(self.language):
            return public_goals(self.filter, self._real_state)

    def known_zones(self) -> list[str]:
        """List the zones that the players know of, by their real names. `words` gives each as they read it."""
        return self.filter.known_zones(self._real_state)

    def zone_map(self) -> ZoneMap | None:
        """Return the players' map, if they have one."""
        with speaking(self.language):
            return public_map(self.filter, self._real_state, self.state)

    def outcome(self) -> FightResult | None:
        """Say who has won, judging only by those in sight. Return None until the fight ends."""
        with speaking(self.language):
            in_sight = (self._real_state[public.id] for public in self.state.lineup())
            return result_of(self._real_state, in_sight, self.state)

    def _scenes(self, played: Played, state_filter: StateFilter, faces: bool = False) -> list[Scene]:
        if not played.after.started:
            return []
        with speaking(self.language):
            return list(FactFilter(state_filter, faces).public_scenes(played, self._last_round))

    def scenes(self, played: Played) -> list[Scene]:
        """Return the public facts of a step, each with its public state."""
        return self._scenes(played, self._filter_at(self._known_names.after(played)))

    def _tell(self, played: Played, state_filter: StateFilter, faces: bool = False) -> ToldStep:
        scenes = self._scenes(played, state_filter, faces)
        with speaking(self.language):
            return told_step(scenes, tell(scenes))

    def _told(self, played: Played, faces: bool) -> ToldStep:
        if (played, faces) not in self._lines_cache:
            state_filter = self._filter_at(self._known_names.after(played))
            self._lines_cache[played, faces] = self._tell(played, state_filter, faces)
        return self._lines_cache[played, faces]

    def _told_by_place(self, faces: bool) -> Callable[[int], ToldStep]:
        return lambda place: self._told(self.steps[place], faces)

    def narrate(self, played: Played) -> list[Paragraph]:
        """Return the players' lines for a step."""
        return self._told(played, faces=False).lines

    def last_told_id(self) -> int:
        """Return the id of the latest step that the players can read anything of, or 0 if there is none."""
        return next((played.id for played in reversed(self.steps) if self.narrate(played)), 0)

    def folded(self, place: int, faces: bool = False, since: int = 0) -> list[Paragraph]:
        """Return the lines of the step at this place, in a log from `since` on that tells a run of moves at once.

        `faces` shows non-players' dice too, but none of their modifiers.
        """
        self._steps_folded = len(self.steps)
        with speaking(self.language):
            return folded_lines(self._told_by_place(faces), place, range(since, len(self.steps)))

    def partial_scenes(self, facts: Sequence[Fact], faces: bool = False) -> list[Scene]:
        """Return the public facts of what the waiting command has done up to its question."""
        if any(isinstance(fact, flow.Joined | flow.Edited | flow.TurnEnded | flow.RoundStarted) for fact in facts):
            return []
        before = self._real_state
        partial_step = Played(Entry("command", facts=tuple(facts)), before, apply_facts(before, facts))
        return self._scenes(partial_step, self.filter, faces)

    def narrate_partial(self, facts: Sequence[Fact], faces: bool = False) -> list[Paragraph]:
        with speaking(self.language):
            return tell(self.partial_scenes(facts, faces))

    def reworded(self, played: Played) -> list[Paragraph]:
        """Return the players' lines in which the name mask has changed the GM's words."""
        then = self._known_names.after(played)
        state_filter = self._filter_at(then)
        if state_filter.masks_nothing:
            return []
        # A roll only repeats a name that was shown to be changed when it was given.
        skipped = (deeds.Rolled, flow.Joined, flow.Edited)
        facts = tuple(fact for fact in played.entry.facts if not isinstance(fact, skipped))
        with speaking(self.language):
            changes_facts = state_filter.mask_all_texts(facts) != facts
            if not changes_facts and not state_filter.renames_definitions(played.after.scenario):
                return []
            unmasked_filter = StateFilter(then, self._known_names.now, self._shows_zones, keeps_text=True)
        unmasked = {line.text for line in self._tell(played, unmasked_filter).lines}
        return [line for line in self.narrate(played) if line.text not in unmasked]
