"""What the forms offer of the library."""

from tracker.fight.scenario import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.text.language.i18n import language


def library_conditions(scenario: Scenario) -> list[str]:
    """Those whose rules do not hold yet. Where the scenario has both halves, only the present language's."""
    keys = [key for key in scenario.library_condition if key not in scenario.condition]
    return [key for key in keys if is_cyrillic(key) == (language() == "ru")] or keys
