"""What the app and the command line both say or draw about a run."""
