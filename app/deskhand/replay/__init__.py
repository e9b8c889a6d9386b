"""From a task, its values and a desktop to a run."""
