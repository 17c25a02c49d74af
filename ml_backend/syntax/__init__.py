"""Constituency trees, and the slots of rules matched against them."""
