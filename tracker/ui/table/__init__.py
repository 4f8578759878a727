"""The table: a fight being played."""
