"""The glass widgets that everything else is made of. They know nothing of tasks."""
