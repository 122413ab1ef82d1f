"""What follows a reply: the board, the Admin's DM, and what to do when Discord says no."""
