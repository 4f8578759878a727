"""The line-drawn page that a request for a fight leads to."""

from pathlib import Path

from tracker.errors import BadFile
from tracker.session import Session
from tracker.session.seats import seat_names
from tracker.storage.disk.paths import new_save_path
from tracker.storage.saves.index import Follower
from tracker.storage.saves.links import links_file, pass_links
from tracker.storage.saves.save_file import DamagedSave, looks_like_save, read_save
from tracker.storage.scenario.reading import read_scenario
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui import requests
from tracker.ui.app_state import AppState
from tracker.ui.router.page import Page


def _session_in(path: Path, seed: int | None) -> Session:
    if looks_like_save(path):
        return Session.resume(path)
    reading = read_scenario(path)
    session = Session.new(reading.playable, seed)
    session.notices = [translated(warning) for warning in reading.warnings]
    return session


def _following(old: Session, session: Session) -> Session:
    files = [links_file(each.heading, "table") for each in (old, session)]
    try:
        pass_links(files[0], seat_names(old.history), files[1], seat_names(session.history))
    except BadFile as error:
        session.notices.append(f"{_('The players need new links.')} {translated(error)}")
    return session


def _table(app_state: AppState, session: Session) -> Page:
    from tracker.ui.table.page import TablePage

    if session.journal is None:
        session.save_to(new_save_path(app_state.saves, session.heading.scenario.title))
    return TablePage(app_state, session)


def _replay(app_state: AppState, path: Path) -> Page:
    from tracker.ui.replay import Replay

    try:
        save = read_save(path)
    except DamagedSave as damage:
        save = damage.intact
        save.notices.append(translated(damage))
    return Replay(app_state, Session.from_save(save))


def page_for(app_state: AppState, request: requests.AppRequest) -> Page | None:
    """None if it asks for something else. Raises DamagedSave, or another TrackerError for a file of no use."""
    match request:
        case requests.Play(session):
            return _table(app_state, session)
        case requests.PlayScenario(scenario):
            return _table(app_state, Session.new(scenario, app_state.seed))
        case requests.PlayFile(path):
            return _table(app_state, _session_in(path, app_state.seed))
        case requests.PlayNext(path, after):
            return _table(app_state, _following(after, _session_in(path, app_state.seed)))
        case requests.ReplayFile(path):
            return _replay(app_state, path)
        case requests.WatchFile(path):
            from tracker.ui.watch import Watch

            return Watch(app_state, Follower(path))
    return None
