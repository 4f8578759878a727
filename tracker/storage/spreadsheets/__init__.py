"""Reading characters from spreadsheets, and writing them into a scenario or a party file."""
