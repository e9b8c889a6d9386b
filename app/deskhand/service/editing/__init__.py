"""Changes to a task that need no lesson."""
