"""The game: levels in which a learner fails, and the judging of what a player does about it."""
