"""What follows from an action, shared between the actions that can cause it."""
