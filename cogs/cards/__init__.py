"""Events and views, turned into cards. Nothing here talks to Discord or changes a table."""
