"""A line being written: its pieces, their quotes and their Russian cases."""
