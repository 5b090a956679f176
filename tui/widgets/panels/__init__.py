"""Cards: functions from a run to lines of styled text, for a given width and height."""
