"""Show the chances of outcomes in figures and as a bar."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from msgspec.structs import replace

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.ranking import effect_of_outcome
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.text.describe.names import folded_names
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, effect_label, label
from tracker.text.render.spans import Span, Tone, joined

# Each outcome has a shade as well as a colour, so that the bar reads without colour too.
_SHADES_AND_TONES: dict[str, tuple[str, Tone]] = {
    "death": ("█", "bad"),
    "phase": ("█", "warn"),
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


def _shade_and_tone(outcome: str, helpful: Collection[str]) -> tuple[str, Tone]:
    if outcome in helpful:
        return _SHADES_AND_TONES["success"]
    return _SHADES_AND_TONES.get(outcome, ("▓", "warn"))


def outcome_label(outcome: str, scenario: Scenario | None = None) -> str:
    """Name an outcome. With the scenario, an effect goes by its name and not by its key."""
    effect = effect_of_outcome(outcome)
    if effect is None or scenario is None:
        return label(effect or outcome)
    if effect in scenario.library_condition:
        # Giving it will bring in the library's rules, and the name with them.
        scenario = replace(scenario, condition=scenario.library_condition | scenario.condition)
    return effect_label(scenario, effect)


def percent(chance: Fraction | float) -> str:
    """Write a chance as a whole percentage. Only the impossible is 0%, and only the certain is 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def _outcomes_to_show(chances: Mapping[str, Fraction], most: int | None) -> list[str]:
    """Leave out the outcome in which nothing happens, unless it is the only one, and keep at most `most`."""
    outcomes = [outcome for outcome in chances if outcome not in ("unharmed", "failure")] or list(chances)
    if most is None or most >= len(outcomes):
        return outcomes
    if not all(map(effect_of_outcome, outcomes)):
        return outcomes[:most]
    # Of effects alone the likeliest are kept: a flash's 3% of blindness for life is not the news.
    likeliest = sorted(outcomes, key=lambda outcome: -chances[outcome])[:most]
    return [outcome for outcome in outcomes if outcome in likeliest][:most]


def chance_figures(
    chances: Mapping[str, Fraction],
    most: int | None = None,
    scenario: Scenario | None = None,
    helpful: Collection[str] = (),
) -> list[Span]:
    """Write each outcome with its percentage, the worst first. `helpful` outcomes are coloured as successes."""
    template = _("{outcome} {chance}")
    spans = []
    for outcome in _outcomes_to_show(chances, most):
        text = template.format(outcome=outcome_label(outcome, scenario), key=outcome, chance=percent(chances[outcome]))
        _shade, tone = _shade_and_tone(outcome, helpful)
        spans.append(Span(text.replace(" ", "\u00a0"), tone))
    return joined(spans, "  ")


def chance_bar(chances: Mapping[str, Fraction], width: int, helpful: Collection[str] = ()) -> list[Span]:
    """Draw the chances as one bar. Every outcome that can happen gets at least a cell, as far as there are cells."""
    cells = {outcome: max(1, round(chance * width)) for outcome, chance in chances.items()}
    # The widest part takes up the error of rounding.
    widest = max(cells, key=cells.__getitem__)
    cells[widest] = max(0, cells[widest] + width - sum(cells.values()))
    spans = []
    for outcome, count in cells.items():
        shade, tone = _shade_and_tone(outcome, helpful)
        spans.append(Span(shade * count, tone))
    return spans


def with_equal_odds(odds: Odds, combatants: Iterable[int]) -> list[list[int]]:
    """Group the combatants whose odds are exactly the same, so that those are shown once."""
    groups: dict[object, list[int]] = {}
    for who in combatants:
        key = frozenset(odds.outcomes[who].items()), odds.hit.get(who), odds.precise.get(who)
        groups.setdefault(key, []).append(who)
    return list(groups.values())


def reactions_text(state: State, reactions: Mapping[tuple[int, str], bool], is_counted: bool) -> str:
    """Name the reactions that the odds count in, or else those that they leave out. With none, it is empty."""
    bearers: dict[str, list[str]] = {}
    for (who, key), counted in reactions.items():
        if counted == is_counted:
            bearers.setdefault(ability_label(state.scenario, key), []).append(state[who].name)
    if not bearers:
        return ""
    names = ", ".join(f"{ability} ({folded_names(names, most=3)})" for ability, names in bearers.items())
    if is_counted:
        return _("Reaction: {reactions}").format(reactions=names)
    return _("May set off: {reactions}").format(reactions=names)
