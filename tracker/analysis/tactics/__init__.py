"""Choose what a combatant does when the tracker plays its turn.

The method is greedy: it looks one command ahead.

1. `options` lists the weapons, grenades and abilities that the rules allow now.
2. `appraisal` asks the exact odds what each would do to each target, and `worth` turns every outcome into a number,
   where putting the target out of the fight is 1. A 20% chance to kill with a 50% chance of a light wound is worth
   about 0.2 × 1 + 0.5 × 0.02 = 0.21. That is scaled by how dangerous the target is.
3. `aiming` picks the target, or the group of targets, with the highest worth.
4. `choice` turns that into a command, which may be a move or a reload that must come first.

This is the simulator's inner loop. Results are cached under the `keys` of the combatants, and some small functions
are written out in place to save a call.
"""
