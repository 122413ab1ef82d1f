"""A hunt as Markdown.

`source` parses, `outline` cuts it into chapters, `audience` says who each block is for, `body` reads
each chapter and `reader` joins them.
"""
