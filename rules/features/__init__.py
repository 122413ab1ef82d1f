"""What people do at a table, by subject. Each action is a small value, and its `apply` holds the rule."""
