"""A defender's choices side by side, and the prompt that puts them to a player."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.analysis.odds.attacks import attack_odds
from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.paths import D20
from tracker.dice import NoDice
from tracker.fight.commands import Attack, Defence
from tracker.fight.objections import objection_text
from tracker.fight.session_commands import Answer
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.rules.attack import declare
from tracker.rules.decide import refusal_of
from tracker.rules.defence import automatic_defence, costs_action, defence_terms
from tracker.rules.queries import defence_choices, defence_objection, incoming_weapon
from tracker.rules.step import Step
from tracker.session.standing_defences import waiting_attack
from tracker.text.describe.chances import figures, percent
from tracker.text.describe.statuses import action_pips
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed, weapon_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, column
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, cut, fit, prose, window, wrap
from tracker.ui.table.context import TableContext
from tracker.ui.table.preview import preview_rows, refusal_rows
from tracker.ui.table.prompts.base import Prompt

# The list has no room for it. It is shown once that defence is chosen.
_RULE_NUMBER = re.compile(r" \([^()]*[0-9]\)(?=\.?$)")


def defence_name(state: State, one: Combatant, defence: Defence, mod: int = 0) -> str:
    if defence.kind == "undefended":
        return label(defence.kind)
    return f"{label(defence.kind)} {signed(sum(defence_terms(state, one, defence, mod).values()))}"


def _odds(state: State, attack: Attack, rolled: Sequence[int]) -> Odds:
    return attack_odds(Step(state, NoDice(), force=True), attack, D20, rolled)


def comparison_rows(
    state: State,
    attack: Attack,
    who: int,
    width: int,
    height: int,
    current: int | None = None,
    rolled: Sequence[int] = (),
) -> list[Row]:
    """For each defence: what it costs, and the chances of being hit, killed and severely wounded."""
    one = state[who]
    weapon = incoming_weapon(state, attack)
    choices = defence_choices(state, one, weapon)
    names = [defence_name(state, one, defence, attack.defence_mod) for defence in choices]
    name_width = max(map(cell_len, names)) + 1
    headings = [_("hits"), _("kills"), _("sev.")]
    sizes = [max(4, len(heading)) + max(1, min(4, (width - name_width - 20) // 3)) for heading in headings]

    def columns(texts: Iterable[str]) -> str:
        return "".join(f"{text:>{size}}" for text, size in zip(texts, sizes, strict=True))

    rows = [Row([Span(" " * (name_width + 4) + columns(headings), "dim")])]
    for place, (defence, name) in enumerate(zip(choices, names, strict=True)):
        number = Span("\u00a0\u00a0" if current is None else f"{place + 1} ", "key")
        objection = defence_objection(state, one, defence, weapon)
        if objection:
            text = _RULE_NUMBER.sub("", translated(objection_text(state, *objection)))
            reason = Span(text.removeprefix(f"{one.name}: ").removeprefix(f"{one.name} "), "dim")
            start = [number, Span(name, "barred"), Span(" " * (name_width - cell_len(name)))]
            room = height - len(rows) - (len(choices) - place - 1)
            lines = cut(wrap([*start, reason], width, hang=4), max(1, room), width)
        else:
            odds = _odds(state, replace(attack, defences={**attack.defences, who: defence}), rolled)
            chances = [odds.hit[who], *(odds.outcomes[who].get(outcome, 0) for outcome in ("death", "severe"))]
            cost = Span("−●" if costs_action(state.rules, defence) else "  ", "warn")
            figures = Span(columns(map(percent, chances)))
            lines = [Row(fit([number, Span(column(name, name_width), "strong"), cost, figures], width))]
        rows += [Row(line.spans, ToItem(place), place == current) for line in lines]
    return rows


class DefencePrompt(Prompt):
    def __init__(self, table: TableContext, place: int) -> None:
        super().__init__(table, place)
        self._state, self._attack = state, attack = waiting_attack(table.session, place)
        self.defender = self.question.who
        weapon = incoming_weapon(state, attack)
        self._choices = defence_choices(state, state[self.defender], weapon)
        self._place = self._choices.index(automatic_defence(state, state[self.defender], weapon, attack.defence_mod))

    def spotlight(self) -> Spotlight:
        return Spotlight(self.table.session.state, self.defender)

    def _as_chosen(self) -> Attack:
        return replace(self._attack, defences={**self._attack.defences, self.defender: self._choices[self._place]})

    def _choose(self, place: int, force: bool = False, for_the_rest: bool = False) -> None:
        self._place = place
        if force or refusal_of(self._state, self._as_chosen()) is None:
            if for_the_rest:
                self.table.standing_defences.keep(self.defender, self._choices[place].kind)
            self.answer(Answer(self._choices[place], force=force))

    def press(self, key: Key) -> None:
        if key.name in ("enter", "!", "tab"):
            self._choose(self._place, force=key.name == "!", for_the_rest=key.name == "tab")
        elif key.digit and key.digit <= len(self._choices):
            self._choose(key.digit - 1)
        elif key.name in ("up", "down"):
            self._place = (self._place + (1 if key.name == "down" else -1)) % len(self._choices)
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

    def _outcome_rows(self, width: int, height: int) -> list[Row]:
        state = self._state
        attack = self._as_chosen()
        if not self.pending.attack_dice:
            return preview_rows(state, attack, width, height)
        odds = _odds(state, attack, self.pending.attack_dice)
        rows = []
        # A counter puts the attacker at risk too.
        shown = [who for who in odds.outcomes if who == self.defender or who not in attack.targets]
        for who in shown:
            name = [Span(f"{state[who].name}: ")] if len(shown) > 1 else []
            rows += wrap([*name, *figures(odds.outcomes[who], None, state.scenario, odds.helpful)], width, hang=2)
        return rows

    def view(self, width: int, height: int) -> View:
        state = self._state
        attack = self._attack
        one = state[self.defender]
        attacker = actor_of(state, attack)
        weapon = weapon_label(state.scenario, attack.weapon or attacker.sheet.arsenal[0])
        title = _("Defence: {name}").format(name=one.name)
        strikes = f" ×{attack.strikes}" if attack.strikes > 1 else ""
        rows = wrap([*action_pips(one), Span(f" ← {attacker.name}: {weapon}{strikes}")], width)
        if self.pending.attack_dice:
            bonus = sum(declare(Step(state, NoDice(), force=True), attack).terms.values())
            dice = f"d20 {' '.join(map(str, self.pending.attack_dice))} {signed(bonus)}"
            if len(self.pending.attack_dice) == 1:
                dice += f" = {self.pending.attack_dice[0] + bonus}"
            rows += wrap([Span(dice, "strong")], width)
        rows += comparison_rows(state, attack, one.id, width, height - len(rows), self._place, self.pending.attack_dice)
        marked = next(place for place, row in enumerate(rows) if row.selected)
        rows[marked] = _pointed(rows[marked])
        refusal = refusal_of(state, self._as_chosen())
        if refusal is not None:
            # The reason is read whole, even at the cost of the other rows.
            reason = refusal_rows(refusal, width, "!")
            room = max(1, height - len(reason))
            top = window(len(rows), room, len(rows), marked)
            return View([*rows[top : top + room], *reason], title, self.subtitle)
        if height < len(rows):
            return View(rows[window(len(rows), height, len(rows), marked) :], title)
        rows += self.host.message_rows(width) or self._outcome_rows(width, max(1, height - len(rows)))
        if costs_action(state.rules, self._choices[self._place]) and len(rows) < height:
            rows += prose(_("−● one action less next turn"), width, "dim")
        return View(rows, title, self.subtitle)


def _pointed(row: Row) -> Row:
    number, *rest = row.spans
    return row._replace(spans=[Span(number.text[0], "chosen"), Span(number.text[1:]), *rest])
