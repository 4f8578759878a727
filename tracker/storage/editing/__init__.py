"""Changing a scenario's files, on the prep screen or for a variation."""
