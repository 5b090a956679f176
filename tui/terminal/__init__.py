"""What goes to and from the terminal, over a link that may be slow."""
