"""`make bench`: each speed figure beside its baseline, in one run. It measures; it does not pass or fail."""
