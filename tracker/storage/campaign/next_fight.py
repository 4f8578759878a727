"""Plan the step from one fight to the next: which files the party is written to, and which scenario then has it."""

import os
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tracker.dice import StreamDice
from tracker.errors import BadFile, TrackerError, bad_file
from tracker.fight.schema import SHEET
from tracker.fight.state import Combatant
from tracker.messages import Message, keyword, phrase
from tracker.rules.interlude import Interlude, after_interlude
from tracker.storage.campaign.party import NOBODY_ALIVE, PARTY_COMMENT, back_up, left_out, team_members
from tracker.storage.campaign.party_edits import FinishedFight, PartyEdits
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_writable
from tracker.storage.disk.paths import free_name, is_bundled, next_scenario, own_copy, scenarios_folder
from tracker.storage.editing.draft import Draft, relative_name
from tracker.storage.editing.scenario_file import ScenarioFile, is_in_russian, set_in_text, values_of
from tracker.storage.saves.save_file import looks_like_save

# The file that keeps each of the party, by combatant id.
_Homes = dict[int, Path]


@dataclass
class Handover:
    """A plan for passing the party on to the next fight. Nothing is written until it is carried out."""

    party: list[Combatant]
    # The files in which the party is kept.
    homes: list[Path] = field(default_factory=list)
    writes: dict[Path, bytes] = field(default_factory=dict)
    next: Path | None = None
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: list[Combatant] = field(default_factory=list)

    def carry_out(self) -> list[Path]:
        """Write the files, and return their backups, which are all made before anything is replaced."""
        for path in self.writes:
            require_writable(path)
        backups = [back_up(path) for path in self.writes if path.exists()]
        save_together(self.writes)
        for home in self.homes:
            # A rest may leave the file as it was. Its time then tells the campaign's page that this was done.
            with suppress(OSError):
                os.utime(home)
        return backups


def after_rest(fight: FinishedFight, party: list[Combatant], interlude: Interlude, seed: int) -> FinishedFight:
    """Play the party's rest after a fight.

    The fight's save is not changed, and the dice are the same each time, so writing twice does no more than once.
    """
    dice = StreamDice(f"{seed}/interlude")
    now, casts, unused = after_interlude(fight.now, [member.id for member in party], interlude, dice)
    return fight._replace(now=now, casts=tuple(casts), unused=tuple(unused))


class _Source(NamedTuple):
    """A scenario that includes the party's files, and those files. Both are empty if none is known."""

    scenario: Path | None
    homes: _Homes


class _Destination(NamedTuple):
    """Where the party is written."""

    draft: Draft
    main_file: Path
    homes: _Homes
    # Those whom the GM has removed or renamed in the files. They are not written.
    missing: list[Combatant]
    # Whether the party came from bundled files, of which the GM has a copy already.
    is_existing_copy: bool


class Campaign:
    """A finished fight and the files around it. `following` is the scenario that the GM chose to play next."""

    def __init__(self, fight: FinishedFight, language: str = "en", comment: str = PARTY_COMMENT) -> None:
        self._fight = fight
        self._language = language
        self._comment = comment
        scenario = fight.opening.scenario
        self.file = Path(scenario.file) if scenario.file else None
        self._draft = _try_open(self.file)
        self.next_name = scenario.next
        if self._draft:
            # The file may have named its sequel since the fight began.
            self.next_name = self._draft.get(("next",)) or scenario.next
        self.next = next_scenario(self.file, str(self.next_name)) if self.next_name else None

    def _homes_in(self, draft: Draft | None, team: str, only_included: bool = False) -> _Homes:
        """Find the file of each of this team whom the draft has."""
        if draft is None:
            return {}
        now = self._fight.now
        homes = {}
        for combatant in team_members(now, team):
            entry = self._fight.entry_of(combatant, draft)
            if entry and not (only_included and draft.is_own(entry)):
                homes[combatant.id] = entry.file
        return homes

    def _find_source(self, team: str, following: Path | None) -> _Source:
        """Look for the party in the includes of the fight's own scenario, and then in the following scenario."""
        homes = self._homes_in(self._draft, team, only_included=True)
        if homes:
            return _Source(self.file, homes)
        homes = self._homes_in(_try_open(following), team)
        if any(self._fight.now[who].sheet.player for who in homes):
            return _Source(following, homes)
        return _Source(None, {})

    def home(self, team: str, following: Path | None) -> Path:
        """Return the file that the party came from. If none is known, use party.toml, unless it is another party's."""
        homes = self._find_source(team, following).homes
        if homes:
            players_files = [file for who, file in homes.items() if self._fight.now[who].sheet.player]
            files = players_files or list(homes.values())
            return own_copy(files[0])
        default = scenarios_folder() / "party.toml"
        if default.exists() and not self._homes_in(_try_open(default), team):
            return free_name(default.parent, "party").resolve()
        return default.resolve()

    def members(self, team: str, following: Path | None, with_allies: bool) -> list[Combatant]:
        """List who goes on. Where the party has a file, the scene's own allies stay behind unless asked for."""
        now = self._fight.now
        homes = self._find_source(team, following).homes
        whole_team = team_members(now, team)
        if with_allies or not homes:
            return whole_team

        def is_in_party(combatant: Combatant) -> bool:
            return combatant.id in homes or combatant.sheet.player

        return [member for member in whole_team if is_in_party(member) or any(map(is_in_party, now.owners(member)))]

    def plan(self, team: str, following: Path | None, file: Path | None = None, with_allies: bool = False) -> Handover:
        """Work out what to write. `file` takes the whole party, wherever it came from. Raises TrackerError."""
        party = self.members(team, following, with_allies)
        if all(member.condition == "dead" for member in party):
            raise TrackerError(NOBODY_ALIVE)
        draft, main_file, homes, missing, is_existing_copy = self._find_destination(party, team, following, file)
        party = [member for member in party if member not in missing]
        edits = PartyEdits(self._fight, draft)
        edits.write(homes)

        party_files = list(dict.fromkeys(map(own_copy, homes.values()))) or [main_file]
        handover = Handover(party, party_files, next=following)
        handover.left_out = left_out(self._fight.opening, self._fight.now, team, [*party, *missing])
        if missing:
            message = Message("Not written, since {file} no longer has them by these names: {names}.")
            names = ", ".join(member.name for member in missing)
            handover.warnings.append(message.filled(file=main_file.name, names=names))
        _describe_edits(handover, edits)

        files = {*draft.files.changed, *homes.values()}
        for path in sorted(files):
            _write_if_changed(handover, own_copy(path), draft.files.encoded(path))
            _copy_bundled(handover, path)
        if is_existing_copy or any(map(is_bundled, files)):
            _copy_bundled_sequels(handover, self.next)
        if following is not None:
            _include_party(handover, following)
        return handover

    def _find_destination(
        self, party: list[Combatant], team: str, following: Path | None, chosen: Path | None
    ) -> _Destination:
        main_file = self.home(team, following)
        scenario, homes = self._find_source(team, following)
        if chosen is not None and own_copy(chosen) != main_file:
            scenario = None
            homes = {}
            main_file = chosen.resolve()
        elif scenario is None and self._draft and self._draft.files.faults and self._draft.files.includes:
            # The faults may be why the party was not found.
            raise BadFile(self._draft.files.faults)

        # The GM may have edited the copy, so it is changed and not made again.
        is_existing_copy = main_file.exists() and any(map(is_bundled, homes.values()))
        missing = []
        file_for_newcomers = main_file
        if is_existing_copy or scenario is None:
            draft = self._open_for_writing(main_file)
            if is_existing_copy:
                missing = self._missing_from(draft, party, expected=homes)
            homes = self._homes_in(draft, team)
        else:
            draft = self._open_for_writing(scenario)
            if scenario == self.file:
                missing = self._missing_from(draft, party, expected=[member.id for member in party])
            # The draft knows a bundled party file by its original path, and not by that of its copy.
            file_for_newcomers = next((file for file in homes.values() if own_copy(file) == main_file), main_file)
        homes = {member.id: homes.get(member.id, file_for_newcomers) for member in party if member not in missing}
        return _Destination(draft, main_file, homes, missing, is_existing_copy)

    def _missing_from(self, draft: Draft, party: list[Combatant], expected: Container[int]) -> list[Combatant]:
        """List those who began the fight and are expected in the draft, but are not there."""
        began = [member for member in party if self._fight.first(member) and member.id in expected]
        return [member for member in began if self._fight.entry_of(member, draft) is None]

    def _open_for_writing(self, path: Path) -> Draft:
        """Open a file, or start a new one. Raises BadFile if it has faults."""
        if looks_like_save(path):
            raise bad_file(path, Message("This is a saved fight. Choose another file."))
        text = None if path.exists() else f"# {self._comment}\n"
        draft = Draft(path.resolve(), text, self._language, keeps_unsaved=False)
        if draft.files.faults:
            raise BadFile(draft.files.faults)
        return draft


def _try_open(path: Path | None) -> Draft | None:
    with suppress(TrackerError):
        if path is not None and path.is_file() and not looks_like_save(path):
            return Draft(path.resolve(), keeps_unsaved=False)
    return None


def _key_list(keys: list[str]) -> str:
    return phrase((keyword(key, SHEET.words.twin(key)) for key in keys), ", ")


def _describe_edits(handover: Handover, edits: PartyEdits) -> None:
    if edits.conflicts:
        message = Message("{names}: the file has changed since this fight began. What the fight left replaces that.")
        handover.warnings.append(message.filled(names=", ".join(edits.conflicts)))
    for name, keys in edits.left_behind.items():
        message = Message("{name}: what only this scenario gives is left behind ({keys}).")
        handover.warnings.append(message.filled(name=name, keys=_key_list(keys)))
    altered = [phrase((name, _key_list(keys)), ": ") for name, keys in edits.altered.items() if keys]
    lasting_changes = [*altered, *edits.redefined]
    if lasting_changes:
        handover.notes.append(Message("Also changed for good: {what}.", what=phrase(lasting_changes, "; ")))


def _write_if_changed(handover: Handover, path: Path, data: bytes) -> None:
    if not path.is_file() or ScenarioFile.read(path).data != data:
        handover.writes[path] = data


def _copy_bundled(handover: Handover, file: Path) -> None:
    """Plan copies of a bundled file and its includes, where the GM has none yet."""
    draft = _try_open(file) if is_bundled(file) else None
    if draft is None:
        return
    for path in draft.files.paths:
        if not own_copy(path).exists():
            handover.writes.setdefault(own_copy(path), ScenarioFile.read(path).data)


def _copy_bundled_sequels(handover: Handover, file: Path | None) -> None:
    """Plan copies of the rest of a bundled evening, so that each part includes the copy of the party."""
    seen = set()
    while file is not None and is_bundled(file) and file not in seen:
        seen.add(file)
        _copy_bundled(handover, file)
        name = values_of(ScenarioFile.read(file).text).get("next")
        file = next_scenario(file, name) if name else None


def _include_party(handover: Handover, following: Path) -> None:
    """Make the following scenario begin with the party as it is written now."""
    target = own_copy(following)
    draft = _try_open(target if target.exists() else following)
    if draft is None:
        raise bad_file(following, Message("This is not a scenario that can be opened. Choose another."))
    files = draft.files
    included = files.paths
    if is_bundled(files.path):
        included = list(map(own_copy, included))
    not_included = [home for home in handover.homes if home not in included]
    has_players = files.reading is not None and any(sheet.player for sheet in files.reading.scenario.combatant)
    if has_players and not_included == handover.homes:
        message = Message("{file} has players of its own, so it will not begin with this party.", file=following.name)
        handover.warnings.append(message)
        return
    handover.next = target
    _copy_bundled_sequels(handover, following)
    if not_included:
        names = [*files.includes, *(relative_name(home, target.parent) for home in not_included)]
        text = set_in_text(files.text, following, ("include",), names, bool(is_in_russian(files.text)))
        handover.writes[target] = ScenarioFile.read(files.path).encode(text)
        handover.warnings.append(Message("{file} will include the party.", file=following.name))
