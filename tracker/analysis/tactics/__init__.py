"""What a combatant does when the tracker plays its turn."""
