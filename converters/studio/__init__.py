"""Label Studio's API, exports and results."""
