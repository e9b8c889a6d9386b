"""The parts of a task's page with which the user checks and changes the task."""
