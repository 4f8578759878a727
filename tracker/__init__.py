"""A combat tracker for a d20 system with no hit points."""
