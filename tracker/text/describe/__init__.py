"""Short descriptions of things as they stand: combatants, definitions, chances."""
