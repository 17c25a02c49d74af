"""What writes outputs."""
