"""The table's forms. Each builds one kind of command and shows its odds."""
