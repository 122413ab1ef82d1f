"""A table as a whole: its Admins and settings, its history, and moving or erasing it."""
