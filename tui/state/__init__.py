"""The session's runs, and the time and threads that work on them."""
