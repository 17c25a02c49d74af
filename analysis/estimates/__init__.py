"""What the labels show: unknowns, coverage, rates, findings and comparisons."""
