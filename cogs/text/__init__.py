"""Words on their way to Discord: ours follow the table's vocabulary, and users' stay literal."""
