"""The players' filter: everything that players see passes through here."""
