"""The prep screen's panel that shows a scenario file as it will be saved."""

from pathlib import Path

from tracker.storage.editing.draft import Draft
from tracker.storage.editing.file_words import written_path
from tracker.storage.editing.scenario_file import document_of
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone
from tracker.ui.router.rows import Row, fit, prose
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.widgets.lines import Lines

# How many lines are kept in sight above a fault.
_LINES_ABOVE_FAULT = 2


def problem_tone(draft: Draft) -> Tone:
    """Return the tone for a draft's problems, which are its faults or else its warnings."""
    return "bad" if draft.files.faults else "warn"


def _line_tone(line: str) -> Tone:
    """Dim a comment, and highlight a table's header."""
    text = line.lstrip()
    if text.startswith("#"):
        return "dim"
    if text.startswith("["):
        return "accent"
    return "plain"


class FilePanel:
    """The text of one of the draft's files, with its problems. It scrolls to follow the cursor in the list."""

    def __init__(self, prep: PrepHost) -> None:
        self._prep = prep
        self.widget = Lines(self._draw, "file", "box scrolls aside")
        # The panel scrolls only when its target changes, so that the GM can scroll it too.
        self._last_target: object = None

    @property
    def file(self) -> Path:
        """The file to show: the chosen entry's, unless only other files have faults."""
        files = self._prep.draft.files
        entry = self._prep.chosen
        file = entry.file if entry else files.own
        faulty_files = [Path(fault.file).resolve() for fault in files.faults]
        if faulty_files and file not in faulty_files:
            return faulty_files[0]
        return file

    def _target_line(self, file: Path) -> int:
        """Return the number of the line to put at the top."""
        files = self._prep.draft.files
        for fault in files.faults:
            if Path(fault.file).resolve() == file:
                fault_line = fault.line or 1
                return max(1, fault_line - _LINES_ABOVE_FAULT)
        entry = self._prep.chosen
        if entry is None or entry.file != file:
            return 1
        document = document_of(files.text_of(file))
        return document.lines.get(written_path(document.data, entry.path), 1)

    def follow_cursor(self) -> None:
        """Scroll to the file's first fault, or else to the chosen entry."""
        file = self.file
        line = self._target_line(file)
        target = (line, file, self.widget.virtual_size)
        if target == self._last_target:
            return
        self._last_target = target
        top = next((y for y, row in enumerate(self.widget.rows) if row.link == line), 0)
        self.widget.scroll_to(y=top)

    def _draw(self, width: int) -> list[Row]:
        """Draw the numbered lines, with each problem under its line. A row's link is the number of its line."""
        draft = self._prep.draft
        file = self.file
        problems = [problem for problem in draft.files.problems if Path(problem.file).resolve() == file]
        lines = draft.files.text_of(file).split("\n")
        rows = []
        for number, line in enumerate(lines, start=1):
            spans = [Span(f"{number:>3} ", "dim"), Span(line, _line_tone(line))]
            rows.append(Row(fit(spans, width), number))
            for problem in problems:
                if problem.line == number:
                    rows += prose(f"↑ {translated(problem.message)}", width, problem_tone(draft), indent=4)
        return rows
