"""Panels: functions from a run to rows of text, for a given width and height."""
