"""Ordinary Textual screens: home, prep, the editors, settings, help and reports."""
