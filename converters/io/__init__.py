"""Files as people save them, read into records and written back."""
