"""English text: its words, rules and differences."""
