"""From one fight to the next: which files the party is written to, and which scenario then has it."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tracker.dice import StreamDice
from tracker.errors import BadFile, TrackerError, bad_file
from tracker.fight.schema import SHEET
from tracker.fight.state import Combatant
from tracker.messages import Message, keyword, phrase
from tracker.rules.interlude import Interlude, after_interlude
from tracker.storage.campaign.party import NOBODY_ALIVE, PARTY_COMMENT, back_up, left_out
from tracker.storage.campaign.party_edits import Aftermath, PartyEdits
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_writable
from tracker.storage.disk.paths import free_name, is_bundled, next_scenario, own_copy, scenarios_folder
from tracker.storage.editing.draft import Draft, relative_name
from tracker.storage.editing.scenario_file import ScenarioFile, is_in_russian, values_of, with_set
from tracker.storage.saves.save_file import looks_like_save


@dataclass
class Handover:
    """What would be written. Nothing is, until it is carried out."""

    party: list[Combatant]
    # Where the party is kept.
    homes: list[Path] = field(default_factory=list)
    writes: dict[Path, bytes] = field(default_factory=dict)
    next: Path | None = None
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: list[Combatant] = field(default_factory=list)

    def carry_out(self) -> list[Path]:
        """Returns the backups. All are made before anything is replaced."""
        for path in self.writes:
            require_writable(path)
        backups = [back_up(path) for path in self.writes if path.exists()]
        save_together(self.writes)
        return backups


def rested(fight: Aftermath, party: list[Combatant], interlude: Interlude, seed: int) -> Aftermath:
    """The fight's save is not changed, and the dice are the same each time, so writing twice does no more than once."""
    now, casts = after_interlude(fight.now, [one.id for one in party], interlude, StreamDice(f"{seed}/interlude"))
    return fight._replace(now=now, casts=tuple(casts))


def _opened(path: Path | None) -> Draft | None:
    with suppress(TrackerError):
        if path is not None and path.is_file() and not looks_like_save(path):
            return Draft(path.resolve(), keeps_unsaved=False)
    return None


def _key_words(keys: list[str]) -> str:
    return phrase((keyword(key, SHEET.words.twin(key)) for key in keys), ", ")


def _sound(draft: Draft) -> Draft:
    if draft.faults:
        raise BadFile(draft.faults)
    return draft


class Campaign:
    def __init__(self, fight: Aftermath, language: str = "en", comment: str = PARTY_COMMENT) -> None:
        self._fight = fight
        self._language = language
        self._comment = comment
        scenario = fight.opening.scenario
        self.file = Path(scenario.file) if scenario.file else None
        self._draft = _opened(self.file)
        # The file may have named its sequel since the fight began.
        self.next_name: str | None = (self._draft and self._draft.get(("next",))) or scenario.next
        self.next = next_scenario(self.file, str(self.next_name)) if self.next_name else None

    def _homes(self, team: str, draft: Draft | None, may_be_own: bool) -> dict[int, Path]:
        """The file of each of this side that the draft has."""
        now = self._fight.now
        entries = {
            one.id: self._fight.entry_of(one, draft) for one in now.everyone() if draft and now.team(one) == team
        }
        return {
            who: each.file for who, each in entries.items() if draft and each and (may_be_own or not draft.is_own(each))
        }

    def _whence(self, team: str, following: Path | None) -> tuple[Path | None, dict[int, Path]]:
        """A scenario that includes the party's files, and those: the fight's own, or else the next."""
        homes = self._homes(team, self._draft, may_be_own=False)
        if homes:
            return self.file, homes
        homes = self._homes(team, _opened(following), may_be_own=True)
        has_player = any(self._fight.now[who].sheet.player for who in homes)
        return (following, homes) if has_player else (None, {})

    def home(self, team: str, following: Path | None) -> Path:
        """The file that the party came from. If none is known, the usual one, unless it is another party's."""
        homes = self._whence(team, following)[1]
        if homes:
            players = [file for who, file in homes.items() if self._fight.now[who].sheet.player]
            return own_copy([*players, *homes.values()][0])
        usual = scenarios_folder() / "party.toml"
        is_ours = not usual.exists() or self._homes(team, _opened(usual), may_be_own=True)
        return (usual if is_ours else free_name(usual.parent, "party")).resolve()

    def members(self, team: str, following: Path | None, with_allies: bool) -> list[Combatant]:
        """Where the party has a file, the scene's own allies stay behind."""
        now = self._fight.now
        homes = self._whence(team, following)[1]
        return [
            one
            for one in now.everyone()
            if now.team(one) == team
            and (
                with_allies
                or not homes
                or any(each.id in homes or each.sheet.player for each in (one, *now.owners(one)))
            )
        ]

    def plan(self, team: str, following: Path | None, file: Path | None = None, with_allies: bool = False) -> Handover:
        """`file` is for the whole party, in place of wherever it came from. Raises TrackerError."""
        party = self.members(team, following, with_allies)
        home = self.home(team, following)
        if all(one.condition == "dead" for one in party):
            raise TrackerError(NOBODY_ALIVE)
        context, homes = self._whence(team, following)
        if file is not None and own_copy(file) != home:
            context = None
            homes = {}
            home = file.resolve()
        elif context is None and self._draft and self._draft.faults and self._draft.includes:
            raise BadFile(self._draft.faults)
        is_own_file = context is not None and context == self.file
        is_copy = False
        if home.exists() and any(map(is_bundled, homes.values())):
            # The GM may have edited the copy, so it is changed and not made again.
            context = None
            is_copy = True
        draft = self._draft_of(context or home)
        main = next((each for each in homes.values() if own_copy(each) == home and not is_copy), home)
        gone = self._gone(party, draft, homes if is_copy else None) if is_copy or is_own_file else []
        party = [one for one in party if one not in gone]
        homes = self._homes(team, draft, may_be_own=True) if context is None else homes
        homes = {one.id: homes.get(one.id, main) for one in party}
        edits = PartyEdits(self._fight, draft)
        edits.write(homes)
        handover = Handover(party, list(dict.fromkeys(map(own_copy, homes.values()))) or [home], next=following)
        handover.left_out = left_out(self._fight.opening, self._fight.now, team, [*party, *gone])
        if gone:
            message = Message("Not written, since {file} no longer has them by these names: {names}.")
            handover.warnings.append(message.filled(file=home.name, names=", ".join(one.name for one in gone)))
        if edits.overtaken:
            message = Message(
                "{names}: the file has changed since this fight began. What the fight left replaces that."
            )
            handover.warnings.append(message.filled(names=", ".join(edits.overtaken)))
        for name, keys in edits.lent.items():
            message = Message("{name}: what only this scenario gives is left behind ({keys}).")
            handover.warnings.append(message.filled(name=name, keys=_key_words(keys)))
        altered = [phrase((name, _key_words(keys)), ": ") for name, keys in edits.altered.items() if keys]
        for_good = [*altered, *edits.redefined]
        if for_good:
            handover.notes.append(Message("Also changed for good: {what}.", what=phrase(for_good, "; ")))
        kept = {*draft.changed_files, *homes.values()}
        for each in sorted(kept):
            self._put(handover, each, draft.encoded(each))
            self._copy_includes(handover, each)
        if is_copy or any(map(is_bundled, kept)):
            self._copy_sequels(handover, self.next)
        if following is not None:
            self._lead_on(handover, team, following)
        return handover

    def _gone(self, party: list[Combatant], draft: Draft, expected: Container[int] | None) -> list[Combatant]:
        """Those whom the GM has removed or renamed in the files. All who began the fight are expected, by default."""
        fight = self._fight
        began = (one for one in party if fight.first(one) and (expected is None or one.id in expected))
        return [one for one in began if fight.entry_of(one, draft) is None]

    def _draft_of(self, path: Path) -> Draft:
        if looks_like_save(path):
            raise bad_file(path, Message("This is a saved fight. Choose another file."))
        text = None if path.exists() else f"# {self._comment}\n"
        return _sound(Draft(path.resolve(), text, self._language, keeps_unsaved=False))

    @staticmethod
    def _put(handover: Handover, file: Path, data: bytes) -> None:
        path = own_copy(file)
        if not path.is_file() or ScenarioFile.read(path).data != data:
            handover.writes[path] = data

    def _copy_includes(self, handover: Handover, file: Path) -> None:
        draft = _opened(file) if is_bundled(file) else None
        for each in draft.files if draft else ():
            if not own_copy(each).exists():
                handover.writes.setdefault(own_copy(each), ScenarioFile.read(each).data)

    def _copy_sequels(self, handover: Handover, file: Path | None) -> None:
        """The rest of a bundled evening, so that each part includes the copy of the party."""
        seen = set()
        while file is not None and is_bundled(file) and file not in seen:
            seen.add(file)
            self._copy_includes(handover, file)
            name = values_of(ScenarioFile.read(file).text).get("next")
            file = next_scenario(file, name) if name else None

    def _lead_on(self, handover: Handover, team: str, following: Path) -> None:
        """See that the next scenario begins with the party as it is written now."""
        place = own_copy(following)
        draft = _opened(place if place.exists() else following)
        if draft is None:
            raise bad_file(following, Message("This is not a scenario that can be opened. Choose another."))
        files = {own_copy(each) if is_bundled(draft.path) else each for each in draft.files}
        missing = [home for home in handover.homes if home not in files]
        has_players = draft.reading is not None and any(sheet.player for sheet in draft.reading.scenario.combatant)
        if missing and (len(missing) == len(handover.homes) and has_players):
            message = Message(
                "{file} has players of its own, so it will not begin with this party.", file=following.name
            )
            handover.warnings.append(message)
            return
        handover.next = place
        self._copy_sequels(handover, following)
        if missing:
            names = [*draft.includes, *(relative_name(home, place.parent) for home in missing)]
            text = with_set(draft.text, following, ("include",), names, bool(is_in_russian(draft.text)))
            handover.writes[place] = ScenarioFile.read(draft.path).encoded(text)
            handover.warnings.append(Message("{file} will include the party.", file=following.name))
