"""TOML as people write it: reading it leniently, and editing it line by line."""
