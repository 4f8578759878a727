"""Let someone who holds a readied action attack before the attack that waits."""

from dataclasses import replace
from functools import partial

from tracker.fight.commands import Attack, Command
from tracker.fight.session_commands import First
from tracker.fight.state import Combatant
from tracker.rules.offers.listing import offers_of
from tracker.session.changed_actors import ready_to_interrupt
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit
from tracker.ui.table.forms.attack import AttackForm
from tracker.ui.table.prompts.base import PromptHost


def offer_going_first(host: PromptHost) -> None:
    """Open the attack form for whoever is ready, or a list to choose from if several are."""
    ready = ready_to_interrupt(host.runner.session.state)
    if len(ready) == 1:
        _open_attack(host, ready[0])
    elif ready:
        host.open(ReadyList(host, ready))


def _give_first(host: PromptHost, command: Command, line: str | None = None) -> None:
    host.context().give(First(command))


def _open_attack(host: PromptHost, attacker: Combatant) -> None:
    """Open the form in the fight as it stands, aimed at the one whose turn it is if a weapon reaches them."""
    state = host.runner.session.state
    context = replace(
        host.context(), state=state, selected=attacker.id, give=partial(_give_first, host), purpose=_("Going first")
    )
    for offer in offers_of(state, attacker, ["attack"]):
        if offer.is_open and state.active in offer.targets and state.active not in offer.friends:
            host.open(AttackForm(context, Attack((state.active,), offer.means, by=attacker.id)))
            return
    host.open(AttackForm(context))


class ReadyList(FightMode):
    """Asks which of several with a readied action goes first."""

    def __init__(self, host: PromptHost, ready: list[Combatant]) -> None:
        super().__init__(host)
        self._page = host
        self._ready = ready
        self._place = 0

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "up":
            self._place = (self._place - 1) % len(self._ready)
        elif key.name == "down":
            self._place = (self._place + 1) % len(self._ready)
        elif key.name == "enter":
            self.click(ToItem(self._place))
        elif key.digit and key.digit <= len(self._ready):
            self.click(ToItem(key.digit - 1))

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            _open_attack(self._page, self._ready[link.place])

    def hints(self) -> Hints:
        return [("enter", _("the marked one")), ("down", _("or 1–9: another")), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        rows = []
        for place, combatant in enumerate(self._ready):
            spans = fit([Span(f"{place + 1} ", "key"), Span(combatant.name)], width)
            rows.append(Row(spans, ToItem(place), place == self._place))
        return View(rows[max(0, self._place + 1 - height) :], _("Going first"))
