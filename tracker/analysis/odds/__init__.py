"""Work out the exact odds of a command, as fractions.

The answer is, for each combatant, the chance that each outcome is the worst that happens to it. Nothing is sampled:
the faces of the dice are counted, with the same functions that the rules use to decide a roll.

A burst of ten shots has far too many sequences of dice to list. So `damage` keeps only a weight for each distinct
result so far, and advances those weights one roll at a time. `attacks`, `casts` and `turn_end` chain such steps, and
`exact` picks the method for a command.
"""

from tracker.analysis.odds.exact import odds_of

__all__ = ["odds_of"]
