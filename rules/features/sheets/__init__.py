"""An executioner's sheet: making, editing, importing and advancing it."""
