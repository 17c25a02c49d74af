"""Rule files: reading, indexing and downloading them."""
