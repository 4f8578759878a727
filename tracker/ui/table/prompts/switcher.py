"""Which waiting question the GM is shown, and which ones have been put aside."""

from typing import NamedTuple

from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, REACTION, Pending
from tracker.fight.facts.deeds import Rolled
from tracker.fight.volley import VolleyAsk
from tracker.session import Session
from tracker.session.players.asking import AskingPolicy
from tracker.session.volleys.dice import label_of
from tracker.text.language.i18n import _
from tracker.ui.table.prompts.agenda import AgendaList
from tracker.ui.table.prompts.base import Prompt, PromptHost
from tracker.ui.table.prompts.defences import DefencePrompt
from tracker.ui.table.prompts.dice import DicePrompt
from tracker.ui.table.prompts.reaction import ReactionPrompt
from tracker.ui.table.prompts.volley import VolleyPrompt


class QuestionStage(NamedTuple):
    """Which of its questions a waiting command has come to. A correction may reword it, but the stage stays."""

    command_id: int
    answers: int


def stage_of(pending: Pending) -> QuestionStage:
    return QuestionStage(pending.id, pending.answers)


class PromptSwitcher:
    """Opens the prompt for a waiting question, or the list of everything that waits."""

    def __init__(self, host: PromptHost, session: Session, asking: AskingPolicy) -> None:
        self._host = host
        self._session = session
        self._asking = asking
        # The questions that stay closed until the GM returns to them.
        self._aside: set[QuestionStage] = set()
        # The ids of the commands that the GM has returned to.
        self._returned_to: set[int] = set()
        # Each player's latest volley form, which keeps what was typed in it.
        self._forms: dict[int, VolleyPrompt] = {}

    @property
    def current(self) -> Prompt | None:
        """The prompt that is open now."""
        mode = self._host.mode
        return mode if isinstance(mode, Prompt) else None

    def put_aside(self, prompt: Prompt) -> None:
        self._aside.add(stage_of(prompt.pending))

    def known_stages(self) -> set[QuestionStage]:
        """Return the questions that are no news to the GM: the present one, and those put aside."""
        return {*map(stage_of, self._session.agenda.waiting[:1]), *self._aside}

    def is_cancel_a_slip(self) -> bool:
        """Tell whether the open prompt is for a lone command that was just given, and has had no die or answer."""
        prompt = self.current
        agenda = self._session.agenda
        if prompt is None or prompt.pending.id in self._returned_to:
            return False
        if len(agenda.waiting) != 1 or agenda.auto is not None:
            return False
        pending = agenda.waiting[0]
        if pending.answers or pending.attack_dice:
            return False
        _before, facts = self._session.so_far()
        return not any(isinstance(fact, Rolled) for fact in facts)

    def resume(self) -> None:
        """Ask the question at which a reopened fight had stopped, unless a player's phone will."""
        question = self._session.question
        if question is None:
            return
        self.return_to(0)
        if self._asking.has_phone(question.who):
            self._host.open(None)

    def open_first(self) -> None:
        """Open the first command's question, unless it is left to a phone."""
        question = self._session.agenda.waiting[0].question
        if question is not None and not self._asking.is_on_a_phone(question):
            self._open(0)
        else:
            self._open_volley_form()

    def _open_volley_form(self) -> None:
        """Open the form of the next player whom a volley asks, but for those put aside or left to a phone."""
        for ask in self._session.volley_asks():
            for threat in ask.threats:
                pending = self._session.agenda.waiting[threat.place]
                question = pending.question
                if question is None or question.who != ask.who or question.is_follow_up:
                    continue
                is_rolled_for = not ask.open_threats and self._asking.rolls_for(ask.who)
                if is_rolled_for or stage_of(pending) in self._aside or self._asking.is_on_a_phone(question):
                    break
                self._open_form(threat.place, ask)
                return

    def _open_form(self, place: int, ask: VolleyAsk) -> None:
        form = VolleyPrompt(self._host, place, ask)
        if ask.who in self._forms:
            form.take_over(self._forms[ask.who])
        self._forms[ask.who] = form
        self._host.open(form)

    def open_next_after(self, answered: Prompt) -> None:
        """Open the next question of the same command, or else the next one for the same combatant."""
        if answered.pending.is_in_volley:
            if self._host.mode is None:
                self._open_volley_form()
            return
        same_command = []
        other_commands = []
        for place, pending in enumerate(self._session.agenda.waiting):
            question = pending.question
            if question is None or stage_of(pending) in self._aside or (place and question.is_follow_up):
                continue
            is_same_combatant = question.who == answered.question.who
            if pending.id != answered.pending.id:
                if is_same_combatant:
                    other_commands.append(place)
            elif is_same_combatant or not self._asking.is_on_a_phone(question):
                same_command.append(place)
        places = same_command or other_commands
        if places:
            self._open(places[0])

    def return_to(self, place: int) -> None:
        """Open the question of a waiting command at the GM's wish, even if it was put aside."""
        pending = self._session.agenda.waiting[place]
        self._aside = {stage for stage in self._aside if stage.command_id != pending.id}
        self._returned_to.add(pending.id)
        self._open(place)

    def show_questions(self) -> None:
        """Open the only question, or the list if there are several."""
        question_count = sum(pending.question is not None for pending in self._session.agenda.waiting)
        if question_count == 1 and self._session.question is not None:
            self.return_to(0)
        else:
            self.show_agenda()

    def show_agenda(self, place: int = 0) -> None:
        """Open the list of what waits and what is planned."""
        agenda = self._session.agenda
        if not (agenda.waiting or agenda.plans):
            raise CommandError("nothing-waiting", _("Nothing is waiting or planned."))
        self._host.runner.target = None
        self._host.open(AgendaList(self._host, self.return_to, place))

    def _open(self, place: int) -> None:
        question = self._session.agenda.waiting[place].question
        if question is None:
            return
        self._host.runner.target = None
        ask = self._session.volley_ask(question.who)
        # A die that an answer cannot name, or a readied deed's, has a prompt of its own.
        is_in_form = question.kind == CHOICE or label_of(question.kind) is not None
        if question.kind != CHOICE and self._session.agenda.waiting[place].ask == "everyone":
            # It comes between the attacker's dice, and must be typed as those are: an extra Enter would roll one.
            is_in_form = False
        if question.is_follow_up:
            is_in_form = False
        if question.kind == REACTION:
            self._host.open(ReactionPrompt(self._host, place))
        elif ask is not None and is_in_form and any(threat.place == place for threat in ask.threats):
            self._open_form(place, ask)
        elif question.kind == CHOICE:
            self._host.open(DefencePrompt(self._host, place))
        else:
            self._host.open(DicePrompt(self._host, place))
