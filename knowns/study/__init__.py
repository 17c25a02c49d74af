"""A study's folder: its settings, preparation, tasks and answers."""
