"""The readers of values that the game lets the GM write in more than one way."""

from collections import Counter
from typing import Any

from tracker.fight.schema import keywords
from tracker.fight.schema.readers.base import CommandWriter, FileStyle, JsonSchema, KeyPath, Reader, as_list, invalid
from tracker.fight.schema.readers.lists import ListOf
from tracker.fight.schema.readers.single import Choice, Number
from tracker.fight.schema.readers.tables import MapOf, Table
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.messages import Message


class Effects(ListOf):
    """A list of effects, or a map of their names to their turns, such as `{ burning = 2 }`."""

    item: Table

    @property
    def _turns_by_name(self) -> MapOf:
        return MapOf(self.item.inner("name"), self.item.inner("turns"))

    def _is_turns_by_name(self, raw: Any) -> bool:
        return isinstance(raw, dict) and "name" not in map(self.item.words.get, raw)

    def read(self, raw: Any) -> tuple[Any, ...]:
        if self._is_turns_by_name(raw):
            turns_by_name = self._turns_by_name.read(raw)
            return tuple(self.item.build(name, turns=turns) for name, turns in turns_by_name.items())
        effects = super().read(raw)
        if len({normalise(effect.name) for effect in effects}) < len(effects):
            raise invalid(Message("The same effect is listed twice. Keep one."))
        return effects

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [super().json_schema(), self._turns_by_name.json_schema()]}

    def in_english(self, raw: Any) -> Any:
        if self._is_turns_by_name(raw):
            return [{"name": name, "turns": turns} for name, turns in self._turns_by_name.in_english(raw).items()]
        return super().in_english(raw)

    def english_path(self, raw: Any, path: KeyPath) -> KeyPath:
        if self._is_turns_by_name(raw):
            return ()
        return super().english_path(raw, path)

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        """A map stays a map for as long as each effect has turns and nothing else."""
        if self._is_turns_by_name(value):
            value = self.in_english(value)
        if self._is_turns_by_name(old):
            effects = self.in_english(value)
            if all(effect.keys() == {"name", "turns"} for effect in effects):
                turns_by_name = {effect["name"]: effect["turns"] for effect in effects}
                return self._turns_by_name.as_written(turns_by_name, old, style)
            old = None
        return super().respell(value, old, style)


class Counts(MapOf):
    """Counted things, such as grenades: a map of counts, or a list that repeats each name."""

    def read(self, raw: Any) -> dict[str, int]:
        if isinstance(raw, dict):
            return super().read(raw)
        return dict(Counter(ListOf(self.key).read(raw)))

    def json_schema(self) -> JsonSchema:
        return {"anyOf": [super().json_schema(), ListOf(self.key).json_schema()]}

    def in_english(self, raw: Any) -> Any:
        if isinstance(raw, dict):
            return super().in_english(raw)
        return dict(Counter(str(self.key.in_english(name)) for name in as_list(raw)))

    def respell(self, value: Any, old: Any, style: FileStyle) -> Any:
        """A list stays a list for as long as the counts are small."""
        are_small = isinstance(value, dict) and all(count in range(1, 10) for count in value.values())
        if are_small and isinstance(old, list | str):
            names = list(Counter(value).elements())
            return ListOf(self.key).respell(names, old, style)
        return super().respell(value, old, style)


class Forms(ListOf):
    """A name in its six Russian cases, as a list or with commas between."""

    def read(self, raw: Any) -> tuple[str, ...]:
        if isinstance(raw, str):
            raw = raw.split(",")
        forms = super().read(raw)
        if len(forms) not in (0, 6):
            raise invalid(Message("Give all six cases, the name itself first: Пёс, Пса, Псу, Пса, Псом, Псе."))
        return forms


class Strength(Number):
    """The strength stat. A rank given for it was meant for `strength_rank`, and the message says so."""

    def read(self, raw: Any) -> int:
        if isinstance(raw, str) and keywords.RANK.get(raw):
            key = "ранг_силы" if is_cyrillic(raw) else "strength_rank"
            reason = Message("Strength is a number. A rank such as “{rank}” goes under {key}.")
            raise invalid(reason.filled(rank=raw, key=key))
        return super().read(raw)


class SkillValue(Reader):
    """A number, or the name of a level, which `linking.resolve_skill_levels` later turns into one."""

    _number = Number()
    _level = Choice(keywords.SKILL_LEVEL)

    def read(self, raw: Any) -> int | str:
        if isinstance(raw, str) and any(map(str.isalpha, raw)):
            return self._level.read(raw)
        return self._number.read(raw)

    def json_schema(self) -> JsonSchema:
        levels = self._level.words.forms()
        return {"anyOf": [self._number.json_schema(), {"enum": [*levels, *map(str.capitalize, levels)]}]}

    @property
    def number_reader(self) -> Number:
        return self._number

    def write(self, value: int | str, out: CommandWriter) -> None:
        if isinstance(value, int):
            out.number(value)
        else:
            out.name(value)

    def start_in_pair(self, words: list[str]) -> int | None:
        # A level's name may be two words.
        for start in range(1, len(words)):
            if self._level.words.get(" ".join(words[start:])):
                return start
        return super().start_in_pair(words)
