"""A defender's choices side by side, and the prompt that puts them to a player."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.analysis.odds import odds_of
from tracker.fight.commands import Attack, Command, Defence
from tracker.fight.objections import objection_text
from tracker.fight.sheet import Weapon
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.rules.attack import is_sheltered
from tracker.rules.decide import refusal_of
from tracker.rules.defence import (
    BLOCK,
    DODGE,
    UNDEFENDED,
    automatic_defence,
    costs_action,
    counter_with,
    defence_objection,
    defence_terms,
)
from tracker.text.chances import percent
from tracker.text.grammar import Parsed, quoted
from tracker.text.grammar.writing import defence_words
from tracker.text.i18n import _
from tracker.text.labels import label, signed, weapon_label
from tracker.text.spans import Span, column
from tracker.text.statuses import action_pips
from tracker.text.translation import translated
from tracker.ui.kit.keys import Key
from tracker.ui.kit.page import Hints, Mode
from tracker.ui.kit.rows import Row, View, fit, prose, window, wrap
from tracker.ui.table.preview import preview_rows

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def incoming_weapon(state: State, attack: Attack) -> Weapon:
    return state.scenario.weapon[attack.weapon or actor_of(state, attack).sheet.arsenal[0]]


def defence_choices(state: State, one: Combatant, incoming: Weapon) -> list[Defence]:
    """Always the same four, so that their numbers can be learnt."""
    return [DODGE, BLOCK, counter_with(state, one, incoming), UNDEFENDED]


def defence_name(state: State, one: Combatant, defence: Defence, mod: int = 0) -> str:
    if defence.kind == "undefended":
        return label(defence.kind)
    return f"{label(defence.kind)} {signed(sum(defence_terms(state, one, defence, mod).values()))}"


def who_must_choose(state: State, command: Command) -> int | None:
    """The first target whose sheet says to ask, and who has a choice to make."""
    if not isinstance(command, Attack):
        return None
    asked = [who for who in command.targets if state[who].sheet.defence_policy == "ask" and who not in command.defences]
    if not asked or refusal_of(state, command) is not None:
        return None
    weapon = incoming_weapon(state, command)
    for who in asked:
        active = defence_choices(state, state[who], weapon)[:-1]
        if not is_sheltered(state[who], weapon, command.flank) and any(
            defence_objection(state, state[who], defence, weapon) is None for defence in active
        ):
            return who
    return None


def comparison_rows(state: State, attack: Attack, who: int, width: int, current: int | None = None) -> list[Row]:
    """For each defence: what it costs, and the chances of being hit, killed and severely wounded."""
    one, weapon = state[who], incoming_weapon(state, attack)
    choices = defence_choices(state, one, weapon)
    names = [defence_name(state, one, defence, attack.defence_mod) for defence in choices]
    name_width = max(map(cell_len, names)) + 1
    headings = [_("hits"), _("kills"), _("sev.")]
    sizes = [max(4, len(heading)) + max(1, min(4, (width - name_width - 20) // 3)) for heading in headings]

    def columns(texts: Iterable[str]) -> str:
        return "".join(f"{text:>{size}}" for text, size in zip(texts, sizes, strict=True))

    rows = [Row([Span(" " * (name_width + 4) + columns(headings), "dim")])]
    for place, (defence, name) in enumerate(zip(choices, names, strict=True)):
        number = Span("  " if current is None else f"{place + 1} ", "key")
        if objection := defence_objection(state, one, defence, weapon):
            reason = Span("  " + translated(objection_text(state, *objection)), "dim")
            spans = [number, Span(name, "barred"), Span(" " * (name_width - cell_len(name))), reason]
        else:
            odds = odds_of(state, replace(attack, force=True, defences={**attack.defences, who: defence}))
            chances = [odds.hit[who], *(odds.outcomes[who].get(outcome, 0) for outcome in ("death", "severe"))]
            cost = Span("−●" if costs_action(state.rules, defence) else "  ", "warn")
            figures = Span(columns(map(percent, chances)))
            spans = [number, Span(column(name, name_width), "strong"), cost, figures]
        rows.append(Row(fit(spans, width), f"defence:{place}", place == current))
    return rows


class DefencePrompt(Mode):
    def __init__(self, table: "Table", line: str, parsed: Parsed, defender: int) -> None:
        super().__init__(table)
        assert isinstance(parsed.command, Attack)
        self._table, self._attack, self.defender = table, parsed.command, defender
        self._text, self._dice = parsed.text, line.strip()[len(parsed.text) :]
        state = table.state
        weapon = incoming_weapon(state, self._attack)
        self._choices = defence_choices(state, state[defender], weapon)
        self._place = self._choices.index(automatic_defence(state, state[defender], weapon, self._attack.defence_mod))

    def _as_chosen(self) -> Attack:
        return replace(self._attack, defences={**self._attack.defences, self.defender: self._choices[self._place]})

    def _choose(self, place: int, force: bool = False) -> None:
        self._place = place
        if force or refusal_of(self._table.state, self._as_chosen()) is None:
            defence = f"{defence_words(self._choices[place])} for {quoted(self._table.state[self.defender].name)}"
            self._table.submit(f"{self._text} {defence}{' force' * force}{self._dice}")

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name in ("enter", "!"):
            self._choose(self._place, force=key.name == "!")
        elif key.digit and key.digit <= len(self._choices):
            self._choose(key.digit - 1)
        elif key.name in ("up", "down"):
            self._place = (self._place + (1 if key.name == "down" else -1)) % len(self._choices)

    def click(self, kind: str, value: str) -> None:
        if kind == "defence":
            self._choose(int(value))

    def hints(self) -> Hints:
        return [("enter", _("the marked one")), ("down", _("or 1–4: another")), ("escape", _("cancel the attack"))]

    def view(self, width: int, height: int) -> View:
        state, attack = self._table.state, self._attack
        one, attacker = state[self.defender], actor_of(state, attack)
        weapon = weapon_label(state.scenario, attack.weapon or attacker.sheet.arsenal[0])
        title = _("Defence: {name}").format(name=one.name)
        strikes = f" ×{attack.strikes}" if attack.strikes > 1 else ""
        rows = wrap([*action_pips(one), Span(f" ← {attacker.name}: {weapon}{strikes}")], width)
        rows += comparison_rows(state, attack, one.id, width, self._place)
        rows[len(rows) - 4 + self._place] = _pointed(rows[len(rows) - 4 + self._place])
        if height < len(rows):
            return View(rows[-4:][window(4, height, 0, self._place) :], title)
        rows += preview_rows(state, self._as_chosen(), width, max(1, height - len(rows)))
        if costs_action(state.rules, self._choices[self._place]) and len(rows) < height:
            rows += prose(_("−● one action less next turn"), width, "dim")
        return View(rows, title)


def _pointed(row: Row) -> Row:
    number, *rest = row.spans
    return row._replace(spans=[Span(number.text[0], "chosen"), Span(" "), *rest])
