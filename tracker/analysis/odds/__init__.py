"""The exact odds of a command."""

from tracker.analysis.odds.exact import odds_of

__all__ = ["odds_of"]
