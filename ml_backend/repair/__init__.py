"""Undoing an output's harmful edits, and keeping the rest of its simplification."""
