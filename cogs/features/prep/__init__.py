"""Preparing a hunt: the hidden sheet, the forms that write it, its files and its prepared parts."""
