"""Rolling dice, asking for a roll, and correcting one."""
