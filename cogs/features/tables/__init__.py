"""A table as a whole: its settings and safety tools, its history, and moving or erasing it."""
