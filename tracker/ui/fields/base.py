"""What every field of a form has."""

from collections.abc import Callable
from typing import Any

from tracker.errors import TrackerError
from tracker.text.language.translation import translated

# Asked again at every key, since whether a field is shown may depend on the other fields.
ShowCondition = Callable[[], object]


def always() -> bool:
    return True


class Field:
    """A labelled value that the user can change."""

    def __init__(self, label: str, key: str = "", is_shown: ShowCondition = always) -> None:
        """`key` is the field's shortcut. It works anywhere in the form, except while a text is being typed."""
        self.label = label
        self.key = key
        self.is_shown = is_shown
        # The error message to show with the field, until it is changed.
        self.fault: str | None = None

    @property
    def entered(self) -> object:
        """What the field holds, whether or not it is valid."""
        raise NotImplementedError

    @property
    def value(self) -> Any:
        """What the entry means. Raises TrackerError if it is not valid."""
        return self.entered

    def step(self, step: int) -> None:
        """Go to the next value (1) or to the previous one (-1)."""

    def find_fault(self) -> str | None:
        """Return the reason why the entry is not valid, or None if it is."""
        try:
            self.value  # noqa: B018
        except TrackerError as error:
            return translated(error)
        return None

    def check(self) -> None:
        """Set `fault` if the entry is not valid."""
        self.fault = self.find_fault() or self.fault
