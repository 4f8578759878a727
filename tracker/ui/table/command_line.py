"""The `:` line, with completion, history and the odds of what is typed so far."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tracker.errors import CommandError
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.text.grammar import completions, parse, usage_of
from tracker.text.i18n import _, language
from tracker.text.spans import Span
from tracker.text.translation import translated
from tracker.ui.kit.editor import Editor
from tracker.ui.kit.keys import Key
from tracker.ui.kit.page import Action, Mode
from tracker.ui.kit.rows import Row, View, flow, prose
from tracker.ui.table.preview import preview_rows

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


class CommandLine(Mode):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table, self._editor = table, Editor()
        if not table.typed_lines:
            table.typed_lines = [played.entry.command for played in table.steps[-50:]]
        self._history = [*dict.fromkeys(reversed(table.typed_lines))]
        self._recalled = -1
        # While Tab goes round: where the word starts, its completions, and which is in place.
        self._cycle: tuple[int, list[str], int] | None = None

    def _page_action(self) -> Action[Any] | None:
        typed = normalise(self._editor.text)
        return next(
            (each for each in self._table.actions if typed and typed in map(normalise, each.words.split(", "))), None
        )

    def _completions(self) -> tuple[int, list[str]]:
        text = self._editor.text
        start, found = completions(text, self._table.state)
        if " " in text.strip() or text.endswith(" "):
            return start, found
        names = (
            next(word for word in each.words.split(", ") if is_cyrillic(word) == (language() == "ru"))
            for each in self._table.actions
            if each.words
        )
        return 0, [*(found if not start else []), *(name for name in names if name.startswith(text.lower()))]

    def _complete(self, step: int, place: int | None = None) -> None:
        start, found, last = self._cycle or (*self._completions(), -1 if step > 0 else 0)
        if found:
            chosen = (last + step if place is None else place) % len(found)
            is_settled = len(found) == 1 or place is not None
            gap = " " if is_settled and found[chosen][-1] not in ":=" else ""
            self._editor.set(self._editor.text[:start] + found[chosen] + gap)
            self._cycle = None if is_settled else (start, found, chosen)

    def press(self, key: Key) -> None:
        if key.name in ("tab", "shift+tab"):
            self._complete(1 if key.name == "tab" else -1)
            return
        self._cycle = None
        if key.name == "escape" or (key.name == "backspace" and not self._editor.text):
            self.close()
        elif key.name == "enter":
            self._run(self._editor.text.strip())
        elif key.name in ("up", "down"):
            self._recalled = max(-1, min(len(self._history) - 1, self._recalled + (1 if key.name == "up" else -1)))
            self._editor.set(self._history[self._recalled] if self._recalled >= 0 else "")
        else:
            self._editor.press(key)

    def click(self, kind: str, value: str) -> None:
        if kind == "complete":
            self._complete(1, int(value))

    def _run(self, line: str) -> None:
        self.close()
        if line:
            self._table.typed_lines.append(line)
        if (action := self._page_action()) is not None:
            action.run(self._table)
        elif line:
            self._table.submit(line)

    def footer(self, width: int) -> Sequence[Span]:
        return [Span(":", "key"), *self._editor.spans(width - 1)]

    def view(self, width: int, height: int) -> View:
        text, state = self._editor.text, self._table.state
        _start, found, current = self._cycle or (*self._completions(), -1)
        rows: list[Row] = []
        if (action := self._page_action()) is not None:
            rows = prose(_(action.title), width)
        else:
            try:
                rows = preview_rows(state, parse(text, state).command, width, height - 2, force_key="")
            except CommandError as error:
                rows = prose(translated(error), width, "warn") if not found and not usage_of(text) else []
            if not rows and (usage := usage_of(text)):
                rows = prose(usage, width, "dim")
        chips = flow(
            (
                [Span(word, "chosen" if place == current else "plain", f"complete:{place}")]
                for place, word in enumerate(found[:80])
            ),
            width,
        )
        return View(
            [*rows, *([Row()] if rows and len(rows) + len(chips) < height else []), *chips],
            _("Command"),
            _("Tab completes · ↑ history"),
        )
