"""Pictures for the bot's cards. Only `shapes` and `studio` can be imported without loading Pillow."""
