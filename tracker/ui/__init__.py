"""The Textual app: ordinary screens, and the table with a router of its own."""
