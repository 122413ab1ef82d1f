"""Fights: the foes' reactions, what players can do about them, and the rounds."""
