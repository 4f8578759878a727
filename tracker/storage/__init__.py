"""Files: scenarios, saves and settings."""
