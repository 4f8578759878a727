"""Asking a player whether to use a reaction."""

from contextlib import suppress

from tracker.analysis.odds.exact import own_odds
from tracker.errors import CommandError
from tracker.fight.commands import Cast
from tracker.fight.facts import apply_facts, facts_with_states
from tracker.fight.session_commands import Answer
from tracker.rules.reactions import reaction_cost
from tracker.session.questions import likely_state, stop_of
from tracker.text.describe.chances import chance_figures, with_equal_odds
from tracker.text.describe.definitions import ability_summary
from tracker.text.describe.names import folded_names
from tracker.text.describe.statuses import action_pips
from tracker.text.language.i18n import _
from tracker.text.narration import tell
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit, paragraph_rows, prose, wrap
from tracker.ui.table.prompts.base import Prompt, PromptHost

_YES = 0
_NO = 1


class ReactionPrompt(Prompt):
    """Offers a reaction with its cost and odds, above what has set it off."""

    def __init__(self, host: PromptHost, place: int) -> None:
        super().__init__(host, place)
        history = self.session.history
        seed = self.session.heading.seed
        stop = stop_of(history, seed, likely_state(history, seed, history.agenda.waiting[:place]), self.pending)
        assert stop is not None and self.question.ability is not None
        self._key = self.question.ability
        self._story = tell(facts_with_states(stop.before, stop.facts))
        self._state = apply_facts(stop.before, stop.facts)
        self._odds = self._odds_lines()
        self._current = _YES

    def _odds_lines(self) -> list[list[Span]]:
        state = self._state
        question = self.question
        lines = []
        with suppress(CommandError):
            odds = own_odds(state, Cast(self._key, question.targets, by=question.who, force=True))
            for equals in with_equal_odds(odds, question.targets):
                names = folded_names(state[who].name for who in equals)
                figures = chance_figures(odds.outcomes[equals[0]], None, state.scenario, odds.helpful)
                lines.append([Span(f"→ {names}: "), *figures])
        return lines

    def spotlight(self) -> Spotlight:
        return Spotlight(self.session.state, self.question.who)

    def press(self, key: Key) -> None:
        if key.name == "enter":
            self.answer(Answer(reacts=self._current == _YES))
        elif key.digit in (1, 2):
            self.answer(Answer(reacts=key.digit == 1))
        elif key.name in ("up", "down"):
            self._current = _NO if self._current == _YES else _YES
        else:
            super().press(key)

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self.answer(Answer(reacts=link.place == _YES))

    def hints(self) -> Hints:
        return [("enter", _("the marked one")), ("down", _("or 1–2: the other")), *super().hints()]

    def _choice_rows(self, width: int) -> list[Row]:
        cost = reaction_cost(self._state.scenario.ability[self._key])
        yes = [Span(_("yes: {ability}").format(ability=self.question.how), "strong")]
        if cost:
            yes += [Span(f" −{'●' * cost}  ", "warn"), *action_pips(self._state[self.question.who])]
        rows = []
        for place, spans in enumerate((yes, [Span(_("no"), "strong")])):
            is_current = place == self._current
            number = Span(str(place + 1), "chosen" if is_current else "key")
            rows.append(Row(fit([number, Span(" "), *spans], width), ToItem(place), is_current))
        return rows

    def view(self, width: int, height: int) -> View:
        rows = self._choice_rows(width) + self.host.message_rows(width)
        for line in self._odds:
            rows += wrap(line, width, hang=2)
        rows += prose(ability_summary(self._state.scenario, self._key), width, "dim")
        room = height - len(rows)
        if room > 0:
            rows += paragraph_rows(self._story, width)[-room:]
        return View(rows[:height], _("Reaction: {name}").format(name=self.question.name), self.subtitle)
