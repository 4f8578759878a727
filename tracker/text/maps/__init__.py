"""The map of the zones: `model` says what is on it and `layout` where. The pages and the terminal draw it."""
