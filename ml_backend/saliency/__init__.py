"""Which complex words mattered to the model when it wrote each changed word."""
