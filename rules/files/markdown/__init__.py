"""A hunt as Markdown.

`source` parses, `outline` cuts it into chapters, `audience` says who each block is for, `body` reads each chapter
and `reader` joins them.

For notes that were not written for the bot, `titles` finds the lines that serve as headings, `meanings` guesses what
those mean, and `labels` and `facts` find the anomaly's settings. `guesses` builds the plan, and has `sorting` move the
guessed sections into the Admin's parts of it.
"""
