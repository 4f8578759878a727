"""Correcting the past: one command changes, and those after it are decided again."""
