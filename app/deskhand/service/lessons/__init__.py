"""Records a lesson, and saves it as a task."""
