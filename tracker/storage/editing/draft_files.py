"""The texts of a scenario's files while they are edited: checked after each edit, undone, reloaded and saved."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tracker.errors import BadFile, Fault, TrackerError, bad_file
from tracker.fight.scenario import Scenario
from tracker.fight.schema.readers import KeyPath
from tracker.messages import Message
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_free, stamp_of
from tracker.storage.editing import unsaved
from tracker.storage.editing.file_words import english_path
from tracker.storage.editing.scenario_file import ScenarioFile, document_of, values_of
from tracker.storage.scenario.reading import Reading, Variation, included_path, read_scenario

Texts = dict[Path, str]


def _under(faults: Iterable[Fault], path: KeyPath) -> dict[str | int | None, str]:
    found: dict[str | int | None, str] = {}
    for fault in faults:
        if fault.at[: len(path)] == path:
            found.setdefault(next(iter(fault.at[len(path) :]), None), fault.message)
    return found


class EditRefused(TrackerError):
    """An edit that would have brought these faults."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults[0].message)
        self.faults = list(faults)


class DraftFiles:
    def __init__(self, path: Path, text: str | None = None, keeps_unsaved: bool = True) -> None:
        """The file at `path`, or a new text that is to be saved there."""
        self.path = path
        self._keeps_unsaved = keeps_unsaved
        left = unsaved.kept(path) if keeps_unsaved else {}
        if text is None and not path.exists() and str(self.own) in left:
            text = ""
        self.is_new = text is not None
        self._sources = {self.own: ScenarioFile.read(path) if text is None else ScenarioFile(text)}
        # Only those that an edit has touched.
        self._texts: Texts = {}
        self._undone: list[Texts] = []
        self._redone: list[Texts] = []
        self._is_gathering = False
        # Whether the edits now being made will be thrown away.
        self.is_trying = False
        self._stamps: dict[Path, object] = {}
        self.reading: Reading | None = None
        self.faults: tuple[Fault, ...] = ()
        # The files that have changed under unsaved edits, which are then not recovered.
        self.overtaken: list[Path] = []
        self.is_recovered = self._recover(left)
        self._understand()

    def _recover(self, left: dict[str, tuple[str | None, str]]) -> bool:
        """If a file has changed since, the edits are one undo away. Either may then be saved over, so both are kept."""
        sources = {name: self._source(Path(name)) for name in left}
        # A save that was cut short has written some of them.
        texts = {Path(name): text for name, (_was, text) in left.items() if text != sources[name].text}
        self.overtaken = [Path(name) for name, each in sources.items() if each.stamp and each.text not in left[name]]
        if not self.overtaken:
            self._texts, self._undone = texts, [{}] * bool(texts)
            if left and not texts:
                self.discard()
            return bool(texts)
        self._undone = [texts]
        for file, text in texts.items():
            unsaved.set_aside(f"{file.stem}-unsaved", text)
        for file in self.overtaken:
            unsaved.set_aside(f"{file.stem}-newer", self._source(file).text)
        self.discard()
        return False

    @property
    def own(self) -> Path:
        return self.path.resolve()

    def _source(self, file: Path) -> ScenarioFile:
        if file not in self._sources:
            try:
                self._sources[file] = ScenarioFile.read(file) if file.is_file() else ScenarioFile("")
            except BadFile:
                return ScenarioFile("")
        return self._sources[file]

    def text_of(self, file: Path | None = None) -> str:
        file = file.resolve() if file else self.own
        if file in self._texts:
            return self._texts[file]
        return self._source(file).text

    @property
    def text(self) -> str:
        return self.text_of()

    def includes_of(self, file: Path | None = None) -> list[str]:
        return [str(name) for name in values_of(self.text_of(file)).get("include", ()) if name]

    @property
    def includes(self) -> list[str]:
        return self.includes_of()

    def _in_reading_order(self, file: Path, seen: set[Path]) -> Iterator[Path]:
        seen.add(file)
        for name in self.includes_of(file):
            with suppress(OSError, ValueError, RuntimeError):
                other = included_path(self.path if file == self.own else file, name).resolve()
                if other not in seen:
                    yield from self._in_reading_order(other, seen)
        yield file

    def brought_by(self, file: Path) -> list[Path]:
        """It and all that it includes."""
        return list(self._in_reading_order(file, set()))

    def encoded(self, file: Path) -> bytes:
        return self._source(file).encoded(self.text_of(file))

    @property
    def files_as_read(self) -> list[Path]:
        """Each after those that it includes."""
        return self.brought_by(self.own)

    @property
    def files(self) -> list[Path]:
        return [self.own, *self.files_as_read[:-1]]

    def _in_english(self, faults: Iterable[Fault]) -> list[Fault]:
        return [
            replace(fault, at=english_path(document_of(self.text_of(Path(fault.file))).data, fault.at))
            for fault in faults
        ]

    def _read(self) -> tuple[Reading | None, tuple[Fault, ...]]:
        try:
            reading = self.read_varied(None)
        except BadFile as error:
            return None, tuple(self._in_english(error.faults))
        return replace(reading, warnings=self._in_english(reading.warnings)), ()

    def read_varied(self, variation: Variation | None) -> Reading:
        """Changes nothing, so any thread may call it. Raises BadFile."""
        return read_scenario(self.path, self.text, variation, texts=self._texts)

    def _understand(self, read: tuple[Reading | None, tuple[Fault, ...]] | None = None) -> None:
        """While there are faults, `reading` stays as it last was."""
        reading, self.faults = read or self._read()
        self.reading = reading or self.reading
        self._stamps = {file: self._source(file).stamp for file in (*self.files, *self._texts)}

    def _keep(self) -> None:
        if self._keeps_unsaved:
            sources = {file: self._source(file) for file in self.changed_files}
            texts = {
                str(file): (each.text if each.stamp else None, self._texts[file]) for file, each in sources.items()
            }
            unsaved.keep(self.path, texts, self.title)

    def discard(self) -> None:
        """The GM leaves without saving."""
        unsaved.keep(self.path, {})

    def valid_scenario(self) -> Scenario:
        """Raises TrackerError while the text has faults."""
        if self.faults or self.reading is None:
            raise TrackerError(Message("The file has faults. Mend them in an editor; it is reloaded when you save it."))
        return self.reading.playable

    @property
    def title(self) -> str:
        if self.reading:
            return self.reading.scenario.title
        return self.path.stem

    @property
    def problems(self) -> Sequence[Fault]:
        """Its faults, or else its warnings."""
        return self.faults or (self.reading.warnings if self.reading else ())

    def problems_under(self, path: KeyPath, file: Path | None = None) -> dict[str | int | None, str]:
        wanted = (file or self.path).resolve()
        return _under((each for each in self.problems if Path(each.file).resolve() == wanted), path)

    @property
    def changed_files(self) -> list[Path]:
        return [file for file, text in self._texts.items() if text != self._source(file).text]

    @property
    def is_dirty(self) -> bool:
        return bool(self.changed_files)

    def _write(self, file: Path | None, text: str) -> None:
        with self.together():
            self._texts = {**self._texts, file.resolve() if file else self.own: text}

    @contextmanager
    def _gathering(self) -> Iterator[Texts]:
        before = self._texts
        was_gathering = self._is_gathering
        self._is_gathering = True
        try:
            yield before
        except BaseException:
            self._texts = before
            raise
        finally:
            self._is_gathering = was_gathering

    def _checked(self) -> tuple[Reading | None, tuple[Fault, ...]]:
        """A file with faults may be mended a step at a time, but no edit may add one."""
        reading, faults = self._read()
        new = Counter(str(fault.message) for fault in faults) - Counter(str(fault.message) for fault in self.faults)
        if new:
            raise EditRefused([fault for fault in faults if str(fault.message) in new])
        return reading, faults

    @contextmanager
    def together(self) -> Iterator[None]:
        """Edits that are checked once, at the end, and undone as one. Raises EditRefused."""
        is_outermost = not self._is_gathering
        with self._gathering() as before:
            yield
            if is_outermost and any(
                text != before.get(file, self._source(file).text) for file, text in self._texts.items()
            ):
                self._understand(self._checked())
                self._undone.append(before)
                self._redone.clear()
                self._keep()

    def trial(self, edit: Callable[[], object]) -> Reading:
        """What the scenario would be after these edits. Raises EditRefused."""
        with self._gathering() as before:
            self.is_trying = True
            try:
                edit()
            finally:
                self.is_trying = False
            reading, faults = self._checked()
            self._texts = before
        if reading is None:
            raise EditRefused(faults)
        return reading

    def take_edits(self, other: "DraftFiles", files: Iterable[Path]) -> None:
        """Give these files the texts that they have in another draft."""
        with self.together():
            for file in files:
                self._write(file, other.text_of(file))

    def _go(self, taken: list[Texts], left: list[Texts]) -> bool:
        if not taken:
            return False
        left.append(self._texts)
        self._texts = taken.pop()
        self._understand()
        self._keep()
        return True

    def undo(self) -> bool:
        return self._go(self._undone, self._redone)

    def redo(self) -> bool:
        return self._go(self._redone, self._undone)

    def _rebase(self, file: Path, source: ScenarioFile) -> None:
        """The file now holds something else, but each earlier step keeps the text that it had."""
        was = self._source(file)
        if was.stamp is not None or file == self.own:
            self._undone = [{file: was.text, **texts} for texts in self._undone]
            self._redone = [{file: was.text, **texts} for texts in self._redone]
        self._sources[file] = source

    def _changed_on_disk(self) -> list[Path]:
        return [
            file
            for file, stamp in self._stamps.items()
            if stamp_of(file) != stamp and not (self.is_new and file == self.own)
        ]

    def reload_if_changed(self) -> bool:
        """Unsaved edits are not lost: undo brings them back."""
        changed = self._changed_on_disk()
        for file in changed:
            if stamp_of(file) is None:
                # What was deleted stays as it was read, and can be saved again.
                self._sources[file] = replace(self._source(file), stamp=None)
                continue
            source = ScenarioFile.read(file) if file.is_file() else ScenarioFile("", stamp=stamp_of(file))
            if source.text != self._source(file).text and (file == self.own or file in self._texts):
                self._undone.append(self._texts)
                self._texts = {each: text for each, text in self._texts.items() if each != file}
                self._rebase(file, source)
            self._sources[file] = source
        if changed:
            self._understand()
        return bool(changed)

    def save(self, path: Path | None = None) -> list[Path]:
        """Over its own file, or as a new one; and each other file that was edited. Gives those that were written."""
        path = path or self.path
        is_own = path == self.path and not self.is_new
        others = [file for file in self.changed_files if file != self.own]
        written = [*others, *[self.own] * is_own]
        clash = next((file for file in self._changed_on_disk() if file in written and stamp_of(file)), None)
        if clash:
            self.reload_if_changed()
            message = Message("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
            raise bad_file(self.path if clash == self.own else clash, message)
        if path.parent.resolve() != self.path.parent.resolve() and self.includes:
            message = Message("Its includes are relative to {folder}. Save it there.", folder=self.path.parent)
            raise bad_file(path, message)
        is_due = not is_own or self.own in self.changed_files or not path.exists()
        places = {file: file for file in others} | ({self.own: path} if is_due else {})
        for file, place in places.items():
            is_new = not is_own if file == self.own else self._source(file).stamp is None
            if is_new:
                require_free(place)
        data = {file: self.encoded(file) for file in places}
        save_together({place: data[file] for file, place in places.items()})
        for file, place in places.items():
            self._rebase(file, ScenarioFile(self.text_of(file), data[file], stamp_of(place)))
        if self._keeps_unsaved:
            self.discard()
        self._move(path)
        self._understand()
        return [*[path] * is_due, *others]

    def _move(self, path: Path) -> None:
        old = self.own
        new = path.resolve()
        self._sources[new] = self._sources.pop(old)
        for texts in (self._texts, *self._undone, *self._redone):
            if old in texts:
                texts[new] = texts.pop(old)
        self.path = path
        self.is_new = False
