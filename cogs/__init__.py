"""Discord: commands, cards and delivery."""
