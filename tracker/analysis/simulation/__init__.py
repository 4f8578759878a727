"""Play a fight thousands of times, to forecast it or to balance it.

`playout` plays one fight and tallies many. `running` shares the fights of one state among `workers`, and `forecast`
turns the tally into numbers. `runs` plays several versions of a fight, as often as a plan from `balance` asks.
"""

from tracker.analysis.simulation.running import Simulation

__all__ = ["Simulation"]
