"""Find campaigns and their fights, also after a campaign's folder was moved or copied."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tracker.errors import bad_file
from tracker.fight.spelling import plain
from tracker.messages import Message
from tracker.storage.campaign.fights import fight_details
from tracker.storage.campaign.files import CampaignFiles, Readings, files_with_players, following_file, party_of
from tracker.storage.disk.paths import data_folder, is_bundled, own_copy, subfolders, toml_files
from tracker.storage.saves.index import SaveSummary, saves_in
from tracker.storage.saves.origins import OriginFinder, note_moves, origin_name, remember_folder, remembered_folders
from tracker.storage.saves.save_file import looks_like_save
from tracker.storage.scenario.index import is_party, is_scenario_file, read_listed

# Saved fights, each with the path that its scenario was last known at.
_Origins = dict[SaveSummary, Path]


def _in_playing_order(encounters: Readings) -> Readings:
    """Sort by name, but put one that another names as its next straight after that one."""
    following = {file: following_file(reading, encounters) for file, reading in encounters.items()}
    sequels = set(following.values())
    ordered: Readings = {}
    for start in sorted(encounters, key=lambda file: (file in sequels, file)):
        file: Path | None = start
        while file is not None and file in encounters and file not in ordered:
            ordered[file] = encounters[file]
            file = following[file]
    return ordered


def _read_folders(folders: Iterable[Path], known: Readings | None = None) -> Readings:
    """Return the `known` readings and those of the other scenarios in these folders."""
    readings = dict(known or {})
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        unread = [path for path in toml_files(folder) if path not in readings]
        for path in filter(is_scenario_file, unread):
            reading = read_listed(path).reading
            if reading is not None:
                readings[reading.files[0]] = reading
    return readings


def _usual_folders() -> list[Path]:
    own = [Path("scenarios"), data_folder() / "scenarios"]
    return [Path(), *own, *subfolders(own[0]), *subfolders(own[1]), *remembered_folders()]


def _parties_in(readings: Readings) -> list[Path]:
    """List the party files that these encounters include, and those among them that nothing includes yet."""
    included = {file for reading in readings.values() for file in reading.files[1:]}
    parties = []
    for file, reading in readings.items():
        if not is_party(reading, file in included):
            parties.append(party_of(reading))
        elif file not in included:
            parties.append(file)
    return list(dict.fromkeys(filter(None, parties)))


def _without_fights(party: Path, readings: Readings) -> CampaignFiles:
    """Raises BadFile if neither the party file nor any encounter that includes it can be read."""
    readings = _read_folders([party.parent, *subfolders(party.parent)], readings)
    including = {file: reading for file, reading in readings.items() if party in reading.files[1:]}
    encounters = _in_playing_order(including)
    listed = read_listed(party)
    reading = listed.reading
    first = next(iter(encounters.values()), None)
    if first and (reading is None or not set(files_with_players(first)) <= set(reading.files)):
        reading = first
    if reading is None:
        assert listed.fault is not None
        raise listed.fault
    return CampaignFiles(party, reading, encounters)


def _exists(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - this one never raises on an odd name


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - nor does this one


def _has_same_players(campaign: CampaignFiles, save: SaveSummary) -> bool:
    """Say whether at least half of a fight's players are in the party."""
    details = fight_details(save.path)
    names = {plain(sheet.name) for sheet in campaign.reading.scenario.combatant}
    shared = names.intersection(details.players)
    return bool(shared) and 2 * len(shared) >= len(details.players)


def _old_place(file: Path, encounter: Path, origin: Path) -> Path:
    """Return where a file would have been when this encounter was at `origin`."""
    if file.anchor != encounter.anchor:
        return file
    return Path(os.path.normpath(origin.parent / os.path.relpath(file, encounter.parent)))


def _was_copied(campaign: CampaignFiles, save: SaveSummary, origin: Path, encounter: Path) -> bool:
    """Say whether a save came here in a copy of the folder that it was played in."""
    path = save.path.resolve()
    if not path.is_relative_to(campaign.party.parent.parent):
        return False
    original = _old_place(path, encounter, origin)
    return original != path and _exists(original)


def _scenario_of(campaign: CampaignFiles, save: SaveSummary, origin: Path) -> Path | None:
    """Return where a fight's scenario is now, if the fight is this campaign's."""
    if origin in campaign.encounters:
        return origin
    name = origin_name(save.origin)
    for encounter in campaign.encounters:
        if encounter.name != name or is_bundled(origin):
            continue
        # If the party is still at the old place, only the encounter has gone, and this is another campaign.
        old_party = _old_place(campaign.party, encounter, origin)
        is_another = _exists(old_party) and old_party.resolve() != campaign.party
        has_moved = not _exists(origin) and not is_another
        if (has_moved or _was_copied(campaign, save, origin, encounter)) and _has_same_players(campaign, save):
            return encounter
    # An encounter that was renamed or deleted, a bundled one, or one in which the party began before it had a file.
    folders = {campaign.party.parent, *(file.parent for file in campaign.encounters)}
    if own_copy(origin).parent not in folders:
        return None
    reading = read_listed(origin).reading if _exists(origin) else None
    party = party_of(reading) if reading else None
    if party is not None and own_copy(party) != campaign.party:
        return None
    return origin if _has_same_players(campaign, save) else None


def _played_saves(folders: Iterable[Path], known: _Origins) -> _Origins:
    """Return the fights of these folders. An origin is slow to find, so those that are `known` are not sought."""
    distinct = {folder.resolve(): folder for folder in reversed(list(folders))}
    saves = [save for folder in distinct.values() for save in saves_in(folder)]
    played = [save for save in saves if save.origin and not save.is_untouched and not save.is_simulated]
    # No path can hold a zero, but a save that was edited by hand may.
    played = [save for save in played if "\0" not in save.origin]
    finder = OriginFinder()
    return {save: known.get(save) or Path(finder.find(save.origin, save.path)) for save in played}


def _add_fights(campaign: CampaignFiles, saves: Path, known: _Origins) -> None:
    """Find a campaign's fights, and note where the scenarios of those from before a move are now."""
    homes = dict.fromkeys([campaign.party.parent, *(file.parent for file in campaign.encounters)])
    beside = [folder for home in homes for folder in (home, home / "saves", home.parent / "saves")]
    origins = _played_saves([saves, data_folder() / "saves", *beside], known)
    found = {save: _scenario_of(campaign, save, origin) for save, origin in origins.items()}
    # An encounter that is gone cannot be matched by name, so its fight follows the others from its old folder.
    new_folders = {origins[save].parent: file.parent for save, file in found.items() if file and file != origins[save]}
    moves = []
    for save, file in found.items():
        origin = origins[save]
        if file is None and origin.parent in new_folders and not _exists(origin):
            file = _scenario_of(campaign, save, new_folders[origin.parent] / origin.name)
        if file is None:
            continue
        campaign.fights.append(save)
        campaign.played_from[save.path] = file
        if file != origin:
            moves.append((save.origin, save.path, file))
            known[save] = file
    places = {file: place for place, file in enumerate(campaign.encounters)}
    # A save has its time to the second, and a script can play several fights in one.
    campaign.fights.sort(key=lambda fight: (fight.begun, places.get(campaign.played_from[fight.path], len(places))))
    if moves:
        note_moves(moves)
        remember_folder(campaign.party.parent)


def _lost_fights(origins: _Origins) -> dict[Path, list[SaveSummary]]:
    """Return the fights whose scenario's folder is not where it was, by that folder."""
    lost: dict[Path, list[SaveSummary]] = {}
    for save, origin in origins.items():
        if origin.is_absolute() and not _is_folder(origin.parent):
            lost.setdefault(origin.parent, []).append(save)
    return lost


def lost_campaigns(saves: Path, found: Iterable[CampaignFiles] = ()) -> dict[Path, int]:
    """Count the players' fights from each folder that has moved out of sight, once the others have been `found`."""
    known = {fight: campaign.played_from[fight.path] for campaign in found for fight in campaign.fights}
    lost = _lost_fights(_played_saves([saves], known))
    return {folder: len(fights) for folder, fights in lost.items() if fight_details(fights[0].path).players}


def _likely_new_places(origins: _Origins) -> list[Path]:
    """Guess where lost folders are now: renamed, or moved a little way from their old place or the current one."""
    names = {old: {origin_name(fight.origin) for fight in fights} for old, fights in _lost_fights(origins).items()}
    gone = [folder for folder in remembered_folders() if not _is_folder(folder)]
    inside = cache(subfolders)
    places = []
    for old in dict.fromkeys([*names, *gone]):
        # A folder that took its saves along is known by them.
        signs = [*names.get(old, ()), "saves"]
        above = list(filter(_is_folder, old.parents))
        for root in (*above[:2], Path()):
            for folder in inside(root):
                candidates = (folder, folder / old.name)
                places += [place for place in candidates if any(os.path.lexists(place / sign) for sign in signs)]
    return places


def find_campaigns(saves: Path) -> list[CampaignFiles]:
    """List the GM's own campaigns, the one that was played last first."""
    origins = _played_saves([saves], known={})
    readings = _read_folders([*_usual_folders(), *_likely_new_places(origins)])
    campaigns = []
    # After a move the fights go to the party that was written last, and not to an old copy of it.
    for party in sorted(_parties_in(readings), key=os.path.getmtime, reverse=True):
        if not is_bundled(party):
            campaign = _without_fights(party, readings)
            _add_fights(campaign, saves, origins)
            campaigns.append(campaign)
    played = [campaign for campaign in campaigns if campaign.fights]
    played.sort(key=lambda campaign: campaign.fights[-1].begun, reverse=True)
    return played + [campaign for campaign in campaigns if not campaign.fights]


def is_campaign_party(path: Path) -> bool:
    """Say whether a file is a party that an encounter beside it includes."""
    readings = _read_folders([path.parent, *subfolders(path.parent)])
    return any(party_of(reading) == path.resolve() for reading in readings.values())


def _party_named_by(path: Path) -> Path:
    """Return a party file, given itself, one of its encounters, or its folder. Raises BadFile."""
    if looks_like_save(path):
        raise bad_file(path, Message("This is a saved fight. Name the party's file."))
    if path.is_dir():
        parties = _parties_in(_read_folders([path])) or _parties_in(_read_folders(subfolders(path)))
        if not parties:
            raise bad_file(path, Message("No party file is in this folder. Name the party's file."))
        if len(parties) > 1:
            names = ", ".join(os.path.relpath(party, path) for party in parties)
            raise bad_file(path, Message("Several parties are in this folder: {names}. Name one.", names=names))
        return parties[0]
    reading = read_listed(path).reading
    if reading is None or is_party(reading, is_included=True):
        return path.resolve()
    return party_of(reading) or path.resolve()


def open_campaign(path: Path, saves: Path) -> CampaignFiles:
    """Find the campaign of a party file, of one of its encounters, or in a folder. Raises BadFile."""
    party = _party_named_by(path)
    campaign = _without_fights(party, _read_folders([party.parent.parent, path.parent, *_usual_folders()]))
    if not campaign.encounters and not is_party(campaign.reading, is_included=True):
        raise bad_file(path, Message("This encounter includes no party file. Name the party's file."))
    _add_fights(campaign, saves, known={})
    return campaign
