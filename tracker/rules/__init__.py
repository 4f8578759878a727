"""The rulebook, a file to a section. `decide` turns a command into facts."""
