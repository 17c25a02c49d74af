"""Screening outputs for harm: a judge weighs each output and each edit, and rules name what went wrong."""
