"""Carrying the party from one fight to the next."""
