"""Traits at work: they are used, answer what happens, and ask what the bot cannot know."""
