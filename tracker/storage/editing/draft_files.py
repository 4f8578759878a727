"""The texts of a scenario's files while they are edited: checked after each edit, undone, reloaded and saved."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tracker.errors import BadFile, Fault, TrackerError, bad_file
from tracker.fight.scenario import Scenario
from tracker.fight.schema.readers import KeyPath
from tracker.messages import Message
from tracker.storage.disk.batch import save_together
from tracker.storage.disk.files import require_free, stamp_of
from tracker.storage.disk.paths import resolved
from tracker.storage.editing import unsaved
from tracker.storage.editing.edit_history import EditHistory, Texts
from tracker.storage.editing.file_words import english_path
from tracker.storage.editing.scenario_file import ScenarioFile, document_of, values_of
from tracker.storage.scenario.reading import Reading, Variation, included_path, read_scenario


class EditRefused(TrackerError):
    """An edit was not made, because it would have brought these faults."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(faults[0].message)
        self.faults = list(faults)


class _ReadResult(NamedTuple):
    # None if there are faults.
    reading: Reading | None
    faults: tuple[Fault, ...]


class DraftFiles:
    """A scenario's own file and the files that it includes. A `file` of None means the scenario's own."""

    def __init__(self, path: Path, text: str | None = None, keeps_unsaved: bool = True) -> None:
        """Open the file at `path`, or start from a `text` that is to be saved there."""
        self.path = path
        # The full path of the scenario's own file.
        self.own = path.resolve()
        self._keeps_unsaved = keeps_unsaved
        unsaved_texts = unsaved.load_unsaved(path) if keeps_unsaved else {}
        if text is None and not path.exists() and str(self.own) in unsaved_texts:
            text = ""
        self.is_new = text is not None
        self._originals = {self.own: ScenarioFile.read(path) if text is None else ScenarioFile(text)}
        self._history = EditHistory()
        self._stamps: dict[Path, object] = {}
        self._is_in_transaction = False
        # Whether the edits now being made will be thrown away.
        self.is_trying = False
        # While there are faults, this stays the last reading that had none.
        self.reading: Reading | None = None
        self.faults: tuple[Fault, ...] = ()
        # The files that changed on disk after an earlier run left unsaved edits. Those edits are then not recovered.
        self.conflicts: list[Path] = []
        self.is_recovered = self._recover(unsaved_texts)
        self._accept(self._read())

    def _recover(self, unsaved_texts: unsaved.UnsavedTexts) -> bool:
        """Take up the unsaved edits of an earlier run, and say whether any are in force."""
        texts: Texts = {}
        for name, (text_before, edited_text) in unsaved_texts.items():
            original = self._original(Path(name))
            # A save that was cut short may have written some of the files.
            if edited_text != original.text:
                texts[Path(name)] = edited_text
            if original.stamp and original.text not in (text_before, edited_text):
                self.conflicts.append(Path(name))
        if self.conflicts:
            # The edits are one undo away. Either version may then be saved over the other, so both are backed up.
            self._history.add_undo_step(texts)
            for file, text in texts.items():
                unsaved.back_up_text(f"{file.stem}-unsaved", text)
            for file in self.conflicts:
                unsaved.back_up_text(f"{file.stem}-newer", self._original(file).text)
        elif texts:
            self._history.texts = texts
            self._history.add_undo_step({})
            return True
        if unsaved_texts:
            self.discard()
        return False

    def _original(self, file: Path) -> ScenarioFile:
        """Return a file as it was read or last saved. One that is missing or unreadable is empty."""
        if file not in self._originals:
            try:
                self._originals[file] = ScenarioFile.read(file) if file.is_file() else ScenarioFile("")
            except BadFile:
                return ScenarioFile("")
        return self._originals[file]

    def text_of(self, file: Path | None = None) -> str:
        file = resolved(file, self._originals) if file else self.own
        if file in self._history.texts:
            return self._history.texts[file]
        return self._original(file).text

    @property
    def text(self) -> str:
        return self.text_of()

    def encoded(self, file: Path) -> bytes:
        return self._original(file).encode(self.text_of(file))

    @property
    def changed(self) -> list[Path]:
        return [file for file, text in self._history.texts.items() if text != self._original(file).text]

    @property
    def is_dirty(self) -> bool:
        return bool(self.changed)

    def includes_of(self, file: Path | None = None) -> list[str]:
        return [str(name) for name in values_of(self.text_of(file)).get("include", ()) if name]

    @property
    def includes(self) -> list[str]:
        return self.includes_of()

    def _walk_includes(self, file: Path, seen: set[Path]) -> Iterator[Path]:
        seen.add(file)
        including = self.path if file == self.own else file
        for name in self.includes_of(file):
            with suppress(OSError, ValueError, RuntimeError):
                included = included_path(including, name).resolve()
                if included not in seen:
                    yield from self._walk_includes(included, seen)
        yield file

    def in_reading_order(self, file: Path | None = None) -> list[Path]:
        """List a file and all that it includes, each after its own includes."""
        return list(self._walk_includes(file or self.own, set()))

    @property
    def paths(self) -> list[Path]:
        """The scenario's own file, and then all that it includes."""
        return [self.own, *self.in_reading_order()[:-1]]

    def read_varied(self, variation: Variation | None) -> Reading:
        """Read the edited texts as a scenario. This changes nothing, so any thread may call it. Raises BadFile."""
        return read_scenario(self.path, self.text, variation, texts=self._history.texts)

    def _read(self) -> _ReadResult:
        try:
            reading = self.read_varied(None)
        except BadFile as error:
            return _ReadResult(None, tuple(map(self._with_english_path, error.faults)))
        warnings = list(map(self._with_english_path, reading.warnings))
        return _ReadResult(replace(reading, warnings=warnings), ())

    def _with_english_path(self, fault: Fault) -> Fault:
        document = document_of(self.text_of(Path(fault.file)))
        return replace(fault, at=english_path(document.data, fault.at))

    def _read_or_refuse(self) -> _ReadResult:
        """A file with faults may be mended a step at a time, but no edit may add a fault."""
        result = self._read()
        old_messages = Counter(str(fault.message) for fault in self.faults)
        added = Counter(str(fault.message) for fault in result.faults) - old_messages
        if added:
            raise EditRefused([fault for fault in result.faults if str(fault.message) in added])
        return result

    def _accept(self, result: _ReadResult) -> None:
        self.faults = result.faults
        self.reading = result.reading or self.reading
        self._stamps = {file: self._original(file).stamp for file in (*self.paths, *self._history.texts)}

    def valid_scenario(self) -> Scenario:
        """Return the scenario as it would be played. Raises TrackerError while the text has faults."""
        if self.faults or self.reading is None:
            raise TrackerError(Message("The file has faults. Mend them in an editor; it is reloaded when you save it."))
        return self.reading.playable

    @property
    def title(self) -> str:
        return self.reading.scenario.title if self.reading else self.path.stem

    @property
    def problems(self) -> Sequence[Fault]:
        """The faults, or else the warnings."""
        if self.faults or self.reading is None:
            return self.faults
        return self.reading.warnings

    def problems_under(self, path: KeyPath, file: Path | None = None) -> dict[str | int | None, str]:
        """Return the first problem of each key of a table. A problem of the table itself is under None."""
        file = (file or self.path).resolve()
        messages: dict[str | int | None, str] = {}
        for problem in self.problems:
            if Path(problem.file).resolve() == file and problem.at[: len(path)] == path:
                key = next(iter(problem.at[len(path) :]), None)
                messages.setdefault(key, problem.message)
        return messages

    def set_text(self, file: Path | None, text: str) -> None:
        with self.transaction():
            file = file.resolve() if file else self.own
            self._history.texts = {**self._history.texts, file: text}

    def copy_texts(self, other: "DraftFiles", files: Iterable[Path]) -> None:
        """Give these files the texts that they have in another draft."""
        with self.transaction():
            for file in files:
                self.set_text(file, other.text_of(file))

    @contextmanager
    def _rolling_back_on_error(self) -> Iterator[Texts]:
        """Put off the checking of edits. Yields the texts as they were before."""
        before = self._history.texts
        was_in_transaction = self._is_in_transaction
        self._is_in_transaction = True
        try:
            yield before
        except BaseException:
            self._history.texts = before
            raise
        finally:
            self._is_in_transaction = was_in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Group edits, so that they are checked once, at the end, and undone as one. Raises EditRefused."""
        is_outermost = not self._is_in_transaction
        with self._rolling_back_on_error() as before:
            yield
            if is_outermost and self._differs_from(before):
                self._accept(self._read_or_refuse())
                self._history.record_edit(before)
                self._store_unsaved()

    def _differs_from(self, before: Texts) -> bool:
        return any(text != before.get(file, self._original(file).text) for file, text in self._history.texts.items())

    def try_edits(self, edit: Callable[[], object]) -> Reading:
        """Return what the scenario would be after these edits, and take them back. Raises EditRefused."""
        with self._rolling_back_on_error() as before:
            self.is_trying = True
            try:
                edit()
            finally:
                self.is_trying = False
            reading, faults = self._read_or_refuse()
            self._history.texts = before
        if reading is None:
            raise EditRefused(faults)
        return reading

    def undo(self) -> bool:
        return self._step(self._history.undo)

    def redo(self) -> bool:
        return self._step(self._history.redo)

    def _step(self, step: Callable[[], bool]) -> bool:
        if not step():
            return False
        self._accept(self._read())
        self._store_unsaved()
        return True

    def _store_unsaved(self) -> None:
        if not self._keeps_unsaved:
            return
        texts: unsaved.UnsavedTexts = {}
        for file in self.changed:
            original = self._original(file)
            text_before = original.text if original.stamp else None
            texts[str(file)] = (text_before, self._history.texts[file])
        unsaved.store_unsaved(self.path, texts, self.title)

    def discard(self) -> None:
        """Forget the stored unsaved edits, as when the GM leaves without saving."""
        unsaved.store_unsaved(self.path, {})

    def _replace_original(self, file: Path, new: ScenarioFile) -> None:
        """Note that a file holds something else now. Each undo step keeps the text that it had."""
        old = self._original(file)
        if old.stamp is not None or file == self.own:
            self._history.pin_text(file, old.text)
        self._originals[file] = new

    def _changed_on_disk(self) -> list[Path]:
        changed = [file for file, stamp in self._stamps.items() if stamp_of(file) != stamp]
        return [file for file in changed if not (self.is_new and file == self.own)]

    def reload_if_changed(self) -> bool:
        """Read the files that have changed on disk. Their unsaved edits are not lost: undo brings them back."""
        changed = self._changed_on_disk()
        for file in changed:
            self._reload(file)
        if changed:
            self._accept(self._read())
        return bool(changed)

    def _reload(self, file: Path) -> None:
        stamp = stamp_of(file)
        if stamp is None:
            # A deleted file stays as it was read, and can be saved again.
            self._originals[file] = replace(self._original(file), stamp=None)
            return
        new = ScenarioFile.read(file) if file.is_file() else ScenarioFile("", stamp=stamp)
        if new.text != self._original(file).text and (file == self.own or file in self._history.texts):
            self._history.drop_edits(file)
            self._replace_original(file, new)
        self._originals[file] = new

    def save(self, path: Path | None = None) -> list[Path]:
        """Save the scenario, under a new path if one is given, and each other edited file. Return those written."""
        path = path or self.path
        is_in_place = path == self.path and not self.is_new
        others = [file for file in self.changed if file != self.own]
        self._require_unchanged_on_disk([*others, self.own] if is_in_place else others)
        if path.parent.resolve() != self.path.parent.resolve() and self.includes:
            message = Message("Its includes are relative to {folder}. Save it there.", folder=self.path.parent)
            raise bad_file(path, message)
        for file in others:
            if self._original(file).stamp is None:
                require_free(file)
        if not is_in_place:
            require_free(path)
        targets = {file: file for file in others}
        written = others
        if not is_in_place or self.own in self.changed or not path.exists():
            targets[self.own] = path
            written = [path, *others]
        self._write(targets)
        self.is_new = False
        self._move_to(path)
        return written

    def move_unsaved(self, path: Path) -> None:
        """Give another path to a scenario that was never saved and includes nothing."""
        self.discard()
        self._move_to(path)
        self._store_unsaved()

    def _require_unchanged_on_disk(self, files: list[Path]) -> None:
        for file in self._changed_on_disk():
            if file in files and stamp_of(file):
                self.reload_if_changed()
                message = Message("The file has just changed on disk, and is reloaded. Undo brings your edits back.")
                raise bad_file(self.path if file == self.own else file, message)

    def _write(self, targets: dict[Path, Path]) -> None:
        """Write each file's text to its target."""
        data = {file: self.encoded(file) for file in targets}
        save_together({target: data[file] for file, target in targets.items()})
        for file, target in targets.items():
            self._replace_original(file, ScenarioFile(self.text_of(file), data[file], stamp_of(target)))
        if self._keeps_unsaved:
            self.discard()

    def _move_to(self, path: Path) -> None:
        """Go on with the scenario under another path."""
        old = self.own
        self.path = path
        self.own = path.resolve()
        self._originals[self.own] = self._originals.pop(old)
        self._history.rename_file(old, self.own)
        self._accept(self._read())
