"""What a screen may ask of the app. They are plain values, so that no screen imports another."""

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
    from tracker.storage.editing.draft import Draft


class AppRequest(Struct):
    """Those down to `Quit` replace the open screen. The rest open over it."""


class GoHome(AppRequest): ...


class Prepare(AppRequest):
    # None begins a new encounter.
    path: Path | None = None


class Play(AppRequest):
    """A fight with no save yet gets a new one."""

    session: Session


class PlayScenario(AppRequest):
    scenario: Scenario


class PlayFile(AppRequest):
    path: Path


class PlayNext(AppRequest):
    """The party's next fight, to which the players' links go with it."""

    path: Path
    after: Session


class ReplayFile(AppRequest):
    path: Path


class WatchFile(AppRequest):
    path: Path


class Quit(AppRequest): ...


class ShowHelp(AppRequest):
    actions: Actions
    rules: HouseRules | None = None
    leading: Sequence[str] = ()


class ShowSettings(AppRequest):
    # Those whose keys can be changed from here.
    actions: Actions


class ShowPalette(AppRequest):
    actions: Actions
    # What their `applies` and `run` are given.
    host: object
    leading: Sequence[str] = ()

    @property
    def offered(self) -> list[Action[Any]]:
        return [action for action in self.actions if action.applies(self.host) and action.id != "palette"]


class ShowSummary(AppRequest):
    history: History


class Export(AppRequest):
    history: History


class CarryOn(AppRequest):
    """Rest the party, write it back to its file, and go on to the next scenario."""

    # As the fight began.
    scenario: Scenario
    state: State
    seed: int
    # Leaves this fight for the scenario in that file, asking first if something would be lost.
    go: Callable[[Path], object]


class Simulate(AppRequest):
    session: Session


class Balance(AppRequest):
    # The value that is chosen is applied to it, as one edit.
    draft: "Draft"
    # Whether to search for a chance to win, or only to compare.
    is_aimed: bool = True
    # The combatant whose numbers are listed first.
    who: str | None = None


class EditSheet(AppRequest):
    state: State
    who: int
    # Given the `changes` of a `commands.Edit`, if there are any. A TrackerError from it keeps the editor open.
    apply: Callable[[dict[str, Any]], object]


class EditDefinition(AppRequest):
    state: State
    # To whom it can be handed.
    who: int | None
    # The command that is being corrected.
    old: Define | None
    # Given the command, and whether to hand the thing over. A TrackerError from it keeps the editor open.
    apply: Callable[[Define, bool], object]


class EditRules(AppRequest):
    state: State
    old: SetRules | None
    apply: Callable[[SetRules], object]


class ShowMessage(AppRequest):
    """Show a message on whichever screen is open."""

    text: str
    tone: Tone = "plain"
