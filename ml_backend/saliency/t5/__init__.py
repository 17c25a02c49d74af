"""T5's derivative, written out for speed on a CPU."""
