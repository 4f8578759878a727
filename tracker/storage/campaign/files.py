"""A campaign is a party file, the encounters that include it and the fights played from them."""

from collections.abc import Container
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from tracker.fight.state import Combatant, State, opening_state
from tracker.storage.campaign.fights import belongings, fight_details, was_left_behind
from tracker.storage.disk.paths import is_bundled, next_scenario, own_copy, resolved
from tracker.storage.saves.index import SaveSummary, move_save
from tracker.storage.saves.origins import note_moves
from tracker.storage.scenario.index import ListedScenario, is_party, read_listed
from tracker.storage.scenario.reading import Reading

Readings = dict[Path, Reading]
_COMMON_NAMES = ("party", "отряд")
_MOST_NAMES_IN_TITLE = 3


@dataclass
class CampaignFiles:
    """The files of one campaign. Every path is resolved, except those of the saves."""

    party: Path
    # The party file's own reading, or an encounter's if the file does not hold the whole party by itself.
    reading: Reading
    # In the order in which they are meant to be played.
    encounters: Readings
    # The earliest first.
    fights: list[SaveSummary] = field(default_factory=list)
    # The scenario of each fight, by its save. It may be gone.
    played_from: dict[Path, Path] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """The party file's title. A file that has none and a common name goes by its folder, or its players."""
        if self.reading.files[0].resolve() == self.party and self.reading.scenario.title != self.party.stem:
            return self.reading.scenario.title
        if self.party.stem.rstrip("-0123456789") not in _COMMON_NAMES:
            return self.party.stem
        if self.party.stem in _COMMON_NAMES and self.party.parent.name not in ("", "scenarios"):
            return self.party.parent.name
        players = [sheet.name for sheet in self.reading.scenario.combatant if sheet.player]
        if len(players) > _MOST_NAMES_IN_TITLE:
            return ", ".join(players[:_MOST_NAMES_IN_TITLE]) + "…"
        return ", ".join(players) or self.party.stem

    def file_of(self, name: str) -> Path:
        """Return the file that a member is written in."""
        return _file_of(self.reading, name)

    def party_state(self) -> tuple[State, list[Combatant]]:
        """Return the party as its files have it now, and a state to describe it in."""
        state = opening_state(self.reading.scenario)
        if self.reading.files[0].resolve() == self.party:
            return state, list(state.roster)
        files = {self.party, *files_with_players(self.reading)}
        return state, [member for member in state.roster if self.file_of(member.name) in files]

    def unplayed(self) -> list[Path]:
        """List the encounters with no fight. A bundled one and the GM's copy of it count as one."""
        played = set(map(_copy_if_bundled, self.played_from.values()))
        return [file for file in self.encounters if _copy_if_bundled(file) not in played]

    def next_encounter(self) -> ListedScenario | None:
        """Return the encounter that the last fight's names as its next, or else the first that is not played."""
        if self.fights:
            last = self.played_from[self.fights[-1].path]
            reading = self.encounters.get(own_copy(last)) or self.encounters.get(last)
            following = following_file(reading) if reading else None
            if following is not None:
                return read_listed(following)
        return next(map(read_listed, self.unplayed()), None)

    def is_left_behind(self, fight: SaveSummary) -> bool:
        """Say whether a fight ended and was never carried over, by how the party began the next or stands now."""
        if not fight.over:
            return False
        details = fight_details(fight.path)
        later_fights = self.fights[self.fights.index(fight) + 1 :]
        if later_fights:
            return was_left_behind(details, fight_details(later_fights[0].path).before, may_have_rested=True)
        written = datetime.fromtimestamp(self.party.stat().st_mtime)
        return was_left_behind(details, belongings(*self.party_state()), may_have_rested=written > fight.modified)

    def fights_elsewhere(self) -> list[SaveSummary]:
        """List the fights that would stay behind if the folder were copied to another computer."""
        return [fight for fight in self.fights if not fight.path.resolve().is_relative_to(self.party.parent)]

    def gather_fights(self) -> None:
        """Move the saves into the campaign's folder. Later fights are saved there too. Raises BadFile."""
        for fight in self.fights_elsewhere():
            scenario = self.played_from[fight.path]
            moved = move_save(fight.path, self.party.parent / "saves")
            note_moves([(fight.origin, moved, scenario)])


def _copy_if_bundled(file: Path) -> Path:
    return own_copy(file) if is_bundled(file) else file


def _file_of(reading: Reading, name: str) -> Path:
    return Path(reading.origins[name].document.file).resolve()


def files_with_players(reading: Reading) -> list[Path]:
    """List the included files in which an encounter's players are written."""
    names = {reading.origins[sheet.name].document.file for sheet in reading.scenario.combatant if sheet.player}
    files = {resolved(Path(name), reading.files) for name in names}
    return [file for file in reading.files[1:] if file in files]


def party_of(reading: Reading) -> Path | None:
    """Return an encounter's party file: the first of its includes that has all its included players."""
    files = files_with_players(reading)
    if not files:
        return None
    for include in reading.files[1:]:
        included = read_listed(include, full_path=include).reading
        if included and set(files) <= set(included.files) and is_party(included, is_included=True):
            return include
    return files[0]


def following_file(reading: Reading, known: Container[Path] = ()) -> Path | None:
    name = reading.scenario.next
    found = next_scenario(reading.files[0], name) if name else None
    return resolved(found, known) if found else None
