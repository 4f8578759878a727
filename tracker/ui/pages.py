"""Opening the page that a request asks for: the table, the replay or the players' screen."""

from dataclasses import replace
from pathlib import Path

from tracker.errors import BadFile
from tracker.session import Session
from tracker.session.players.seats import seat_names
from tracker.storage.disk.paths import new_save_path, saves_folder_for
from tracker.storage.saves.links import links_file, note_next_fight, pass_links
from tracker.storage.saves.save_file import DamagedSave, looks_like_save, read_save
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.router.page import Page


def _open_session(path: Path, seed: int | None) -> Session:
    """Resume a save, or begin a fight from a scenario."""
    if looks_like_save(path):
        return Session.resume(path)
    from tracker.storage.scenario.reading import read_scenario

    reading = read_scenario(path)
    session = Session.new(reading.playable, seed)
    session.notices = [translated(replace(warning, file=Path(warning.file).name)) for warning in reading.warnings]
    return session


def _carry_links_over(old: Session, new: Session, new_save: Path) -> None:
    """Let the players' phones and the TV follow them into the next fight."""
    old_file = links_file(old.heading, "table")
    new_file = links_file(new.heading, "table")
    try:
        pass_links(old_file, seat_names(old.history), new_file, seat_names(new.history))
        note_next_fight(old.heading, new.heading, new_save)
    except BadFile as error:
        new.notices.append(f"{_('The players need new links.')} {translated(error)}")


def _save_path(app_state: AppState, session: Session) -> Path:
    """Return the path of a fight's save. A new fight is saved first."""
    if session.journal is None:
        scenario = session.heading.scenario
        session.save_to(new_save_path(saves_folder_for(scenario.file, app_state.saves), scenario.title))
    assert session.journal is not None
    return session.journal.path


def _table_page(app_state: AppState, session: Session) -> Page:
    from tracker.ui.table.page import TablePage

    _save_path(app_state, session)
    return TablePage(app_state, session)


def _replay_page(app_state: AppState, path: Path) -> Page:
    """Open a save for replay. A damaged one is shown up to the damage."""
    from tracker.ui.replay import Replay

    try:
        save = read_save(path)
    except DamagedSave as damage:
        save = damage.intact
        save.notices.append(translated(damage))
    return Replay(app_state, Session.from_save(save))


def page_for(app_state: AppState, request: requests.AppRequest) -> Page | None:
    """Make the page that a request asks for, or return None if it asks for something else.

    Raises DamagedSave, or another TrackerError for a file that cannot be used.
    """
    match request:
        case requests.Play(session):
            return _table_page(app_state, session)
        case requests.PlayScenario(scenario):
            return _table_page(app_state, Session.new(scenario, app_state.seed))
        case requests.PlayFile(path):
            return _table_page(app_state, _open_session(path, app_state.seed))
        case requests.PlayNext(path, after):
            session = _open_session(path, app_state.seed)
            _carry_links_over(after, session, _save_path(app_state, session))
            return _table_page(app_state, session)
        case requests.ReplayFile(path):
            return _replay_page(app_state, path)
        case requests.WatchFile(path):
            from tracker.storage.saves.index import SaveFollower
            from tracker.ui.watch import Watch

            return Watch(app_state, SaveFollower(path))
    return None
