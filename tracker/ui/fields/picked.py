"""The fields whose value is chosen: yes or no, or one of several options."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from tracker.ui.fields.base import Field, ShowCondition, always

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class FlagField(Field):
    """A switch that is on or off."""

    def __init__(self, label: str, is_on: bool = False, key: str = "", is_shown: ShowCondition = always) -> None:
        super().__init__(label, key, is_shown)
        self._is_on = is_on

    @property
    def value(self) -> bool:
        return self._is_on

    @property
    def entered(self) -> bool:
        return self._is_on

    def step(self, step: int) -> None:
        self._is_on = not self._is_on


class Option(NamedTuple, Generic[T_co]):
    """A value that can be picked, with the text that is shown for it."""

    value: T_co
    label: str


# Fixed options as labels by value, or a function for options that depend on other fields.
OptionSource = Mapping[T, str] | Callable[[], Sequence[Option[T]]]


class PickField(Field, Generic[T]):
    """A choice of one option. While the chosen value is not among the options, the first option counts."""

    def __init__(
        self,
        label: str,
        options: OptionSource[T],
        chosen: T | None = None,
        key: str = "",
        is_shown: ShowCondition = always,
    ) -> None:
        super().__init__(label, key, is_shown)
        self.chosen = chosen
        # Whether the user has chosen an option, even the one that it started with.
        self.was_picked = False
        self.options: Callable[[], Sequence[Option[T]]]
        if isinstance(options, Mapping):
            fixed = [Option(value, text) for value, text in options.items()]
            self.options = lambda: fixed
        else:
            self.options = options

    def index_in(self, options: Sequence[Option[T]]) -> int:
        """Find the current option in the list."""
        for index, option in enumerate(options):
            if option.value == self.chosen:
                return index
        return 0

    @property
    def index(self) -> int:
        return self.index_in(self.options())

    @property
    def current(self) -> Option[T]:
        options = self.options()
        return options[self.index_in(options)]

    @property
    def value(self) -> T:
        return self.current.value

    @property
    def entered(self) -> T:
        return self.value

    def choose_at(self, index: int) -> None:
        self.chosen = self.options()[index].value
        self.was_picked = True

    def step(self, step: int) -> None:
        self.choose_at((self.index + step) % len(self.options()))
