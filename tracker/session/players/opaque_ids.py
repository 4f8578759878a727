"""Ids for a page, from which nothing can be read."""

from hashlib import blake2s

_DIGITS_TO_LETTERS = str.maketrans("0123456789", "ghjkmnpqvw")


def opaque_id(*parts: object) -> str:
    """Make an id that is the same for the same parts. It is all letters, so it cannot be taken for a count."""
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest().translate(_DIGITS_TO_LETTERS)
