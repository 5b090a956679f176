"""The modes of the app. Each is a thin layer over the same session, playback and widgets."""
