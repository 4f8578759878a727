"""Reports for the GM: forecasts, balance, summaries, and what a correction changes."""
