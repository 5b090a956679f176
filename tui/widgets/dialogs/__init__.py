"""Textual's own controls, for each kind of dialog."""
