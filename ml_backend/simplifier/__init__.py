"""Training and running a guided simplifier."""
