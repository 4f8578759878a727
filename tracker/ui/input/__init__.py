"""Turn the terminal's bytes into key presses, and deliver them in order."""
