"""What a table remembers. These models are a stored format: see `formats` before changing one."""
