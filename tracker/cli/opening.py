"""Turn a name on the command line into a file, a save or a fight."""

from pathlib import Path

from tracker.cli.main import saves, say, seed
from tracker.errors import TrackerError, bad_file
from tracker.fight.state import State
from tracker.session import Session
from tracker.storage.disk.paths import locate
from tracker.storage.saves.save_file import DamagedSave, Save, looks_like_save, read_save
from tracker.text.grammar import parse_who
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated


def find_file(name: str) -> Path:
    """Find a scenario or a save by its path or its bare name."""
    return locate(name, saves())


def damaged_save_error(error: DamagedSave, path: Path) -> TrackerError:
    """Add to the error how to go on from before the damage."""
    remedy = _('The file is left as it is. To go on from before the damage in a copy, run: tracker play "{path}"')
    return TrackerError(f"{translated(error)}\n{remedy.format(path=path)}")


def warn(notices: list[str], path: Path) -> None:
    for notice in notices:
        say(f"{path}: {translated(notice)}", to_error=True)


def load_save(path: Path) -> Save:
    try:
        save = read_save(path)
    except DamagedSave as error:
        raise damaged_save_error(error, path) from None
    warn(save.notices, path)
    return save


def load_fight(path: Path) -> Session:
    """Load a scenario or a save as a fight that is tied to no file."""
    if looks_like_save(path):
        return Session.from_save(load_save(path))
    from tracker.storage.scenario.reading import read_scenario

    reading = read_scenario(path)
    for warning in reading.warnings:
        say(translated(warning), to_error=True)
    return Session.new(reading.playable, seed())


def load_started_fight(path: Path) -> Session:
    """Load a fight as `load_fight` does, and start it if it has not begun."""
    session = load_fight(path)
    if not session.state.started:
        session.execute("start")
    return session


def combatant_for(state: State, name: str | None) -> int | None:
    """Find the combatant that `--for` names, if it was given."""
    if name is None:
        return None
    match parse_who(name, state):
        case (int(who),):
            return who
    raise TrackerError(_("Name one combatant after --for."))


def require_scenario(path: Path) -> None:
    if looks_like_save(path):
        raise bad_file(path, _("This is a saved fight, not a scenario. Read it with: tracker show"))
