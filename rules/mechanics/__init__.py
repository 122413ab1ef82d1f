"""The rules that several features and triggers share, such as harm, tags and tension."""
