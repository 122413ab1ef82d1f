"""Pictures for the bot's cards. Only `shapes` can be imported without loading Pillow."""
