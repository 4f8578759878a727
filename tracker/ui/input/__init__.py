"""From the terminal's bytes to key presses."""
