"""The prep screen, where the GM builds or edits an encounter without writing TOML."""
