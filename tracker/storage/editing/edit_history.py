"""The edited texts of a draft's files, with their earlier and later versions for undo and redo."""

from pathlib import Path

# The text of each file that an edit has touched. Any other file is as it is on disk.
Texts = dict[Path, str]


class EditHistory:
    """An edit puts a new dict in `texts`, so the old dict can serve as the step to undo to."""

    def __init__(self) -> None:
        self.texts: Texts = {}
        self._earlier: list[Texts] = []
        self._later: list[Texts] = []

    def add_undo_step(self, texts: Texts) -> None:
        self._earlier.append(texts)

    def record_edit(self, before: Texts) -> None:
        self._earlier.append(before)
        self._later.clear()

    def undo(self) -> bool:
        return self._step(self._earlier, self._later)

    def redo(self) -> bool:
        return self._step(self._later, self._earlier)

    def _step(self, source: list[Texts], destination: list[Texts]) -> bool:
        if not source:
            return False
        destination.append(self.texts)
        self.texts = source.pop()
        return True

    def drop_edits(self, file: Path) -> None:
        """Take a file back to what is on disk, as a step that can be undone."""
        self._earlier.append(self.texts)
        self.texts = {other: text for other, text in self.texts.items() if other != file}

    def pin_text(self, file: Path, text: str) -> None:
        """Give this text to the steps that had not edited the file, so that they do not follow a change on disk."""
        self._earlier = [{file: text, **texts} for texts in self._earlier]
        self._later = [{file: text, **texts} for texts in self._later]

    def rename_file(self, old: Path, new: Path) -> None:
        for texts in (self.texts, *self._earlier, *self._later):
            if old in texts:
                texts[new] = texts.pop(old)
