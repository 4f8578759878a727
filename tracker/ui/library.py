"""Find the conditions of the bundled library that the forms can offer."""

from tracker.fight.scenario import Scenario
from tracker.fight.spelling import is_cyrillic
from tracker.text.language.i18n import language


def library_conditions(scenario: Scenario) -> list[str]:
    """List the library's conditions that the scenario has not adopted yet.

    If the scenario has both the English and the Russian library, list only those in the current language.
    """
    keys = [key for key in scenario.library_condition if key not in scenario.condition]
    is_russian = language() == "ru"
    in_this_language = [key for key in keys if is_cyrillic(key) == is_russian]
    return in_this_language or keys
