"""Chances in figures and as a bar."""

from collections.abc import Collection, Mapping
from fractions import Fraction

from msgspec.structs import replace

from tracker.analysis.odds.ranking import effect_of_outcome
from tracker.fight.scenario import Scenario
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label
from tracker.text.render.spans import Span, Tone, joined

# Each outcome has a shade as well as a colour, so that the bar reads without colour too.
_LOOKS: dict[str, tuple[str, Tone]] = {
    "death": ("█", "bad"),
    "severe": ("▓", "bad"),
    "medium": ("▓", "warn"),
    "light": ("▒", "warn"),
    "graze": ("▒", "plain"),
    "blind-for-life": ("█", "bad"),
    "deaf-for-life": ("█", "bad"),
    "unharmed": ("░", "dim"),
    "success": ("█", "good"),
    "failure": ("░", "dim"),
}


def _look(outcome: str, helpful: Collection[str]) -> tuple[str, Tone]:
    if outcome in helpful:
        return _LOOKS["success"]
    return _LOOKS.get(outcome, ("▓", "warn"))


def outcome_label(outcome: str, scenario: Scenario | None = None) -> str:
    effect = effect_of_outcome(outcome)
    if effect is None or scenario is None:
        return label(effect or outcome)
    if effect in scenario.library_condition:
        # Giving it will bring in the library's rules, and the name with them.
        scenario = replace(scenario, condition=scenario.library_condition | scenario.condition)
    return effect_label(scenario, effect)


def percent(chance: Fraction | float) -> str:
    """Only the impossible is 0% and only the certain 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def figures(
    chances: Mapping[str, Fraction],
    most: int | None = None,
    scenario: Scenario | None = None,
    helpful: Collection[str] = (),
) -> list[Span]:
    """The outcomes, worst first, less the one in which nothing happens unless it is the only one."""
    telling = [outcome for outcome in chances if outcome not in ("unharmed", "failure")] or list(chances)
    if most is not None and most < len(telling) and all(map(effect_of_outcome, telling)):
        # Of effects alone the likeliest are kept: a flash's 3% of blindness for life is not the news.
        likeliest = sorted(telling, key=lambda each: -chances[each])[:most]
        telling = [each for each in telling if each in likeliest]
    figure = _("{outcome} {chance}")
    texts = {
        each: figure.format(outcome=outcome_label(each, scenario), key=each, chance=percent(chances[each]))
        for each in telling[:most]
    }
    return joined((Span(text.replace(" ", "\u00a0"), _look(each, helpful)[1]) for each, text in texts.items()), "  ")


def bar(chances: Mapping[str, Fraction], width: int, helpful: Collection[str] = ()) -> list[Span]:
    """Every outcome that can happen gets at least a cell, as far as there are cells."""
    cells = {outcome: max(1, round(chance * width)) for outcome, chance in chances.items()}
    widest = max(cells, key=cells.__getitem__)
    cells[widest] = max(0, cells[widest] + width - sum(cells.values()))
    looks = ((_look(outcome, helpful), count) for outcome, count in cells.items())
    return [Span(shade * count, tone) for (shade, tone), count in looks]
