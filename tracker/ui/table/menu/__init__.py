"""What the menu holds that Enter or a click opens on a combatant. `ui/panels/menu.py` shows it."""
