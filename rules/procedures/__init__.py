"""What reaches past one table's present state: its history, another table, or a file."""
