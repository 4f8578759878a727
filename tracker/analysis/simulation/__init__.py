"""Playing a fight thousands of times, to forecast it or to balance it."""

from tracker.analysis.simulation.running import Simulation

__all__ = ["Simulation"]
