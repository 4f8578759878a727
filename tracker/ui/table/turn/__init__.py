"""The turn panel, which fills the action panel while no form or prompt is open."""
