"""What a choice risks: exact odds."""
