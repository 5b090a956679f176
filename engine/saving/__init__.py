"""A run frozen at one moment: for files, for undo and for rewind."""
