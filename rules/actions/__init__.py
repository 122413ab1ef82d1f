"""What people do, by chapter. A slash command, a button, a menu and a form all become one of these values."""
