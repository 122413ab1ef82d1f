"""Sheets, hunts and tables as files that people keep, edit and load again."""
