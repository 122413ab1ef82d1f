"""What happened. Events hold values, never live models, and the log stores them by class name."""
