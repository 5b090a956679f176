"""Widgets draw the values that they are handed, and answer with messages. None of them learns."""
