"""A maintainer's scripts, other than the tests."""
