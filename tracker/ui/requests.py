"""The requests that a screen may make of the app. They are plain values, so that no screen imports another."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tracker.fight.commands import Define, SetRules
from tracker.fight.definitions import HouseRules
from tracker.fight.history import History
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.session import Session
from tracker.text.render.spans import Tone
from tracker.ui.actions import Action, Actions

if TYPE_CHECKING:
    from tracker.storage.campaign.files import CampaignFiles
    from tracker.storage.editing.draft import Draft


class AppRequest(Struct):
    """The base of all requests. Those down to `Quit` replace the open screen, and the rest open over it."""


class GoHome(AppRequest): ...


class Prepare(AppRequest):
    """Open a scenario for editing before the fight."""

    # None begins a new encounter.
    path: Path | None = None
    # The party file that a new encounter includes, and is kept beside.
    party: Path | None = None


class ShowCampaign(AppRequest):
    """Open a campaign's page."""

    campaign: "CampaignFiles"
    # The save of the fight to highlight.
    fight: Path | None = None


class Play(AppRequest):
    """Open the table on a session. A fight with no save yet gets a new one."""

    session: Session


class PlayScenario(AppRequest):
    """Start a new fight from a scenario in memory."""

    scenario: Scenario


class PlayFile(AppRequest):
    """Open the table on a scenario file or a save."""

    path: Path


class PlayNext(AppRequest):
    """Start the party's next fight. The players' links carry over to it from the session `after`."""

    path: Path
    after: Session


class ReplayFile(AppRequest):
    """Step through a saved fight."""

    path: Path


class WatchFile(AppRequest):
    """Show the players' screen for a save."""

    path: Path


class Quit(AppRequest): ...


class ShowHelp(AppRequest):
    actions: Actions
    rules: HouseRules | None = None
    leading: Sequence[str] = ()


class ShowSettings(AppRequest):
    # The actions whose keys can be changed from here.
    actions: Actions


class ShowPalette(AppRequest):
    """Open the searchable list of actions."""

    actions: Actions
    # The argument for the actions' `applies` and `run`.
    host: object
    leading: Sequence[str] = ()

    @property
    def offered(self) -> list[Action[Any]]:
        """The actions that can be used now, except the palette itself."""
        return [action for action in self.actions if action.applies(self.host) and action.id != "palette"]


class ShowSummary(AppRequest):
    history: History


class Export(AppRequest):
    history: History


class CarryOn(AppRequest):
    """Rest the party, write it back to its file, and go on to the next scenario."""

    # The scenario as it was when the fight began.
    scenario: Scenario
    state: State
    seed: int
    # Leaves this fight for the scenario in that file, asking first if something would be lost.
    go: Callable[[Path], object]


class Simulate(AppRequest):
    """Open the simulator on a session's fight."""

    session: Session


class Balance(AppRequest):
    """Simulate a scenario with different values of one of its numbers."""

    # The value that is chosen is applied to it, as one edit.
    draft: "Draft"
    # Whether to search for a chance to win, or only to compare.
    is_aimed: bool = True
    # The combatant whose numbers are listed first.
    who: str | None = None


class EditSheet(AppRequest):
    """Open the editor of a combatant's sheet during a fight."""

    state: State
    who: int
    # Called with the `changes` of a `commands.Edit`, if there are any. A TrackerError from it keeps the editor open.
    apply: Callable[[dict[str, Any]], object]


class EditDefinition(AppRequest):
    """Open the editor of a weapon, grenade, ability or condition during a fight."""

    state: State
    # The combatant to whom the defined thing can be given.
    who: int | None
    # The command that is being corrected.
    old: Define | None
    # Called with the command, and whether to give the thing to `who`. A TrackerError from it keeps the editor open.
    apply: Callable[[Define, bool], object]


class EditRules(AppRequest):
    """Open the editor of the house rules during a fight."""

    state: State
    # The command that is being corrected.
    old: SetRules | None
    apply: Callable[[SetRules], object]


class ShowMessage(AppRequest):
    """Show a message on whichever screen is open."""

    text: str
    tone: Tone = "plain"
