"""The form between two fights: the party rests, is written back to its file, and goes on to the next scenario."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.errors import TrackerError
from tracker.fight.schema import readers
from tracker.fight.state import State, opening_state
from tracker.rules.healing import Healing
from tracker.rules.interlude import MOST_DAYS, MOST_MINUTES, Interlude, Recovery
from tracker.storage.campaign.next_fight import Campaign, Handover, after_rest
from tracker.storage.campaign.party import PARTY_COMMENT, party_team, survivors
from tracker.storage.campaign.party_edits import FinishedFight
from tracker.storage.disk.paths import is_bundled, typed_path
from tracker.storage.scenario.index import list_scenarios, read_listed
from tracker.text.language.i18n import _, language
from tracker.text.language.labels import team_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.text.reports.handover import (
    after_fight_text,
    files_text,
    healing_text,
    hurt_warnings,
    left_out_text,
    unused_text,
)
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.fields import Field, FlagField, NumberField, PickField, TextField
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.base import Hints
from tracker.ui.screens.dialogs import PAGE_LINES
from tracker.ui.screens.form import FormDialog
from tracker.ui.widgets.lines import Lines


def _short_path(path: Path) -> str:
    """Write a path from the working folder or else from the home folder, if it is inside one of them."""
    for folder, prefix in ((Path.cwd(), ""), (Path.home(), "~")):
        with suppress(ValueError):
            return str(Path(prefix, path.relative_to(folder)))
    return str(path)


def _next_scenario_choices(campaign: Campaign) -> dict[Path | None, str]:
    """List where the party can go on to, with a name for each choice.

    The scenario that this one names comes first, then staying here (None), then the scenarios in the same folder,
    and then the GM's others.
    """
    choices: dict[Path | None, str] = {}
    if campaign.next:
        choices[campaign.next.resolve()] = campaign.next.stem
    choices[None] = _("stay here")
    folders = [campaign.file.parent] if campaign.file else []
    kinds = {listed.path.resolve(): listed.kind for listed in list_scenarios(language() == "ru", *folders)}
    for path in sorted(kinds, key=lambda path: path.parent not in folders):
        is_another = path != campaign.file and path.stem not in choices.values()
        if is_another and kinds[path] != "party" and not is_bundled(path):
            choices[path] = path.stem
    titles = {path: read_listed(path).title for path in choices if path}
    for path, title in titles.items():
        # Those that share a title keep the names of their files.
        if list(titles.values()).count(title) == 1:
            choices[path] = title
    return choices


def _team_choices(state: State) -> dict[str, str]:
    """Label each team with its number of survivors."""
    teams = [state.side_of(combatant) for combatant in state.everyone()] or ["players"]
    return {team: f"{team_label(team)} ({len(survivors(state, team))})" for team in dict.fromkeys(teams)}


def _has_healer(state: State) -> bool:
    for combatant in state.everyone():
        if any(state.scenario.ability[key].heal for key in state.abilities(combatant)):
            return True
        if any(protocol.heals_every for _key, protocol in state.protocols(combatant).values()):
            return True
    return False


def _member_rows(name: str, condition: str, width: int) -> list[Row]:
    """Draw a party member's name, with its condition wrapped beside it."""
    margin = len(name) + 2
    first, *rest = prose(condition, max(10, width - margin)) or [Row()]
    rows = [Row([Span(f"{name}: ", "strong"), *first.spans])]
    for row in rest:
        rows.append(Row([Span(" " * margin), *row.spans]))
    return rows


class InterludeScreen(FormDialog):
    """The form for the rest, with a preview of the party after it and of the files that will be written."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", f"scroll_party(-{PAGE_LINES})", priority=True),
        Binding("pagedown", f"scroll_party({PAGE_LINES})", priority=True),
    ]

    def __init__(self, app_state: AppState, request: requests.CarryOn) -> None:
        self._request = request
        # These two stay as the fight ended, before any rest.
        self._fight = FinishedFight(opening_state(request.scenario), request.state)
        self._campaign = Campaign(self._fight)

        # The preview, and the entries of the fields that it was made for.
        self._preview = Lines(self._preview_rows, "handover", "scrolls")
        self._previewed_entries: object = None
        self._plan: Handover | TrackerError = TrackerError()
        self._member_conditions: list[tuple[str, str]] = []
        self._hurt_warnings: list[str] = []
        self._healing_text = ""
        self._unused_text = ""
        self._has_allies = False

        fields = [*self._make_rest_fields(), *self._make_handover_fields()]
        super().__init__(app_state, _("Rest and go on"), fields)
        self.changed()

    def _make_rest_fields(self) -> list[Field]:
        """Make the fields that say how the party rests."""
        healings: dict[Healing, str] = {"none": _("nobody"), "outright": _("everyone, outright")}
        if _has_healer(self._request.state):
            healings = {"serious": _("serious wounds"), "all": _("all wounds"), **healings}
        recoveries: dict[Recovery, str] = {"none": _("as it is"), "reload": _("reload"), "rest": _("a full rest")}
        self._minutes = NumberField(_("minutes pass"), None, readers.Number(0, MOST_MINUTES), "m")
        self._days = NumberField(_("days pass"), None, readers.Number(0, MOST_DAYS), "d")
        self._stops_bleeding = FlagField(_("stop bleeding"), key="t")
        self._healing = PickField(_("heal"), healings, key="h")
        self._recovery = PickField(_("gear"), recoveries, key="r")
        return [self._minutes, self._days, self._stops_bleeding, self._healing, self._recovery]

    def _make_handover_fields(self) -> list[Field]:
        """Make the fields that say who goes on, to which scenario, and in which file."""
        state = self._request.state
        self._team = PickField(_("side"), _team_choices(state), party_team(state), "s")
        self._allies = FlagField(_("allies come too"), key="a")
        self._allies.is_shown = lambda: self._has_allies
        party_file = self._campaign.home(self._team.value, self._campaign.next)
        self._default_file = _short_path(party_file)
        self._file = TextField(_("file"), key="f").suggest(self._default_file)
        scenarios = {path: name for path, name in _next_scenario_choices(self._campaign).items() if path != party_file}
        self._next_scenario = PickField[Path | None](_("next scenario"), scenarios, next(iter(scenarios)), "n")
        return [self._next_scenario, self._team, self._allies, self._file]

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._preview

    def action_scroll_party(self, lines: int) -> None:
        self._preview.scroll_by(lines)

    def _plan_handover(self) -> Handover:
        """Rest the party as the fields say, and plan what to write. This also updates the preview's texts."""
        team = self._team.value
        next_scenario = self._next_scenario.value
        with_allies = self._allies.value
        minutes = self._minutes.value or 0
        days = self._days.value or 0
        interlude = Interlude(minutes, self._stops_bleeding.value, self._recovery.value, self._healing.value, days)
        members = self._campaign.members(team, next_scenario, with_allies)
        rested = after_rest(self._fight, members, interlude, self._request.seed)
        campaign = Campaign(rested, language(), translated(PARTY_COMMENT))
        named_file = None
        if self._file.value not in ("", self._default_file):
            named_file = typed_path(self._file.value)
        handover = campaign.plan(team, next_scenario, named_file, with_allies)

        self._member_conditions = [
            (member.name, after_fight_text(rested.now, member, rested.first(member))) for member in handover.party
        ]
        self._hurt_warnings = hurt_warnings(rested.now, handover.party)
        self._healing_text = healing_text(rested.now, rested.casts) if rested.casts else ""
        if rested.casts and days:
            self._healing_text = f"{_('The days pass first, and then what is left is healed.')}\n{self._healing_text}"
        self._unused_text = unused_text(rested.now, rested.unused) if rested.unused else ""
        return handover

    def _entries(self) -> list[object]:
        return [field.entered for field in self.fields]

    def _update_default_file(self) -> None:
        """Make the file follow the side and the next scenario, unless the GM has named another."""
        is_default = self._file.entered == self._default_file
        party_file = self._campaign.home(self._team.value, self._next_scenario.value)
        self._default_file = _short_path(party_file)
        if is_default:
            self._file.text = self._default_file

    def changed(self) -> None:
        if self._previewed_entries == self._entries():
            return
        self._update_default_file()
        team = self._team.value
        next_scenario = self._next_scenario.value
        with_allies = self._campaign.members(team, next_scenario, True)
        without_allies = self._campaign.members(team, next_scenario, False)
        self._has_allies = len(with_allies) > len(without_allies)
        self._previewed_entries = self._entries()
        try:
            self._plan = self._plan_handover()
        except TrackerError as error:
            self._plan = error

    def on_input_changed(self) -> None:
        self.changed()
        super().on_input_changed()

    def _preview_rows(self, width: int) -> list[Row]:
        plan = self._plan
        if isinstance(plan, TrackerError):
            return prose(translated(plan), width, "bad")
        rows = []
        for warning in self._warnings(plan):
            rows += prose(warning, width, "warn")
        if self._healing_text:
            rows += prose(self._healing_text, width, "good")
        for name, condition in self._member_conditions:
            rows += _member_rows(name, condition, width)
        if self._unused_text:
            rows += prose(self._unused_text, width, "dim")
        for note in plan.notes:
            rows += prose(translated(note), width)
        if plan.left_out:
            rows += prose(left_out_text(self._fight.now, self._team.value, plan.left_out), width, "dim")
        return rows + prose(files_text(list(plan.writes)), width, "dim")

    def _warnings(self, plan: Handover) -> list[str]:
        warnings = []
        if not self._request.state.ended:
            warnings.append(_("The fight has not ended."))
        next_name = self._campaign.next_name
        if next_name and not self._campaign.next:
            text = _("The next scenario, “{name}”, is not there. Write it, or check the name.")
            warnings.append(text.format(name=next_name))
        warnings += map(translated, plan.warnings)
        return warnings + self._hurt_warnings

    def submit(self) -> str | None:
        # The files may have changed while the form was open, so the preview's plan is not used.
        handover = self._plan_handover()
        handover.carry_out()
        if handover.next is None:
            paths = ", ".join(map(_short_path, handover.homes))
            return _("The party is in {path}.").format(path=paths)
        self.close_then(partial(self._request.go, handover.next))
        return None

    def hints(self) -> Hints:
        _enter, *others = super().hints()
        text = _("write and go on") if self._next_scenario.value else _("write it")
        return [("enter", text), *others]
