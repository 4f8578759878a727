"""A fight as frozen data: sheets, state, commands, facts and history."""
