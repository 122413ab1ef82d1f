"""An executioner's sheet: showing, editing, importing and advancing it."""
