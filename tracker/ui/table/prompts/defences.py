"""A defender's choices side by side, and the prompt that puts them to a player."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.analysis.odds.attacks import attack_odds
from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.paths import D20
from tracker.dice import NoDice
from tracker.fight.commands import Attack, Defence
from tracker.fight.session_commands import Answer
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.rules.attack import declare_attack
from tracker.rules.decide import refusal_of
from tracker.rules.defence import automatic_defence, costs_action, defence_terms
from tracker.rules.phases import has_phase_to_come
from tracker.rules.queries import defence_choices, defence_objection, incoming_weapon
from tracker.rules.step import Step
from tracker.session.players.standing_defences import asked_attack
from tracker.text.describe.chances import chance_figures, percent
from tracker.text.describe.statuses import action_pips
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed, weapon_label
from tracker.text.render.spans import Span, column
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit, prose, window, wrap
from tracker.ui.table.preview import preview_rows, refusal_rows
from tracker.ui.table.prompts.base import FIRST_KEY, Prompt, PromptHost

# It stands before the defence that Enter takes.
CHOSEN_MARK = "▸"


def defence_name(state: State, defender: Combatant, defence: Defence, mod: int = 0) -> str:
    """Name a defence with its modifier, as in “dodge +3”."""
    if defence.kind == "undefended":
        return label(defence.kind)
    modifier = sum(defence_terms(state, defender, defence, mod).values())
    return f"{label(defence.kind)} {signed(modifier)}"


def _with_defence(attack: Attack, who: int, defence: Defence) -> Attack:
    return replace(attack, defences={**attack.defences, who: defence})


def odds_as_rolled(state: State, attack: Attack, rolled: Sequence[int]) -> Odds:
    """Work out an attack's odds, given those of its dice that are already rolled."""
    return attack_odds(Step(state, NoDice(), force=True), attack, D20, rolled)


def rolled_rows(state: State, attack: Attack, rolled: Sequence[int], width: int) -> list[Row]:
    """Show the attack's dice if they are rolled already, which is why a chance can be 0% or 100%."""
    if not rolled:
        return []
    bonus = sum(declare_attack(Step(state, NoDice(), force=True), attack).terms.values())
    text = f"d20 {' '.join(map(str, rolled))} {signed(bonus)}"
    if len(rolled) == 1:
        text += f" = {rolled[0] + bonus}"
    return wrap([Span(_("Already rolled:") + " "), Span(text, "strong")], width)


def _number_spans(place: int, current: int | None) -> list[Span]:
    """Show a choice's digit, unless there is nothing to choose."""
    if current is None:
        return []
    if place == current:
        return [Span(str(place + 1), "chosen", ToItem(place)), Span(CHOSEN_MARK, "accent")]
    return [Span(str(place + 1), "key", ToItem(place)), Span(" ")]


def _forbidden_row(forbidden: dict[int, Defence], current: int | None, width: int) -> Row:
    """Name the defences that the rules forbid. The reason is shown once one of them is chosen."""
    spans = [Span(_("Not allowed:"), "dim")]
    for place, defence in forbidden.items():
        spans += [Span(" "), *_number_spans(place, current), Span(label(defence.kind), "barred", ToItem(place))]
    return Row(fit(spans, width), selected=current in forbidden)


def comparison_rows(
    state: State,
    attack: Attack,
    who: int,
    width: int,
    height: int,
    current: int | None = None,
    rolled: Sequence[int] = (),
) -> list[Row]:
    """Tabulate each defence's cost, and the chances of being hit, killed and severely wounded with it.

    With a `current` choice the rows are numbered, and that one is selected. The forbidden ones share a row.
    """
    defender = state[who]
    weapon = incoming_weapon(state, attack)
    choices = defence_choices(state, defender, weapon)
    names = {}
    forbidden = {}
    for place, defence in enumerate(choices):
        if defence_objection(state, defender, defence, weapon):
            forbidden[place] = defence
        else:
            names[place] = defence_name(state, defender, defence, attack.defence_mod)
    name_width = max(map(cell_len, names.values()), default=0) + 1
    # One with a phase to come cannot be killed, so that is the worst that can happen to it.
    worst = "phase" if has_phase_to_come(defender) else "death"
    headings = [_("hits"), _("phase") if worst == "phase" else _("kills"), _("sev.")]
    gap = max(1, min(4, (width - name_width - 20) // 3))
    column_widths = [max(4, len(heading)) + gap for heading in headings]

    def in_columns(texts: Iterable[str]) -> str:
        return "".join(text.rjust(size) for text, size in zip(texts, column_widths, strict=True))

    def cost_and_chances(defence: Defence) -> list[Span]:
        odds = odds_as_rolled(state, _with_defence(attack, who, defence), rolled)
        outcomes = odds.outcomes[who]
        chances = [odds.hit[who], outcomes.get(worst, 0), outcomes.get("severe", 0)]
        cost = "−●" if costs_action(state.rules, defence) else "  "
        return [Span(cost, "warn"), Span(in_columns(map(percent, chances)))]

    rows = [Row([Span(" " * (name_width + 4) + in_columns(headings), "dim")])]
    for place, defence in enumerate(choices):
        if place in names:
            number = _number_spans(place, current) or [Span("  ")]
            spans = [*number, Span(column(names[place], name_width), "strong"), *cost_and_chances(defence)]
            rows.append(Row(fit(spans, width), ToItem(place), place == current))
        elif place == min(forbidden):
            rows.append(_forbidden_row(forbidden, current, width))
    return rows[:height] if current is None else rows


class DefencePrompt(Prompt):
    """Asks which defence a player takes. It opens on the one that the tracker would choose."""

    def __init__(self, host: PromptHost, place: int) -> None:
        super().__init__(host, place)
        state, attack = asked_attack(self.session, place)
        self._state = state
        self._attack = attack
        self._defender = state[self.question.who]
        # The dice that were rolled ahead are those of the command's own attack.
        self._rolled = () if self.question.is_follow_up else self.pending.attack_dice
        weapon = incoming_weapon(state, attack)
        self._choices = defence_choices(state, self._defender, weapon)
        self._current = self._choices.index(automatic_defence(state, self._defender, weapon, attack.defence_mod))

    def spotlight(self) -> Spotlight:
        return Spotlight(self.session.state, self._defender.id)

    def _attack_as_chosen(self) -> Attack:
        return _with_defence(self._attack, self._defender.id, self._choices[self._current])

    def _choose(self, choice: int, force: bool = False, for_the_rest: bool = False) -> None:
        """Answer with a defence. One that the rules refuse is only selected, so that the reason shows."""
        self._current = choice
        if not force and refusal_of(self._state, self._attack_as_chosen()) is not None:
            return
        defence = self._choices[choice]
        if for_the_rest:
            self.runner.asking.standing_defences.keep(self._defender.id, defence.kind)
        self.answer(Answer(defence, force=force))

    def press(self, key: Key) -> None:
        if key.name in ("enter", "!", "tab"):
            self._choose(self._current, force=key.name == "!", for_the_rest=key.name == "tab")
        elif key.digit and key.digit <= len(self._choices):
            self._choose(key.digit - 1)
        elif key.name == FIRST_KEY and not self.question.is_follow_up:
            self.page.offer_going_first()
        elif key.name == "up":
            self._current = (self._current - 1) % len(self._choices)
        elif key.name == "down":
            self._current = (self._current + 1) % len(self._choices)
        else:
            super().press(key)

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._choose(link.place)

    def hints(self) -> Hints:
        return [
            ("enter", _("the marked one")),
            ("down", _("or 1–4: another")),
            ("tab", _("it, and for the rest")),
            ("escape", _("cancel")),
        ]

    def _attack_rows(self, width: int) -> list[Row]:
        """Show the defender's actions, who attacks with what, and the attack's dice if they are rolled."""
        state = self._state
        attack = self._attack
        attacker = actor_of(state, attack)
        weapon = weapon_label(state.scenario, attack.weapon or attacker.sheet.arsenal[0])
        if attack.strikes > 1:
            weapon += f" ×{attack.strikes}"
        rows = wrap([*action_pips(self._defender), Span(f" ← {attacker.name}: {weapon}")], width)
        return rows + rolled_rows(state, attack, self._rolled, width)

    def _outcome_rows(self, width: int, height: int) -> list[Row]:
        """Show every outcome of the current choice."""
        state = self._state
        attack = self._attack_as_chosen()
        if not (self._rolled or self.question.is_follow_up):
            return preview_rows(state, attack, width, height)
        odds = odds_as_rolled(state, attack, self._rolled)
        # A counter puts the attacker at risk too.
        shown = [who for who in odds.outcomes if who == self._defender.id or who not in attack.targets]
        rows = []
        for who in shown:
            spans = chance_figures(odds.outcomes[who], None, state.scenario, odds.helpful)
            if len(shown) > 1:
                spans = [Span(f"{state[who].name}: "), *spans]
            rows += wrap(spans, width, hang=2)
        return rows

    def view(self, width: int, height: int) -> View:
        state = self._state
        title = _("Defence: {name}").format(name=self._defender.name)
        rows = self._attack_rows(width) + self.first_offer_rows(width)
        rows += comparison_rows(
            state, self._attack, self._defender.id, width, height - len(rows), self._current, self._rolled
        )
        current_row = next(place for place, row in enumerate(rows) if row.selected)
        refusal = refusal_of(state, self._attack_as_chosen())
        if refusal is not None:
            # The reason is shown whole, even at the cost of the other rows.
            reason = refusal_rows(refusal, width, "!")
            room = max(1, height - len(reason))
            top = window(len(rows), room, len(rows), current_row)
            return View([*rows[top : top + room], *reason], title, self.subtitle)
        if height < len(rows):
            top = window(len(rows), height, len(rows), current_row)
            return View(rows[top:], title)
        rows += self.host.message_rows(width) or self._outcome_rows(width, max(1, height - len(rows)))
        if costs_action(state.rules, self._choices[self._current]) and len(rows) < height:
            rows += prose(_("−● one action less next turn"), width, "dim")
        return View(rows, title, self.subtitle)
