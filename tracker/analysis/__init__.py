"""Numbers about a fight: exact odds, the tactics of automatic play, simulation, and the summary afterwards."""
