"""Preparing a hunt before it is played."""
