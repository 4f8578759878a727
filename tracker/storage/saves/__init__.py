"""Saved fights, and the notes kept beside them."""
