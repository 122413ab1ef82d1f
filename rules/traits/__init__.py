"""Reading traits: who holds which, and which of their effects apply now."""
