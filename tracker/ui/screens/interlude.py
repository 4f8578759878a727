"""Between two fights: the party rests, is written back to its file, and goes on to the next scenario."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.fight.schema import readers
from tracker.fight.state import opening_state
from tracker.rules.healing import Healing
from tracker.rules.interlude import MOST_MINUTES, Interlude, Recovery
from tracker.storage.campaign.next_fight import Campaign, Handover, after_rest
from tracker.storage.campaign.party import PARTY_COMMENT, party_team, survivors
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.disk.paths import is_bundled, typed_path
from tracker.storage.scenario.index import list_scenarios
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import team_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.text.reports.handover import after_fight_text, files_text, healing_text, hurt_warnings, left_out_text
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields import FlagField, NumberField, PickField, TextField
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PAGE
from tracker.ui.screens.form import FormDialog
from tracker.ui.widgets.lines import Lines


def _short(path: Path) -> str:
    for folder, start in ((Path.cwd(), ""), (Path.home(), "~")):
        with suppress(ValueError):
            return str(Path(start, path.relative_to(folder)))
    return str(path)


def _sequels(campaign: Campaign) -> dict[Path | None, str]:
    """The one that is named, those beside this one, and then the GM's others."""
    folders = [campaign.file.parent] if campaign.file else []
    listed = {each.path.resolve(): each.kind for each in list_scenarios(language() == "ru", *folders)}
    names: dict[Path | None, str] = {campaign.next.resolve(): campaign.next.stem} if campaign.next else {}
    names[None] = _("stay here")
    for path in sorted(listed, key=lambda path: path.parent not in folders):
        is_another = path != campaign.file and path.stem not in names.values()
        if is_another and listed.get(path) != "party" and not is_bundled(path):
            names[path] = path.stem
    return names


class InterludeScreen(FormDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", f"scroll_party(-{PAGE})", priority=True),
        Binding("pagedown", f"scroll_party({PAGE})", priority=True),
    ]

    def __init__(self, app_state: AppState, request: requests.CarryOn) -> None:
        state = request.state
        self._request = request
        self._fight = FinishedFight(opening_state(request.scenario), state)
        self._first = campaign = Campaign(self._fight)
        teams = dict.fromkeys(map(state.team, state.everyone())) or {"players": None}
        sides = {each: f"{team_label(each)} ({len(survivors(state, each))})" for each in teams}
        recoveries: dict[Recovery, str] = {"none": _("as it is"), "reload": _("reload"), "rest": _("a full rest")}
        self._minutes = NumberField(_("minutes pass"), None, readers.Number(0, MOST_MINUTES), "m")
        self._treats = FlagField(_("stop bleeding"), key="t")
        healings: dict[Healing, str] = {"serious": _("serious wounds"), "all": _("all wounds"), "none": _("nobody")}
        self._healing = PickField(_("heal"), healings, key="h")
        self._healing.is_shown = lambda: has_healer
        has_healer = any(state.scenario.ability[key].heal for one in state.everyone() for key in state.abilities(one))
        self._recovery = PickField(_("gear"), recoveries, key="r")
        self._team = PickField(_("side"), sides, party_team(state), "s")
        self._allies = FlagField(_("allies come too"), key="a")
        self._usual = _short(home := campaign.home(self._team.value, campaign.next))
        sequels = {path: name for path, name in _sequels(campaign).items() if path != home}
        self._next = PickField[Path | None](_("next scenario"), sequels, next(iter(sequels)), "n")
        self._file = TextField(_("File"), key="f").suggest(self._usual)
        self._allies.is_shown = lambda: self._has_allies
        self._preview = Lines(self._preview_rows, "handover", "scrolls")
        self._has_allies = False
        self._lines: list[tuple[str, str]] = []
        self._hurt: list[str] = []
        self._healed = ""
        self._plan: Handover | TrackerError = TrackerError()
        self._planned: object = None
        fields = [
            self._minutes,
            self._treats,
            self._healing,
            self._recovery,
            self._next,
            self._team,
            self._allies,
            self._file,
        ]
        super().__init__(app_state, _("Rest and go on"), fields)
        self.changed()

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._preview

    def action_scroll_party(self, lines: int) -> None:
        self._preview.scroll_by(lines)

    def _handover(self) -> Handover:
        team = self._team.value
        following = self._next.value
        allies = self._allies.value
        interlude = Interlude(self._minutes.value or 0, self._treats.value, self._recovery.value, self._healing.value)
        fight = after_rest(self._fight, self._first.members(team, following, allies), interlude, self._request.seed)
        campaign = Campaign(fight, language(), translated(PARTY_COMMENT))
        named = None if self._file.value in ("", self._usual) else typed_path(self._file.value)
        handover = campaign.plan(team, following, named, allies)
        self._lines = [(one.name, after_fight_text(fight.now, one, fight.first(one))) for one in handover.party]
        self._hurt = hurt_warnings(fight.now, handover.party)
        self._healed = healing_text(fight.now, fight.casts) if fight.casts else ""
        return handover

    def changed(self) -> None:
        if self._planned == [field.entered for field in self.fields]:
            return
        team = self._team.value
        following = self._next.value
        # The file follows the side and the next scenario until the GM names one.
        was = self._usual
        self._usual = _short(self._first.home(team, following))
        if self._file.entered == was:
            self._file.text = self._usual
        everyone, party = (self._first.members(team, following, each) for each in (True, False))
        self._has_allies, self._planned = len(everyone) > len(party), [field.entered for field in self.fields]
        try:
            self._plan = self._handover()
        except TrackerError as error:
            self._plan = error

    def on_input_changed(self) -> None:
        self.changed()
        super().on_input_changed()

    def _preview_rows(self, width: int) -> list[Row]:
        plan = self._plan
        if isinstance(plan, TrackerError):
            return prose(translated(plan), width, "bad")
        rows = [row for each in self._warnings(plan) for row in prose(each, width, "warn")]
        rows += prose(self._healed, width, "good") if self._healed else []
        for name, condition in self._lines:
            first, *rest = prose(condition, max(10, width - len(name) - 2)) or [Row()]
            rows.append(Row([Span(f"{name}: ", "strong"), *first.spans]))
            rows += [Row([Span(" " * (len(name) + 2)), *row.spans]) for row in rest]
        rows += [row for note in plan.notes for row in prose(translated(note), width)]
        if plan.left_out:
            rows += prose(left_out_text(self._fight.now, self._team.value, plan.left_out), width, "dim")
        return rows + prose(files_text(list(plan.writes)), width, "dim")

    def _warnings(self, plan: Handover) -> list[str]:
        name = self._first.next_name
        is_over = self._request.state.ended
        missing = _("The next scenario, “{name}”, is not there. Write it, or check the name.").format(name=name)
        return [
            *([] if is_over else [_("The fight has not ended.")]),
            *([missing] if name and not self._first.next else []),
            *map(translated, plan.warnings),
            *self._hurt,
        ]

    def submit(self) -> str | None:
        # The files may have changed while the form was open.
        handover = self._handover()
        handover.carry_out()
        done = _("The party is in {path}.").format(path=", ".join(map(_short, handover.homes)))
        if handover.next is None:
            return done
        self.close_then(partial(self._request.go, handover.next))
        return None

    def hints(self) -> Hints:
        _enter, *others = super().hints()
        return [("enter", _("write and go on") if self._next.value else _("write it")), *others]
