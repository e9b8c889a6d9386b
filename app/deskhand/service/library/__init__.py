"""What the user has stored: tasks, runs and settings."""
