"""The rules offered for a pair: read off its sentences, or retrieved from rule files."""
