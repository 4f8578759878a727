"""The players' side of the table: phones, links and forum posts."""
