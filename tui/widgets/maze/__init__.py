"""The maze on screen: fitting it in, painting it, and the widget that shows it."""
