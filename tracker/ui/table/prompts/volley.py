"""Ask one player about a whole volley in one form: first the defences, and then the dice that matter."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Called
from tracker.fight.agenda import Question
from tracker.fight.commands import Attack
from tracker.fight.session_commands import Answer
from tracker.fight.volley import Threat, VolleyAsk
from tracker.session.volleys.dice import label_of
from tracker.text.describe.chances import percent
from tracker.text.describe.statuses import action_pips
from tracker.text.grammar import parse_dice
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import label, weapon_label
from tracker.text.language.translation import translated
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import called_text, command_text, question_text, volley_text
from tracker.text.render.spans import Span, column, joined
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit, prose, truncate_rows, window, wrap
from tracker.ui.table.prompts.base import FIRST_KEY, Prompt, PromptHost
from tracker.ui.table.prompts.defences import CHOSEN_MARK, defence_name, rolled_rows
from tracker.ui.table.prompts.volley_defences import VolleyDefences


class _DieAsked(NamedTuple):
    """The answer so far, and the die that it needs next."""

    draft: Answer
    die: Question
    # The command that the die is for.
    command_id: int | None
    # How many dice so far were not asked for, since they could not matter.
    skipped: int


class VolleyPrompt(Prompt):
    """Gathers one player's whole answer. Nothing reaches the session until the last die is in."""

    def __init__(self, host: PromptHost, place: int, ask: VolleyAsk) -> None:
        super().__init__(host, place)
        self.ask = ask
        self.defences = VolleyDefences(self.session, ask)
        self.current = 0
        # There is one before each die. It is empty while defences are chosen.
        self.drafts: list[_DieAsked] = []
        # The start of a face, or of a total.
        self.digits = ""
        if not self.defences.attacks and ask.die is not None:
            draft, die, die_place = self.session.next_volley_step(Answer(who=ask.who))
            self.drafts.append(_DieAsked(draft, die or ask.die, self._command_id(die_place), len(draft.dice)))
        self.is_given = False

    def take_over(self, earlier: "VolleyPrompt") -> None:
        """Go on from a form that was put aside, if it asked the same."""
        is_same = earlier.question.id == self.question.id and _commands_of(earlier.ask) == _commands_of(self.ask)
        if earlier.is_given or not is_same:
            return
        for index, defence in sorted(earlier.defences.picked.items()):
            self.defences.pick(index, defence)
        if self.defences.chosen == earlier.defences.chosen:
            self.current = earlier.current
            self.drafts = earlier.drafts
            self.digits = earlier.digits

    def _command_id(self, place: int | None) -> int | None:
        return None if place is None else self.session.agenda.waiting[place].id

    def spotlight(self) -> Spotlight:
        return Spotlight(self.session.state, self.ask.who)

    def find_question_again(self) -> bool:
        """Stay open after a phone's answer, unless that has changed which attacks are asked about."""
        ask = self.session.volley_ask(self.ask.who)
        if ask is None or _commands_of(ask) != _commands_of(self.ask) or not super().find_question_again():
            return False
        self.ask = ask
        return True

    # Keys.

    def press(self, key: Key) -> None:
        if key.name == "escape":
            # Cancelling would take away one attack of many, which is for the list of what waits.
            self.close()
        elif key.name == FIRST_KEY:
            self.page.offer_going_first()
        elif self.is_put_aside_by(key):
            super().press(key)
        elif self.drafts:
            self._press_in_dice(key)
        else:
            self._press_in_defences(key)

    def is_put_aside_by(self, key: Key) -> bool:
        return key.name == "escape" or super().is_put_aside_by(key)

    def _press_in_defences(self, key: Key) -> None:
        count = len(self.defences.attacks)
        if key.name in ("enter", "tab"):
            self._begin_dice(rolls_the_rest=key.name == "tab")
        elif key.name == "up":
            self.current = (self.current - 1) % count
        elif key.name == "down":
            self.current = (self.current + 1) % count
        elif key.digit and key.digit <= len(self.defences.choices(self.current)):
            refusal = self.defences.pick(self.current, self.defences.choices(self.current)[key.digit - 1])
            if refusal is not None:
                self.host.say(translated(refusal), "bad")
            else:
                self.current = min(self.current + 1, count - 1)

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem) and not self.drafts:
            self.current = link.place

    def _begin_dice(self, rolls_the_rest: bool) -> None:
        first, *later = self.defences.chosen
        has_no_phone = self.runner.asking.rolls_for(self.ask.who)
        self._go_on(Answer(first, who=self.ask.who, rest=rolls_the_rest or has_no_phone, later_defences=tuple(later)))

    def _press_in_dice(self, key: Key) -> None:
        draft, die, *_more = self.drafts[-1]
        if key.name == "backspace":
            self._go_back()
        elif key.name in ("enter", "space", "tab"):
            # With nothing typed, Enter is most likely a habit after a face that needed none. It must not roll a die.
            if self.digits:
                self._take_typed()
            if key.name == "tab" and self.host.mode is self:
                self._go_on(replace(self.drafts[-1].draft, rest=True))
        elif key.name == "?" and not self.digits:
            self._go_on(_with_die(draft, die, None))
        elif key.name == "=" and not self.digits:
            self.digits = "="
        elif key.name.isdecimal() or (key.name == "-" and self.digits == "="):
            self.digits += key.name
            if self.digits.isdecimal() and not 0 < int(self.digits) * 10 <= die.sides:
                self._take_typed()

    def paste(self, text: str) -> bool:
        """Pass pasted text to the command line, where a whole answer is shown before it is given."""
        self.page.type_command()
        return self.host.mode is not None and self.host.mode.paste(text)

    def _go_back(self) -> None:
        if self.digits:
            self.digits = self.digits[:-1]
        elif len(self.drafts) > 1 or self.defences.attacks:
            self.drafts.pop()

    def _take_typed(self) -> None:
        """Raises CommandError for a number that the die cannot show."""
        typed = self.digits
        self.digits = ""
        draft, die, *_more = self.drafts[-1]
        self._go_on(_with_die(draft, die, parse_dice(typed)[0]))

    def _go_on(self, draft: Answer) -> None:
        """Ask for the next die that matters, or give the answer if it needs no more."""
        step = self.session.next_volley_step(draft)
        skipped = self.drafts[-1].skipped if self.drafts else 0
        if not draft.rest:
            skipped += len(step.draft.dice) - len(draft.dice)
        if step.die is not None:
            self.drafts.append(_DieAsked(step.draft, step.die, self._command_id(step.place), skipped))
            return
        self.runner.submit(replace(step.draft, rest=False))
        self.is_given = True
        if skipped and self.host.message is None:
            self.host.say(f"{self.question.name}: {_skipped_text(skipped)}")

    # What is shown.

    def hints(self) -> Hints:
        later = ("escape", _("answer later"))
        if self.drafts:
            rolls = [("?", _("the tracker rolls")), ("tab", _("all the rest"))]
            return [*rolls, ("backspace", _("previous die")), later]
        return [("enter", _("as shown")), ("down", _("another attack")), ("tab", _("the tracker rolls")), later]

    def _threat_text(self, threat: Threat) -> str:
        pending = self.session.agenda.waiting[threat.place]
        attack = pending.command
        scenario = self.session.state.scenario
        if not isinstance(attack, Attack) or attack.weapon not in scenario.weapon:
            return command_text(pending)
        text = f"{pending.doer}: {weapon_label(scenario, attack.weapon)}"
        if attack.strikes > 1:
            text = f"×{attack.strikes} {text}"
        return text

    def _attack_rows(self, width: int) -> list[Row]:
        """Give each attack a row, with its defence and the chance that it hits in spite of that."""
        defences = self.defences
        names = []
        for open_attack, defence in zip(defences.attacks, defences.chosen, strict=True):
            state = open_attack.state
            names.append(defence_name(state, state[self.ask.who], defence, open_attack.attack.defence_mod))
        name_width = max(map(len, names), default=0) + 1
        text_width = max(8, width - name_width - 6)
        rows = []
        for index, threat in enumerate(self.ask.open_threats):
            chance = percent(defences.hit_chance(index, defences.chosen[index]))
            spans = [
                Span(column(self._threat_text(threat), text_width) + " "),
                Span(column(names[index], name_width), "strong"),
                Span(chance.rjust(5)),
            ]
            rows.append(Row(fit(spans, width), ToItem(index), index == self.current))
        return rows

    def _choice_rows(self, width: int) -> list[Row]:
        """List the defences against the current attack, each with the chance of a hit."""
        spans = []
        for number, defence in enumerate(self.defences.choices(self.current), start=1):
            mark = CHOSEN_MARK if defence == self.defences.chosen[self.current] else "\u00a0"
            spans += [Span(f"{number}{mark}", "key")]
            name = label(defence.kind).replace(" ", "\u00a0")
            if self.defences.refusal(self.current, defence):
                spans += [Span(name, "barred"), Span(" ")]
            else:
                spans += [Span(f"{name}\u00a0{percent(self.defences.hit_chance(self.current, defence))} ", "dim")]
        return wrap(spans, width)

    def _defence_view(self, width: int, height: int) -> list[Row]:
        pips = action_pips(self.defences.defender_afterwards())
        heading = Row(fit([*pips, Span(" " + _("left afterwards · chance of a hit"), "dim")], width))
        _threat, state, attack, rolled = self.defences.attacks[self.current]
        below = self._choice_rows(width) + self.first_offer_rows(width)
        if height > len(below) + 2:
            below = rolled_rows(state, attack, rolled, width)[:1] + below
        # The keys and one attack stay in sight, however long a message is.
        below += truncate_rows(self.host.message_rows(width), max(1, height - len(below) - 2), width)
        attacks = self._attack_rows(width)
        room = max(1, height - len(below) - 1)
        top = window(len(attacks), room, 0, self.current)
        return [heading, *attacks[top : top + room], *below]

    def _dice_view(self, width: int) -> list[Row]:
        asked = self.drafts[-1]
        rows = []
        for number, threat in enumerate(self.ask.threats, start=1):
            if threat.command_id == asked.command_id:
                rows.append(Row(fit([Span(f"({number}) {self._threat_text(threat)}")], width)))
        rows += prose(question_text(asked.die, self.session.state.scenario), width, "accent")
        rows.append(Row([Span("› ", "accent"), Span(self.digits, "strong"), Span(" ", "chosen")]))
        advice = _("Press ⏎ if that is the whole number") if self.digits else _("Type what the die shows, or =total")
        rows += self.host.message_rows(width) or prose(advice, width, "dim")
        rows += self.first_offer_rows(width)
        if asked.skipped:
            rows += prose(_skipped_text(asked.skipped), width, "dim")
        given = []
        for before, after in pairwise(self.drafts):
            called = after.draft.dice[len(before.draft.dice)]
            given.append(Span(f"{roll_label(before.die.kind, before.die.how)}\u00a0{called_text(called)}"))
        if given:
            rows += wrap(joined(given), width)
        return rows

    def view(self, width: int, height: int) -> View:
        rows = self._dice_view(width) if self.drafts else self._defence_view(width, height)
        return View(rows, f"{self.question.name}: {volley_text(len(self.ask.threats), self.ask.strikes)}")


def _skipped_text(count: int) -> str:
    text = ngettext("{count} die skipped: no roll needed", "{count} dice skipped: no roll needed", count)
    return text.format(count=count)


def _commands_of(ask: VolleyAsk) -> list[tuple[int, bool]]:
    return [(threat.command_id, threat.is_open) for threat in ask.threats]


def _with_die(draft: Answer, die: Question, called: Called | None) -> Answer:
    return replace(draft, dice=(*draft.dice, called), kinds=(*draft.kinds, label_of(die.kind)))
