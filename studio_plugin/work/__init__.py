"""Who gets which task, whether an answer counts, and what it earns."""
