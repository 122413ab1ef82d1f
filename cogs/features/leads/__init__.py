"""The investigation: the Admin's leads, the case file that players see, and their own clues."""
