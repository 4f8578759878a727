"""The prep screen: building or editing an encounter with no TOML."""
