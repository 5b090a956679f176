"""The `qmaze` command: one file for each subcommand."""
