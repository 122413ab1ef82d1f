"""The models of play, which are a stored format: read `rules.state.base` before changing one."""
