"""The menu that Enter or a click opens on a combatant: `contents` lists it, and `mode` shows it."""
