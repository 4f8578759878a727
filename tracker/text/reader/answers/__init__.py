"""Read a text as an answer to a question, and not as a turn."""
