"""English and Russian: the catalogue of messages, word forms, and the names of the game's things."""
