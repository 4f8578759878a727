"""The table as a page: its header, footer and turn panel, over the actions of the registry."""

from collections.abc import Sequence
from functools import partial

from tracker.fight.commands import Define, SetRules, Vent
from tracker.fight.session_commands import Correct
from tracker.text.i18n import _
from tracker.text.spans import Span, joined
from tracker.text.steps import command_of
from tracker.text.translation import translated
from tracker.ui.fight.zones import Offer
from tracker.ui.router.links import Link, RunAction, ToItem, ToStep
from tracker.ui.router.rows import Row, View, flow, prose
from tracker.ui.table import play_forms, scene_forms
from tracker.ui.table.defining import definition_request, rules_request
from tracker.ui.table.picker import Change
from tracker.ui.table.playing import Errand, Playing
from tracker.ui.table.registry import ACTIONS
from tracker.ui.table.turn import turn_view


class Table(Playing):
    actions = ACTIONS

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            self.pick(step=link.number)
        elif isinstance(link, ToItem):
            self.show_agenda(link.place)
            self.click(link)
        else:
            super().other_click(link)

    def zone_offers(self) -> list[Offer]:
        def vent(zone: str) -> None:
            context = self.context()
            if len(context.state.air.get(zone, ())) > 1:
                self.open(scene_forms.vent(context, zone=zone))
            else:
                context.give(Vent(zone))

        return [
            Offer("m", _("move there"), lambda zone: self.open(play_forms.move(self.context(), zone=zone))),
            Offer("f", _("fill"), lambda zone: self.open(scene_forms.fill(self.context(), zone=zone))),
            Offer("v", _("vent"), vent),
        ]

    def _begin_change(self, change: Change, step: int) -> None:
        """A definition and the house rules are corrected in their own editors."""
        played = self.steps[step - 1]
        old = command_of(played) if change == "correct" else None
        if not isinstance(old, Define | SetRules):
            super()._begin_change(change, step)
            return
        title = _("Correct {number}").format(number=step)
        context = self.context(Errand(title, played.before, partial(Correct, step), step))
        self.app_state.ask(definition_request(context, old) if isinstance(old, Define) else rules_request(context, old))

    def header(self, width: int) -> Sequence[Span]:
        if self.journal.save_error:
            save_error = _("NOT SAVED: {cause}").format(cause=translated(self.journal.save_error))
            return self.heading([Span(save_error, "bad", RunAction("save-as"))], width)
        dice = {"tracker": _("dice: tracker"), "players": _("dice: players"), "table": _("dice: table")}
        right = [
            Span(_("saved"), "good", RunAction("save-as")),
            Span(dice[self.app_state.settings.dice], "dim", RunAction("dice")),
        ]
        return self.heading(joined(right if width >= 60 else right[:1]), width)

    def footer(self, width: int) -> Sequence[Span]:
        if self.errand is not None:
            return flow((self.hint_for("follow", _("give up")), self.hint_for("command", _("command"))), width)[0].spans
        if not self.state.ended:
            return super().footer(width)
        offers = (
            ("undo", _("undo")),
            ("correct", _("correct")),
            ("command", _("command")),
            ("quit", _("quit")),
            ("help", _("help")),
        )
        return flow((self.hint_for(*offer) for offer in offers), width)[0].spans

    def preface(self, width: int) -> list[Row]:
        notices = [row for notice in self.session.notices for row in prose(translated(notice), width, "warn")]
        return [*super().preface(width), *notices]

    def panel_view(self, panel: str, width: int, height: int) -> View:
        return turn_view(self, width, height) if panel == "action" else super().panel_view(panel, width, height)
