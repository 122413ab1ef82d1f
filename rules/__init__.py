"""The game itself: no Discord, no SQL, no clock and no randomness of its own."""
