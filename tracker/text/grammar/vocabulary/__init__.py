"""The words that the grammar knows, and the indexes of the names in a fight."""
