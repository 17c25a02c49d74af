"""The commands, by the kind of work."""
