"""List names briefly, with the copies of one combatant folded together."""

from collections.abc import Iterable

from tracker.fight.spelling import listed, name_parts


def _ranges(numbers: list[str]) -> str:
    """Write copies' numbers as in “1–3, 5”."""
    runs: list[list[str]] = []
    for number in sorted(numbers, key=int):
        if runs and int(number) == int(runs[-1][-1]) + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(run[0] if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)


def folded_names(names: Iterable[str], most: int = 12) -> str:
    """Write names as in “Anna, Guard 1–3, 5”. The copies of one combatant count once towards `most`."""
    numbers: dict[tuple[str, bool], list[str]] = {}
    for name in dict.fromkeys(names):
        stem, number = name_parts(name)
        numbers.setdefault((stem, bool(number)), []).append(number)
    parts = []
    for (stem, is_numbered), copies in numbers.items():
        parts.append(f"{stem} {_ranges(copies)}" if is_numbered else stem)
    return listed(parts, most)
