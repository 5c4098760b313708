"""A run and what is done with one: checkpoints, scores, curves and comparisons."""
